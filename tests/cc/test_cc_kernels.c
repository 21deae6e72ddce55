/* Kernels that runq_add_kernels built get the right arguments and mean what they do in C, on the settings' backend. */
#include "support.h"

#include "dialect.rq.h"
#include "kernels/right/twin.rq.h"
#include "left_twin.h"
#include "other_/kernels/right/twin.rq.h"
#include "signatures.rq.h"
#include "statements.rq.h"

#include <math.h>
#include <string.h>

#define SLOTS 16

static rq_runner *runner;
static rq_queue *queue;
static double *in, *out;

static int open_device(void **state)
{
    (void)state;
    assert_ok(rq_runner_create(NULL, &runner));
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    in = rq_alloc(runner, RQ_MEMORY_PINNED, SLOTS * sizeof *in);
    out = rq_alloc(runner, RQ_MEMORY_PINNED, SLOTS * sizeof *out);
    for (int k = 0; in && k < SLOTS; k++) {
        in[k] = k + 1;
    }
    return in && out ? 0 : -1;
}

static int close_device(void **state)
{
    (void)state;
    rq_free(runner, in);
    rq_free(runner, out);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return 0;
}

#define assert_output(...) \
    check_output((const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static void check_output(const double *expected, size_t count)
{
    assert_ok(rq_queue_barrier(queue));
    for (size_t k = 0; k < count; k++) {
        if (out[k] != expected[k]) {
            fail_msg("out[%zu] is %.17g, not %.17g", k, out[k], expected[k]);
        }
    }
}

static void scalars_of_every_size_arrive(void **state)
{
    (void)state;
    assert_ok(scalars_launch(queue, rq_range1(6), -5, 0xffffff0000000000, true, 65535, 0.25F, out));
    assert_output(-5, 0xffffff, 1, 65535, 0.25, 42);
}

static void arrays_and_qualified_pointers_are_pointers(void **state)
{
    (void)state;
    assert_ok(pointers_launch(queue, rq_range1(2), in, in + 1, (const double(*)[2])in, in + 4, out));
    assert_output(7421, 7432);
}

static void the_files_own_typedefs_and_enums_need_no_header(void **state)
{
    (void)state;
    rq_status (*const launch)(rq_queue *, rq_range, short, int, double *, int64_t *) = aliases_launch;
    int64_t total = 0;
    assert_ok(launch(queue, rq_range1(4), -3, 7, out, &total));
    assert_output(-21, -21, -21, -21);
    assert_int_equal(total, 6);
}

static void padded_packed_and_aligned_structs_arrive(void **state)
{
    (void)state;
    const struct box box = {2, {{0, 0}, {0, 3}}, 4};
    memcpy(&in[SLOTS - 1], &(point){0, 8}, sizeof(point));
    assert_ok(structs_launch(queue, rq_range1(8), 1, box, SIDE_LEFT, (squeezed){0, 6}, (spread){7},
                             (const point *)&in[SLOTS - 1], out));
    assert_output(1, 2, 3, 4, -1, 6, 7, 8);
}

static void cpp_keywords_and_the_launchers_own_words_are_names(void **state)
{
    (void)state;
    assert_ok(new_launch(queue, rq_range1(1), 1, 2, 3, 4, 5, out));
    assert_output(54321);
}

static void macros_define_kernels_and_a_kernel_needs_no_argument(void **state)
{
    (void)state;
    out[0] = 3;
    assert_ok(nothing_launch(queue, rq_range1(1)));
    assert_ok(scale_int_launch(queue, rq_range1(1), 5, out));
    assert_ok(scale_float_launch(queue, rq_range1(1), 0.5F, out));
    assert_output(7.5);
}

static void c_keeps_its_meaning(void **state)
{
    (void)state;
    double lengths = 0;
    assert_ok(dialect_launch(queue, rq_range1(1), out, &lengths));
    assert_output(4, 5, 17, 3, 10, 6, 8, 0x1.6a09e667f3bcdp0, 0x1.921fb54442d18p1, 0x1p-52 + 0x1p-23, 113);
    assert_true(lengths == 13);
}

static void tests_of_numbers_give_1_and_bits_are_counted(void **state)
{
    (void)state;
    assert_ok(bits_launch(queue, rq_range1(1), -INFINITY, 40, out));
    assert_output(111, 642, 5826, 433);
}

static void designators_come_in_any_order_and_depth(void **state)
{
    (void)state;
    assert_ok(designators_launch(queue, rq_range1(1), out));
    assert_output(8801.25, 'T' + 'T' + 1, 4560, 3145, 9876, 11);
}

static void jumps_pass_initialised_variables(void **state)
{
    (void)state;
    assert_ok(jumps_launch(queue, rq_range1(2), out));
    assert_output(9.5, -1, 10, 21);
}

static void files_kernels_and_helpers_of_one_name_never_meet(void **state)
{
    (void)state;
    int32_t left = 0, right = 0, other = 0;
    assert_ok(launch_left_twin(queue, &left));
    assert_ok(mark_launch(queue, rq_range1(1), &right));
    assert_ok(other_mark_launch(queue, rq_range1(1), &other));
    assert_int_equal(left, 1);
    assert_int_equal(right, 20);
    assert_int_equal(other, 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_of_every_size_arrive),
        cmocka_unit_test(arrays_and_qualified_pointers_are_pointers),
        cmocka_unit_test(the_files_own_typedefs_and_enums_need_no_header),
        cmocka_unit_test(padded_packed_and_aligned_structs_arrive),
        cmocka_unit_test(cpp_keywords_and_the_launchers_own_words_are_names),
        cmocka_unit_test(macros_define_kernels_and_a_kernel_needs_no_argument),
        cmocka_unit_test(c_keeps_its_meaning),
        cmocka_unit_test(tests_of_numbers_give_1_and_bits_are_counted),
        cmocka_unit_test(designators_come_in_any_order_and_depth),
        cmocka_unit_test(jumps_pass_initialised_variables),
        cmocka_unit_test(files_kernels_and_helpers_of_one_name_never_meet),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
