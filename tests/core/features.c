/* A kernel runs only on a plugin that has the features that it needs, and its neighbours run on any. */
#include "fixture.h"

/* A sample module whose kernel `plain` needs these features, with an image for the mock or with only its source. */
static rq_module *module_that_needs(const char *features, bool has_image)
{
    module_kernel_details details[KERNELS] = {[KERNEL_PLAIN].features = features};
    module_contents contents = sample_contents("source");
    contents.details = details;
    if (has_image) {
        contents.images[contents.image_count++] = (rq_image){"mock", "m1", 1, "embedded", 8};
    }
    setenv("RUNQ_CACHE_DIR", scratch_folder(), 1);
    return make_module(&contents);
}

static rq_status launch_plain(rq_module *module)
{
    const rq_range range = rq_range2(2, 2);
    return rq_launch_loop(the.queue, &(rq_kernel){module, KERNEL_PLAIN}, &range, NULL);
}

static void assert_neighbour_runs(rq_module *module)
{
    int64_t total = 0;
    assert_ok(launch_count(the.queue, module, 5, &total));
    assert_int_equal(total, 5);
}

static void offer(const char *features)
{
    snprintf(the.mock->features, sizeof the.mock->features, "%s", features);
}

static void a_kernel_is_refused_by_the_name_of_the_feature_that_is_missing(void **unused)
{
    rq_module *module = module_that_needs("stop", true);
    assert_refused(launch_plain(module), RQ_ERROR_UNSUPPORTED,
                   "the kernel plain of sample: it needs the feature \"stop\", for assert, abort and exit, which");
    assert_neighbour_runs(module);
    assert_refused(launch_plain(module), RQ_ERROR_UNSUPPORTED, "\"stop\"");
    assert_int_equal(the.mock->launches, 1);
}

static void only_a_whole_name_counts(void **unused)
{
    offer("sto stops nonstop Stop");
    assert_refused(launch_plain(module_that_needs("stop", true)), RQ_ERROR_UNSUPPORTED, "\"stop\"");
    offer("  later stop ");
    assert_ok(launch_plain(module_that_needs(" stop  later", true)));
    assert_refused(launch_plain(module_that_needs("stop %n later", true)), RQ_ERROR_UNSUPPORTED, "\"%n\", which");
}

static void a_compiler_that_has_the_features_gets_the_source_as_it_is(void **unused)
{
    offer("stop later");
    assert_ok(launch_plain(module_that_needs("later stop", false)));
    assert_string_equal(the.mock->image, "m1:4 from source");
}

static void a_compiler_that_lacks_one_gets_a_stand_in_for_the_neighbours(void **unused)
{
    rq_module *module = module_that_needs("stop", false);
    assert_refused(launch_plain(module), RQ_ERROR_UNSUPPORTED, "\"stop\"");
    assert_int_equal(the.mock->compilations, 0);
    assert_neighbour_runs(module);
    assert_contains(the.mock->image, "#define rq_stop(message) ");
    assert_contains(the.mock->image, "\nsource");
    assert_refused(launch_plain(module), RQ_ERROR_UNSUPPORTED, "\"stop\"");
}

static void a_feature_that_has_no_stand_in_bars_only_the_source(void **unused)
{
    int64_t total = 0;
    assert_refused(launch_count(the.queue, module_that_needs("stop later", false), 1, &total), RQ_ERROR_UNSUPPORTED,
                   "the module's source needs the feature \"later\"");
    assert_int_equal(the.mock->compilations, 0);
    assert_neighbour_runs(module_that_needs("stop later", true));
}

int test_features(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_kernel_is_refused_by_the_name_of_the_feature_that_is_missing),
        FIXTURE_TEST(only_a_whole_name_counts),
        FIXTURE_TEST(a_compiler_that_has_the_features_gets_the_source_as_it_is),
        FIXTURE_TEST(a_compiler_that_lacks_one_gets_a_stand_in_for_the_neighbours),
        FIXTURE_TEST(a_feature_that_has_no_stand_in_bars_only_the_source),
    };
    return cmocka_run_group_tests_name("features", tests, NULL, NULL);
}
