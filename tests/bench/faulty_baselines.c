/* Baselines that go wrong, each in its own way. */
#include "baselines/baseline.h"

#include <signal.h>
#include <stddef.h>

static const char *triad_without_the_last_item(bench_operands *on)
{
    const double *x = on->x, *y = on->y;
    double *out = on->out;
    for (int64_t i = 0; i < on->size - 1; i++) {
        out[i] = x[i] + on->scalar * y[i];
    }
    return NULL;
}

static const char *dot_without_the_first_item(bench_operands *on)
{
    const double *x = on->x, *y = on->y;
    on->result = 0;
    for (int64_t i = 1; i < on->size; i++) {
        on->result += x[i] * y[i];
    }
    return NULL;
}

static const char *die(bench_operands *on)
{
    (void)on;
    raise(SIGKILL);
    return NULL;
}

static const char *refuse(bench_operands *on)
{
    (void)on;
    return "a \"quoted\"\nreason";
}

const char *bench_open_baselines(int32_t device, int32_t threads, const bench_baseline **out)
{
    static const bench_baseline baselines[] = {
        {"triad-f64", "", triad_without_the_last_item},
        {"dot", "", dot_without_the_first_item},
        {"stencil", "", die},
        {"launch", "", refuse},
        {0},
    };
    (void)device;
    (void)threads;
    *out = baselines;
    return NULL;
}
