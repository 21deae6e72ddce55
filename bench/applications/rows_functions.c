/* Rows that look up or compute a function of each item. */
#include "applications.h"
#include "baselines/formulas.h"
#include "data.h"
#include "functions.rq.h"
#include "strict.rq.h"

/* ---- Binary searches ---- */

/* Each look-up searches one to eight tables of 2^21 items, and the sum of the places goes to the host. */

static rq_status step_search(rq_queue *queue, bench_work *work)
{
    bench_operands *on = &work->operands;
    return search_launch(queue, rq_range1(on->size), on->x, on->extents, on->y, on->width, &on->result);
}

/* The keys' range is cut into `length` equal parts, and a table has one item in each. So predicting needs no search. */
void bench_search(bench_trial *trial)
{
    const rq_index length = trial->quick ? 1 << 8 : 1 << 21;
    const size_t table_bytes = (size_t)(BENCH_TABLES * length) * sizeof(double);
    double *tables = bench_alloc_on_host(table_bytes);
    for (rq_index k = 0; k < BENCH_TABLES * length; k++) {
        tables[k] = 1 + ((double)(k % length) + (bench_value(BENCH_SEED_Y, k) - 1)) / (double)length;
    }

    int32_t *counts = bench_alloc_on_host((size_t)trial->size * sizeof *counts);
    int64_t found = 0;
    for (rq_index i = 0; i < trial->size; i++) {
        const double key = bench_value(BENCH_SEED_X, i);
        const rq_index part = (rq_index)((key - 1) * (double)length);
        counts[i] = 1 + (int32_t)(bench_random(BENCH_SEED_LISTS, i) % BENCH_TABLES);
        for (rq_index k = 0; k < counts[i]; k++) {
            found += part + (tables[k * length + part] <= key);
        }
    }

    bench_work work = {.step = step_search, .baseline = "search"};
    work.operands.size = trial->size;
    work.operands.width = (int32_t)length;
    work.operands.x = bench_input(trial, BENCH_SEED_X, trial->size);
    work.operands.y = bench_upload(trial, tables, table_bytes);
    work.operands.extents = bench_upload(trial, counts, (size_t)trial->size * sizeof *counts);
    bench_compare_with_answer(trial, &work, (bench_answer){.result = &(double){(double)found}});
}

/* ---- exp and sin ---- */

/* Spreads the arguments over three periods of a sine. */
#define SCALE 20.0

typedef struct function {
    rq_status (*launch)(rq_queue *queue, rq_range range, double scale, const double *x, double *out);
    const char *name;
    double (*reference)(double);
} function;

static rq_status step_function(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    const function *timed = work->state;
    return timed->launch(queue, rq_range1(on->size), on->scalar, on->x, on->out);
}

static double predict_function(const void *context, rq_index i)
{
    const function *timed = context;
    return timed->reference(SCALE * bench_value(BENCH_SEED_X, i));
}

static void compare_function(const bench_trial *trial, function timed)
{
    bench_work work = {.step = step_function, .baseline = timed.name, .state = &timed};
    work.operands.size = trial->size;
    work.operands.scalar = SCALE;
    work.operands.x = bench_input(trial, BENCH_SEED_X, trial->size);
    work.bytes_moved = 2.0 * (double)trial->size * sizeof(double);
    bench_answer answer = {.count = trial->size, .tolerance = 1e-15, .item = predict_function, .context = &timed};
    answer.samples = 1 << 20;
    bench_compare_with_answer(trial, &work, answer);
}

void bench_exp(bench_trial *trial)
{
    compare_function(trial, (function){exp_of_each_launch, "exp", exp});
}

void bench_sin(bench_trial *trial)
{
    compare_function(trial, (function){sin_of_each_launch, "sin", sin});
}

void bench_strict_exp(bench_trial *trial)
{
    compare_function(trial, (function){strict_exp_of_each_launch, "exp", exp});
}

void bench_strict_sin(bench_trial *trial)
{
    compare_function(trial, (function){strict_sin_of_each_launch, "sin", sin});
}
