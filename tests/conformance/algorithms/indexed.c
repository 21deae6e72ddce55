/* Gather, scatter and fill by a list of indices, against a serial loop. */
#include "cases.h"

#include <inttypes.h>
#include <string.h>

static const size_t item_sizes[] = {1, 2, 3, 4, 8, 12, 24, 257, 1000};

static uint8_t *random_bytes(size_t size, uint64_t seed)
{
    uint64_t *words = new_items((rq_index)size / 8);
    for (size_t k = 0; k <= size / 8; k++) {
        words[k] = next_random(&seed);
    }
    return (uint8_t *)words;
}

/* One call's shape. Buffers start `offset` bytes into their allocations. */
typedef struct index_case {
    size_t size, offset;
    rq_index n, limit, bad;
    const rq_index *indices, *device_indices;
} index_case;

/* Distinct indices in a scrambled order, of which every ninth is just outside the buffer, or far outside. */
static index_case make_case(size_t size, size_t offset, rq_index n)
{
    const rq_index limit = n + n / 2, outside[] = {-1, limit, INT64_MIN, INT64_MAX, (rq_index)1 << 32};
    rq_index *indices = (rq_index *)new_items(n), bad = 0;
    for (rq_index i = 0; i < n; i++) {
        indices[i] = i % 9 == 4 ? outside[bad++ % (rq_index)COUNT(outside)] : (i + 1) * 1000003 % limit;
    }
    name_case("%" PRId64 " items of %zu bytes at offset %zu", n, size, offset);
    return (index_case){size, offset, n, limit, bad, indices, to_device(indices, (size_t)n * sizeof *indices)};
}

static uint8_t *shifted_to_device(const index_case *shape, const uint8_t *bytes, rq_index count)
{
    const size_t size = (size_t)count * shape->size;
    uint8_t *array = (uint8_t *)new_output(1, (rq_index)(size + shape->offset)) + shape->offset;
    assert_ok(rq_copy(queue, array, bytes, size));
    return array;
}

static void expect_bytes(const uint8_t *array, const uint8_t *wanted, size_t size)
{
    uint8_t *got = random_bytes(size + 1, 0);
    assert_ok(rq_copy(queue, got, array, size + 1));
    expect(memcmp(got, wanted, size) == 0 && got[size] == UNTOUCHED, "%s: the output is wrong", case_name());
}

typedef enum direction {
    GATHER,
    SCATTER,
    FILL
} direction;

static void move_serially(const index_case *shape, direction way, const uint8_t *in, uint8_t *out)
{
    for (rq_index i = 0; i < shape->n; i++) {
        const rq_index index = shape->indices[i];
        if (index >= 0 && index < shape->limit) {
            const rq_index from = way == GATHER ? index : way == SCATTER ? i : 0, to = way == GATHER ? i : index;
            memcpy(out + (size_t)to * shape->size, in + (size_t)from * shape->size, shape->size);
        }
    }
}

static void check_move(const index_case *shape, direction way)
{
    const size_t size = shape->size;
    const rq_index n = shape->n, limit = shape->limit, *indices = shape->device_indices;
    const rq_index in_count = way == GATHER ? limit : way == SCATTER ? n : 1, out_count = way == GATHER ? n : limit;
    uint8_t *in = random_bytes((size_t)in_count * size, 1), *wanted = random_bytes((size_t)out_count * size, 2);
    uint8_t *device_in = shifted_to_device(shape, in, in_count), *out = shifted_to_device(shape, wanted, out_count);
    move_serially(shape, way, in, wanted);

    rq_index skipped = -1;
    assert_ok(way == GATHER    ? rq_gather(queue, device_in, limit, indices, out, n, size, &skipped)
              : way == SCATTER ? rq_scatter(queue, device_in, indices, out, limit, n, size, &skipped)
                               : rq_fill_indexed(queue, in, indices, out, limit, n, size, &skipped));
    assert_int_equal(skipped, shape->bad);
    expect_bytes(out, wanted, (size_t)out_count * size);
}

static void check_moves(size_t size, size_t offset, rq_index n)
{
    const index_case shape = make_case(size, offset, n);
    EACH_ROUTE()
    {
        for (direction way = GATHER; way <= FILL; way++) {
            check_move(&shape, way);
        }
    }
    end_case();
}

TEST(items_of_any_size_and_alignment_move_by_index_and_bad_indices_are_counted)
{
    for (size_t k = 0; k < COUNT(item_sizes); k++) {
        check_moves(item_sizes[k], 0, 0);
        check_moves(item_sizes[k], 0, 1);
        check_moves(item_sizes[k], 0, 1025);
        check_moves(item_sizes[k], 1, 100);
        check_moves(item_sizes[k], 4, 100);
    }
    check_moves(8, 0, several_tiles());
}

TEST(a_repeated_index_receives_one_of_its_items_whole)
{
#ifdef __SANITIZE_THREAD__
    skip_because("the stores to a repeated index race on purpose, which ThreadSanitizer reports");
#endif
    const rq_index n = several_tiles(), limit = 7;
    uint64_t *indices = new_items(n), *items = new_items(n);
    for (rq_index i = 0; i < n; i++) {
        indices[i] = (uint64_t)(i % limit);
        items[i] = (uint64_t)i << 32 | (uint64_t)i;
    }
    uint64_t *out = new_output(sizeof *out, limit);
    assert_ok(rq_scatter(queue, items_to_device(items, 8, n), items_to_device(indices, 8, n), out, limit, n, 8, NULL));
    const uint64_t *got = items_from_device(out, sizeof *out, limit);
    for (rq_index place = 0; place < limit; place++) {
        const uint64_t origin = got[place] >> 32;
        assert_true(origin < (uint64_t)n && got[place] == items[origin] && indices[origin] == (uint64_t)place);
    }
    end_case();
}

TEST(every_index_into_an_empty_buffer_is_skipped)
{
    rq_index *indices = device_array(rq_index, 5), skipped = -1;
    assert_ok(rq_gather(queue, NULL, 0, indices, device_array(double, 5), 5, sizeof(double), &skipped));
    assert_int_equal(skipped, 5);
}
