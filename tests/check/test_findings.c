/* Each program of mistakes.c stops under the check backend, with a message that names its mistake. */
#include "support.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static outcome run_mistake(const char *name, const char *option)
{
    /* AddressSanitizer's handler would turn a signal into an exit status. */
    return run("RUNQ_BACKEND=check", "ASAN_OPTIONS=handle_segv=0", "UBSAN_OPTIONS=handle_segv=0", "timeout", "60",
               build_path("tests/bin/check_mistakes"), name, option);
}

/* The finding is one line of stderr, and holds both parts. */
static void assert_finding(outcome result, const char *start, const char *rest)
{
    assert_int_not_equal(result.status, 0);
    assert_null(strstr(result.out, "survived"));
    assert_contains(result.err, text("runq: check: %s", start));
    const char *line = strstr(result.err, "runq: check: ");
    assert_contains(text("%.*s", (int)strcspn(line, "\n"), line), rest);
}

static void assert_found(const char *name, const char *start, const char *rest)
{
    assert_finding(run_mistake(name, NULL), start, rest);
    assert_finding(run_mistake(name, "--no-keys"), start, rest);
}

#define FIRST "allocation 1 (8000 bytes of device memory at 0x"
#define FIRST_ALIGNED "allocation 1 (8192 bytes of device memory at 0x"

static void a_correct_program_runs_in_silence(void **state)
{
    (void)state;
    for (int keys = 0; keys < 2; keys++) {
        const outcome result = run_mistake("none", keys ? NULL : "--no-keys");
        assert_succeeds(result);
        assert_string_equal(result.out, "1996\nsurvived\n");
        assert_string_equal(result.err, "");
    }
}

static void the_host_cannot_touch_device_memory(void **state)
{
    (void)state;
    assert_found("host_read", "the host read " FIRST, "at byte 24; only kernels and copies reach device memory");
    assert_found("host_write", "the host wrote " FIRST, "at byte 0");
    assert_found("host_function_read", "the host read " FIRST, "at byte 24");
    assert_found("child_read", "the host read " FIRST, "at byte 24");
}

static void another_thread_cannot_touch_it_while_a_kernel_runs(void **state)
{
    (void)state;
    if (pkey_alloc(0, 0) < 0) {
        print_message("this machine has no protection keys\n");
        skip();
    }
    assert_finding(run_mistake("thread_read", NULL), "the host read " FIRST, "at byte 24");
}

static void a_write_past_the_end_names_the_kernel_allocation_and_parameter(void **state)
{
    (void)state;
    assert_found("overrun_into_guard", "kernel 'fill' wrote past the end of " FIRST_ALIGNED,
                 "at byte 8192; it was passed as parameter 'x'");
    assert_found("overrun_into_slack", "kernel 'fill' wrote past the end of " FIRST,
                 "at byte 8000; it was passed as parameter 'x'");
    assert_found("overrun_in_struct", "kernel 'fill_span' wrote past the end of " FIRST, "parameter 'target'");
}

static void no_likely_value_passes_for_the_canary(void **state)
{
    (void)state;
    assert_found("overrun_by_increment", "kernel 'increment' wrote past the end of allocation 1 (28 bytes", "'x'");
    assert_found("overrun_of_both", "kernel 'copy' wrote past the end of allocation 2", "parameter 'to'");
}

static void other_accesses_out_of_bounds_are_found(void **state)
{
    (void)state;
    assert_found("underrun", "kernel 'fill' wrote before the start of allocation 1 (80 bytes", "at byte -1");
    assert_found("overread", "kernel 'sum' read past the end of " FIRST_ALIGNED, "at byte 8192");
    assert_found("overrun_through_table", "something wrote past the end of " FIRST, "seen when it was freed");
    assert_found("host_overrun", "before kernel 'fill' ran, something wrote past the end of allocation 1", "unified");
}

static void ordinary_memory_is_refused_by_parameter_name(void **state)
{
    (void)state;
    assert_found("malloc_pointer", "kernel 'copy': parameter 'to'", "ordinary host memory");
    assert_found("stack_pointer", "kernel 'copy': parameter 'from'", "rq_alloc");
}

static void use_after_free_is_named(void **state)
{
    (void)state;
    assert_found("freed_pointer", "kernel 'fill': parameter 'x' points to " FIRST, "after it was freed");
    assert_found("freed_pointer_in_struct", "kernel 'fill_span' wrote " FIRST, "after it was freed");
    assert_found("copy_from_freed", "a copy reads " FIRST, "after it was freed");
    assert_found("host_read_freed", "the host read allocation 1 (8000 bytes of pinned", "after it was freed");
}

static void shared_memory_is_guarded(void **state)
{
    (void)state;
    const char *start = "kernel 'stage' wrote past the end of its block's shared memory";
    assert_found("shared_overrun_into_guard", start, "(256 bytes), at byte 256");
    assert_found("shared_overrun_into_slack", start, "(240 bytes), at byte 240");
}

static void a_faulting_command_is_an_error_of_the_next_barrier(void **state)
{
    (void)state;
    assert_found("wild_pointer", "kernel 'fill' wrote address 0x1000", "in no allocation");
    assert_found("copy_from_nowhere", "a copy read address 0x", "in no allocation");
    assert_int_equal(run_mistake("wild_pointer", NULL).status, 1);
#ifdef __x86_64__ /* Other processors do not trap. */
    assert_found("division_by_zero", "kernel 'divide'", "divided an integer by zero");
#endif
}

static void a_cooperative_launch_that_goes_wrong_does_not_hang(void **state)
{
    (void)state;
    assert_found("missed_grid_barrier", "kernel 'meet': 1 of its 4 blocks ended", "rq_grid_barrier");
    assert_found("fault_before_grid_barrier", "kernel 'meet' wrote past the end of " FIRST_ALIGNED, "at byte 8192");
}

static void assert_not_ours(const char *name, int status, const char *out)
{
    const outcome result = run_mistake(name, NULL);
    assert_int_equal(result.status, status);
    assert_string_equal(result.out, out);
    assert_null(strstr(result.err, "runq"));
}

static void other_faults_end_as_they_would_without_runq(void **state)
{
    (void)state;
    assert_not_ours("foreign_fault", 128 + SIGSEGV, "");
    assert_not_ours("sent_signal", 128 + SIGSEGV, "");
    assert_not_ours("earlier_handler", 42, "");
    assert_not_ours("handlers_on_both_sides", 42, "passed on\n");
}

static void a_later_handler_does_not_hide_a_kernel_fault(void **state)
{
    (void)state;
    assert_found("overrun_after_later_handler", "kernel 'fill' wrote past the end", "at byte 8192");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_correct_program_runs_in_silence),
        cmocka_unit_test(the_host_cannot_touch_device_memory),
        cmocka_unit_test(another_thread_cannot_touch_it_while_a_kernel_runs),
        cmocka_unit_test(a_write_past_the_end_names_the_kernel_allocation_and_parameter),
        cmocka_unit_test(no_likely_value_passes_for_the_canary),
        cmocka_unit_test(other_accesses_out_of_bounds_are_found),
        cmocka_unit_test(ordinary_memory_is_refused_by_parameter_name),
        cmocka_unit_test(use_after_free_is_named),
        cmocka_unit_test(shared_memory_is_guarded),
        cmocka_unit_test(a_faulting_command_is_an_error_of_the_next_barrier),
        cmocka_unit_test(a_cooperative_launch_that_goes_wrong_does_not_hang),
        cmocka_unit_test(other_faults_end_as_they_would_without_runq),
        cmocka_unit_test(a_later_handler_does_not_hide_a_kernel_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
