/* A plugin can bring its own compiler, and so run a program that was built without it. */
#include "common.h"

static outcome run_on_serial(const char *cache, const char *setting)
{
    return run(text("RUNQ_PLUGIN_PATH=%s", plugin_folder("serial")), "RUNQ_BACKEND=serial",
               text("RUNQ_CACHE_DIR=%s", cache), setting, probe_path());
}

static void assert_ran_device_code(outcome result)
{
    assert_succeeds(result);
    assert_string_equal(result.out, "serial: 4000 from device code\n");
}

static void the_program_has_no_image_that_the_plugin_can_run(void **state)
{
    (void)state;
    const outcome result = run_on_serial(scratch_folder(), "RUNQ_JIT=off");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "c11");
}

/* The plugin's compiler needs a folder for its files, so without one only the cache can serve. */
static void the_source_is_compiled_once_and_then_cached(void **state)
{
    (void)state;
    const char *cache = scratch_folder(), *no_compiler = text("TMPDIR=%s/missing", cache);
    assert_int_equal(run_on_serial(cache, no_compiler).status, 1);
    assert_ran_device_code(run_on_serial(cache, "RUNQ_JIT=on"));
    assert_ran_device_code(run_on_serial(cache, no_compiler));
}

static void runq_cc_embeds_an_image_through_the_same_entry(void **state)
{
    (void)state;
    const char *object = text("%s/probe.o", scratch_folder());
    const char *path = text("RUNQ_PLUGIN_PATH=%s", plugin_folder("serial"));
    assert_succeeds(run(path, program_path("runq-cc"), "--target=serial:c11", "-c",
                        source_path("tests/plugins/probe.rq.c"), "-o", object));
    assert_succeeds(run("grep", "-q", "serial_entry_dot", object));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_has_no_image_that_the_plugin_can_run),
        cmocka_unit_test(the_source_is_compiled_once_and_then_cached),
        cmocka_unit_test(runq_cc_embeds_an_image_through_the_same_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
