#include "block.h"

#include <runq/types.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define STACK_SIZE ((size_t)128 << 10)
#define POISON 0xdeadbeefU

/* Where some threads meet. */
typedef struct meeting {
    unsigned expected, arrived, round;
} meeting;

typedef struct fiber {
    void *place[5]; /* For __builtin_setjmp, which unlike swapcontext makes no system call. */
    bool is_started, is_done;
    meeting *awaited;
    unsigned awaited_round;
    unsigned word;
} fiber;

struct fibers {
    emulated_thread running;
    emulated_entry entry;
    const void *const *parameters;
    void *scheduler[5];
    char *stacks;
    meeting block, waves[RQ_MAX_THREADS_PER_BLOCK / 32];
    meeting groups[RQ_MAX_THREADS_PER_BLOCK]; /* Of a part of a wave, by its first thread. */
    fiber each[RQ_MAX_THREADS_PER_BLOCK];
};

static _Thread_local fibers *current;

static void stop(const char *reason)
{
    fprintf(stderr, "emulator: %s\n", reason);
    abort();
}

static __attribute__((noinline)) void jump(void **to)
{
    __builtin_longjmp(to, 1);
}

static __attribute__((noinline)) void give_way(void)
{
    if (!__builtin_setjmp(current->each[current->running.thread].place)) {
        jump(current->scheduler);
    }
}

static void end_round_if_full(meeting *place)
{
    if (place->arrived == place->expected) {
        place->arrived = 0;
        place->round++;
    }
}

static void meet(meeting *place)
{
    fiber *self = &current->each[current->running.thread];
    self->awaited = place;
    self->awaited_round = place->round;
    place->arrived++;
    end_round_if_full(place);
    give_way();
}

static void meet_block(void)
{
    meet(&current->block);
}

/* A lane that does not exist has no word: hardware gives anything for it. */
static unsigned shuffle_down(unsigned word, unsigned distance, unsigned lanes)
{
    const emulated_thread self = current->running;
    const unsigned lane = self.thread % self.wave_size, rest = self.block_size - (self.thread - lane);
    if (lanes != (rest < self.wave_size ? rest : self.wave_size)) {
        stop("a shuffle names the wrong number of lanes");
    }
    meeting *wave = &current->waves[self.thread / self.wave_size];
    current->each[self.thread].word = word;
    meet(wave);
    const unsigned higher = lane + distance < lanes ? current->each[self.thread + distance].word : POISON;
    meet(wave);
    return higher;
}

/* The thread that is a lane of this thread's wave. */
static unsigned thread_of_lane(unsigned lane)
{
    return current->running.thread / current->running.wave_size * current->running.wave_size + lane;
}

/* No thread ends in a packed block, so only a whole wave has to allow for that. */
static void meet_lanes(unsigned first, unsigned count)
{
    const emulated_thread self = current->running;
    const unsigned start = thread_of_lane(first);
    if (self.thread - start >= count || first + count > self.wave_size || start + count > self.block_size) {
        stop("a group of lanes leaves its wave, or leaves out a thread that names it");
    }
    if (first == 0 && (count == self.wave_size || start + count == self.block_size)) {
        meet(&current->waves[start / self.wave_size]);
        return;
    }
    current->groups[start].expected = count;
    meet(&current->groups[start]);
}

static unsigned shuffle(unsigned word, unsigned lane, unsigned first, unsigned count)
{
    current->each[current->running.thread].word = word;
    meet_lanes(first, count);
    const unsigned taken = lane - first < count ? current->each[thread_of_lane(lane)].word : POISON;
    meet_lanes(first, count);
    return taken;
}

static bool is_true_among(unsigned first, unsigned count)
{
    bool found = false;
    for (unsigned thread = first; thread < first + count; thread++) {
        found |= current->each[thread].word == 1;
    }
    return found;
}

static unsigned vote(unsigned truth, unsigned first, unsigned count)
{
    current->each[current->running.thread].word = truth;
    meet_lanes(first, count);
    const bool found = is_true_among(thread_of_lane(first), count);
    meet_lanes(first, count);
    return found;
}

static unsigned vote_in_block(unsigned truth)
{
    meet_block(); /* Some wave may be in a shuffle. */
    current->each[current->running.thread].word = truth;
    meet_block();
    const bool found = is_true_among(0, current->running.block_size);
    meet_block();
    return found;
}

/* Nobody waits for the thread any more, and its fiber starts afresh in the next block. */
static void withdraw(unsigned thread)
{
    fiber *leaving = &current->each[thread];
    if (leaving->is_done) {
        return;
    }
    if (leaving->awaited && leaving->awaited->round == leaving->awaited_round) {
        leaving->awaited->arrived--;
    }
    *leaving = (fiber){.is_done = true, .word = POISON};
    current->block.expected--;
    current->waves[thread / current->running.wave_size].expected--;
}

/* As on NVIDIA's GPUs, a thread of a narrow wave ends alone. As on AMD's, one of a wide wave takes the others along. */
static void end_thread(void)
{
    const emulated_thread self = current->running;
    const unsigned count = self.wave_size == 32 ? 1 : self.wave_size, first = self.thread / count * count;
    for (unsigned thread = first; thread < first + count && thread < self.block_size; thread++) {
        withdraw(thread);
    }
    end_round_if_full(&current->block);
    end_round_if_full(&current->waves[self.thread / self.wave_size]);
    jump(current->scheduler);
}

static size_t stack_size_of(unsigned thread)
{
    return STACK_SIZE - (size_t)thread % 64 * 64;
}

static unsigned stack_depth(void)
{
    const unsigned thread = current->running.thread;
    const char *top = current->stacks + thread * STACK_SIZE + stack_size_of(thread);
    return (unsigned)(top - (const char *)__builtin_frame_address(0));
}

static void live(void)
{
    for (;;) {
        current->entry(&current->running, current->parameters);
        current->each[current->running.thread].is_done = true;
        give_way();
    }
}

static __attribute__((noinline)) void resume(unsigned thread)
{
    fiber *next = &current->each[thread];
    current->running.thread = thread;
    next->awaited = NULL;
    if (__builtin_setjmp(current->scheduler)) {
        return;
    }
    if (next->is_started) {
        jump(next->place);
    }
    ucontext_t start;
    getcontext(&start);
    start.uc_stack = (stack_t){.ss_sp = current->stacks + thread * STACK_SIZE, .ss_size = stack_size_of(thread)};
    makecontext(&start, live, 0);
    next->is_started = true;
    setcontext(&start);
}

void fibers_run_block(fibers *all, emulated_thread place, emulated_entry entry, const void *const *parameters)
{
    current = all;
    place.meet_block = meet_block;
    place.shuffle_down = shuffle_down;
    place.shuffle = shuffle;
    place.vote = vote;
    place.vote_in_block = vote_in_block;
    place.meet_lanes = meet_lanes;
    place.end_thread = end_thread;
    place.stack_depth = stack_depth;
    all->running = place;
    all->entry = entry;
    all->parameters = parameters;
    all->block = (meeting){.expected = place.block_size};
    memset(all->waves, 0, sizeof all->waves);
    for (unsigned thread = 0; thread < place.block_size; thread++) {
        all->each[thread].is_done = false;
        all->waves[thread / place.wave_size].expected++;
    }

    /* Odd blocks run their threads backwards, so that a missing barrier shows whichever way the data flows. */
    for (bool is_done = false; !is_done;) {
        bool has_moved = false;
        is_done = true;
        for (unsigned turn = 0; turn < place.block_size; turn++) {
            const unsigned thread = place.block % 2 ? place.block_size - 1 - turn : turn;
            const fiber *next = &all->each[thread];
            while (!next->is_done && (!next->awaited || next->awaited->round != next->awaited_round)) {
                resume(thread);
                has_moved = true;
            }
            is_done = is_done && next->is_done;
        }
        if (!has_moved && !is_done) {
            stop("some threads wait at a barrier that the others never reach");
        }
    }
}

fibers *fibers_create(void)
{
    fibers *all = calloc(1, sizeof *all);
    char *stacks = mmap(NULL, RQ_MAX_THREADS_PER_BLOCK * STACK_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (!all || stacks == MAP_FAILED) {
        stop("no memory for the fibers");
    }
    all->stacks = stacks;
    return all;
}

void fibers_destroy(fibers *all)
{
    munmap(all->stacks, RQ_MAX_THREADS_PER_BLOCK * STACK_SIZE);
    free(all);
}
