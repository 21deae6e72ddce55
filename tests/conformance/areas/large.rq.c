#include "large.h"

static void count_in_bin(histogram_sum *all, rq_index item)
{
    histogram one = empty_histogram();
    one.bins[item % HISTOGRAM_BINS] = 1;
    histogram_sum_combine(all, one);
}

RQ_KERNEL void bin_iterations(rq_index i, histogram_sum *all)
{
    count_in_bin(all, i);
}

RQ_KERNEL void bin_threads(rq_block block, histogram_sum *all, rq_sum_i64 *threads)
{
    RQ_EACH_THREAD(block, t) {
        count_in_bin(all, block.index * block.size + t);
        rq_combine(threads, 1);
    }
}

RQ_KERNEL void survey_cells(rq_index row, rq_index column, peaks_max *highest, spectrum_sum *light)
{
    peaks peak = lowest_peaks();
    peak.at[PEAK_COUNT - 1 - column] = (int8_t)(row + column % 7);
    peaks_max_combine(highest, peak);

    spectrum ray = dark_spectrum();
    ray.bands[column % SPECTRUM_BANDS] = 1 / (float)(row + 1);
    spectrum_sum_combine(light, ray);
}

typedef struct profile {
    int64_t at[PROFILE_LEVELS];
} profile;

/* Level k becomes first + k, by way of an earlier level, so that no compiler can do without the array. */
static void fill_profile(profile *levels, int count, int64_t first)
{
    levels->at[0] = first;
    for (int k = 1; k < count; k++) {
        levels->at[k] = levels->at[k / 2] + k - k / 2;
    }
}

RQ_KERNEL void top_of_private_profile(rq_block block, int count, int64_t *tops)
{
    RQ_PRIVATE(profile, levels);
    RQ_EACH_THREAD(block, t) {
        fill_profile(&RQ_MINE(levels, t), count, block.index * block.size + t);
    }
    RQ_EACH_THREAD(block, t) {
        tops[block.index * block.size + t] = RQ_MINE(levels, t).at[count - 1];
    }
}

RQ_KERNEL void top_of_local_profile(rq_index i, int count, int64_t *tops)
{
    profile levels;
    fill_profile(&levels, count, i);
    tops[i] = levels.at[count - 1];
}
