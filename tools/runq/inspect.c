#include "commands.h"
#include "extract.h"
#include "json.h"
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

/* Extracts the image if that was asked for, and gives its file or NULL. The first failure ends extraction. */
static const char *extract_if_asked(inspection *run, const module_contents *module, const rq_image *image)
{
    const char *path = NULL;
    rq_error error;
    if (run->output.folder && image->size && extract_image(&run->output, module->name, image, &path, &error) != RQ_OK) {
        report_problem(run, error.message);
        run->output.folder = NULL;
    }
    return path;
}

static const char *kind_name(rq_parameter_kind kind)
{
    static const char *const names[] = {"value", "pointer", "reducer", "local", "hooks"};
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : "unknown";
}

static const char *arithmetic_of(const module_contents *module)
{
    return module->compile_flags & RQ_COMPILE_STRICT ? "strict" : "contract";
}

static void print_kernel(const rq_kernel_info *kernel)
{
    print_safely(stdout, "    %s(", kernel->name);
    for (uint32_t k = 0; k < kernel->parameter_count; k++) {
        print_safely(stdout, "%s%s", k ? ", " : "", kernel->parameters[k].name);
    }
    if (kernel->rank > 0) {
        printf("): loop of rank %d\n", kernel->rank);
    } else {
        puts("): blocks");
    }
}

static void print_module(inspection *run, const module_contents *module)
{
    print_safely(stdout, "module %s (--fp=%s)\n  kernels:\n", module->name, arithmetic_of(module));
    for (uint32_t k = 0; k < module->kernel_count; k++) {
        print_kernel(&module->kernels[k]);
    }
    puts("  targets:");
    for (uint32_t k = 0; k < module->image_count; k++) {
        const rq_image *image = &module->images[k];
        const char *file = extract_if_asked(run, module, image);
        print_safely(stdout, "    %s:%s", image->backend, image->target);
        if (image->size) {
            print_safely(stdout, ", %zu bytes%s%s", image->size, file ? ", written to " : "", file ? file : "");
        }
        putchar('\n');
    }
    printf("  source: %zu bytes, compiled at run time for any other device\n", strlen(module->source));
}

static void write_kernel(json *out, const rq_kernel_info *kernel)
{
    json_open(out, NULL, '{');
    json_string(out, "name", kernel->name);
    json_string(out, "kind", kernel->rank > 0 ? "loop" : "block");
    json_integer(out, "rank", kernel->rank);
    json_open(out, "parameters", '[');
    for (uint32_t k = 0; k < kernel->parameter_count; k++) {
        const rq_parameter_info *parameter = &kernel->parameters[k];
        json_open(out, NULL, '{');
        json_string(out, "name", parameter->name);
        json_string(out, "kind", kind_name(parameter->kind));
        json_integer(out, "offset", parameter->offset);
        json_integer(out, "size", parameter->size);
        json_close(out, '}');
    }
    json_close(out, ']');
    json_close(out, '}');
}

static void write_contents(inspection *run, const module_contents *module)
{
    json *out = run->out;
    json_string(out, "name", module->name);
    json_string(out, "fp", arithmetic_of(module));
    json_integer(out, "source_size", (int64_t)strlen(module->source));
    json_open(out, "kernels", '[');
    for (uint32_t k = 0; k < module->kernel_count; k++) {
        write_kernel(out, &module->kernels[k]);
    }
    json_close(out, ']');
    json_open(out, "images", '[');
    for (uint32_t k = 0; k < module->image_count; k++) {
        const rq_image *image = &module->images[k];
        json_open(out, NULL, '{');
        json_string(out, "backend", image->backend);
        json_string(out, "target", image->target);
        json_integer(out, "size", (int64_t)image->size);
        json_string(out, "file", extract_if_asked(run, module, image));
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
