/* All times are in nanoseconds. */
#include "sharing.h"

#include "clock.h"

/* What it takes to hand a job to the team and to wait for it, and what each thread adds to that. */
#define HANDOVER 1500
#define HANDOVER_PER_THREAD 100

/* Another number of threads moves the data to other caches, so the work must pass the mark by this factor. */
#define INERTIA 1.3F

/* Shares that take less are not evened out: where items may differ, and where only threads do. */
#define LONG_IF_VARIED 10000
#define LONG_IF_EVEN 100000

/* The work that is taken at a time, and that is done alone between two tries for a busy team. */
#define GRAIN 1000
#define RETRY 20000

/* A thread that is done waits for this part of its own time before it takes chunks, so that even work stays put. */
#define PATIENCE 32

/* That wait is lost where the threads differ in speed, and the data of a long share has left its cache anyway. */
#define LONGEST_PATIENCE 20000

/* The chunks that are taken from a share's run: by its owner from the front, and 32 bits higher by others from the
 * back. */
typedef struct run_tally {
    _Atomic uint64_t taken;
    char apart[CACHE_LINE - sizeof(uint64_t)];
} run_tally;

typedef struct chunk_run {
    int32_t first, last;
} chunk_run;

/* ---- On each thread ---- */

static chunk_run run_of(const chunk_job *job, int32_t share)
{
    const size_t chunks = (size_t)(job->chunks - job->done);
    return (chunk_run){job->done + (int32_t)team_boundary(chunks, share, job->team.shares),
                       job->done + (int32_t)team_boundary(chunks, share + 1, job->team.shares)};
}

/* What is left of a run. Once nothing is, its ends may pass each other. */
static chunk_run left_of(chunk_run whole, uint64_t taken)
{
    return (chunk_run){whole.first + (int32_t)(taken & UINT32_MAX), whole.last - (int32_t)(taken >> 32)};
}

static bool has_chunks_left(const chunk_job *job, int32_t owner)
{
    const chunk_run left =
        left_of(run_of(job, owner), atomic_load_explicit(&job->tallies[owner].taken, memory_order_relaxed));
    return left.first < left.last;
}

/* Takes chunks from the run of `owner`, and runs them, until it has none left. */
static void drain_run(chunk_job *job, int32_t share, int32_t owner)
{
    const chunk_run whole = run_of(job, owner);
    const uint64_t more = (uint64_t)job->grain << (share == owner ? 0 : 32);
    for (int32_t count = INT32_MAX; count > job->grain;) {
        const chunk_run left =
            left_of(whole, atomic_fetch_add_explicit(&job->tallies[owner].taken, more, memory_order_relaxed));
        count = left.last - left.first;
        if (count > 0) {
            const int32_t length = count < job->grain ? count : job->grain;
            const int32_t first = share == owner ? left.first : left.last - length;
            job->run(job, share, first, first + length);
        }
    }
}

/* No run ever grows, so one round finds all that is left. */
static void help_the_others(chunk_job *job, int32_t share, int64_t start)
{
    const int64_t now = clock_nanoseconds(), patience = (now - start) / PATIENCE;
    const int64_t patient_until = now + GRAIN + (patience < LONGEST_PATIENCE ? patience : LONGEST_PATIENCE);
    for (int32_t step = 1; step < job->team.shares; step++) {
        const int32_t owner = (share + step) % job->team.shares;
        while (has_chunks_left(job, owner)) {
            if (clock_nanoseconds() >= patient_until) {
                drain_run(job, share, owner);
            }
        }
    }
}

static void run_share(team_job *team, int32_t share)
{
    chunk_job *job = (chunk_job *)team;
    const int64_t start = share == 0 || job->tallies ? clock_nanoseconds() : 0;
    if (job->tallies) {
        drain_run(job, share, share);
        help_the_others(job, share, start);
    } else {
        const chunk_run own = run_of(job, share);
        job->run(job, share, own.first, own.last);
    }
    if (share == 0) {
        job->start = start;
        job->own_time = clock_nanoseconds() - start;
    }
}

/* ---- On the calling thread ---- */

static void remember(const chunk_job *job, float chunk_cost, int32_t shares)
{
    atomic_store_explicit(&job->history->item_cost, chunk_cost / job->chunk_items, memory_order_relaxed);
    atomic_store_explicit(&job->history->shares, shares, memory_order_relaxed);
}

/* 1, 4, 16 and so on, or `most`. With so few to choose from, loops over the same arrays mostly choose alike. */
static int32_t fastest_shares(float work, int32_t most)
{
    int32_t best = 1;
    for (float best_time = work; best < most && best_time > HANDOVER;) {
        const int32_t shares = 4 * best < most ? 4 * best : most;
        const float time = work / (float)shares + HANDOVER + HANDOVER_PER_THREAD * (float)shares;
        if (time >= best_time) {
            break;
        }
        best_time = time;
        best = shares;
    }
    return best;
}

static int32_t choose_shares(const chunk_job *job, int32_t most, float chunk_cost)
{
    const int32_t left = job->chunks - job->done;
    most = most < left ? most : left;
    if (chunk_cost == 0) {
        return job->may_vary ? most : 1;
    }
    const float work = chunk_cost * (float)left;
    const int32_t best = fastest_shares(work, most);
    const int32_t last = atomic_load_explicit(&job->history->shares, memory_order_relaxed);
    return best == last ? best : fastest_shares(best > last ? work / INERTIA : work * INERTIA, most);
}

/* How many chunks take about that long: at least one, and at most those that are left. */
static int32_t chunks_in(const chunk_job *job, float time, float chunk_cost)
{
    const int32_t left = job->chunks - job->done;
    const float count = chunk_cost > 0 ? time / chunk_cost + 1 : 1;
    return count < (float)left ? (int32_t)count : left;
}

/* Runs the chunks that are left, unless the team is busy. */
static bool try_the_team(rq_stream *stream, chunk_job *job, int32_t shares, float chunk_cost)
{
    const int32_t left = job->chunks - job->done;
    const float long_share = job->may_vary ? LONG_IF_VARIED : LONG_IF_EVEN;
    const bool is_long = chunk_cost == 0 || chunk_cost * (float)left > long_share * (float)shares;
    const size_t bytes = (size_t)shares * sizeof *job->tallies;
    job->tallies = NULL;
    if (is_long && left > shares && host_reserve(&stream->tallies, &stream->tallies_capacity, bytes, NULL) == RQ_OK) {
        job->tallies = (run_tally *)(void *)stream->tallies;
        job->grain = chunks_in(job, GRAIN, chunk_cost);
        for (int32_t share = 0; share < shares; share++) {
            atomic_init(&job->tallies[share].taken, 0);
        }
    }
    job->team.run = run_share;
    job->team.shares = shares;
    if (!team_try_run(&job->team)) {
        return false;
    }
    /* Share 0 tells the cost with no handover in it. But if the job was long, that share may have been a cheap one. */
    const float whole_time = (float)(clock_nanoseconds() - job->start);
    const float time = whole_time > long_share ? whole_time : (float)job->own_time;
    remember(job, time / (float)(run_of(job, 0).last - job->done), shares);
    return true;
}

void sharing_run(rq_stream *stream, chunk_job *job)
{
    const int32_t most = job->team.shares;
    if (most == 1) {
        job->run(job, 0, 0, job->chunks);
        return;
    }
    float chunk_cost = atomic_load_explicit(&job->history->item_cost, memory_order_relaxed) * job->chunk_items;
    for (int64_t start = 0; job->done < job->chunks;) {
        const int32_t shares = choose_shares(job, most, chunk_cost);
        if (shares > 1 && try_the_team(stream, job, shares, chunk_cost)) {
            return;
        }
        /* Alone, for as long as the cost can be trusted: then the team may be free, or worth its while. */
        int32_t last = job->chunks;
        if (shares > 1) {
            last = job->done + chunks_in(job, RETRY, chunk_cost);
        } else if ((job->may_vary || chunk_cost == 0) && 4 * job->done < job->chunks) {
            last = 4 * job->done + 1;
        }
        start = job->done == 0 ? clock_nanoseconds() : start;
        job->run(job, 0, job->done, last);
        job->done = last;
        chunk_cost = (float)(clock_nanoseconds() - start) / (float)last;
    }
    remember(job, chunk_cost, 1);
}
