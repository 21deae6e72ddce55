/* A program that has turned floating-point traps on, with its kernels optimised and not. */
#include "support.h"

#include <string.h>

#define CLEAN "clean: 0 0 2, from -inf to item 7, sum -inf\n"
#define TRAPPED 70

static const char *const backends[] = {"host", "check"};

/* Every run ends in a trap: the kernel's, or else the program's own. So some threads are never joined. */
static outcome divide(const char *backend, const char *level, int block, const char *numerator, const char *denominator)
{
    const outcome result =
        run(text("RUNQ_BACKEND=%s", backend), "RUNQ_THREADS=3", "TSAN_OPTIONS=report_thread_leaks=0",
            build_path(text("tests/bin/host_traps_%s", level)), text("%d", block), numerator, denominator);
    if (result.status == EXIT_SKIPPED) {
        skip_because("this processor has no floating-point traps");
    }
    assert_int_equal(result.status, TRAPPED);
    return result;
}

static void optimised_kernels_never_trap_and_say_so_once(void **state)
{
    (void)state;
    for (size_t k = 0; k < sizeof backends / sizeof *backends; k++) {
        const outcome result = divide(backends[k], "O3", 2, "1", "0");
        assert_string_equal(result.out, CLEAN "quotient: inf\n");
        assert_contains(result.err, "will not trap");
        assert_contains(result.err, "runq-cc -O0");
        assert_string_equal(strchr(result.err, '\n'), "\n");
    }
}

static void unoptimised_kernels_run_clean_code_in_silence(void **state)
{
    (void)state;
    for (size_t k = 0; k < sizeof backends / sizeof *backends; k++) {
        const outcome result = divide(backends[k], "O0", 1, "1", "4");
        assert_string_equal(result.out, CLEAN "quotient: 0.25\n");
        assert_string_equal(result.err, "");
    }
}

static void unoptimised_kernels_trap_on_every_thread(void **state)
{
    (void)state;
    for (size_t k = 0; k < sizeof backends / sizeof *backends; k++) {
        for (int block = 0; block < 3; block++) {
            assert_string_equal(divide(backends[k], "O0", block, "1", "0").out, CLEAN);
            assert_string_equal(divide(backends[k], "O0", block, "0", "0").out, CLEAN);
            assert_string_equal(divide(backends[k], "O0", block, "1e300", "1e-300").out, CLEAN);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(optimised_kernels_never_trap_and_say_so_once),
        cmocka_unit_test(unoptimised_kernels_run_clean_code_in_silence),
        cmocka_unit_test(unoptimised_kernels_trap_on_every_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
