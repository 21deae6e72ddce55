/* A tiled matrix product: a block kernel with shared memory, a private variable and struct arguments. */
#include "matmul.rq.h"
#include "matrix.h"

#include <runq/runq.h>
#include <stdio.h>

/* A matrix of small whole numbers, whose products and sums are exact in any order. */
static matrix make_matrix(rq_runner *runner, int rows, int columns)
{
    static uint32_t random = 1;
    float *items = rq_alloc(runner, RQ_MEMORY_UNIFIED, (size_t)rows * (size_t)columns * sizeof *items);
    RQ_CHECK(items ? RQ_OK : rq_last_status());
    for (int i = 0; i < rows * columns; i++) {
        random = random * 1664525 + 1013904223;
        items[i] = (float)(random >> 28) - 8;
    }
    return (matrix){rows, columns, items};
}

static bool is_product(matrix a, matrix b, matrix c)
{
    for (int row = 0; row < c.rows; row++) {
        for (int column = 0; column < c.columns; column++) {
            float sum = 0;
            for (int k = 0; k < a.columns; k++) {
                sum += a.items[row * a.columns + k] * b.items[k * b.columns + column];
            }
            if (c.items[row * c.columns + column] != sum) {
                return false;
            }
        }
    }
    return true;
}

int main(void)
{
    rq_runner *runner;
    rq_queue *queue;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));

    const matrix a = make_matrix(runner, 200, 150);
    const matrix b = make_matrix(runner, a.columns, 300);
    const matrix c = make_matrix(runner, a.rows, b.columns);

    const rq_launch_args grid = rq_blocks(tiles_for(c.rows) * tiles_for(c.columns), TILE_ITEMS);
    RQ_CHECK(multiply_launch(queue, grid, a, b, c));
    RQ_CHECK(rq_queue_barrier(queue));

    const bool right = is_product(a, b, c);
    printf("%s: %d x %d times %d x %d: %s\n", rq_runner_backend(runner), a.rows, a.columns, b.rows, b.columns,
           right ? "ok" : "WRONG");

    rq_free(runner, c.items);
    rq_free(runner, b.items);
    rq_free(runner, a.items);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
