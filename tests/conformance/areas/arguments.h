/* The types in the signatures of the "arguments" area's kernels. */
#ifndef RUNQ_CONFORMANCE_ARGUMENTS_H
#define RUNQ_CONFORMANCE_ARGUMENTS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum colour {
    RED = -1,
    GREEN = 70000
} colour;

typedef struct letters {
    char text[3];
} letters;

typedef struct padded {
    char first;
    double middle;
    short last;
} padded;

typedef union either {
    float real;
    uint32_t bits;
} either;

struct nested {
    bool flag;
    padded inner[2];
    int16_t grid[2][3];
    either both;
    colour hue;
};

typedef struct fields {
    unsigned low : 3;
    signed int middle : 7;
    unsigned high : 22;
} fields;

typedef struct aligned16 {
    _Alignas(16) float value;
} aligned16;

typedef struct aligned64 {
    _Alignas(64) char tag;
    int32_t value;
} aligned64;

typedef struct view {
    int64_t *items;
    int32_t stride;
} view;

/* With one pointer, all the bytes that a kernel may take. */
typedef struct bulk {
    int64_t words[511];
} bulk;

#endif
