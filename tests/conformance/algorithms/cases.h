/* What the tests of the algorithms share: the six types behind one interface, sizes, inputs, routes and comparisons. */
#ifndef RUNQ_CONFORMANCE_ALGORITHMS_CASES_H
#define RUNQ_CONFORMANCE_ALGORITHMS_CASES_H

#define AREA "algorithms"
#include "conformance.h"

#include <runq/algorithms.h>

/* A type and its algorithms. The tests hold an item of any type as its bits, in a uint64_t. */
typedef struct number_type {
    long double lowest, highest;
    const char *name;
    size_t size;
    bool is_float;

    /* Plain C on the type itself, from which the expected values come. A long double holds every item exactly. */
    long double (*value)(uint64_t bits);
    uint64_t (*bits)(long double value);

    rq_status (*reduce)(rq_op op, const void *in, rq_index n, void *result);
    rq_status (*scan)(rq_op op, bool exclusive, const void *in, void *out, rq_index n);
    rq_status (*select)(const void *in, const uint8_t *flags, void *out, rq_index n, rq_index *count);
    rq_status (*partition)(const void *in, const uint8_t *flags, void *out, rq_index n, rq_index *count);
    rq_status (*partition3)(const void *in, const uint8_t *parts, void *out, rq_index n, rq_index *counts);
    rq_status (*sort)(const void *in, void *out, rq_index n);
    rq_status (*sort_pairs)(const void *in, void *out, const rq_index *values_in, rq_index *values_out, rq_index n);
} number_type;

enum {
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
    TYPES
};

extern const number_type types[TYPES];

/* Loop over the types, and over the two that round. */
#define EACH_TYPE(type) for (const number_type *type = types; type < types + TYPES; type++)
#define EACH_FLOAT_TYPE(type) for (const number_type *type = &types[F32]; type <= &types[F64]; type++)

/* Whether `a` comes before `b`: -0.0 is below +0.0, and NaNs are last and equal. */
bool comes_before(const number_type *type, uint64_t a, uint64_t b);

/* ---- Cases ---- */

/* Runs `test` for sizes around every tile's edge and for random ones: on each type, or with --quick on one in turn. */
void for_each_size(void (*test)(const number_type *type, rq_index n));

/* A size of several tiles, the last one short. */
rq_index several_tiles(void);

/* Loops over the best route and the one that differs from it on this device, and leaves the best one set. */
#define EACH_ROUTE() for (int route_number = 0; take_route(route_number); route_number++)
bool take_route(int number);

/* Says what the case is, for the message of a failure. */
__attribute__((format(printf, 1, 2))) void name_case(const char *format, ...);

/* That text, with the route. */
const char *case_name(void);

/* Frees what the functions below have made. */
void end_case(void);

/* ---- Inputs ---- */

typedef enum pattern {
    RANDOM, /* Any bits but a NaN's. */
    SMALL,  /* Whole numbers near 0, many of them equal, whose sums are exact. */
    EQUAL,
    RISING,
    FALLING,
    ZEROS,   /* Of both signs. */
    SPECIAL, /* Extremes, zeros, infinities, denormals, and NaNs of both signs with many payloads. */
    PATTERNS
} pattern;

/* `n` zeroed items on the host. */
uint64_t *new_items(rq_index n);

/* `n` items on the host, seeded by the arguments. */
uint64_t *make_items(const number_type *type, pattern shape, rq_index n);

/* A copy on the device, or NULL for no bytes. It ends where its allocation does, which `check` guards. */
void *to_device(const void *bytes, size_t size);

/* The same, as items of `size` bytes. */
void *items_to_device(const uint64_t *items, size_t size, rq_index n);

/* Room on the device for `n` items and one more, all of whose bytes are UNTOUCHED. */
void *new_output(size_t size, rq_index n);
#define UNTOUCHED 0xa5

/* A copy on the host. */
uint64_t *items_from_device(const void *array, size_t size, rq_index n);

/* ---- Verdicts ---- */

/* Fails unless the device's `n` items have exactly these bits. */
void expect_items(const void *array, size_t size, const uint64_t *wanted, rq_index n);

/* The same for computed numbers, where any NaN stands for any other. */
void expect_numbers(const number_type *type, const void *array, const uint64_t *wanted, rq_index n);

/* Fails unless the items of a new_output from `first` up to and including `last` are untouched. */
void expect_untouched(const void *array, size_t size, rq_index first, rq_index last);

#endif
