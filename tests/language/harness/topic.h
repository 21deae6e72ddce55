/* A file of cases, as ordinary C has compiled it. */
#ifndef RUNQ_TESTS_LANGUAGE_TOPIC_H
#define RUNQ_TESTS_LANGUAGE_TOPIC_H

#include <stdint.h>

typedef struct language_case {
    const char *name;
    uint64_t (*expected)(int64_t seed);
} language_case;

typedef struct language_topic {
    const language_case *cases;
    int count;
    int block_size; /* Zero unless they are block cases. */
} language_topic;

/* Every case runs with each of these. */
static const int64_t language_seeds[] = {0, 1, 2, 3, 4, 5, 6, 7, -1, -2, -7, 42, -100, 255, -999, 1000};

enum {
    LANGUAGE_SEED_COUNT = sizeof language_seeds / sizeof *language_seeds
};

static inline int place_of_seed(int64_t seed)
{
    int place = 0;
    while (language_seeds[place] != seed) {
        place++;
    }
    return place;
}

#endif
