/* Streams. Every command runs inside its call, so a barrier has nothing to wait for and the core's events are exact. */
#include "host.h"
#include "team.h"

/* From this many bytes on, a copy or fill is shared out, which also spreads new pages as a loop over them would. */
#define WORTH_SHARING ((size_t)1 << 20)

rq_status host_create_stream(rq_device *device, int32_t priority, rq_stream **out, rq_error *error)
{
    (void)device, (void)priority;
    rq_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a stream");
    }
    team_enrol();
    *out = stream;
    return RQ_OK;
}

static rq_status notify_begin_launch(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    (void)launch, (void)error;
    stream->caller_mode = rq_host_enter_float_mode();
    return RQ_OK;
}

static void notify_end_launch(rq_stream *stream, const rq_launch *launch)
{
    (void)launch;
    rq_host_leave_float_mode(stream->caller_mode);
}

static rq_status host_barrier(rq_stream *stream, rq_error *error)
{
    (void)stream, (void)error;
    return RQ_OK;
}

/* A copy or, with no source, a fill. */
typedef struct transfer {
    team_job job;
    rq_memory_copy copy;
    uint8_t byte;
} transfer;

static void transfer_share(team_job *job, int32_t share)
{
    const transfer *work = (const transfer *)job;
    const rq_memory_copy *copy = &work->copy;
    const size_t total = copy->row_bytes * copy->rows;
    const size_t end = team_boundary(total, share + 1, job->shares);

    for (size_t at = team_boundary(total, share, job->shares); at < end;) {
        const size_t row = at / copy->row_bytes, column = at % copy->row_bytes;
        const size_t bytes = copy->row_bytes - column < end - at ? copy->row_bytes - column : end - at;
        unsigned char *to = (unsigned char *)copy->to + row * copy->to_pitch + column;
        if (copy->from) {
            memcpy(to, (const unsigned char *)copy->from + row * copy->from_pitch + column, bytes);
        } else {
            memset(to, work->byte, bytes);
        }
        at += bytes;
    }
}

static rq_status run_transfer(rq_memory_copy copy, uint8_t byte)
{
    const int32_t shares = copy.row_bytes * copy.rows < WORTH_SHARING ? 1 : team_threads();
    transfer work = {{.run = transfer_share, .shares = shares}, copy, byte};
    team_run(&work.job);
    return RQ_OK;
}

static rq_status copy_memory(rq_stream *stream, const rq_memory_copy *copy, rq_error *error)
{
    (void)stream, (void)error;
    return run_transfer(*copy, 0);
}

static rq_status fill_memory(rq_stream *stream, void *to, uint8_t byte, size_t bytes, rq_error *error)
{
    (void)stream, (void)error;
    return run_transfer((rq_memory_copy){.to = to, .row_bytes = bytes, .rows = 1}, byte);
}

static void destroy_stream(rq_stream *stream)
{
    free(stream->shared_memory);
    free(stream->copies);
    free(stream->tallies);
    free(stream);
}

const IRunQueueStream host_stream_table = {
    .size = sizeof host_stream_table,
    .notify_begin_launch = notify_begin_launch,
    .launch = host_launch,
    .launch_joined = host_launch_joined,
    .notify_end_launch = notify_end_launch,
    .barrier = host_barrier,
    .copy_memory = copy_memory,
    .fill_memory = fill_memory,
    .destroy = destroy_stream,
};
