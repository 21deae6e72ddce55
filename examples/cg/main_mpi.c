/* runq-cg-mpi: the solver on a slab for each rank. MPI's own errors abort the job, as they do by default. */
#include "program.h"

#include <runq/mpi.h>

/* One face of this rank's slab. */
typedef struct face {
    int neighbour;          /* MPI_PROC_NULL at the cube's boundary. */
    double *ghost;          /* The plane beyond it, in the vector that is being exchanged. */
    double *outbox, *inbox; /* Pinned, if MPI cannot reach the device's memory. Otherwise NULL. */
} face;

static MPI_Comm workers;
static face faces[2];              /* The lower and the upper. */
static MPI_Request requests[2][2]; /* For each face, its receive and its send. */
static size_t plane_bytes;
static bool staged;

static void begin_exchange(rq_queue *queue, double *vector, rq_index planes, rq_index plane_size)
{
    const double *edges[2] = {vector + plane_size, vector + planes * plane_size};
    faces[0].ghost = vector;
    faces[1].ghost = vector + (planes + 1) * plane_size;
    plane_bytes = (size_t)plane_size * sizeof *vector;

    for (int side = 0; side < 2; side++) {
        face *at = &faces[side];
        if (staged && at->neighbour != MPI_PROC_NULL) {
            if (!at->outbox) {
                at->outbox = rq_alloc(rq_queue_runner(queue), RQ_MEMORY_PINNED, 2 * plane_bytes);
                RQ_CHECK(at->outbox ? RQ_OK : rq_last_status());
                at->inbox = at->outbox + plane_size;
            }
            RQ_CHECK(rq_copy_async(queue, at->outbox, edges[side], plane_bytes));
        }
    }
    RQ_CHECK(rq_queue_barrier(queue)); /* MPI knows nothing of queues. */
    for (int side = 0; side < 2; side++) {
        const face *at = &faces[side];
        MPI_Irecv(at->inbox ? at->inbox : at->ghost, (int)plane_size, MPI_DOUBLE, at->neighbour, 0, workers,
                  &requests[side][0]);
        MPI_Isend(at->outbox ? at->outbox : edges[side], (int)plane_size, MPI_DOUBLE, at->neighbour, 0, workers,
                  &requests[side][1]);
    }
}

static void end_exchange(rq_queue *queue)
{
    MPI_Status statuses[2];
    for (int side = 0; side < 2; side++) {
        /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not see that begin_exchange came first. */
        MPI_Waitall(2, requests[side], statuses);
        if (faces[side].inbox) {
            RQ_CHECK(rq_copy_async(queue, faces[side].ghost, faces[side].inbox, plane_bytes));
        }
    }
}

static void add_exact(rq_exact *sum)
{
    RQ_CHECK(rq_mpi_allreduce_exact(sum, workers));
}

static void add_integer(uint64_t *sum)
{
    MPI_Allreduce(MPI_IN_PLACE, sum, 1, MPI_UINT64_T, MPI_SUM, workers);
}

/* A rank that exits early takes the job with it, or its neighbours would wait for ever. */
static void abort_unless_finalized(void)
{
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (!finalized) {
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static int work(cg_options options)
{
    cg_peers peers = {0, 0, begin_exchange, end_exchange, add_exact, add_integer};
    MPI_Comm_rank(workers, &peers.rank);
    MPI_Comm_size(workers, &peers.count);
    faces[0].neighbour = peers.rank > 0 ? peers.rank - 1 : MPI_PROC_NULL;
    faces[1].neighbour = peers.rank + 1 < peers.count ? peers.rank + 1 : MPI_PROC_NULL;

    rq_runner *runner;
    RQ_CHECK(rq_mpi_runner_create(NULL, workers, &runner));
    staged = !rq_mpi_takes_device_pointers(runner);
    const int status = cg_run(runner, options, &peers);
    rq_free(runner, faces[0].outbox);
    rq_free(runner, faces[1].outbox);
    rq_runner_destroy(runner);
    return status;
}

int main(int argc, char **argv)
{
    int rank, thread_level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (atexit(abort_unless_finalized) != 0) {
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    cg_options options;
    int status = cg_read_options(argc, argv, rank == 0, &options);
    if (status == CG_PROCEED) {
        /* With more ranks than planes, the last ones sit out. */
        const bool has_planes = rank < options.problem.size;
        MPI_Comm_split(MPI_COMM_WORLD, has_planes, rank, &workers);
        status = has_planes ? work(options) : 0;
        MPI_Comm_free(&workers);
    }
    MPI_Finalize();
    return status;
}
