/* Each case runs for all six types, against a serial loop. A long double holds any value of any of them. */
#define AREA "reducers"
#include "common.h"

#include "reducers.rq.h"

#include <float.h>
#include <math.h>

typedef struct number_type {
    const char *name;
    const rq_kernel *kernel;
    size_t size;
    bool is_float;
    long double lowest, highest; /* Finite. */
} number_type;

static const number_type types[] = {{"i32", &reduce_i32_kernel, 4, false, INT32_MIN, INT32_MAX},
                                    {"u32", &reduce_u32_kernel, 4, false, 0, UINT32_MAX},
                                    {"i64", &reduce_i64_kernel, 8, false, INT64_MIN, INT64_MAX},
                                    {"u64", &reduce_u64_kernel, 8, false, 0, UINT64_MAX},
                                    {"f32", &reduce_f32_kernel, 4, true, -FLT_MAX, FLT_MAX},
                                    {"f64", &reduce_f64_kernel, 8, true, -DBL_MAX, DBL_MAX}};

#define FOR_EACH_TYPE(type) for (const number_type *type = types; type < types + COUNT(types); type++)
#define FOR_EACH_FLOAT_TYPE(type) for (const number_type *type = types + 4; type < types + COUNT(types); type++)

/* An integer's bits, extended to 64. */
static uint64_t load_bits(const number_type *type, const void *array, rq_index i)
{
    return type->size == 4 ? ((const uint32_t *)array)[i] : ((const uint64_t *)array)[i];
}

static long double from_bits(const number_type *type, uint64_t bits)
{
    if (type->lowest < 0) {
        return type->size == 4 ? (long double)(int32_t)bits : (long double)(int64_t)bits;
    }
    return type->size == 4 ? (long double)(uint32_t)bits : (long double)bits;
}

static long double load(const number_type *type, const void *array, rq_index i)
{
    if (type->is_float) {
        return type->size == 4 ? ((const float *)array)[i] : ((const double *)array)[i];
    }
    return from_bits(type, load_bits(type, array, i));
}

static void store(const number_type *type, void *array, rq_index i, long double value)
{
    if (type->is_float && type->size == 4) {
        ((float *)array)[i] = (float)value;
    } else if (type->is_float) {
        ((double *)array)[i] = (double)value;
    } else {
        const uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
        if (type->size == 4) {
            ((uint32_t *)array)[i] = (uint32_t)bits;
        } else {
            ((uint64_t *)array)[i] = bits;
        }
    }
}

/* The inputs of a reduction, on the host and on the device. */
typedef struct sample {
    const number_type *type;
    rq_index n, first;
    int32_t threads_per_block;
    void *x, *factors, *device_x, *device_factors;
} sample;

/* Integers use all their bits. Floating-point items are such that every order of adding or multiplying is exact. */
static sample random_sample(const number_type *type, rq_index n)
{
    const size_t bytes = (size_t)n * type->size;
    sample input = {.type = type, .n = n, .x = host_array(char, bytes), .factors = host_array(char, bytes)};
    uint64_t seed = (uint64_t)n;
    for (rq_index i = 0; i < n; i++) {
        const uint64_t bits = next_random(&seed);
        const double scale = i % (n / 16 + 1) ? 1 : bits & 0x300 ? 2 : 0.5;
        store(type, input.x, i, type->is_float ? (int)(bits % 9) - 4 : from_bits(type, bits));
        store(type, input.factors, i, type->is_float ? bits >> 63 ? -scale : scale : from_bits(type, bits | 1));
    }
    input.device_x = device_array(char, bytes);
    input.device_factors = copy_to(RQ_MEMORY_DEVICE, input.factors, bytes);
    return input;
}

static void set_all(sample *input, long double value)
{
    for (rq_index i = 0; i < input->n; i++) {
        store(input->type, input->x, i, value);
    }
}

enum {
    SUM,
    PRODUCT,
    MIN,
    MAX,
    MINLOC,
    MAXLOC,
    REDUCERS
};

typedef struct results {
    long double value[REDUCERS];
    rq_index index[REDUCERS];
} results;

/* Whether `item` takes over from `best` as the least, or with `sign` -1 as the greatest. */
static bool beats(long double item, long double best, int sign)
{
    if (isnan(item) || isnan(best)) {
        return !isnan(best);
    }
    if (item == 0 && best == 0) {
        return sign > 0 ? signbit(item) && !signbit(best) : !signbit(item) && signbit(best);
    }
    return sign > 0 ? item < best : item > best;
}

/* Serially. Infinities and NaN stay out of long double arithmetic, where they are very slow. */
static void add_and_multiply(const sample *input, results *wanted)
{
    const number_type *type = input->type;
    uint64_t wrapped_sum = 0, wrapped_product = 1;
    double sum = 0, product = 1;
    for (rq_index i = 0; i < input->n; i++) {
        if (type->is_float) {
            sum += (double)load(type, input->x, i);
            product *= (double)load(type, input->factors, i);
        } else {
            wrapped_sum += load_bits(type, input->x, i);
            wrapped_product *= load_bits(type, input->factors, i);
        }
    }
    wanted->value[SUM] = !type->is_float ? from_bits(type, wrapped_sum) : type->size == 4 ? (float)sum : sum;
    wanted->value[PRODUCT] = type->is_float ? product : from_bits(type, wrapped_product);
}

static results reduce_serially(const sample *input)
{
    const number_type *type = input->type;
    results wanted = {.index = {[MINLOC] = -1, [MAXLOC] = -1}};
    wanted.value[MINLOC] = type->is_float ? INFINITY : type->highest;
    wanted.value[MAXLOC] = type->is_float ? -INFINITY : type->lowest;
    for (rq_index i = 0; i < input->n; i++) {
        const long double item = load(type, input->x, i);
        for (int r = MINLOC; r <= MAXLOC; r++) {
            if (i == 0 || beats(item, wanted.value[r], r == MINLOC ? 1 : -1)) {
                wanted.value[r] = item;
                wanted.index[r] = input->first + i;
            }
        }
    }
    wanted.value[MIN] = wanted.value[MINLOC];
    wanted.value[MAX] = wanted.value[MAXLOC];
    add_and_multiply(input, &wanted);
    return wanted;
}

static void assert_reduces(const sample *input, const char *what)
{
    static const char *const names[] = {"sum", "prod", "min", "max", "minloc", "maxloc"};
    const number_type *type = input->type;
    rq_index *slots = host_array(rq_index, 2 * REDUCERS); /* Each has room for a value, then an index. */
    void *places[REDUCERS];
    const void *arguments[3 + REDUCERS] = {&input->first, &input->device_x, &input->device_factors};
    for (size_t r = 0; r < REDUCERS; r++) {
        places[r] = memset(&slots[2 * r], 0x5a, 2 * sizeof *slots);
        arguments[3 + r] = &places[r];
    }
    const rq_range range = {1, input->threads_per_block, {input->first}, {input->first + input->n}, {0}};
    assert_ok(rq_copy(queue, input->device_x, input->x, (size_t)input->n * type->size));
    assert_ok(rq_launch_loop(queue, type->kernel, &range, arguments));

    const results wanted = reduce_serially(input);
    for (size_t r = 0; r < REDUCERS; r++) {
        const long double got = load(type, places[r], 0);
        const rq_index index = r >= MINLOC ? slots[2 * r + 1] : 0;
        const bool same = type->is_float ? same_number((double)got, (double)wanted.value[r]) : got == wanted.value[r];
        expect(same && index == wanted.index[r],
               "rq_%s_%s of %" PRId64 " items, %s, with a hint of %d threads: %.21Lg at %" PRId64
               ", not %.21Lg at %" PRId64,
               names[r], type->name, input->n, what, input->threads_per_block, got, index, wanted.value[r],
               wanted.index[r]);
        expect(r >= MINLOC || ((char *)places[r])[type->size] == 0x5a, "rq_%s_%s wrote past its result", names[r],
               type->name);
    }
}

TEST(known_values_of_three_reducers_in_one_kernel)
{
    int32_t sum = 0;
    int64_t least = 0;
    double most = 0;
    assert_ok(three_at_once_launch(queue, rq_range1(4356), &sum, &least, &most));
    assert_int_equal(sum, 9489546);
    assert_int_equal(least, 5);
    assert_same(most, 4350);
}

TEST(a_known_sum_needs_64_bits)
{
    int64_t total = 0;
    assert_ok(add_odd_numbers_launch(queue, rq_range1(10000000), &total));
    assert_int_equal(total, 100000040000000);
}

TEST(no_items_give_the_identity)
{
    FOR_EACH_TYPE(type)
    {
        sample input = random_sample(type, 0);
        assert_reduces(&input, "none");
        input.first = 17;
        assert_reduces(&input, "none, from 17");
    }
}

TEST(random_items_match_a_serial_loop)
{
    const rq_index sizes[] = {1, 2, 15, 17, 31, 33, 63, 65, 255, 257, 1023, 1025, 4097, 33333, large_size() / 2};
    FOR_EACH_TYPE(type)
    {
        for (size_t k = 0; k < COUNT(sizes); k++) {
            sample input = random_sample(type, sizes[k]);
            input.first = k % 3 == 0 ? 0 : k % 3 == 1 ? -sizes[k] / 2 : INT64_MAX - sizes[k];
            assert_reduces(&input, "random");
        }
    }
}

TEST(odd_block_sizes_give_exact_results)
{
    static const int32_t hints[] = {1, 2, 31, 33, 65, 180, 1023, 1024};
    const rq_index sizes[] = {20, 1500, large_size() / 30};
    FOR_EACH_TYPE(type)
    {
        for (size_t k = 0; k < COUNT(sizes); k++) {
            sample input = random_sample(type, sizes[k]);
            for (size_t h = 0; h < COUNT(hints); h++) {
                input.threads_per_block = hints[h];
                assert_reduces(&input, "random");
            }
        }
    }
}

TEST(items_that_all_equal_an_extreme_give_the_first_index)
{
    const rq_index sizes[] = {1, 100, large_size() / 100};
    FOR_EACH_TYPE(type)
    {
        const long double extremes[] = {type->lowest, type->highest, 0, -0.0L, INFINITY, -INFINITY, NAN};
        for (size_t k = 0; k < COUNT(sizes); k++) {
            sample input = random_sample(type, sizes[k]);
            input.first = k == 1 ? -50 : 3;
            for (size_t e = 0; e < (type->is_float ? COUNT(extremes) : 3); e++) {
                set_all(&input, extremes[e]);
                assert_reduces(&input, text("all %Lg", extremes[e]));
            }
        }
    }
}

/* Puts `odd` among items that are all `usual`: alone, or also at a later place. */
static void assert_found_at(sample *input, long double usual, long double odd, rq_index place, bool twice)
{
    const rq_index later = twice ? place + (input->n - place) / 2 : place;
    store(input->type, input->x, place, odd);
    store(input->type, input->x, later, odd);
    assert_reduces(input, text("%Lg at %" PRId64 " and %" PRId64 " among %Lg", odd, place, later, usual));
    store(input->type, input->x, place, usual);
    store(input->type, input->x, later, usual);
}

/* Tries every lane of two waves, then places throughout several blocks and throughout a large range. */
static void assert_found_anywhere(const number_type *type, long double usual, long double odd)
{
    const rq_index sizes[] = {131, 5003, large_size() / 8}, steps[] = {quick ? 7 : 1, 277, large_size() / 17};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        sample input = random_sample(type, sizes[k]);
        set_all(&input, usual);
        for (rq_index place = sizes[k] - 1; place >= 0; place -= steps[k]) {
            assert_found_at(&input, usual, odd, place, place % 2);
        }
    }
}

TEST(an_extreme_is_found_in_any_lane_and_ties_go_to_the_lowest_index)
{
    FOR_EACH_TYPE(type)
    {
        assert_found_anywhere(type, 2, 1);
        assert_found_anywhere(type, 2, 3);
    }
}

TEST(a_nan_in_any_lane_wins)
{
    FOR_EACH_FLOAT_TYPE(type)
    {
        assert_found_anywhere(type, 1, NAN);
        assert_found_anywhere(type, -1, -NAN);
    }
}

TEST(negative_zero_is_below_positive_zero_in_any_lane)
{
    FOR_EACH_FLOAT_TYPE(type)
    {
        assert_found_anywhere(type, 0.0L, -0.0L);
        assert_found_anywhere(type, -0.0L, 0.0L);
    }
}

TEST(infinities_and_denormals_take_their_places)
{
    FOR_EACH_FLOAT_TYPE(type)
    {
        const long double tiny = type->size == 4 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
        const long double pairs[][2] = {{INFINITY, -INFINITY}, {-INFINITY, NAN}, {INFINITY, type->highest}, {0, tiny},
                                        {-tiny, -0.0L},        {tiny, 3 * tiny}};
        sample input = random_sample(type, 3000);
        for (size_t k = 0; k < COUNT(pairs); k++) {
            set_all(&input, pairs[k][0]);
            assert_found_at(&input, pairs[k][0], pairs[k][1], 1777, false);
        }
    }
}

TEST(a_reducer_may_be_fed_never_or_many_times_in_an_iteration)
{
    const rq_index sizes[] = {4, 1000, large_size() / 4 * 4};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        float unfed = 0;
        int64_t total = 0;
        rq_loc_i32 last = {0};
        assert_ok(feed_unevenly_launch(queue, rq_range1(sizes[k]), &unfed, &total, &last));
        assert_same(unfed, INFINITY);
        assert_int_equal(total, 3 * sizes[k]);
        assert_int_equal(last.value, 7);
        assert_int_equal(last.index, 1 - sizes[k]);
    }
}
