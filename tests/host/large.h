/* Types as large as the language allows. */
#pragma once
#include <runq/kernel.h>

#define COUNTS_REDUCER(name, length)               \
    typedef struct name {                          \
        int64_t at[length];                        \
    } name;                                        \
    static inline name no_##name(void)             \
    {                                              \
        const name none = {{0}};                   \
        return none;                               \
    }                                              \
    static inline name both_##name(name a, name b) \
    {                                              \
        for (int k = 0; k < (length); k++) {       \
            a.at[k] += b.at[k];                    \
        }                                          \
        return a;                                  \
    }                                              \
    RQ_REDUCER(name##_sum, name, no_##name, both_##name)

enum {
    MEBIBYTE_COUNTS = 131072,
    QUARTER_COUNTS = 32768,
    COLUMN_LENGTH = 65536, /* 512 KiB */
    SCRATCH_LENGTH = 60000
};

COUNTS_REDUCER(mebibyte, MEBIBYTE_COUNTS);
COUNTS_REDUCER(quarter, QUARTER_COUNTS);

typedef struct visits {
    int64_t count, *total;
} visits;

static inline void begin_visits(visits *mine, rq_index worker)
{
    (void)worker;
    mine->count = 0;
}

static inline void end_visits(visits *mine, rq_index worker)
{
    (void)worker;
    rq_atomic_add(mine->total, mine->count);
}

RQ_HOOKS(visits, begin_visits, end_visits, false);
