/* A reducer and a private variable that are far larger than a GPU's registers, but that every GPU has room for. */
#pragma once
#include <runq/kernel.h>

enum {
    HISTOGRAM_BINS = 128, /* 1 KiB. NVRTC's time grows faster than a reducer does. */
    PROFILE_LEVELS = 2048 /* 16 KiB */
};

typedef struct histogram {
    int64_t bins[HISTOGRAM_BINS];
} histogram;

static inline histogram empty_histogram(void)
{
    const histogram empty = {{0}};
    return empty;
}

static inline histogram both_histograms(histogram a, histogram b)
{
    for (int k = 0; k < HISTOGRAM_BINS; k++) {
        a.bins[k] += b.bins[k];
    }
    return a;
}

RQ_REDUCER(histogram_sum, histogram, empty_histogram, both_histograms);
