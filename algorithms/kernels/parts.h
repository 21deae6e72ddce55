/* What the kernels that split items into parts share with their caller. */
#ifndef RUNQ_ALGORITHMS_PARTS_H
#define RUNQ_ALGORITHMS_PARTS_H

/* What an item's flag means. There are always three parts, of which the second may be empty. */
typedef enum split_kind {
    SPLIT_SELECT,    /* Items with a set flag are the first part, and the others are dropped. */
    SPLIT_PARTITION, /* The same, but the others are the last part. */
    SPLIT_THREE_WAYS /* 0 is the first part, 1 the second, and anything else the last. */
} split_kind;

/* The most items in a tile, so that two counts of them fit in 32 bits. */
enum {
    SPLIT_MAX_TILE = 0xffff
};

#endif
