#include "team.h"

#include <runq/host_plugin.h>

#include <signal.h>

/* A kernel's private variables are arrays on the stack. Pages that are never touched cost nothing. */
#define STACK_SIZE ((size_t)16 << 20)

/* A posting is one word, so that a late thread never pairs one job's number with another's shares. */
#define SHARE_BITS 16

/* How far one thread's share is: 2 n once someone has claimed it for job n, and 2 n + 1 once it is done. */
typedef struct seat {
    _Alignas(CACHE_LINE) _Atomic uint64_t progress;
} seat;

static struct {
    _Alignas(CACHE_LINE) _Atomic uint64_t posting; /* The job's number, then SHARE_BITS of its shares. */
    team_job *job;                                 /* Read only after claiming one of its shares. */

    _Alignas(CACHE_LINE) pthread_mutex_t turn; /* Held for the length of a job, and guards `started`. */
    int32_t started;
    bool has_warned;

    _Alignas(CACHE_LINE) seat *seats;
    cpu_share share;
    const rq_core_services *core;
    waiter idle, working;
} team;

static bool claim(int32_t share, uint64_t number)
{
    _Atomic uint64_t *progress = &team.seats[share].progress;
    uint64_t seen = atomic_load_explicit(progress, memory_order_acquire);
    return seen < 2 * number && atomic_compare_exchange_strong(progress, &seen, 2 * number);
}

static void *serve(void *own_seat)
{
    const int32_t share = (int32_t)((seat *)own_seat - team.seats);
    rq_host_enter_float_mode();
    for (uint64_t posting = 0;;) {
        posting = waiter_await_change(&team.idle, &team.posting, posting);
        const uint64_t number = posting >> SHARE_BITS;
        if (share < (int32_t)(posting & ((1 << SHARE_BITS) - 1)) && claim(share, number)) {
            team.job->run(team.job, share);
            waiter_store(&team.working, &team.seats[share].progress, 2 * number + 1);
        }
    }
    return NULL;
}

/* The program's signals go to its own threads. A fault belongs to the thread that caused it. */
static void block_signals(sigset_t *before)
{
    sigset_t signals;
    sigfillset(&signals);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++) {
        sigdelset(&signals, faults[k]);
    }
    pthread_sigmask(SIG_BLOCK, &signals, before);
}

/* Starts the threads that are missing. Returns 0 or an errno value. */
static int start_threads(void)
{
    if (team.started == team.share.threads) {
        return 0;
    }
    pthread_attr_t attributes;
    int failure = pthread_attr_init(&attributes);
    if (failure) {
        return failure;
    }
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

    sigset_t before;
    block_signals(&before);
    while (!failure && team.started < team.share.threads) {
        pthread_t thread;
        failure = pthread_create(&thread, &attributes, serve, &team.seats[team.started]);
        if (!failure) {
            /* It would inherit the caller's CPUs, which OpenMP may have cut to one. Neither call has to succeed. */
            pthread_setaffinity_np(thread, sizeof team.share.cpus, team.share.cpus.sets);
            pthread_setname_np(thread, "runq");
            team.started++;
        }
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return failure;
}

/* Only the forking thread lives on in a child. */
static void reset(void)
{
    pthread_mutex_init(&team.turn, NULL);
    team.started = 1;
    team.has_warned = false;
    team.posting &= ~(uint64_t)((1 << SHARE_BITS) - 1);
    waiter_init(&team.idle, team.share.is_crowded);
    waiter_init(&team.working, team.share.is_crowded);
}

rq_status team_open(const rq_core_services *core, const cpu_share *share, rq_error *error)
{
    seat *seats = aligned_alloc(CACHE_LINE, (size_t)share->threads * sizeof *seats);
    if (!seats || pthread_atfork(NULL, NULL, reset) != 0) {
        free(seats);
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a team of %d threads", share->threads);
    }
    for (int32_t k = 0; k < share->threads; k++) {
        atomic_init(&seats[k].progress, 0);
    }
    team.seats = seats;
    team.share = *share;
    team.core = core;
    reset();
    return RQ_OK;
}

int32_t team_threads(void)
{
    return team.share.threads;
}

waiter *team_waiter(void)
{
    return &team.working;
}

/* Called with the turn. */
static void share_out(team_job *job, bool may_take_over)
{
    const uint64_t number = (team.posting >> SHARE_BITS) + 1;
    team.job = job;
    waiter_store(&team.idle, &team.posting, number << SHARE_BITS | (uint64_t)job->shares);
    job->run(job, 0);

    for (int32_t share = 1; share < job->shares; share++) {
        __builtin_prefetch(&team.seats[share]);
    }
    for (int32_t share = 1; may_take_over && share < job->shares; share++) {
        if (claim(share, number)) {
            job->run(job, share);
            team.seats[share].progress = 2 * number + 1;
        }
    }
    for (int32_t share = 1; share < job->shares; share++) {
        const _Atomic uint64_t *progress = &team.seats[share].progress;
        for (uint64_t seen = *progress; seen != 2 * number + 1;) {
            seen = waiter_await_change(&team.working, progress, seen);
        }
    }
}

void team_run(team_job *job)
{
    if (job->shares == 1 || pthread_mutex_trylock(&team.turn) != 0) {
        job->shares = 1;
        job->run(job, 0);
        return;
    }
    const int failure = team.has_warned ? 0 : start_threads();
    if (failure) {
        team.has_warned = true;
        team.core->log(RQ_LOG_WARNING, "host: running on %d of %d threads: %s", team.started, team.share.threads,
                       strerror(failure));
    }
    job->shares = job->shares < team.started ? job->shares : team.started;
    share_out(job, true);
    pthread_mutex_unlock(&team.turn);
}

rq_status team_run_together(team_job *job, rq_error *error)
{
    rq_status status = RQ_OK;
    pthread_mutex_lock(&team.turn);
    const int failure = job->shares > team.started ? start_threads() : 0;
    if (job->shares <= team.started) {
        share_out(job, false);
    } else {
        status = rq_fail(error, RQ_ERROR_OUT_OF_MEMORY,
                         "a cooperative launch of %d blocks needs as many threads, but only %d could be started: %s",
                         job->shares, team.started, strerror(failure));
    }
    pthread_mutex_unlock(&team.turn);
    return status;
}
