/* Makes the rows' inputs, and holds their outputs to what the host predicts. */
#include "data.rq.h"
#include "rows.h"

#include <math.h>

double *bench_input(const bench_trial *trial, uint64_t seed, rq_index count)
{
    double *items = bench_alloc(trial, (size_t)count * sizeof *items);
    bench_require(make_f64_launch(trial->queue, rq_range1(count), seed, items));
    return items;
}

float *bench_input_f32(const bench_trial *trial, uint64_t seed, rq_index count)
{
    float *items = bench_alloc(trial, (size_t)count * sizeof *items);
    bench_require(make_f32_launch(trial->queue, rq_range1(count), seed, items));
    return items;
}

void *bench_upload(const bench_trial *trial, const void *items, size_t bytes)
{
    void *copy = bench_alloc(trial, bytes);
    bench_require(rq_copy(trial->queue, copy, items, bytes));
    return copy;
}

void *bench_download(const bench_trial *trial, const void *items, size_t bytes)
{
    void *copy = bench_alloc_on_host(bytes);
    bench_require(rq_copy(trial->queue, copy, items, bytes));
    return copy;
}

void bench_expect_all(int64_t right, rq_index count)
{
    bench_expect("the count of right items", (double)right, (double)count, 0);
}

double bench_item_of(const void *context, rq_index i)
{
    return ((const double *)context)[i];
}

typedef struct answered_work {
    bench_work work;
    bench_answer answer;
} answered_work;

static void expect_near(const char *what, double found, double expected, const bench_answer *answer)
{
    bench_expect(what, found, expected, answer->tolerance * (fabs(expected) + 1));
}

static void check_against_answer(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const bench_answer *answer = &((const answered_work *)work)->answer;
    const rq_index stride =
        answer->samples > 0 ? answer->count / answer->samples | 1 : 1; /* Odd, to meet every lane. */
    const void *out = answer->count > 0 ? bench_download(trial, work->operands.out, work->out_bytes) : NULL;
    int64_t numbers = 0;
    for (rq_index i = 0, next_predicted = 0; i < answer->count; i++) {
        const double found = answer->is_f32 ? ((const float *)out)[i] : ((const double *)out)[i];
        numbers += !isnan(found);
        if (i == next_predicted) {
            expect_near("an item", found, answer->item(answer->context, i), answer);
            next_predicted += stride;
        }
    }
    bench_expect("the count of items that are numbers", (double)numbers, (double)answer->count, 0);
    if (answer->result) {
        expect_near("the sum", work->operands.result, *answer->result, answer);
    }
}

void bench_compare_with_answer(const bench_trial *trial, const bench_work *work, bench_answer answer)
{
    answered_work both = {*work, answer};
    both.work.check = check_against_answer;
    both.work.out_bytes = (size_t)answer.count * (answer.is_f32 ? sizeof(float) : sizeof(double));
    if (!work->operands.out && answer.count > 0) {
        both.work.operands.out = bench_alloc(trial, both.work.out_bytes);
    }
    bench_compare(trial, &both.work);
}
