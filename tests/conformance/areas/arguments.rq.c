#include <runq/kernel.h>

#include "arguments.h"

#include <stddef.h>

RQ_KERNEL void take_nothing(rq_index i)
{
    (void)i;
}

/* The order leaves a gap before most of the arguments. */
RQ_KERNEL void take_scalars(rq_index i, int64_t size, bool flag, double real, char letter, unsigned long long widest,
                            signed char tiny, short small, uint8_t byte, float single, uint16_t word, long wide,
                            colour hue, size_t length, unsigned natural, int64_t *whole, double *fractional)
{
    const int64_t all[] = {size, flag, letter,       (int64_t)widest, tiny,   small, byte,
                           word, wide, (int64_t)hue, (int64_t)length, natural};
    whole[i] = all[i];
    fractional[i] = i % 2 ? single : real;
}

RQ_KERNEL void take_structs(rq_index i, letters word, padded gaps, char between, aligned16 quad, struct nested deep,
                            fields bits, aligned64 line, either both, double *out)
{
    const double all[] = {
        word.text[0], word.text[2], gaps.first,           gaps.middle,        gaps.last,       between,
        quad.value,   deep.flag,    deep.inner[1].middle, deep.inner[1].last, deep.grid[1][2], deep.both.real,
        deep.hue,     bits.low,     bits.middle,          bits.high,          line.tag,        line.value,
        both.bits};
    out[i] = all[i];
}

RQ_KERNEL void take_pointers(rq_index i, view strided, const int64_t plain[], int64_t const *const *indirect,
                             const int64_t rows[][2], const void *opaque, const int64_t *absent)
{
    strided.items[i * strided.stride] =
        plain[i] + (*indirect)[i] + rows[i][1] + ((const int64_t *)opaque)[i] + (absent ? 1000 : 0);
}

RQ_KERNEL void change_arguments(rq_index i, int64_t count, padded gaps, int64_t *out)
{
    count += i;
    gaps.middle += 1;
    out += i;
    i = 0;
    out[i] = count + (int64_t)gaps.middle;
}

RQ_KERNEL void take_most(rq_index i, bulk data, int64_t *out)
{
    out[i] = data.words[i];
}

RQ_KERNEL void take_most_in_blocks(rq_block block, bulk data, rq_sum_i64 *total)
{
    RQ_EACH_INDEX(block, i, 0, (rq_index)(sizeof data / sizeof *data.words)) {
        rq_combine(total, i * data.words[i]);
    }
}
