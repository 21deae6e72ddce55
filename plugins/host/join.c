/*
 * Running a graph's joined loops piece by piece, so that each finds in the cache what the one before has left there.
 * A part keeps its own code and its own chunks, and so gives the bits that it gives alone.
 */
#include "sharing.h"

#include <runq/host_stack.h>

/* The iterations of a slice. Those of a dozen arrays fit in the second cache, and fill whole vectors. */
#define SLICE ((rq_index)2048)

typedef struct joined_job {
    chunk_job job; /* Its chunks are the longest of the parts', which hold whole ones of the others. */
    const rq_launch *parts;
    uint32_t count;
    rq_index chunk_sizes[RQ_MAX_JOINED], longest;
} joined_job;

static rq_index lesser(rq_index one, rq_index other)
{
    return one < other ? one : other;
}

/* Runs a part over whole chunks of its own or, if it has no reducer, over a slice of one. */
static void run_part(const joined_job *work, uint32_t place, rq_index first, rq_index last)
{
    const rq_launch *part = &work->parts[place];
    const rq_index size = work->chunk_sizes[place];
    rq_host_chunk chunk = rq_host_chunk_of(part);
    if (part->info->value_size > 0 || size < last - first) {
        rq_host_run_chunks(part->kernel->code, part, &chunk, (int32_t)(first / size), (int32_t)((last - 1) / size + 1));
    } else {
        chunk.first = first;
        chunk.last = last;
        part->kernel->code->run(&chunk);
    }
}

/* Neighbours with no reducer take turns by slices. The last takes the rest, so a loop ends as it does alone. */
static void run_chunk(const joined_job *work, rq_index first, rq_index last)
{
    for (uint32_t place = 0, end; place < work->count; place = end) {
        const bool reduces = work->parts[place].info->value_size > 0;
        for (end = place + 1; !reduces && end < work->count && work->parts[end].info->value_size == 0;) {
            end++;
        }
        for (rq_index at = first, next; at < last; at = next) {
            next = end - place > 1 && last - at >= 2 * SLICE ? at + SLICE : last;
            for (uint32_t k = place; k < end; k++) {
                run_part(work, k, at, next);
            }
        }
    }
}

static void run_chunks(chunk_job *job, int32_t share, int32_t first, int32_t last)
{
    const joined_job *work = (const joined_job *)job;
    if (share > 0) {
        rq_host_set_traps(0);
    }
    for (rq_index index = first; index < last; index++) {
        const rq_index start = index * work->longest;
        run_chunk(work, start, start + lesser(work->longest, work->parts->count - start));
    }
}

/* Whether the parts' chunks nest, and they need no more care than most launches. */
static bool plan_joined(const rq_stream *stream, joined_job *work)
{
    bool nests = true;
    for (uint32_t k = 0; k < work->count; k++) {
        const size_t stack_need = work->parts[k].kernel->stack_need;
        work->chunk_sizes[k] = rq_host_chunk_size(&work->parts[k]);
        work->longest = work->chunk_sizes[k] > work->longest ? work->chunk_sizes[k] : work->longest;
        work->job.team.stack_need = stack_need > work->job.team.stack_need ? stack_need : work->job.team.stack_need;
    }
    for (uint32_t k = 0; k < work->count; k++) {
        nests &= work->longest % work->chunk_sizes[k] == 0;
    }
    return nests && !stream->caller_mode && rq_host_has_stack(work->job.team.stack_need);
}

rq_status host_launch_joined(rq_stream *stream, const rq_launch *whole, const rq_launch *parts, uint32_t count,
                             rq_error *error)
{
    joined_job work = {.parts = parts, .count = count, .longest = 1};
    if (!plan_joined(stream, &work)) {
        for (uint32_t k = 0; k < count; k++) {
            RQ_TRY(host_launch(stream, &parts[k], error));
        }
        return RQ_OK;
    }
    work.job.run = run_chunks;
    work.job.chunks = (int32_t)((whole->count - 1) / work.longest + 1);
    work.job.chunk_items = (float)work.longest * (float)count;
    work.job.history = &parts->kernel->joined_history;
    work.job.team.shares = (int32_t)lesser(work.job.chunks, team_threads());
    sharing_run(stream, &work.job);
    for (uint32_t k = 0; k < count; k++) {
        rq_host_deliver_results(parts[k].kernel->code, &parts[k]);
    }
    return RQ_OK;
}
