/*
 * runq under MPI. It is all in this header, so librunq links no MPI and the program's own is used.
 *
 * The calls that take a communicator are collective over it. MPI's failures reach them, as RQ_ERROR_DEVICE, only if
 * the communicator's error handler returns.
 */
#ifndef RUNQ_MPI_H
#define RUNQ_MPI_H

#if __INCLUDE_LEVEL__ && !defined RQ_CHECK_HEADERS
#pragma GCC system_header /* A project's own warnings do not apply here. */
#endif

#include <mpi.h>
#include <runq/backend.h>

#include <limits.h>
#include <string.h>

#if defined(OPEN_MPI) && OPEN_MPI
#include <mpi-ext.h>
#endif

/* Turns what the MPI function named `call` returned into a status and a message. */
static inline rq_status rq_mpi_status(const char *call, int code)
{
    if (code == MPI_SUCCESS) {
        return RQ_OK;
    }
    char reason[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, reason, &length);
    return rq_set_last_error(RQ_ERROR_DEVICE, "%s failed: %s", call, reason);
}

/* Fails unless MPI is running and the communicator is one. MPI itself would abort with no word of the caller. */
static inline rq_status rq_mpi_check_communicator(const char *caller, MPI_Comm communicator)
{
    int initialized = 0, finalized = 0;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    if (!initialized || finalized) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "%s: call it between MPI_Init and MPI_Finalize", caller);
    }
    if (communicator == MPI_COMM_NULL) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "%s: the communicator is MPI_COMM_NULL", caller);
    }
    return RQ_OK;
}

/* This process's place among the communicator's ranks on its node. */
static inline rq_status rq_mpi_local_rank(MPI_Comm communicator, int *out)
{
    RQ_TRY(rq_mpi_check_communicator("rq_mpi_local_rank", communicator));
    MPI_Comm node;
    RQ_TRY(rq_mpi_status("MPI_Comm_split_type",
                         MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node)));
    const rq_status status = rq_mpi_status("MPI_Comm_rank", MPI_Comm_rank(node, out));
    MPI_Comm_free(&node);
    return status;
}

/* Takes each rank's status for a runq call. If any failed, all fail, with the lowest such rank and its message. */
static inline rq_status rq_mpi_agree(rq_status status, MPI_Comm communicator)
{
    RQ_TRY(rq_mpi_check_communicator("rq_mpi_agree", communicator));
    int rank = 0;
    RQ_TRY(rq_mpi_status("MPI_Comm_rank", MPI_Comm_rank(communicator, &rank)));
    int first = status == RQ_OK ? INT_MAX : rank;
    RQ_TRY(rq_mpi_status("MPI_Allreduce", MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, communicator)));
    if (first == INT_MAX) {
        return RQ_OK;
    }
    struct {
        rq_status status;
        rq_error error;
    } failure = {status, {""}};
    rq_describe(&failure.error, "%s", rq_last_error());
    RQ_TRY(rq_mpi_status("MPI_Bcast", MPI_Bcast(&failure, (int)sizeof failure, MPI_BYTE, first, communicator)));
    return rq_set_last_error(failure.status, "rank %d: %s", first, failure.error.message);
}

/*
 * As rq_runner_create, under any launcher: unless a device is named, each rank takes its node-local rank modulo the
 * visible devices. If one rank cannot have its runner none does, so none is left waiting for it.
 */
static inline rq_status rq_mpi_runner_create(const char *backend, MPI_Comm communicator, rq_runner **out)
{
    RQ_TRY(rq_mpi_check_communicator("rq_mpi_runner_create", communicator));
    int local_rank = 0;
    RQ_TRY(rq_mpi_local_rank(communicator, &local_rank));
    rq_runner *runner = NULL;
    const rq_status own = out ? rq_runner_create_for_rank(backend, local_rank, &runner)
                              : rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "rq_mpi_runner_create: `out` is NULL");
    const rq_status status = rq_mpi_agree(own, communicator);
    if (status == RQ_OK && out) {
        *out = runner;
    } else {
        rq_runner_destroy(runner);
    }
    return status;
}

/* Replaces an exact sum in host memory with the total over all ranks: the same bytes however the terms were shared. */
static inline rq_status rq_mpi_allreduce_exact(rq_exact *sum, MPI_Comm communicator)
{
    RQ_TRY(rq_mpi_check_communicator("rq_mpi_allreduce_exact", communicator));
    if (!sum) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "rq_mpi_allreduce_exact: `sum` is NULL");
    }
    /* Normalized digits are under 2^32, so those of 2^31 ranks add up with no overflow. */
    rq_exact total = *sum;
    rq_exact_normalize(&total);
    const int words = (int)(sizeof total / sizeof(int64_t));
    RQ_TRY(
        rq_mpi_status("MPI_Allreduce", MPI_Allreduce(MPI_IN_PLACE, &total, words, MPI_INT64_T, MPI_SUM, communicator)));
    rq_exact_normalize(&total);
    *sum = total;
    return RQ_OK;
}

/* Whether this MPI says that it reaches AMD's device memory or, without `amd`, NVIDIA's. */
static inline bool rq_mpi_reaches_gpu(bool amd)
{
#if defined(CRAY_MPICH_VERSION)
    const char *setting = getenv("MPICH_GPU_SUPPORT_ENABLED");
    (void)amd;
    return setting && strcmp(setting, "1") == 0;
#elif defined(MVAPICH2_VERSION)
    const char *setting = getenv(amd ? "MV2_USE_ROCM" : "MV2_USE_CUDA");
    return setting && strcmp(setting, "1") == 0;
#elif defined(MPIX_GPU_SUPPORT_HIP) /* MPICH 4 */
    int supported = 0;
    const int code = MPIX_GPU_query_support(amd ? MPIX_GPU_SUPPORT_HIP : MPIX_GPU_SUPPORT_CUDA, &supported);
    return code == MPI_SUCCESS && supported;
#else                               /* Open MPI declares a query only if it was built with that support. */
    bool reaches_amd = false, reaches_nvidia = false;
#if defined(MPIX_ROCM_AWARE_SUPPORT) && MPIX_ROCM_AWARE_SUPPORT
    reaches_amd = MPIX_Query_rocm_support() == 1;
#endif
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
    reaches_nvidia = MPIX_Query_cuda_support() == 1;
#endif
    return amd ? reaches_amd : reaches_nvidia;
#endif
}

/*
 * Whether MPI calls may be given this runner's RQ_MEMORY_DEVICE pointers. If not, stage through pinned memory. Call it
 * after MPI_Init.
 */
static inline bool rq_mpi_takes_device_pointers(const rq_runner *runner)
{
    const char *backend = runner ? rq_runner_backend(runner) : "";
    const bool amd = strcmp(backend, "hip") == 0;
    return amd || strcmp(backend, "cuda") == 0 ? rq_mpi_reaches_gpu(amd) : strcmp(backend, "host") == 0;
}

#endif
