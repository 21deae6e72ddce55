/* Follows watched code as it runs: finds the memory that each access is in, and has it judged. */
#ifndef RUNQ_CHECK_WATCH_H
#define RUNQ_CHECK_WATCH_H

#include "memory.h"
#include "race.h"

#include <pthread.h>

/* For a module's `hooks`. */
extern const rq_watch_hooks watch_hooks;

/* An allocation, or a block's shared memory, that a launch has touched. */
typedef struct region {
    allocation memory;
    bool is_shared_memory, holds_array_sum;
    unsigned risks; /* See arguments_risks. */
    marked_memory marked;
} region;

/* One launch. */
typedef struct watch {
    const rq_launch *launch;
    const rq_watch_module *module; /* NULL if the kernel has no watched code, and so calls no hook. */
    bool is_by_worker;             /* The kernel has hooks, so a worker's iterations may share its memory. */
    pthread_mutex_t lock;          /* Guards the rest in a cooperative launch. */
    timeline line;
    shadow marks;
    void *regions; /* A tsearch tree, by address. */
} watch;

#define WATCH_RECENT_REGIONS 64

/* One thread of the plugin's that runs a launch. */
typedef struct watcher {
    watch *whole;
    actor self;
    const rq_host_chunk *chunk;
    uintptr_t stack_top; /* The kernel's variables lie below. */
    bool is_cooperative;
    bool is_host_only; /* This block has taken a way that no GPU takes, on which its threads run in order. */
    uint32_t caller;   /* The site that last called the library. */
    region shared_memory;
    shadow shared_marks;
    const region *recent[WATCH_RECENT_REGIONS]; /* By site. */
} watcher;

/* Returns false, and fails the device, if there is no memory. */
bool watch_begin(watch *whole, const rq_launch *launch, const rq_watch_module *module);
void watch_end(watch *whole);

/* All blocks have met, or ended. None may run meanwhile. */
void watch_start_round(watch *whole);

/* Makes the hooks on this thread follow `chunk`, for code that the caller's callees run. Fails as watch_begin does. */
bool watch_enter(watcher *own, watch *whole, const rq_host_chunk *chunk, const fence *shared_memory);
void watch_leave(watcher *own);

#endif
