/* Parallel scans, a select and a radix sort. In each, a thread counts its share, and then writes it to its place. */
#include "openmp.h"

#include <stdlib.h>
#include <string.h>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

#define NO_MEMORY "there is no memory for its scratch"

/* Memory that only grows, so that a timed step never allocates. NULL if there is none. */
static void *scratch_of(size_t bytes)
{
    static void *scratch;
    static size_t capacity;
    if (bytes > capacity) {
        free(scratch);
        scratch = malloc(bytes);
        capacity = scratch ? bytes : 0;
    }
    return scratch;
}

/* ---- Scans ---- */

/* The items that a thread takes from a piece: 256 KiB. */
#define CACHED_ITEMS 32768

#define PRAGMA(text) _Pragma(#text)

/* Pieces use two rows of totals in turn, so that each needs only one barrier. */
#define DEFINE_SCANS(S, T)                                                                           \
    static T sum_share_##S(const T *in, share mine)                                                  \
    {                                                                                                \
        T sum = 0;                                                                                   \
        PRAGMA(omp simd reduction(+ : sum))                                                          \
        for (int64_t i = mine.first; i < mine.last; i++) {                                           \
            sum += in[i];                                                                            \
        }                                                                                            \
        return sum;                                                                                  \
    }                                                                                                \
    static void scan_share_##S(const T *restrict in, T *restrict out, share mine, T sum)             \
    {                                                                                                \
        PRAGMA(omp simd reduction(inscan, + : sum))                                                  \
        for (int64_t i = mine.first; i < mine.last; i++) {                                           \
            sum += in[i];                                                                            \
            PRAGMA(omp scan inclusive(sum))                                                          \
            out[i] = sum;                                                                            \
        }                                                                                            \
    }                                                                                                \
    static void scan_on_team_##S(const bench_operands *on, int64_t piece, T *rows)                   \
    {                                                                                                \
        T carry = 0;                                                                                 \
        for (int64_t first = 0; first < on->size; first += piece) {                                  \
            const share mine = my_share(first, first + piece < on->size ? first + piece : on->size); \
            T *totals = rows + first / piece % 2 * on->threads, before = 0;                          \
            totals[omp_get_thread_num()] = sum_share_##S(on->x, mine);                               \
            PRAGMA(omp barrier)                                                                      \
            for (int thread = 0; thread < omp_get_num_threads(); thread++) {                         \
                before = thread == omp_get_thread_num() ? carry : before;                            \
                carry += totals[thread];                                                             \
            }                                                                                        \
            scan_share_##S(on->x, on->out, mine, before);                                            \
        }                                                                                            \
    }                                                                                                \
    static const char *scan_##S(const bench_operands *on, int64_t piece)                             \
    {                                                                                                \
        T *rows = scratch_of(2 * (size_t)on->threads * sizeof *rows);                                \
        if (!rows) {                                                                                 \
            return NO_MEMORY;                                                                        \
        }                                                                                            \
        PRAGMA(omp parallel TEAM(on))                                                                \
        scan_on_team_##S(on, piece, rows);                                                           \
        return NULL;                                                                                 \
    }                                                                                                \
    const char *openmp_scan_##S##_whole(bench_operands *on)                                          \
    {                                                                                                \
        return scan_##S(on, on->size);                                                               \
    }                                                                                                \
    const char *openmp_scan_##S##_in_pieces(bench_operands *on)                                      \
    {                                                                                                \
        return scan_##S(on, (int64_t)CACHED_ITEMS * on->threads);                                    \
    }

DEFINE_SCANS(i64, int64_t)
DEFINE_SCANS(f64, double)

/* ---- Select ---- */

/* Copies `count` flagged items. It has no branch, which random flags would defeat, and writes nothing past them. */
static void copy_flagged(const double *restrict in, const uint8_t *restrict flags, double *restrict out, int64_t count)
{
    const double *end = out + count;
#ifdef __AVX512F__
    for (; end - out >= 8; in += 8, flags += 8) {
        const __m128i eight = _mm_loadu_si64(flags);
        const __mmask8 kept = (__mmask8)_mm_test_epi8_mask(eight, eight);
        _mm512_storeu_pd(out, _mm512_maskz_compress_pd(kept, _mm512_loadu_pd(in)));
        out += __builtin_popcount(kept);
    }
#endif
    for (; out < end; in++, flags++) {
        *out = *in;
        out += *flags != 0;
    }
}

const char *openmp_select_f64(bench_operands *on)
{
    const uint8_t *flags = on->y;
    int64_t *counts = scratch_of((size_t)on->threads * sizeof *counts);
    if (!counts) {
        return NO_MEMORY;
    }
#pragma omp parallel TEAM(on)
    {
        const share mine = my_share(0, on->size);
        uint32_t count = 0;
        for (int64_t i = mine.first; i < mine.last; i++) {
            count += flags[i] != 0;
        }
        counts[omp_get_thread_num()] = count;
#pragma omp barrier
        int64_t place = 0;
        for (int thread = 0; thread < omp_get_thread_num(); thread++) {
            place += counts[thread];
        }
        copy_flagged((const double *)on->x + mine.first, flags + mine.first, (double *)on->out + place, count);
        if (omp_get_thread_num() == omp_get_num_threads() - 1) {
            ((int64_t *)on->out)[on->size] = place + count;
        }
    }
    return NULL;
}

/* ---- Sort ---- */

enum {
    DIGITS = 256,
    TOP_SHIFT = 24,
    KEYS_IN_A_LINE = 16
};

/* For each digit, a count of keys, and later the place of the next one. */
typedef uint32_t histogram[DIGITS];

/* Turns some threads' counts into places: by digit, and within a digit by thread. */
static void count_to_places(histogram *counts, int threads)
{
    uint32_t place = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
        for (int thread = 0; thread < threads; thread++) {
            const uint32_t count = counts[thread][digit];
            counts[thread][digit] = place;
            place += count;
        }
    }
}

static void move_by_digit(const uint32_t *restrict in, uint32_t *restrict out, share keys, int shift,
                          uint32_t *restrict places)
{
    for (int64_t i = keys.first; i < keys.last; i++) {
        uint32_t *to = out + places[in[i] >> shift & (DIGITS - 1)]++;
        __builtin_prefetch(to + KEYS_IN_A_LINE, 1);
        *to = in[i];
    }
}

/* Sorts keys with one top digit into `out`, by their three other digits, and spoils `in`. */
static void sort_bucket(uint32_t *in, uint32_t *out, int64_t count)
{
    histogram places[3] = {{0}};
    for (int64_t i = 0; i < count; i++) {
        for (int pass = 0; pass < 3; pass++) {
            places[pass][in[i] >> 8 * pass & (DIGITS - 1)]++;
        }
    }
    for (int pass = 0; pass < 3; pass++) {
        count_to_places(&places[pass], 1);
        move_by_digit(pass % 2 ? out : in, pass % 2 ? in : out, (share){0, count}, 8 * pass, places[pass]);
    }
}

/* Only the pass over the top digit goes through memory. It leaves buckets that one thread sorts in its cache. */
const char *openmp_sort_u32(bench_operands *on)
{
    const uint32_t *in = on->x;
    histogram *places = scratch_of((size_t)on->threads * sizeof *places + (size_t)on->size * sizeof *in);
    if (!places) {
        return NO_MEMORY;
    }
    uint32_t *buckets = (uint32_t *)(places + on->threads);
#pragma omp parallel TEAM(on)
    {
        const share mine = my_share(0, on->size);
        uint32_t *my_places = memset(places[omp_get_thread_num()], 0, sizeof *places);
        for (int64_t i = mine.first; i < mine.last; i++) {
            my_places[in[i] >> TOP_SHIFT]++;
        }
#pragma omp barrier
#pragma omp single
        count_to_places(places, omp_get_num_threads());
        move_by_digit(in, buckets, mine, TOP_SHIFT, my_places);
#pragma omp barrier
        const uint32_t *ends = places[omp_get_num_threads() - 1];
#pragma omp for schedule(dynamic) nowait
        for (int digit = 0; digit < DIGITS; digit++) {
            const uint32_t first = digit > 0 ? ends[digit - 1] : 0;
            sort_bucket(buckets + first, (uint32_t *)on->out + first, ends[digit] - first);
        }
    }
    return NULL;
}
