/* Waiting for a word to change: spinning while the wait is short, and sleeping once it is not. */
#ifndef RUNQ_HOST_WAITER_H
#define RUNQ_HOST_WAITER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Two lines of 64 bytes, which processors fetch as a pair. */
#define CACHE_LINE 128

/* A place to sleep. Any number of words may share one. */
typedef struct waiter {
    _Alignas(CACHE_LINE) atomic_int sleepers;
    bool is_crowded; /* There are more threads than CPUs, so spinning would only hold up the awaited one. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
} waiter;

/* Also makes a waiter usable again in a forked child. */
void waiter_init(waiter *place, bool is_crowded);

/* Returns the word's value once it is not `seen`. */
uint64_t waiter_await_change(waiter *place, const _Atomic uint64_t *word, uint64_t seen);

/* Changes the word, and wakes whoever sleeps. */
void waiter_store(waiter *place, _Atomic uint64_t *word, uint64_t value);

#endif
