/* What the kernels that move items by index share with their caller. */
#ifndef RUNQ_ALGORITHMS_MOVES_H
#define RUNQ_ALGORITHMS_MOVES_H

#include <runq/types.h>

/* Which side the indices choose from. */
typedef enum move_kind {
    MOVE_GATHER,
    MOVE_SCATTER,
    MOVE_FILL /* A scatter whose input is one item. */
} move_kind;

/* How items move: in words, with either one iteration for each word of an item or one for all of them. */
typedef struct move_plan {
    rq_index limit;      /* The items on the indexed side. */
    rq_index words;      /* In an item. */
    rq_index iterations; /* For each item: `words` or 1. */
    int32_t word_size;   /* 1, 4 or 8 bytes. */
    int32_t kind;        /* A move_kind. */
} move_plan;

/* A piece of a value on its way to the device, as an argument, which a graph freezes. */
typedef struct value_piece {
    uint8_t bytes[256];
} value_piece;

#endif
