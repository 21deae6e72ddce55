#include "commands.h"
#include "extract.h"
#include "json.h"
#include "kernel.h"
#include "resources.h"
#include "scan.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* One run of the command. */
typedef struct inspection {
    const char *path;
    json *out;        /* NULL for text. */
    extractor output; /* Its folder is NULL if nothing is to be extracted. */
    bool failed;
} inspection;

static void report_problem(inspection *run, const char *message)
{
    fflush(stdout);
    print_safely(stderr, "runq: %s: %s\n", run->path, message);
    run->failed = true;
}

/* Reports a failure to extract, which ends extraction. */
static void check_extraction(inspection *run, rq_status status, const rq_error *error)
{
    if (status != RQ_OK) {
        report_problem(run, error->message);
        run->output.folder = NULL;
    }
}

/* These two extract if that was asked for, and give the file or NULL. A module's source comes before its images. */
static const char *source_file(inspection *run, const module_contents *module)
{
    const char *path = NULL;
    rq_error error;
    if (run->output.folder) {
        check_extraction(run, extract_source(&run->output, module->name, module->source, &path, &error), &error);
    }
    return path;
}

static const char *image_file(inspection *run, const module_contents *module, const rq_image *image)
{
    const char *path = NULL;
    rq_error error;
    if (run->output.folder && image->size) {
        check_extraction(run, extract_image(&run->output, module->name, image, &path, &error), &error);
    }
    return path;
}

static const char *arithmetic_of(const module_contents *module)
{
    if (module->compile_flags & RQ_COMPILE_FAST) {
        return "fast";
    }
    return module->compile_flags & RQ_COMPILE_STRICT ? "strict" : "contract";
}

static void print_size_and_file(size_t size, const char *file)
{
    printf("%zu bytes", size);
    if (file) {
        print_safely(stdout, ", written to %s", file);
    }
}

static void print_module(inspection *run, const module_contents *module)
{
    const char *source = source_file(run, module);
    print_safely(stdout, "module %s (--fp=%s)\n  kernels:\n", module->name, arithmetic_of(module));
    for (uint32_t k = 0; k < module->kernel_count; k++) {
        kernel_print(module, k);
    }
    puts("  targets:");
    for (uint32_t k = 0; k < module->image_count; k++) {
        const rq_image *image = &module->images[k];
        const char *file = image_file(run, module, image);
        print_safely(stdout, "    %s:%s", image->backend, image->target);
        if (image->size) {
            fputs(", ", stdout);
            print_size_and_file(image->size, file);
        }
        putchar('\n');
    }
    fputs("  source: ", stdout);
    print_size_and_file(strlen(module->source), source);
    puts(", compiled at run time for any other device");
    resources_print(module);
}

static void write_contents(inspection *run, const module_contents *module)
{
    json *out = run->out;
    json_string(out, "name", module->name);
    json_string(out, "fp", arithmetic_of(module));
    json_integer(out, "source_size", (int64_t)strlen(module->source));
    json_string(out, "source_file", source_file(run, module));
    json_open(out, "kernels", '[');
    for (uint32_t k = 0; k < module->kernel_count; k++) {
        kernel_write_json(out, module, k);
    }
    json_close(out, ']');
    json_open(out, "images", '[');
    for (uint32_t k = 0; k < module->image_count; k++) {
        const rq_image *image = &module->images[k];
        json_open(out, NULL, '{');
        json_string(out, "backend", image->backend);
        json_string(out, "target", image->target);
        json_integer(out, "size", (int64_t)image->size);
        json_string(out, "file", image_file(run, module, image));
        resources_write_json(out, module, image);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void show_module(inspection *run, const found_module *module)
{
    if (!module->readable) {
        rq_error message;
        rq_describe(&message, "at byte %zu: %.1900s", module->offset, module->problem.message);
        report_problem(run, message.message);
    }
    if (run->out) {
        json_open(run->out, NULL, '{');
        json_integer(run->out, "offset", (int64_t)module->offset);
        if (module->readable) {
            write_contents(run, &module->contents);
        } else {
            json_string(run->out, "error", module->problem.message);
        }
        json_close(run->out, '}');
    } else if (module->readable) {
        print_module(run, &module->contents);
    }
}

static void show_modules(inspection *run, const unsigned char *bytes, size_t size)
{
    scanner scan = {.bytes = bytes, .size = size};
    found_module module;
    bool found_any = false;
    while (scan_next(&scan, &module)) {
        found_any = true;
        show_module(run, &module);
        if (module.readable) {
            module_contents_free(&module.contents);
        }
    }
    if (!found_any) {
        report_problem(run, "no runq module found; a program's kernels may be in one of its shared libraries");
    } else if (scan.unreadable == SCAN_MAX_UNREADABLE) {
        report_problem(run, "too many damaged modules: the rest of the file was not read");
    }
}

static void show_open_file(inspection *run, int file)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        report_problem(run, strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        report_problem(run, "not a regular file; name an object, a library or a program");
    } else if (status.st_size == 0) {
        report_problem(run, "the file is empty");
    } else {
        const size_t size = (size_t)status.st_size;
        unsigned char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
        if (bytes == MAP_FAILED) {
            report_problem(run, strerror(errno));
            return;
        }
        show_modules(run, bytes, size);
        munmap(bytes, size);
    }
}

int command_inspect(const char *path, bool as_json, const char *folder)
{
    json out = {0};
    inspection run = {.path = path, .out = as_json ? &out : NULL, .output.folder = folder};
    if (as_json) {
        json_open(&out, NULL, '{');
        json_string(&out, "file", path);
        json_open(&out, "modules", '[');
    }
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* Opening a pipe would wait for its writer. */
    if (file < 0) {
        report_problem(&run, strerror(errno));
    } else {
        show_open_file(&run, file);
        close(file);
    }
    if (as_json) {
        json_close(&out, ']');
        json_close(&out, '}');
    }
    extractor_finish(&run.output);
    return run.failed;
}
