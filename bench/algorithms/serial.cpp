/* What one thread does with a plain loop, and with std::sort. */
#include "baselines/baseline.h"

#include <algorithm>

namespace
{

template <typename T>
const char *scan(bench_operands *on)
{
    const T *in = static_cast<const T *>(on->x);
    T *out = static_cast<T *>(on->out), sum = 0;
    for (int64_t i = 0, n = on->size; i < n; i++) {
        sum += in[i];
        out[i] = sum;
    }
    return nullptr;
}

/* With no branch, which random flags would defeat. It may write one item more than it selects. */
const char *select_flagged(bench_operands *on)
{
    const double *in = static_cast<const double *>(on->x);
    const uint8_t *flags = static_cast<const uint8_t *>(on->y);
    double *out = static_cast<double *>(on->out);
    int64_t count = 0;
    for (int64_t i = 0, n = on->size; i < n; i++) {
        out[count] = in[i];
        count += flags[i] != 0;
    }
    static_cast<int64_t *>(on->out)[on->size] = count;
    return nullptr;
}

const char *sort(bench_operands *on)
{
    uint32_t *out = static_cast<uint32_t *>(on->out);
    std::sort(out, std::copy_n(static_cast<const uint32_t *>(on->x), on->size, out));
    return nullptr;
}

const bench_baseline baselines[] = {
    {"scan-i64", "", scan<int64_t>},
    {"scan-f64", "", scan<double>},
    {"select-f64", "with no branch", select_flagged},
    {"sort-u32", "", sort},
    {},
};

} // namespace

const char *bench_open_baselines(int32_t, int32_t, const bench_baseline **out)
{
    *out = baselines;
    return nullptr;
}
