#define AREA "collectives"
#include "common.h"

#include "collectives.rq.h"

/* One block in four is all even, and one has a single negative item. */
static int64_t *make_items(rq_index blocks, rq_index size)
{
    uint64_t seed = (uint64_t)size;
    int64_t *items = host_array(int64_t, blocks * size);
    for (rq_index i = 0; i < blocks * size; i++) {
        items[i] = random_below(&seed, 1000) * (i / size % 4 == 1 ? 2 : 1);
    }
    for (rq_index block = 3; block < blocks; block += 4) {
        items[block * size + random_below(&seed, size)] = -5;
    }
    return items;
}

/* What every thread of a block should see. */
static sighting expected_of_block(const int64_t *items, rq_index block, rq_index size)
{
    const rq_index sender = ((block - 3) % size + size) % size;
    sighting wanted = {.size = size, .least = INT64_MAX, .most = -1e9, .all_even = true};
    for (rq_index t = 0; t < size; t++) {
        wanted.sum += items[t];
        wanted.least = items[t] < wanted.least ? items[t] : wanted.least;
        wanted.most = (double)items[t] / 2 > wanted.most ? (double)items[t] / 2 : wanted.most;
        wanted.any_negative |= items[t] < 0;
        wanted.all_even &= items[t] % 2 == 0;
    }
    wanted.received = (parcel){(double)items[sender], (char)(sender % 100), {1, 2, (short)sender}};
    return wanted;
}

static void assert_block(const sighting *seen, const int64_t *items, rq_index block, rq_index size)
{
    const sighting wanted = expected_of_block(items, block, size);
    int64_t before = 0;
    for (rq_index t = 0; t < size; before += items[t++]) {
        const sighting *got = &seen[t];
#define EXPECT(condition) \
    expect(condition, "thread %" PRId64 " of %" PRId64 " in block %" PRId64 ": " #condition, t, size, block)
        EXPECT(got->has_run == !leaves_early(block));
        if (got->has_run) {
            EXPECT(got->size == size && got->sum == wanted.sum && got->least == wanted.least &&
                   got->most == wanted.most);
            EXPECT(got->any_negative == wanted.any_negative && got->all_even == wanted.all_even);
            EXPECT(got->received.letter == wanted.received.letter && got->received.number == wanted.received.number);
            EXPECT(got->received.tail[2] == wanted.received.tail[2]);
            EXPECT(got->before == before && got->total == wanted.sum);
            EXPECT(got->real_before == (double)before / 2 && got->real_total == (double)wanted.sum / 2);
            EXPECT(got->mirrored == items[size - 1 - t]);
            const rq_index origin = (t + 2 * size - rounds_of(block)) % size;
            EXPECT(got->passed_on == items[origin]);
        }
    }
}

typedef rq_status look_launcher(rq_queue *, rq_launch_args, const int64_t *, sighting *, rq_index);

static void assert_looks(look_launcher *launch, rq_launch_args grid, rq_index ring_items)
{
    const rq_index blocks = grid.blocks_per_grid, size = grid.threads_per_block;
    const int64_t *items = make_items(blocks, size);
    sighting *on_device = device_array(sighting, blocks * size + 1);
    assert_ok(launch(queue, grid, upload(items, blocks * size), on_device, ring_items));
    const sighting *seen = download(on_device, blocks * size + 1);
    for (rq_index block = 0; block < blocks; block++) {
        assert_block(seen + block * size, items + block * size, block, size);
    }
    expect(!seen[blocks * size].has_run, "a block past the last has run");
}

TEST(collectives_hold_for_any_size_of_block)
{
    FOR_EACH_BLOCK_SIZE(size)
    {
        assert_looks(look_at_any_size_launch, grid_for(&look_at_any_size_kernel, 7, *size), *size);
    }
}

/* The counts leave the last block of the hardware part full. */
TEST(blocks_of_a_declared_size_take_their_own_branches_and_leave_early)
{
#define CHECK(threads)                                                     \
    assert_looks(look_##threads##_launch, rq_blocks(1, threads), threads); \
    assert_looks(look_##threads##_launch, rq_blocks((quick ? 1500 : 99000) / (threads) | 1, threads), threads);
    DECLARED_SIZES(CHECK)
}

TEST(small_blocks_may_each_take_much_shared_memory)
{
    const rq_index most = plan_of(&look_8_kernel, rq_blocks(1, 8)).max_shared_memory / (rq_index)sizeof(int64_t);
    for (rq_index ring_items = 9; ring_items < 4 * most; ring_items *= 4) {
        assert_looks(look_8_launch, rq_blocks(quick ? 61 : 2501, 8), ring_items < most ? ring_items : most);
    }
}

TEST(small_blocks_feed_reducers_and_array_sums)
{
    enum {
        LONGEST = 40
    };
    const int32_t rows = quick ? 1001 : 700001;
    int64_t *starts = host_array(int64_t, rows + 1), total = 0;
    int32_t wanted[LONGEST] = {0}, *lengths = device_array(int32_t, LONGEST);
    uint64_t seed = 1;
    for (rq_index row = 0; row < rows; row++) {
        const rq_index length = random_below(&seed, LONGEST);
        starts[row + 1] = starts[row] + length;
        wanted[length] += length > 0;
    }
    int64_t *on_device = device_array(int64_t, rows);
    rq_exact halves;
    assert_ok(sum_rows_launch(queue, rq_blocks(rows, 6), upload(starts, rows + 1), on_device, &total, &halves, lengths,
                              LONGEST));
    assert_int_equal(total, triangle(starts[rows]));
    assert_same(rq_exact_value(&halves), (double)starts[rows] / 2);
    assert_memory_equal(download(lengths, LONGEST), wanted, sizeof wanted);
    const int64_t *sums = download(on_device, rows);
    for (rq_index row = 0; row < rows; row++) {
        assert_int_equal(sums[row], triangle(starts[row + 1]) - triangle(starts[row]));
    }
}

TEST(local_variables_are_shared_and_keep_their_types)
{
    enum {
        TILES = 5,
        ITEMS = TILES * TILE * TILE
    };
    float *items = host_array(float, ITEMS);
    for (int k = 0; k < ITEMS; k++) {
        items[k] = (float)k;
    }
    void *tiles = upload(items, ITEMS);
    int64_t *facts = device_array(int64_t, 3);
    assert_ok(transpose_tiles_launch(queue, rq_blocks(TILES, TILE * TILE), tiles, facts));
    items = download((float *)tiles, ITEMS);
    for (int k = 0; k < ITEMS; k++) {
        const int origin = k / (TILE * TILE) * TILE * TILE + k % TILE * TILE + k / TILE % TILE;
        assert_same(items[k], origin);
    }
    assert_memory_equal(download(facts, 3), ((int64_t[]){sizeof(float[TILE][TILE + 1]), 0, 118}), sizeof(int64_t[3]));
}

TEST(local_variables_that_the_device_cannot_hold_are_refused)
{
    assert_invalid(hoard_launch(queue, rq_blocks(1, 1), device_array(double, 1), 2));
    assert_contains(rq_last_error(), "kernel hoard: it needs 1048592 bytes of shared memory");
    assert_usable(queue);
}

TEST(a_launch_with_another_size_than_the_declared_is_refused)
{
    rq_kernel_plan plan;
    for (int32_t threads = 0; threads <= 64; threads += 16) {
        assert_invalid(look_24_launch(queue, rq_blocks(1, threads), NULL, NULL, 64));
        assert_contains(rq_last_error(), text("RQ_THREADS(24), and cannot run with %d threads", threads));
        assert_invalid(rq_plan_blocks(runner, &look_24_kernel, rq_blocks(1, threads), &plan));
    }
    plan = plan_of(&look_24_kernel, rq_blocks(100001, 24));
    assert_int_equal(plan.blocks, 100001);
    assert_int_equal(plan.threads_per_block, 24);
}

TEST(a_loop_kernel_may_declare_its_size)
{
    const rq_index n = large_size();
    int64_t *x = device_array(int64_t, n), total = 0;
    rq_range range = rq_range1(n);
    assert_ok(count_up_launch(queue, range, x, &total));
    assert_int_equal(total, triangle(n));
    assert_line(download(x, n), n, 0, 1);
    range.threads_per_block = 96;
    assert_ok(count_up_launch(queue, range, x, &total));
    range.threads_per_block = 128;
    assert_invalid(count_up_launch(queue, range, x, &total));
}

TEST(small_blocks_may_be_cooperative)
{
    if (!device->cooperative) {
        skip_because("the device runs no cooperative launches");
    }
    rq_launch_args grid = rq_blocks(0, 4);
    grid.cooperative = true;
    grid.blocks_per_grid = plan_of(&meet_in_fours_kernel, grid).blocks;
    const rq_index n = threads_in(grid);
    int64_t *neighbours = device_array(int64_t, n);
    assert_ok(meet_in_fours_launch(queue, grid, device_array(int64_t, n), neighbours));
    const int64_t *seen = download(neighbours, n);
    for (rq_index i = 0; i < n; i++) {
        assert_int_equal(seen[i], (i / 4 + 1) % grid.blocks_per_grid);
    }

    grid.threads_per_block = 8;
    grid.blocks_per_grid = 0;
    grid.blocks_per_grid = plan_of(&look_8_kernel, grid).blocks;
    assert_looks(look_8_launch, grid, 8);
}

TEST(a_small_block_may_stop)
{
    int64_t *x = pinned_array(int64_t, 16 * 50);
    assert_ok(insist_launch(queue, rq_blocks(50, 16), x));
    assert_ok(rq_queue_barrier(queue));
    x[16 * 37 + 5] = 1;
    const rq_status launched = insist_launch(queue, rq_blocks(50, 16), x);
    assert_int_equal(launched == RQ_OK ? rq_queue_barrier(queue) : launched, RQ_ERROR_DEVICE);
    assert_contains(rq_last_error(), "rq_block_any(block, is_set)");
}
