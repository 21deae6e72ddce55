/*
 * Between two grid barriers the blocks take turns, in a scrambled order, so that a missing barrier shows in every run.
 * A block whose turn is long in coming goes ahead anyway, since the one before it may be spinning until it has.
 */
#include "cooperative.h"

#include "fault.h"
#include "finding.h"
#include "kernel.h"

#include <runq/host_stack.h>

#include <errno.h>
#include <pthread.h>
#include <time.h>

/* How long the blocks wait for one of them to reach a barrier before they stop taking turns. */
#define PATIENCE_SECONDS 1

typedef struct grid grid;

typedef struct block {
    rq_host_barrier barrier; /* First, so that the kernel's pointer to it leads here. */
    grid *grid;
    int32_t turn;
    pthread_t thread;
    pthread_cond_t wake;
} block;

struct grid {
    watch *watched;
    const rq_launch *launch;
    rq_host_traps traps;
    int32_t size;
    pthread_mutex_t lock;      /* Guards the rest. */
    uint64_t round;            /* The grid barriers that all blocks have passed. */
    int32_t waiting, finished; /* The blocks that have had their turn in this round. */
    bool takes_turns, abandoned;
    const char *stop;                      /* The first block's to stop. */
    block blocks[COOPERATIVE_MOST_BLOCKS]; /* By turn. */
};

static void wake_all(grid *all)
{
    for (int32_t turn = 0; turn < all->size; turn++) {
        pthread_cond_signal(&all->blocks[turn].wake);
    }
}

/* With the lock: waits until the block may run in that round. False if the launch is abandoned instead. */
static bool wait_for_turn(block *self, uint64_t round)
{
    grid *all = self->grid;
    while (!all->abandoned && (all->round < round || (all->takes_turns && all->waiting + all->finished < self->turn))) {
        const uint64_t round_before = all->round;
        const int32_t turns_before = all->waiting + all->finished;
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec += PATIENCE_SECONDS;
        if (pthread_cond_timedwait(&self->wake, &all->lock, &deadline) == ETIMEDOUT && all->round == round_before &&
            all->waiting + all->finished == turns_before) {
            all->takes_turns = false;
            wake_all(all);
        }
    }
    return !all->abandoned;
}

/* With the lock: after a block has reached a barrier or its end. */
static void pass_turn(grid *all)
{
    const bool round_is_over = all->waiting + all->finished == all->size;
    if (round_is_over && all->waiting && all->finished && !all->abandoned) {
        finding_fail_device("kernel '%s': %d of its %d blocks ended while the others wait at rq_grid_barrier",
                            all->launch->info->name, all->finished, all->size);
    } else if (round_is_over && !all->finished) {
        watch_start_round(all->watched);
        all->round++;
        all->waiting = 0;
    }
    all->abandoned = all->stop || finding_device_status(NULL) != RQ_OK;

    const int32_t next = all->waiting + all->finished;
    if (all->abandoned || !all->takes_turns) {
        wake_all(all);
    } else if (next < all->size) {
        pthread_cond_signal(&all->blocks[next].wake);
    }
}

static void meet_at_grid_barrier(rq_host_barrier *barrier)
{
    block *self = (block *)barrier;
    grid *all = self->grid;
    pthread_mutex_lock(&all->lock);
    const uint64_t next_round = all->round + 1;
    all->waiting++;
    pass_turn(all);
    const bool may_run = wait_for_turn(self, next_round);
    pthread_mutex_unlock(&all->lock);
    if (!may_run) {
        fault_abandon();
    }
}

static void run_block(kernel_worker *worker)
{
    const block *self = (const block *)worker->chunk.barrier;
    const int32_t index = (int32_t)kernel_scrambled(kernel_scramble(self->grid->size), self->turn);
    rq_host_run_chunks(&worker->launch->kernel->code, worker->launch, &worker->chunk, index, index + 1);
}

/* A new thread inherits its creator's right to device memory. */
static void *block_thread(void *data)
{
    block *self = data;
    grid *all = self->grid;
    pthread_mutex_lock(&all->lock);
    const bool may_run = wait_for_turn(self, 0);
    pthread_mutex_unlock(&all->lock);

    if (may_run) {
        const char *stop = kernel_work(all->watched, all->traps, &self->barrier, run_block);
        pthread_mutex_lock(&all->lock);
        if (stop && !all->stop) {
            all->stop = stop;
            all->abandoned = true;
        }
        all->finished++;
        pass_turn(all);
        pthread_mutex_unlock(&all->lock);
    }
    return NULL;
}

/* Returns how many threads there are to join. None runs its block unless all can. */
static int32_t start_threads(grid *all)
{
    const size_t stack_need = all->launch->kernel->stack_need;
    int32_t started = 0;
    pthread_mutex_lock(&all->lock);
    for (; started < all->size; started++) {
        block *next = &all->blocks[started];
        const int failure = rq_host_start_thread(&next->thread, stack_need, block_thread, next);
        if (failure) {
            rq_error error;
            rq_host_fail_to_start(all->launch->info, all->size, stack_need, failure, &error);
            finding_fail_device("%s", error.message);
            all->abandoned = true;
            break;
        }
    }
    pthread_mutex_unlock(&all->lock);
    return started;
}

const char *cooperative_run(watch *watched, rq_host_traps traps)
{
    const rq_launch *launch = watched->launch;
    grid all = {.watched = watched,
                .launch = launch,
                .traps = traps,
                .size = launch->grid.blocks,
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .takes_turns = true};
    for (int32_t turn = 0; turn < all.size; turn++) {
        all.blocks[turn] =
            (block){.barrier = {meet_at_grid_barrier}, .grid = &all, .turn = turn, .wake = PTHREAD_COND_INITIALIZER};
    }
    const int32_t started = start_threads(&all);
    for (int32_t turn = 0; turn < started; turn++) {
        rq_host_join_thread(all.blocks[turn].thread);
    }
    for (int32_t turn = 0; turn < all.size; turn++) {
        pthread_cond_destroy(&all.blocks[turn].wake);
    }
    pthread_mutex_destroy(&all.lock);
    return all.stop;
}
