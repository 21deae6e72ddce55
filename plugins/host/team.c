/*
 * A job is posted in one word, which idle threads watch. Each thread claims its share at its seat, and marks it done
 * there. The caller runs share 0, claims the shares that nobody has, and waits for the rest.
 *
 * The threads start when a job needs them, and stay until they are dismissed: to be replaced by threads with deeper
 * stacks, to give such stacks back, or because the last thread that could give them a job has ended.
 */
#include "team.h"

#include <runq/host_plugin.h>
#include <runq/host_stack.h>

#include <sys/resource.h>

/* Each thread's stack until a kernel needs more, with room for recursion. Pages that are never touched cost nothing. */
#define USUAL_STACK ((size_t)16 << 20)

/* The most address space that the threads' stacks keep after a kernel that needed more. */
#define KEPT_STACKS ((size_t)1 << 30)

/* The most that one thread keeps, since the pages that a kernel has touched stay in memory. */
#define KEPT_STACK ((size_t)32 << 20)

/* A posting is one word, so that a late thread never pairs one job's number with another's shares. */
#define SHARE_BITS 16
#define SHARE_MASK ((1 << SHARE_BITS) - 1)

/* In place of the shares: every thread is to end. */
#define DISMISSAL SHARE_MASK

/* How far one thread's share is: 2 n once someone has claimed it for job n, and 2 n + 1 once it is done. */
typedef struct seat {
    _Alignas(CACHE_LINE) _Atomic uint64_t progress;
    pthread_t thread;
} seat;

static struct {
    _Alignas(CACHE_LINE) _Atomic uint64_t posting; /* The job's number, then SHARE_BITS of its shares. */
    team_job *job;                                 /* Read only after claiming one of its shares. */

    _Alignas(CACHE_LINE) pthread_mutex_t turn; /* Held for the length of a job, and guards the next five. */
    int32_t started;                           /* With the caller. */
    size_t stack_room;                         /* Of each thread. */
    bool has_deep_stacks;                      /* That is more than usual. */
    bool is_short;                             /* A thread with that stack could not be started. */
    bool has_warned;

    atomic_int clients;
    pthread_key_t is_client;

    _Alignas(CACHE_LINE) seat *seats;
    cpu_share share;
    const rq_core_services *core;
    waiter idle, working;
} team;

/* ---- The threads ---- */

static bool claim_share(int32_t share, uint64_t number)
{
    _Atomic uint64_t *progress = &team.seats[share].progress;
    uint64_t seen = atomic_load_explicit(progress, memory_order_acquire);
    return seen < 2 * number && atomic_compare_exchange_strong(progress, &seen, 2 * number);
}

static void *serve_jobs(void *own_seat)
{
    const int32_t share = (int32_t)((seat *)own_seat - team.seats);
    rq_host_enter_float_mode();
    for (uint64_t posting = 0;;) {
        posting = waiter_await_change(&team.idle, &team.posting, posting);
        const uint64_t number = posting >> SHARE_BITS;
        const int32_t shares = (int32_t)(posting & SHARE_MASK);
        if (shares == DISMISSAL) {
            return NULL;
        }
        if (share < shares && claim_share(share, number)) {
            team.job->run(team.job, share);
            waiter_store(&team.working, &team.seats[share].progress, 2 * number + 1);
        }
    }
}

/* ---- Starting and ending them, with the turn ---- */

/* Under `ulimit -v`, the threads share an eighth of the limit. */
static size_t usual_stack(void)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    const size_t each = limit.rlim_cur / 8 / (size_t)team.share.threads;
    return each < USUAL_STACK ? each : USUAL_STACK;
}

static void forget_threads(void)
{
    team.posting &= ~(uint64_t)SHARE_MASK;
    team.started = 1;
    team.stack_room = usual_stack();
    team.has_deep_stacks = team.is_short = false;
}

static void dismiss_threads(void)
{
    waiter_store(&team.idle, &team.posting, team.posting | DISMISSAL);
    for (int32_t k = 1; k < team.started; k++) {
        rq_host_join_thread(team.seats[k].thread);
    }
    forget_threads();
}

static bool can_keep_stacks(void)
{
    return !team.has_deep_stacks || (!team.is_short && team.stack_room <= KEPT_STACK &&
                                     team.stack_room * (size_t)team.share.threads <= KEPT_STACKS);
}

/* Starts the threads that the job lacks, and the others too if they can be kept. Returns 0 or an errno value. */
static int start_threads(const team_job *job)
{
    const int32_t wanted = can_keep_stacks() ? team.share.threads : job->shares;
    for (; team.started < wanted; team.started++) {
        seat *next = &team.seats[team.started];
        const int failure = rq_host_start_thread(&next->thread, team.stack_room, serve_jobs, next);
        if (failure) {
            team.is_short = true;
            return failure;
        }
        /* It would inherit the caller's CPUs, which OpenMP may have cut to one. Neither call has to succeed. */
        pthread_setaffinity_np(next->thread, sizeof team.share.cpus, team.share.cpus.sets);
        pthread_setname_np(next->thread, "runq");
    }
    return 0;
}

static void begin_turn(const team_job *job)
{
    team_enrol();
    if (job->stack_need > team.stack_room) {
        dismiss_threads();
        team.stack_room = job->stack_need;
        team.has_deep_stacks = true;
    }
}

static void end_turn(void)
{
    if (!can_keep_stacks()) {
        dismiss_threads();
    }
    pthread_mutex_unlock(&team.turn);
}

/* ---- Clients ---- */

void team_enrol(void)
{
    if (!pthread_getspecific(team.is_client) && pthread_setspecific(team.is_client, &team) == 0) {
        team.clients++;
    }
}

/* Whoever else has the turn is dismissing the threads too, or is a new client. */
static void when_a_client_ends(void *unused)
{
    (void)unused;
    if (--team.clients == 0 && pthread_mutex_trylock(&team.turn) == 0) {
        dismiss_threads();
        pthread_mutex_unlock(&team.turn);
    }
}

/* Only the forking thread lives on in a child. */
static void begin_with_no_threads(void)
{
    pthread_mutex_init(&team.turn, NULL);
    forget_threads();
    team.has_warned = false;
    team.clients = pthread_getspecific(team.is_client) != NULL;
    waiter_init(&team.idle, team.share.is_crowded);
    waiter_init(&team.working, team.share.is_crowded);
}

rq_status team_open(const rq_core_services *core, const cpu_share *share, rq_error *error)
{
    const int failure = pthread_key_create(&team.is_client, when_a_client_ends);
    if (failure) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no thread-specific key for the team: %s", strerror(failure));
    }
    team.share = *share;
    team.core = core;
    team.seats = aligned_alloc(CACHE_LINE, (size_t)share->threads * sizeof *team.seats);
    if (!team.seats || pthread_atfork(NULL, NULL, begin_with_no_threads) != 0) {
        free(team.seats);
        pthread_key_delete(team.is_client);
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a team of %d threads", share->threads);
    }
    for (int32_t k = 0; k < share->threads; k++) {
        atomic_init(&team.seats[k].progress, 0);
    }
    begin_with_no_threads();
    return RQ_OK;
}

/* ---- Jobs ---- */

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
        if (claim_share(share, number)) {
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

bool team_try_run(team_job *job)
{
    if (pthread_mutex_trylock(&team.turn) != 0) {
        return false;
    }
    begin_turn(job);
    const int failure = team.is_short || job->shares <= team.started ? 0 : start_threads(job);
    if (failure && !team.has_warned) {
        team.has_warned = true;
        team.core->log(RQ_LOG_WARNING, "host: running on %d of %d threads, with %zu MiB of stack each: %s",
                       team.started, team.share.threads, (team.stack_room + rq_host_stack_extra()) >> 20,
                       strerror(failure));
    }
    job->shares = job->shares < team.started ? job->shares : team.started;
    share_out(job, true);
    end_turn();
    return true;
}

void team_run(team_job *job)
{
    if (job->shares == 1 || !team_try_run(job)) {
        job->shares = 1;
        job->run(job, 0);
    }
}

int team_run_together(team_job *job)
{
    pthread_mutex_lock(&team.turn);
    begin_turn(job);
    const int failure = job->shares > team.started ? start_threads(job) : 0;
    const bool has_enough = job->shares <= team.started;
    if (has_enough) {
        share_out(job, false);
    }
    end_turn();
    return has_enough ? 0 : failure;
}
