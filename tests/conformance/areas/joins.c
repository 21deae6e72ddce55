#define AREA "joins"
#include "joins.h"
#include "common.h"
#include "joins.rq.h"

#include <string.h>

enum {
    ARRAYS = 4,
    MARGIN = 4, /* On each side of an array, for shifted views. */
    SCALARS = 4,
    COMMANDS = 24
};

/* One allocation: the arrays, then the scalars. */
typedef struct arena {
    rq_index count;
    size_t length;
    double *items, *scalars;
    double *first_values; /* On the host. */
} arena;

static arena new_arena(rq_index count, uint64_t seed)
{
    arena made = {count, (size_t)(ARRAYS * (count + 2 * (rq_index)MARGIN) + SCALARS), NULL, NULL, NULL};
    made.first_values = host_array(double, made.length);
    for (size_t k = 0; k < made.length; k++) {
        made.first_values[k] = (double)(int64_t)next_random(&seed) * 0x1p-63;
    }
    made.items = device_array(double, made.length);
    made.scalars = made.items + made.length - SCALARS;
    return made;
}

static double *array_of(const arena *memory, rq_index which)
{
    return memory->items + which % ARRAYS * (memory->count + 2 * (rq_index)MARGIN) + MARGIN;
}

/* Runs a chain twice one by one, and twice as a graph, from the same first values. */
static void assert_replays_alike(const arena *memory, void (*issue)(const arena *memory, uint64_t seed), uint64_t seed)
{
    const size_t bytes = memory->length * sizeof(double);
    uint64_t *each_way[2] = {malloc(bytes), malloc(bytes)};
    expect(each_way[0] && each_way[1], "no memory");
    assert_ok(rq_graph_begin(queue));
    issue(memory, seed);
    rq_graph *graph = end_graph(queue);
    for (int is_replayed = 0; is_replayed < 2; is_replayed++) {
        assert_ok(rq_copy(queue, memory->items, memory->first_values, bytes));
        for (int round = 0; round < 2; round++) {
            if (is_replayed) {
                assert_ok(rq_graph_launch(graph, queue));
            } else {
                issue(memory, seed);
            }
        }
        assert_ok(rq_copy(queue, each_way[is_replayed], memory->items, bytes));
    }
    for (size_t k = 0; k < memory->length; k++) {
        expect(each_way[0][k] == each_way[1][k], "with seed %lu and %ld iterations, item %zu is %016lx and not %016lx",
               seed, memory->count, k, each_way[1][k], each_way[0][k]);
    }
    free(each_way[0]);
    free(each_way[1]);
}

static rq_index rare_shift(uint64_t *state)
{
    return random_below(state, 8) == 0 ? random_below(state, 3) - 1 : 0;
}

/* Each command is free of races by itself: it writes one array, and reads others or that very view. */
static void issue_random_command(const arena *memory, uint64_t *state)
{
    const rq_index which = random_below(state, ARRAYS), begin = random_below(state, 16) == 0 ? -1 : 0;
    const rq_index count = memory->count - (random_below(state, 16) == 0);
    const rq_range range = {.rank = 1, .begin = {begin}, .end = {begin + count}};
    double *out = array_of(memory, which) + rare_shift(state);
    const double *x = array_of(memory, which + 1 + random_below(state, ARRAYS - 1));
    x += rare_shift(state);
    const double *y = array_of(memory, which + 1) + rare_shift(state);
    double *scalar = memory->scalars + random_below(state, SCALARS - 1);
    const size_t bytes = (size_t)count * sizeof *out;
    switch (random_below(state, 18)) {
    case 0:
        assert_ok(shrink_launch(queue, range, 0.9, out, out));
        break;
    case 1:
    case 2:
        assert_ok(shrink_launch(queue, range, -0.97, x, out));
        break;
    case 3:
    case 4:
        assert_ok(average_launch(queue, range, x, y, out));
        break;
    case 5:
    case 6:
        assert_ok(mix_launch(queue, range, 0.6, x, out));
        break;
    case 7:
        assert_ok(offset_launch(queue, range, scalar, out));
        break;
    case 8:
        assert_ok(offset_launch(queue, range, x + count / 2, out));
        break;
    case 9:
        assert_ok(smooth_launch(queue, range, x, out));
        break;
    case 10:
        assert_ok(ahead_launch(queue, range, x - random_below(state, 2), out));
        break;
    case 11:
        assert_ok(mirror_launch(queue, range, count - 1, x, out));
        break;
    case 12:
        assert_ok(from_words_launch(queue, range, (const uint32_t *)x, out));
        break;
    case 13:
        assert_ok(through_struct_launch(queue, range, (hidden_views){x, out}));
        break;
    case 14:
        assert_ok(wave_launch(queue, range, out));
        break;
    case 15:
        assert_ok(inner_launch(queue, range, x, out, scalar));
        break;
    case 16:
        assert_ok(flip_and_measure_launch(queue, range, out, scalar, scalar + 1));
        break;
    default:
        assert_ok(random_below(state, 2) ? rq_copy_async(queue, out, x, bytes)
                                         : rq_fill_async(queue, out, 0x3e, bytes / 2));
    }
}

static void issue_random_chain(const arena *memory, uint64_t seed)
{
    for (int k = 0; k < COMMANDS; k++) {
        issue_random_command(memory, &seed);
    }
}

/* Other backends may compile each run of launches that they join. */
static uint64_t chains_for_each_size(void)
{
    return strcmp(rq_runner_backend(runner), "host") == 0 ? (quick ? 10 : 60) : quick ? 1 : 3;
}

TEST(random_chains_replay_as_they_run_one_by_one)
{
    const rq_index counts[] = {5000, 37, 150001};
    for (size_t size = 0; size < (quick ? 2 : COUNT(counts)); size++) {
        const arena memory = new_arena(counts[size], size);
        for (uint64_t chain = 0; chain < chains_for_each_size(); chain++) {
            assert_replays_alike(&memory, issue_random_chain, 1000 * size + chain);
        }
    }
}

/* All of these can be joined: kernels of two files, one of them twice, and reducers in two places. */
static void issue_longest_run(const arena *memory, uint64_t seed)
{
    (void)seed;
    const rq_range range = rq_range1(memory->count);
    double *a = array_of(memory, 0), *b = array_of(memory, 1), *c = array_of(memory, 2), *d = array_of(memory, 3);
    assert_ok(shrink_launch(queue, range, 0.9, a, b));
    assert_ok(average_launch(queue, range, a, b, c));
    assert_ok(inner_launch(queue, range, b, c, memory->scalars + 2));
    assert_ok(offset_launch(queue, range, memory->scalars, c));
    assert_ok(affine_launch(queue, range, 1, 3, (int64_t *)c, (int64_t *)d));
    assert_ok(mix_launch(queue, range, 0.6, d, a));
    assert_ok(shrink_launch(queue, range, -0.7, a, a));
    assert_ok(inner_launch(queue, range, a, d, memory->scalars + 3));
}

TEST(the_longest_run_replays_alike_at_each_size)
{
    const rq_index counts[] = {1, 255, 1025, 9001, 70001, 3000001};
    for (size_t size = 0; size < (quick ? 4 : COUNT(counts)); size++) {
        const arena memory = new_arena(counts[size], size);
        assert_replays_alike(&memory, issue_longest_run, 0);
    }
}

/* Half of a denormal is rounded, unless a compiler fuses the halving with the sum that follows. */
static void issue_on_denormals(const arena *memory, uint64_t seed)
{
    (void)seed;
    const rq_range range = rq_range1(memory->count);
    double *a = array_of(memory, 0), *b = array_of(memory, 1), *c = array_of(memory, 2), *d = array_of(memory, 3);
    assert_ok(shrink_launch(queue, range, 1e-320, a, b));
    assert_ok(shrink_launch(queue, range, 0.7, b, c));
    assert_ok(average_launch(queue, range, b, c, d));
    assert_ok(average_launch(queue, range, d, c, b));
    assert_ok(total_of_launch(queue, range, b, memory->scalars));
}

TEST(no_part_is_fused_with_the_next)
{
    const arena memory = new_arena(3000, 1);
    assert_replays_alike(&memory, issue_on_denormals, 0);
}

/* A GPU starts each sweep while the last one drains, and takes every other one backwards. */
TEST_WITH(TEST_LARGE, each_sweep_sees_all_of_the_one_before)
{
    enum {
        SWEEPS = 101
    };
    for (rq_index count = 1000; count < 2000000; count *= 35) {
        int64_t *x[2] = {device_array(int64_t, count), device_array(int64_t, count)};
        const rq_range range = rq_range1(count);
        for (int is_replayed = 0; is_replayed < 2; is_replayed++) {
            assert_ok(is_replayed ? rq_graph_begin(queue) : RQ_OK);
            assert_ok(ramp_launch(queue, range, 0, x[0]));
            for (int k = 0; k < SWEEPS; k++) {
                assert_ok(mirror_and_count_launch(queue, range, count - 1, x[k % 2], x[!(k % 2)]));
            }
            assert_ok(is_replayed ? rq_graph_launch(end_graph(queue), queue) : RQ_OK);
            assert_line(download(x[1], count), count, count - 1 + SWEEPS, -1);
        }
    }
}
