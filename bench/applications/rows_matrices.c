/* Rows that multiply by sparse, dense and small matrices. The first input holds the left factor. */
#include "applications.h"
#include "baselines/formulas.h"
#include "data.h"
#include "matrices.rq.h"

/* ---- Sparse ---- */

/*
 * A banded matrix, with a block of 32 for each row. Where rows have 8 or 800 items, each is an iteration of a loop
 * kernel instead. The host adds such a row in order, where the baseline reassociates.
 */

static rq_status step_csr_by_blocks(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    return csr_by_blocks_launch(queue, rq_blocks((int32_t)on->size, 32), on->extents, on->indices, on->x, on->y,
                                on->out);
}

static rq_status step_csr_by_rows(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    return csr_by_rows_launch(queue, rq_range1(on->size), on->extents, on->indices, on->x, on->y, on->out);
}

/* The matrix's pattern, on the host. */
typedef struct pattern {
    int32_t *starts, *columns;
} pattern;

static double predict_csr(const void *context, rq_index row)
{
    const pattern *matrix = context;
    double sum = 0;
    for (int32_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++) {
        sum += bench_value(BENCH_SEED_X, k) * bench_value(BENCH_SEED_Y, matrix->columns[k]);
    }
    return sum;
}

/* The last tenth of the rows have `last_length` items. A row has a random one of each four columns from its diagonal.
 */
static void compare_csr(const bench_trial *trial, bench_work *work, int32_t length, int32_t last_length)
{
    const rq_index rows = trial->size;
    const size_t start_bytes = (size_t)(rows + 1) * sizeof(int32_t);
    pattern matrix = {.starts = bench_alloc_on_host(start_bytes)};
    for (rq_index row = 0; row < rows; row++) {
        matrix.starts[row + 1] = matrix.starts[row] + (row < rows - rows / 10 ? length : last_length);
    }
    const size_t items = (size_t)matrix.starts[rows];
    matrix.columns = bench_alloc_on_host(items * sizeof(int32_t));
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t k = matrix.starts[row], first = row; k < matrix.starts[row + 1]; k++, first += 4) {
            matrix.columns[k] = first + (int32_t)(bench_random(BENCH_SEED_LISTS, k) % 4);
        }
    }

    work->operands.size = rows;
    work->operands.x = bench_input(trial, BENCH_SEED_X, (rq_index)items);
    work->operands.y = bench_input(trial, BENCH_SEED_Y, rows + 4 * (rq_index)last_length);
    work->operands.extents = bench_upload(trial, matrix.starts, start_bytes);
    work->operands.indices = bench_upload(trial, matrix.columns, items * sizeof(int32_t));
    work->bytes_moved =
        (double)items * (sizeof(double) + sizeof(int32_t)) + (double)rows * (2 * sizeof(double) + sizeof(int32_t));
    bench_answer answer = {.count = rows, .tolerance = 1e-13, .item = predict_csr, .context = &matrix};
    answer.samples = 1 << 14;
    bench_compare_with_answer(trial, work, answer);
}

void bench_csr_32(bench_trial *trial)
{
    compare_csr(trial, &(bench_work){.step = step_csr_by_blocks, .baseline = "csr"}, 32, 32);
}

void bench_csr_256(bench_trial *trial)
{
    compare_csr(trial, &(bench_work){.step = step_csr_by_blocks, .baseline = "csr"}, 256, 256);
}

void bench_csr_uneven(bench_trial *trial)
{
    compare_csr(trial, &(bench_work){.step = step_csr_by_rows, .baseline = "csr-uneven"}, 8, 800);
}

/* ---- Dense ---- */

/*
 * Tiles of 128 x 128, with 8 x 8 items for each thread. No baseline is a BLAS. On the host a thread's rows of eight
 * fill half of an AVX-512 vector, and its tile goes back to memory after each slice.
 */

static rq_status step_sgemm(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    const int32_t tiles = (int32_t)on->size / BENCH_TILE;
    return sgemm_launch(queue, rq_blocks(tiles * tiles, BENCH_TILE_THREADS), (int)on->size, on->width, on->x, on->y,
                        on->out);
}

static double predict_sgemm(const void *context, rq_index i)
{
    const bench_operands *on = context;
    const rq_index row = i / on->size, column = i % on->size;
    double sum = 0;
    for (rq_index k = 0; k < on->width; k++) {
        sum += bench_value(BENCH_SEED_X, row * on->width + k) * bench_value(BENCH_SEED_Y, k * on->size + column);
    }
    return sum;
}

void bench_sgemm(bench_trial *trial)
{
    const rq_index n = trial->size, depth = trial->quick ? 2 * (rq_index)BENCH_SLICE : n;
    bench_work work = {.step = step_sgemm, .baseline = "sgemm"};
    work.operands.size = n;
    work.operands.width = (int32_t)depth;
    work.operands.x = bench_input_f32(trial, BENCH_SEED_X, n * depth);
    work.operands.y = bench_input_f32(trial, BENCH_SEED_Y, depth * n);
    bench_answer answer = {.count = n * n, .is_f32 = true, .samples = 1 << 12, .tolerance = 1e-5};
    answer.item = predict_sgemm;
    answer.context = &work.operands;
    bench_compare_with_answer(trial, &work, answer);
}

/* ---- Small ---- */

/* Each matrix lies in one piece, and its order is specialized: 4 ahead of time, and 8 at the first launch. */

static rq_status step_elements(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    return transform_elements_launch(queue, rq_range1(on->size), on->width, on->x, on->y, on->out);
}

static double predict_elements(const void *context, rq_index i)
{
    const rq_index order = ((const bench_operands *)context)->width, items = order * order;
    const rq_index first = i - i % items, row = i % items / order, column = i % order;
    double sum = 0;
    for (rq_index k = 0; k < items; k++) {
        sum += bench_value(BENCH_SEED_X, row * order + k / order) * bench_value(BENCH_SEED_Y, first + k) *
               bench_value(BENCH_SEED_X, k % order * order + column);
    }
    return sum;
}

static void compare_elements(const bench_trial *trial, rq_index order)
{
    const rq_index count = trial->size * order * order;
    bench_work work = {.step = step_elements, .baseline = "elements"};
    work.operands.size = trial->size;
    work.operands.width = (int32_t)order;
    work.operands.x = bench_input(trial, BENCH_SEED_X, order * order);
    work.operands.y = bench_input(trial, BENCH_SEED_Y, count);
    work.bytes_moved = 2.0 * (double)count * sizeof(double);
    bench_answer answer = {.count = count, .samples = 1 << 14, .tolerance = 1e-13};
    answer.item = predict_elements;
    answer.context = &work.operands;
    bench_compare_with_answer(trial, &work, answer);
}

void bench_elements_4(bench_trial *trial)
{
    compare_elements(trial, 4);
}

void bench_elements_8(bench_trial *trial)
{
    compare_elements(trial, 8);
}
