/* Following docs/plugins.md word for word, against an installed runq, ends in a passing suite. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* The page's shell blocks, in order, as one script. */
static const char *commands_of(const char *page)
{
    const char *script = "";
    for (const char *block = page; (block = strstr(block, "\n```sh\n"));) {
        block += strlen("\n```sh\n");
        const char *end = strstr(block, "\n```\n");
        assert_non_null(end);
        script = text("%s%.*s\n", script, (int)(end - block), block);
    }
    return script;
}

static void the_guide_ends_in_a_passing_suite(void **state)
{
    (void)state;
    const char *prefix = text("%s/installed runq", scratch_folder());
    assert_succeeds(run(CMAKE, "--install", build_path(""), "--prefix", prefix));

    const char *commands = commands_of(read_file(source_path("docs/plugins.md"), NULL));
    const outcome result =
        run("-C", scratch_folder(), text("PATH=%s/bin:%s", prefix, getenv("PATH")), "sh", "-e", "-c", commands);
    assert_succeeds(result);
    assert_contains(result.out, "build/librunq_mydevice.so");
    assert_contains(result.out, "r.r = 10582.407");
    assert_contains(result.out, "runq-conformance on mydevice");
    assert_contains(result.out, " passed, 0 failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_guide_ends_in_a_passing_suite)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
