/* Each kernel of races.rq.c is named when it races, and runs in silence to the right result when it does not. */
#include "findings.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#define run_races(...) run("RUNQ_BACKEND=check", own_cache(), __VA_ARGS__)

static const char *program(void)
{
    return build_path("tests/bin/check_races");
}

static const char *line(const char *code)
{
    return line_with("races.rq.c", code);
}

/* Returns the finding, which names the line that holds `code`. */
static const char *assert_told_apart(const char *kernel, int right_result, const char *code)
{
    const outcome right = run_races(program(), kernel);
    assert_succeeds(right);
    assert_string_equal(right.err, "");
    assert_string_equal(right.out, text("%d\n", right_result));

    const char *finding = finding_of(run_races(program(), kernel, "--race"));
    assert_contains(finding, text("kernel '%s' has a race on ", kernel));
    assert_contains(finding, code ? line(code) : "");
    return finding;
}

static void a_race_names_its_allocation_iterations_lines_and_parameter(void **state)
{
    (void)state;
    const char *finding = assert_told_apart("neighbour", 1, NULL);
    assert_contains(finding, "allocation 1 (131072 bytes of device memory at 0x");
    assert_contains(finding, "at byte 164: ");
    assert_contains(finding, text("iteration 40 read it %s", line("const int next = ")));
    assert_contains(finding, text("iteration 41 wrote it %s", line("x[i] = next + 1")));
    assert_contains(finding, "; it was passed as parameter 'x'");

    finding = assert_told_apart("corner", 5, "x[0] = (int)column");
    assert_contains(finding, "iteration (-3, 5) wrote it");
    assert_contains(finding, "iteration (2, 9) wrote it");
}

static void iterations_share_a_place_only_through_atomics(void **state)
{
    (void)state;
    assert_told_apart("histogram", 13, "x[i % 8] += 1");
    assert_contains(assert_told_apart("half_atomic", 99, "races ? x[0] : seen"), "atomically updated it");
    assert_told_apart("shift", 1, "to[i] = from[i] + 1");
    assert_told_apart("bytes", 0x01010101, "x[200] = x[0]");
    assert_told_apart("any_wins", 1, "x[0] = races ? x[1] : 1");
}

static void stores_of_one_value_are_no_race(void **state)
{
    (void)state;
    assert_told_apart("same_value", 1, "x[0] = races && i == 77");
    assert_told_apart("same_value_in_the_end", 7, "x[0] = 7");
    assert_told_apart("test_and_set", 1, "x[0] == 0");
}

static void helpers_and_hooks_are_followed(void **state)
{
    (void)state;
    assert_told_apart("helper", 2, "*place += term");
    const char *finding = assert_told_apart("hooks", 1000, NULL);
    assert_contains(finding, line_with("races.h", "state->slots[0] +="));
    assert_contains(finding, ": worker ");
}

static void structs_race_by_member_and_bit_fields_by_run(void **state)
{
    (void)state;
    assert_told_apart("structs", 2, "*(padded *)(x + 2) = item");
    assert_told_apart("members", 1, "pair->number = 3");
    assert_told_apart("bit_fields", 5, "shared->high = 1");
}

static void the_library_races_at_the_line_that_calls_it(void **state)
{
    (void)state;
    assert_told_apart("copies", 1, "memcpy(x + 2 * i");
    assert_told_apart("fills", 0x01010101, "memset(x + i");
    assert_told_apart("strings", 'a' | 'b' << 8 | 'c' << 16, "strncpy(");
    assert_told_apart("exponents", 4, "frexp(");
    assert_told_apart("exact_sums", 0, "rq_exact_add(");
}

static void blocks_race_with_each_other_but_for_a_grid_barrier(void **state)
{
    (void)state;
    assert_contains(assert_told_apart("between_blocks", 1, "x[(races ? 0 : block.index"), "thread 0 of block ");
    assert_told_apart("grid_barrier", 2, "tile[0] = x[(block.index + 1)");
    assert_told_apart("host_only", 8, "x[races ? 0 : block.index] +=");
}

static void threads_race_between_barriers(void **state)
{
    (void)state;
    const char *finding = assert_told_apart("in_place", 7, "tile[t] = RQ_MINE(mirrored, t) + 1");
    assert_contains(finding, "its block's shared memory (32 bytes), at byte 12: thread 3 of block ");
    assert_contains(finding, ", and thread 4 of block ");
    assert_told_apart("no_wait", 4, "tile[t] *= 2");
    assert_contains(assert_told_apart("all_read", 8, "x[block.index] = total"), "another thread read it");
    assert_told_apart("strided", 3, "tile[races ? (i - 5) / 3");
    assert_told_apart("collectives", 12, "row[0][t] = row[1][7 - t]");
}

static void a_lock_needs_both_its_fences(void **state)
{
    (void)state;
    assert_contains(assert_told_apart("no_acquire", 100, "x[0]++"), "and iteration 50 wrote it");
    assert_contains(assert_told_apart("no_release", 100, "x[0]++"), ": iteration 50 wrote it");
    assert_told_apart("two_locks", 100, "x[0]++");
    assert_told_apart("after_unlock", 100, "x[2 + i] = races");
    assert_contains(assert_told_apart("threads_lock", 32, "x[0]++"), "and thread 5 of block");
}

static void fences_order_blocks_through_tickets_and_flags(void **state)
{
    (void)state;
    assert_told_apart("last_block", 32, "x[2 + part]");
    assert_contains(assert_told_apart("all_fence", 64, "x[2 + other * block.size + t]"), "and thread 3 of block");
    assert_told_apart("ready_flags", 40, "x[0] += 10");
}

static void an_array_sum_has_its_items_to_itself(void **state)
{
    (void)state;
    assert_contains(assert_told_apart("read_sum", 13, "terms[0]"), "the array sum 'sums' may add to it");
    assert_told_apart("beside_sum", 100, "x[8 + (races");
}

static void an_index_outside_an_array_sum_is_found(void **state)
{
    (void)state;
    assert_string_equal(run_races(program(), "outside_sum").out, "99\n");
    const char *finding = finding_of(run_races(program(), "outside_sum", "--race"));
    assert_contains(finding,
                    "kernel 'outside_sum' added to item 8 of the array sum 'sums', which has 8 items in allocation 1");
    assert_contains(finding, line("i == 7 ? last : 0"));
}

/* A mark for each item would take four times the array. */
static void a_large_range_hides_no_race_and_takes_little_memory(void **state)
{
    (void)state;
    const char *finding = finding_of(run_races(program(), "far_apart", "--race"));
    assert_contains(finding, text("iteration %d wrote it", (1 << 23) - 1000));
    assert_contains(finding, text("iteration %d read it", (1 << 22) + 12345));
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    print_message("the memory is not measured, since a sanitizer keeps more of its own\n");
#else
    assert_string_equal(run_races(program(), "far_apart").out, "0 times\n0\n");
#endif
}

/* ---- The compiler ---- */

static void assert_runs_unwatched(const char *setting, const char *reason)
{
    const outcome result = run_races(setting, program(), "histogram", "--race");
    assert_succeeds(result);
    assert_string_equal(result.out, "13\n");
    assert_contains(result.err, "warning: check: cannot look for races");
    assert_contains(result.err, reason);
    assert_string_equal(strchr(result.err, '\n'), "\n");
}

static void with_no_compiler_it_says_so_and_runs_the_kernel(void **state)
{
    (void)state;
    assert_int_equal(unsetenv("RUNQ_CC"), 0);
    assert_runs_unwatched(text("PATH=%s", scratch_folder()), "cannot run the C compiler 'cc': No such file");
    assert_runs_unwatched("RUNQ_CC=false", "the C compiler 'false' failed");
    assert_runs_unwatched("RUNQ_CC=true", "the C compiler 'true' made nothing");
    assert_runs_unwatched("RUNQ_JIT=off", "compiling at run time is off (RUNQ_JIT)");
}

static size_t count_entries(const char *path)
{
    size_t count = 0;
    DIR *folder = opendir(path);
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        count += entry->d_name[0] != '.';
    }
    closedir(folder);
    return count;
}

static void a_module_is_compiled_once_and_leaves_no_temporary_file(void **state)
{
    (void)state;
    const char *temporary = scratch_folder(), *cache = text("RUNQ_CACHE_DIR=%s", scratch_folder());
    const char *const says[] = {"module races: compiled for ", "module races: loaded from the cache"};
    for (size_t k = 0; k < 2; k++) {
        const outcome result = run("RUNQ_BACKEND=check", "RUNQ_LOG=info", cache, text("TMPDIR=%s", temporary),
                                   program(), "histogram", "--race");
        assert_contains(result.err, says[k]);
        assert_contains(result.err, "has a race");
        assert_int_equal(count_entries(temporary), 0);
    }
}

/* LeakSanitizer, for one, would fail the compiler. */
static void the_compiler_gets_none_of_the_programs_preloads(void **state)
{
    (void)state;
    const char *compiler = text("%s/fussy", scratch_folder());
    write_file(compiler, "#!/bin/sh\ntest -z \"${LD_PRELOAD+set}\" && exec cc \"$@\"\n");
    assert_int_equal(chmod(compiler, 0700), 0);
    finding_of(run_races("LD_PRELOAD=", text("RUNQ_CC=%s", compiler), program(), "histogram", "--race"));
}

static void runq_cc_embeds_no_image_for_it(void **state)
{
    (void)state;
    const char *object = text("%s/races.o", scratch_folder());
    const outcome result = run(program_path("runq-cc"), "--target=check:baseline", "-c",
                               source_path("tests/check/probes.rq.c"), "-o", object);
    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, "check: it takes no image");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_race_names_its_allocation_iterations_lines_and_parameter),
        cmocka_unit_test(iterations_share_a_place_only_through_atomics),
        cmocka_unit_test(stores_of_one_value_are_no_race),
        cmocka_unit_test(helpers_and_hooks_are_followed),
        cmocka_unit_test(structs_race_by_member_and_bit_fields_by_run),
        cmocka_unit_test(the_library_races_at_the_line_that_calls_it),
        cmocka_unit_test(blocks_race_with_each_other_but_for_a_grid_barrier),
        cmocka_unit_test(threads_race_between_barriers),
        cmocka_unit_test(a_lock_needs_both_its_fences),
        cmocka_unit_test(fences_order_blocks_through_tickets_and_flags),
        cmocka_unit_test(an_array_sum_has_its_items_to_itself),
        cmocka_unit_test(an_index_outside_an_array_sum_is_found),
        cmocka_unit_test(a_large_range_hides_no_race_and_takes_little_memory),
        cmocka_unit_test(with_no_compiler_it_says_so_and_runs_the_kernel),
        cmocka_unit_test(a_module_is_compiled_once_and_leaves_no_temporary_file),
        cmocka_unit_test(the_compiler_gets_none_of_the_programs_preloads),
        cmocka_unit_test(runq_cc_embeds_no_image_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
