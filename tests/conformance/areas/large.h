/* Reducers and a private variable that are far larger than a GPU's registers, but that every GPU has room for. */
#pragma once
#include <runq/kernel.h>

enum {
    HISTOGRAM_BINS = 1024, /* 8 KiB, for which a large GPU reserves over 10 GiB. */
    PEAK_COUNT = 2501,     /* Bytes, and so no whole number of words. */
    SPECTRUM_BANDS = 600,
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

typedef struct peaks {
    int8_t at[PEAK_COUNT];
} peaks;

static inline peaks lowest_peaks(void)
{
    peaks lowest;
    for (int k = 0; k < PEAK_COUNT; k++) {
        lowest.at[k] = -1;
    }
    return lowest;
}

static inline peaks higher_peaks(peaks a, peaks b)
{
    for (int k = 0; k < PEAK_COUNT; k++) {
        a.at[k] = (int8_t)(a.at[k] > b.at[k] ? a.at[k] : b.at[k]);
    }
    return a;
}

RQ_REDUCER(peaks_max, peaks, lowest_peaks, higher_peaks);

typedef struct spectrum {
    float bands[SPECTRUM_BANDS];
} spectrum;

static inline spectrum dark_spectrum(void)
{
    const spectrum dark = {{0}};
    return dark;
}

static inline spectrum both_spectra(spectrum a, spectrum b)
{
    for (int k = 0; k < SPECTRUM_BANDS; k++) {
        a.bands[k] += b.bands[k];
    }
    return a;
}

RQ_REDUCER(spectrum_sum, spectrum, dark_spectrum, both_spectra);
