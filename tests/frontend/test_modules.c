/* The front end reads the source in a module, be that today's or one of release 0.1, and prints the same program. */
#include "reading.h"
#include "support.h"

#include <fnmatch.h>
#include <module_format.h>
#include <stdlib.h>
#include <string.h>

/* What a module's own tables say, as a pattern for describe_signatures(). The source has no size for a variable. */
static const char *stored_signatures(const module_contents *module)
{
    const char *all = "";
    for (const rq_kernel_info *kernel = module->kernels; kernel < module->kernels + module->kernel_count; kernel++) {
        all = text("%s%s %d%s:", all, kernel->name, kernel->rank,
                   kernel->flags & RQ_KERNEL_USES_GRID_BARRIER ? " grid" : "");
        for (uint32_t k = 0; k < kernel->parameter_count; k++) {
            const rq_parameter_info *next = &kernel->parameters[k];
            const bool has_items = next->kind == RQ_PARAMETER_REDUCER || next->kind == RQ_PARAMETER_LOCAL;
            if (next->flags & RQ_PARAMETER_IS_FIXED) {
                all = text("%s %d/+([0-9])/+([0-9])", all, (int)next->kind);
                continue;
            }
            all = text("%s %d/%u/%u", all, (int)next->kind, has_items ? next->item_size : next->size,
                       has_items ? next->item_alignment : next->alignment);
        }
        all = text("%s\n", all);
    }
    return all;
}

static void assert_has_signatures(const char *source, const module_contents *module)
{
    char *found = signatures_in_module(source);
    if (fnmatch(stored_signatures(module), found, FNM_EXTMATCH) != 0) {
        fail_msg("the source has\n%sand the module\n%s", found, stored_signatures(module));
    }
    free(found);
}

/* Checks each module in a file, and returns their count. */
static int check_modules_in(const char *path)
{
    size_t size;
    const char *at = read_file(path, &size), *const end = at + size;
    int count = 0;
    for (; (at = memmem(at, (size_t)(end - at), MODULE_MAGIC, MODULE_MAGIC_SIZE)); at++) {
        module_contents module;
        if (module_read((const unsigned char *)at, (size_t)(end - at), &module, &(rq_error){0}) == RQ_OK) {
            char *reprinted = reprint_module(module.source, &(bool){false});
            assert_has_signatures(module.source, &module);
            assert_has_signatures(reprinted, &module);
            free(reprinted);
            module_contents_free(&module);
            count++;
        }
    }
    return count;
}

static void stored_sources_have_their_modules_kernels(void **state)
{
    (void)state;
    static const char *const files[] = {"built/blocks.o", "built/loops.o", "built/strict.o", "stored.module"};
    for (size_t k = 0; k < sizeof files / sizeof *files; k++) {
        assert_int_equal(check_modules_in(source_path(text("tests/abi/release-0.1/%s", files[k]))), 1);
    }
}

/* The conformance suite holds the language's cases too. */
static void todays_sources_have_their_modules_kernels(void **state)
{
    (void)state;
    assert_true(check_modules_in(program_path("runq-conformance")) >= 20);
}

#define SERIAL "tests/plugins/serial/librunq_serial.so"
#define EMULATOR "tests/emulator/librunq_emulator.so"

/* Runs a program whose kernels the plugin `base` compiles from source that was printed again. */
#define run_reprinted(base, ...)                                                             \
    run("RUNQ_BACKEND=reprinter", text("RUNQ_PLUGIN_PATH=%s", build_path("tests/frontend")), \
        text("REPRINTER_BASE=%s", build_path(base)), text("RUNQ_CACHE_DIR=%s", scratch_folder()), __VA_ARGS__)

static void the_stored_objects_give_the_same_when_printed_again(void **state)
{
    (void)state;
    const char *program = build_path("tests/bin/stored_program");
    if (!file_exists(build_path(EMULATOR))) {
        skip_because("their grid barrier needs the GPU emulator, which this build lacks");
    }
    const outcome reprinted = run_reprinted(EMULATOR, program);
    assert_succeeds(reprinted);
    assert_string_equal(reprinted.out, run("RUNQ_BACKEND=host", program).out);
}

static void the_stored_module_gives_the_same_when_printed_again(void **state)
{
    (void)state;
    const char *program = build_path("tests/bin/frozen_program");
    const char *module = source_path("tests/abi/release-0.1/stored.module");
    const outcome reprinted = run_reprinted(SERIAL, program, module);
    assert_succeeds(reprinted);
    assert_contains(reprinted.out, "reprinter: total 999000, last 1984,");
}

static void the_cases_give_the_same_when_printed_again(void **state)
{
    (void)state;
    assert_succeeds(
        run_reprinted(SERIAL, program_path("runq-conformance"), "--quick", "--area", "language", "reprinter"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_sources_have_their_modules_kernels),
        cmocka_unit_test(todays_sources_have_their_modules_kernels),
        cmocka_unit_test(the_stored_objects_give_the_same_when_printed_again),
        cmocka_unit_test(the_stored_module_gives_the_same_when_printed_again),
        cmocka_unit_test(the_cases_give_the_same_when_printed_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
