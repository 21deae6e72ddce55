#include "cases.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* ---- Cases ---- */

/* A thread's run, a row of lanes, a wide block, one and two wide tiles, and the two lengths of a CPU's tile. */
static const rq_index edges[] = {1, 11, 16, 256, 2816, 5632, 16384, 65536};

void for_each_size(void (*test)(const number_type *type, rq_index n))
{
    uint64_t state = 8;
    size_t turn = 0;
    for (size_t edge = 0; edge < COUNT(edges); edge++) {
        const rq_index at = edges[edge], sizes[] = {at - 1, at, at + 1, at + random_below(&state, 2 * at)};
        for (size_t k = 0; k < COUNT(sizes); k++, turn++) {
            EACH_TYPE(type)
            {
                if (!quick || at == 1 || type == &types[turn % TYPES]) {
                    test(type, sizes[k]);
                }
            }
        }
    }
}

rq_index several_tiles(void)
{
    return quick ? 6007 : 70001;
}

static char description[200];
static const char *route_name = "best";

bool take_route(int number)
{
    const rq_route other = device_is_a_cpu() ? RQ_ROUTE_PORTABLE_WIDE : RQ_ROUTE_PORTABLE;
    assert_ok(rq_algorithms_set_route(number == 1 ? other : RQ_ROUTE_BEST));
    route_name = number != 1 ? "best" : other == RQ_ROUTE_PORTABLE ? "portable" : "portable wide";
    return number < 2;
}

void name_case(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(description, sizeof description, format, values);
    va_end(values);
}

const char *case_name(void)
{
    return text("%s, by the %s route", description, route_name);
}

/* What one case has allocated. */
typedef struct holdings {
    void *pointers[256];
    size_t count;
} holdings;

static holdings on_host, on_device;

static void *hold(holdings *list, void *pointer)
{
    expect(pointer, "out of memory: %s", rq_last_error());
    expect(list->count < COUNT(list->pointers), "the case has too many arrays");
    return list->pointers[list->count++] = pointer;
}

void end_case(void)
{
    while (on_host.count > 0) {
        free(on_host.pointers[--on_host.count]);
    }
    while (on_device.count > 0) {
        assert_ok(rq_free_async(queue, on_device.pointers[--on_device.count]));
    }
}

/* ---- Inputs ---- */

uint64_t *new_items(rq_index n)
{
    return hold(&on_host, calloc((size_t)n + 1, sizeof(uint64_t)));
}

static uint64_t special_item(const number_type *type, uint64_t random)
{
    const uint64_t sign = (uint64_t)1 << (8 * type->size - 1), highest = type->bits(type->highest);
    const uint64_t magnitudes[] = {0, 1, highest - 1, highest, highest + 1, sign - 1, highest | random >> 20};
    return (magnitudes[(random >> 1) % COUNT(magnitudes)] & (sign - 1)) | (random & 1 ? sign : 0);
}

static uint64_t make_item(const number_type *type, pattern shape, rq_index i, rq_index n, uint64_t random)
{
    const rq_index middle = type->lowest < 0 ? n / 2 : 0;
    const uint64_t any = random >> (64 - 8 * type->size);
    switch (shape) {
    case RANDOM:
        return isnan(type->value(any)) ? 0 : any;
    case SMALL:
        return type->bits((int)(random % 17) - (type->lowest < 0 ? 8 : 0));
    case EQUAL:
        return type->bits(7);
    case RISING:
        return type->bits(i - middle);
    case FALLING:
        return type->bits(n - 1 - i - middle);
    case ZEROS:
        return type->bits(random & 1 ? -0.0L : 0.0L);
    default:
        return special_item(type, random);
    }
}

uint64_t *make_items(const number_type *type, pattern shape, rq_index n)
{
    uint64_t state = ((uint64_t)n * PATTERNS + shape) * TYPES + (uint64_t)(type - types);
    uint64_t *items = new_items(n);
    for (rq_index i = 0; i < n; i++) {
        items[i] = make_item(type, shape, i, n, next_random(&state));
    }
    return items;
}

void *to_device(const void *bytes, size_t size)
{
    if (size == 0) {
        return NULL;
    }
    void *array = hold(&on_device, rq_alloc_async(queue, RQ_MEMORY_DEVICE, size));
    assert_ok(rq_copy(queue, array, bytes, size));
    return array;
}

void *items_to_device(const uint64_t *items, size_t size, rq_index n)
{
    if (size == sizeof *items) {
        return to_device(items, (size_t)n * size);
    }
    uint32_t *narrow = (uint32_t *)new_items(n / 2);
    for (rq_index i = 0; i < n; i++) {
        narrow[i] = (uint32_t)items[i];
    }
    return to_device(narrow, (size_t)n * size);
}

void *new_output(size_t size, rq_index n)
{
    const size_t bytes = size * ((size_t)n + 1);
    void *array = hold(&on_device, rq_alloc_async(queue, RQ_MEMORY_DEVICE, bytes));
    assert_ok(rq_fill_async(queue, array, UNTOUCHED, bytes));
    return array;
}

uint64_t *items_from_device(const void *array, size_t size, rq_index n)
{
    uint64_t *items = new_items(n);
    void *copy = size == sizeof *items ? items : new_items(n / 2);
    assert_ok(rq_copy(queue, copy, array, (size_t)n * size));
    for (rq_index i = 0; copy != items && i < n; i++) {
        items[i] = ((const uint32_t *)copy)[i];
    }
    return items;
}

/* ---- Verdicts ---- */

static void expect_item(rq_index i, uint64_t got, uint64_t wanted)
{
    expect(got == wanted, "%s: item %" PRId64 " has the bits %#" PRIx64 ", not %#" PRIx64, case_name(), i, got, wanted);
}

void expect_items(const void *array, size_t size, const uint64_t *wanted, rq_index n)
{
    const uint64_t *got = items_from_device(array, size, n);
    for (rq_index i = 0; i < n; i++) {
        expect_item(i, got[i], wanted[i]);
    }
}

void expect_numbers(const number_type *type, const void *array, const uint64_t *wanted, rq_index n)
{
    const uint64_t *got = items_from_device(array, type->size, n);
    for (rq_index i = 0; i < n; i++) {
        if (got[i] != wanted[i] && !(isnan(type->value(got[i])) && isnan(type->value(wanted[i])))) {
            expect_item(i, got[i], wanted[i]);
        }
    }
}

void expect_untouched(const void *array, size_t size, rq_index first, rq_index last)
{
    uint64_t untouched = 0;
    memset(&untouched, UNTOUCHED, size);
    const uint64_t *got = items_from_device((const char *)array + (size_t)first * size, size, last - first + 1);
    for (rq_index i = first; i <= last; i++) {
        expect_item(i, got[i - first], untouched);
    }
}
