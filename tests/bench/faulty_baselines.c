/* Baselines that go wrong, each in its own way. */
#include "baselines/baseline.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>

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

static const char *pointwise_without_the_temporaries(bench_operands *on)
{
    const double *x = on->x, *y = on->y;
    double *out = on->out;
    for (int64_t i = 0; i < on->size; i++) {
        out[i] = (x[i] + on->scalar * y[i]) * x[i] + on->scalar * y[i];
    }
    return NULL;
}

static const char *copy_in_place_of_a_function(bench_operands *on)
{
    memcpy(on->out, on->x, (size_t)on->size * sizeof(double));
    return NULL;
}

static const char *search_that_finds_nothing(bench_operands *on)
{
    on->result = 0;
    return NULL;
}

/* Only some of this row's items are predicted, and the second is not one of them. */
static const char *sgemm_without_the_second_item(bench_operands *on)
{
    const float *a = on->x, *b = on->y;
    float *c = on->out;
    for (int64_t i = 0; i < on->size * on->size; i += i == 0 ? 2 : 1) {
        c[i] = 0;
        for (int64_t k = 0; k < on->width; k++) {
            c[i] += a[i / on->size * on->width + k] * b[k * on->size + i % on->size];
        }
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

static void *spin(void *unused)
{
    while (sched_yield() == 0) {
    }
    return unused;
}

static const char *leave_a_thread_spinning(bench_operands *on)
{
    (void)on;
    pthread_t thread;
    return pthread_create(&thread, NULL, spin, NULL) == 0 ? NULL : "no thread";
}

const char *bench_load_baselines(int32_t device, const bench_baseline **out)
{
    static const bench_baseline baselines[] = {
        {"triad-f64", "", triad_without_the_last_item},
        {"dot", "", dot_without_the_first_item},
        {"pointwise", "", pointwise_without_the_temporaries},
        {"sin", "", copy_in_place_of_a_function},
        {"search", "", search_that_finds_nothing},
        {"sgemm", "", sgemm_without_the_second_item},
        {"stencil", "", die},
        {"launch", "", refuse},
        {"dot-alone", "", leave_a_thread_spinning},
        {0},
    };
    (void)device;
    *out = baselines;
    return NULL;
}
