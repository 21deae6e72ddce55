/* Each program of mistakes.c stops under the check backend, with a message that names its mistake. */
#include "findings.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

static outcome run_with(const char *setting, const char *name, const char *option)
{
    /* AddressSanitizer's handler would turn a signal into an exit status. */
    return run("RUNQ_BACKEND=check", own_cache(), setting, "ASAN_OPTIONS=handle_segv=0", "UBSAN_OPTIONS=handle_segv=0",
               "timeout", "60", build_path("tests/bin/check_mistakes"), name, option);
}

static outcome run_mistake(const char *name, const char *option)
{
    return run_with("RUNQ_JIT=on", name, option);
}

static outcome run_unwatched(const char *name)
{
    return run_with("RUNQ_JIT=off", name, NULL);
}

/* The finding is one line of stderr, and holds both parts. */
static void assert_finding(outcome result, const char *start, const char *rest)
{
    assert_null(strstr(result.out, "survived"));
    assert_contains(finding_of(result), text("runq: check: %s", start));
    assert_contains(finding_of(result), rest);
}

static void assert_found(const char *name, const char *start, const char *rest)
{
    assert_finding(run_mistake(name, NULL), start, rest);
    assert_finding(run_mistake(name, "--no-keys"), start, rest);
    assert_finding(run_unwatched(name), start, rest);
}

/* For what takes watched code, which names the line that holds `code`. */
static void assert_found_at(const char *name, const char *start, const char *rest, const char *code)
{
    const outcome result = run_mistake(name, NULL);
    assert_finding(result, start, rest);
    assert_contains(finding_of(result), line_with("mistakes.rq.c", code));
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
        skip_because("this machine has no protection keys");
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
    assert_finding(run_unwatched("overrun_of_both"), "kernel 'copy' wrote past the end of allocation 2",
                   "parameter 'to'");
}

static void other_accesses_out_of_bounds_are_found(void **state)
{
    (void)state;
    assert_found("underrun", "kernel 'fill' wrote before the start of allocation 1 (80 bytes", "at byte -1");
    assert_found("overread", "kernel 'sum' read past the end of " FIRST_ALIGNED, "at byte 8192");
    assert_finding(run_unwatched("overrun_through_table"), "something wrote past the end of " FIRST,
                   "seen when it was freed");
    assert_found("host_overrun", "before kernel 'fill' ran, something wrote past the end of allocation 1", "unified");
}

static void ordinary_memory_is_refused_by_parameter_name(void **state)
{
    (void)state;
    assert_found("malloc_pointer", "kernel 'copy': parameter 'to'", "ordinary host memory");
    assert_found("stack_pointer", "kernel 'copy': parameter 'from'", "rq_alloc");
}

static void watched_code_sees_the_first_wrong_byte_at_its_line(void **state)
{
    (void)state;
    assert_found_at("overrun_of_both", "kernel 'copy' read past the end of " FIRST, "at byte 8000", "to[i] = from[i]");
    assert_found_at("overrun_through_table", "kernel 'fill_first_row' wrote past the end of " FIRST, "at byte 8000",
                    "rows[0][i] = 1");
    assert_found_at("shared_overrun_into_slack", "kernel 'stage' wrote past", "at byte 240", "tile[t] = (double)t");
}

static void ordinary_memory_is_found_behind_structs_and_stored_pointers(void **state)
{
    (void)state;
    const char *ordinary = "which is ordinary host memory";
    assert_found_at("malloc_pointer_in_struct", "kernel 'sum_span' read address 0x", ordinary, "source.items[i]");
    assert_found_at("stack_pointer_in_struct", "kernel 'fill_span' wrote address 0x", ordinary, "target.items[i]");
    assert_found_at("global_pointer_in_table", "kernel 'fill_first_row' wrote address 0x", ordinary, "rows[0][i]");
}

static void pooled_blocks_are_guarded(void **state)
{
    (void)state;
    assert_found("pool_overrun", "kernel 'fill' wrote past the end of " FIRST, "at byte 8000");
    assert_found("pool_freed_pointer", "kernel 'fill': parameter 'x' points to " FIRST, "after it was freed");
    assert_found("pool_freed_pointer_in_struct", "kernel 'fill_span' wrote " FIRST, "after it was freed");
    assert_found("pool_stale_pointer", "kernel 'fill': parameter 'x' points to " FIRST, "after it was freed");
    assert_found("pool_host_read_freed", "the host read allocation 1 (8000 bytes of pinned", "after it was freed");
}

static void a_graphs_scratch_is_guarded(void **state)
{
    (void)state;
    assert_found("scratch_overrun", "kernel 'fill' wrote past the end of " FIRST, "at byte 8000");
    assert_found("scratch_freed", "kernel 'fill_span' wrote " FIRST, "after it was freed");
    assert_found("scratch_after_its_graph", "kernel 'fill_span' wrote " FIRST, "after it was freed");
}

static void address_sanitizer_sees_the_same_on_the_host_backend(void **state)
{
    (void)state;
    const char *program = build_path("tests/bin/sanitized_mistakes");
    if (!file_exists(program)) {
        skip_because("this build cannot have AddressSanitizer");
    }
    const char *const names[] = {"pool_overrun",           "pool_freed_pointer", "pool_stale_pointer",
                                 "pool_host_read_freed",   "scratch_overrun",    "scratch_freed",
                                 "scratch_after_its_graph"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        const outcome result = run("RUNQ_BACKEND=host", "ASAN_OPTIONS=symbolize=0", program, names[k]);
        assert_contains(result.err, "ERROR: AddressSanitizer: ");
        assert_contains(result.err, " of size 8 at ");
    }
    assert_string_equal(run("RUNQ_BACKEND=host", "RUNQ_THREADS=4", program, "none").out, "1996\nsurvived\n");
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
        cmocka_unit_test(watched_code_sees_the_first_wrong_byte_at_its_line),
        cmocka_unit_test(ordinary_memory_is_found_behind_structs_and_stored_pointers),
        cmocka_unit_test(pooled_blocks_are_guarded),
        cmocka_unit_test(a_graphs_scratch_is_guarded),
        cmocka_unit_test(address_sanitizer_sees_the_same_on_the_host_backend),
        cmocka_unit_test(use_after_free_is_named),
        cmocka_unit_test(shared_memory_is_guarded),
        cmocka_unit_test(a_faulting_command_is_an_error_of_the_next_barrier),
        cmocka_unit_test(a_cooperative_launch_that_goes_wrong_does_not_hang),
        cmocka_unit_test(other_faults_end_as_they_would_without_runq),
        cmocka_unit_test(a_later_handler_does_not_hide_a_kernel_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
