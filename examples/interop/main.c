/* runq beside CUDA and cuBLAS. Pointers and streams pass both ways, so a program can move over a kernel at a time. */
#include "interop.rq.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <runq/runq.h>
#include <stdio.h>

#define N 100000
#define SUM_TO_N (0.5 * N * (N + 1))

static void check_cuda(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        exit(EXIT_FAILURE);
    }
}

static void check_cublas(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS) {
        fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
        exit(EXIT_FAILURE);
    }
}

static bool report(const char *what, double found, double expected)
{
    printf("cuda: %s: %s\n", what, found == expected ? "ok" : "WRONG");
    return found == expected;
}

/* cuBLAS alone, on its default stream: the sum of a buffer that holds 1 to N. */
static double sum_with_cublas(cublasHandle_t cublas, const double *x)
{
    double total;
    check_cublas(cublasSetStream(cublas, NULL));
    check_cublas(cublasDasum(cublas, N, x, 1, &total));
    return total;
}

/* A runq kernel, on the program's own buffer and stream. */
static double borrow_from_cuda(rq_runner *runner, double *x)
{
    cudaStream_t stream;
    rq_queue *queue;
    check_cuda(cudaStreamCreate(&stream));
    RQ_CHECK(rq_queue_wrap(runner, stream, &queue));

    double last;
    check_cuda(cudaMemsetAsync(x, 0, N * sizeof *x, stream));
    RQ_CHECK(count_up_launch(queue, rq_range1(N), x));
    check_cuda(cudaMemcpyAsync(&last, x + N - 1, sizeof last, cudaMemcpyDeviceToHost, stream));
    check_cuda(cudaStreamSynchronize(stream));

    rq_queue_destroy(queue); /* The stream is still the program's. */
    check_cuda(cudaStreamDestroy(stream));
    return last;
}

/* cuBLAS between two runq kernels, on runq's memory and stream. The stream keeps the order, so nothing waits. */
static double lend_to_cublas(rq_runner *runner, cublasHandle_t cublas, double factor)
{
    rq_queue *queue;
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    double *y = rq_alloc(runner, RQ_MEMORY_DEVICE, N * sizeof *y);
    RQ_CHECK(y ? RQ_OK : rq_last_status());
    check_cublas(cublasSetStream(cublas, rq_queue_native(queue)));

    double total;
    RQ_CHECK(count_up_launch(queue, rq_range1(N), y));
    check_cublas(cublasDscal(cublas, N, &factor, y, 1));
    RQ_CHECK(add_up_launch(queue, rq_range1(N), y, &total));

    check_cublas(cublasSetStream(cublas, NULL)); /* The stream goes with the queue. */
    rq_free(runner, y);
    rq_queue_destroy(queue);
    return total;
}

int main(void)
{
    static double numbers[N];
    for (int i = 0; i < N; i++) {
        numbers[i] = i + 1;
    }
    int device;
    double *x;
    cublasHandle_t cublas;
    check_cuda(cudaGetDevice(&device));
    check_cuda(cudaMalloc((void **)&x, sizeof numbers));
    check_cuda(cudaMemcpy(x, numbers, sizeof numbers, cudaMemcpyHostToDevice));
    check_cublas(cublasCreate(&cublas));
    bool right = report("cuBLAS before runq", sum_with_cublas(cublas, x), SUM_TO_N);

    /* Name the device that the program already uses: left alone, runq would choose by the MPI rank. */
    char backend[32];
    snprintf(backend, sizeof backend, "cuda:%d", device);
    rq_runner *runner;
    RQ_CHECK(rq_runner_create(backend, &runner));
    right &= report("a kernel on CUDA's buffer and stream", borrow_from_cuda(runner, x), N);
    right &= report("cuBLAS on runq's memory and stream", lend_to_cublas(runner, cublas, 3), 3 * SUM_TO_N);
    rq_runner_destroy(runner);

    right &= report("cuBLAS after runq", sum_with_cublas(cublas, x), SUM_TO_N);
    check_cublas(cublasDestroy(cublas));
    check_cuda(cudaFree(x));
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
