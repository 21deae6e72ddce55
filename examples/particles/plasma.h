/* Electrons on a ring, among ions that stay still. Time is in units of one over the plasma frequency. */
#ifndef PARTICLES_PLASMA_H
#define PARTICLES_PLASMA_H

#include <stdint.h>

#define CELLS 128
#define CELL_WIDTH 0.08 /* The ring then holds one wave of about the length that grows fastest. */
#define TIME_STEP 0.05

/* A particle's charge is shared out in so many whole parts, because a sum of integers is the same in any order. */
#define CHARGE_PARTS 65536
#define MOST_PARTICLES 100000000

typedef struct plasma {
    int64_t count;
    double *x, *v; /* Places are counted in cells. Speeds are half a step behind them. */
    double *field; /* At each cell's start. */
} plasma;

#endif
