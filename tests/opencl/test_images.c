/* runq-cc builds images for Intel's GPUs with no GPU at hand. Nothing here runs them. */
#include "support.h"

#include <dlfcn.h>
#include <glob.h>
#include <string.h>

static outcome compile_for(const char *target, const char *file, const char *object)
{
    return run(program_path("runq-cc"), text("--target=opencl:%s", target), "-c", file, "-o", object);
}

static void every_area_of_the_conformance_suite_compiles(void **state)
{
    (void)state;
    const char *object = text("%s/area.o", scratch_folder());
    glob_t areas;
    assert_int_equal(glob(source_path("tests/conformance/areas/*.rq.c"), 0, NULL, &areas), 0);
    for (size_t k = 0; k < areas.gl_pathc; k++) {
        assert_succeeds(compile_for("pvc", areas.gl_pathv[k], object));
        assert_contains(run(program_path("runq"), "inspect", object).out, "opencl:pvc, ");
    }
    globfree(&areas);
}

static void a_gpu_with_no_double_refuses_the_kernel_by_name(void **state)
{
    (void)state;
    const outcome result =
        compile_for("dg2", source_path("tests/opencl/steps.rq.c"), text("%s/steps.o", scratch_folder()));
    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, "add_doubles");
    assert_contains(result.err, "uses double");
}

static void an_unknown_gpu_is_named(void **state)
{
    (void)state;
    assert_contains(
        compile_for("nope", source_path("tests/opencl/steps.rq.c"), text("%s/steps.o", scratch_folder())).err,
        "does not know the target \"nope\"");
}

static void no_default_target_is_opencls(void **state)
{
    (void)state;
    const char *object = text("%s/steps.o", scratch_folder());
    assert_succeeds(run(program_path("runq-cc"), "-c", source_path("tests/opencl/steps.rq.c"), "-o", object));
    assert_null(strstr(run(program_path("runq"), "inspect", object).out, "opencl"));
}

int main(void)
{
    if (!dlopen("libocloc.so", RTLD_LAZY)) {
        print_message("skipped: %s\n", dlerror());
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_area_of_the_conformance_suite_compiles),
        cmocka_unit_test(a_gpu_with_no_double_refuses_the_kernel_by_name),
        cmocka_unit_test(an_unknown_gpu_is_named),
        cmocka_unit_test(no_default_target_is_opencls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
