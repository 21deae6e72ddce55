#pragma once
#include <runq/kernel.h>

#define SCRATCH_BYTES 16384

/* Counts each worker's iterations. */
typedef struct load {
    int64_t own, *each;
} load;

static inline void load_begin(load *mine, rq_index worker)
{
    (void)worker;
    mine->own = 0;
}

static inline void load_end(load *mine, rq_index worker)
{
    mine->each[worker] = mine->own;
}

RQ_HOOKS(load, load_begin, load_end, true);
