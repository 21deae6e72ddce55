/* The lock guards no data. It only keeps a change from falling between a sleeper's last look and its sleep. */
#include "waiter.h"

#include "clock.h"

#include <sched.h>

/* In nanoseconds: how long to keep the CPU, and how long to stay awake. A wake-up costs tens of microseconds. */
#define SPIN_TIME 20000
#define AWAKE_TIME 1000000

void waiter_init(waiter *place, bool is_crowded)
{
    place->sleepers = 0;
    place->is_crowded = is_crowded;
    pthread_mutex_init(&place->lock, NULL);
    pthread_cond_init(&place->changed, NULL);
}

static void relax_processor(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Polls for about a microsecond. */
static uint64_t poll_briefly(const _Atomic uint64_t *word, uint64_t seen)
{
    uint64_t value = atomic_load_explicit(word, memory_order_acquire);
    for (int turn = 0; turn < 32 && value == seen; turn++) {
        relax_processor();
        value = atomic_load_explicit(word, memory_order_acquire);
    }
    return value;
}

static uint64_t sleep_until_change(waiter *place, const _Atomic uint64_t *word, uint64_t seen)
{
    uint64_t value;
    int cancel_state; /* The others still use the waiting thread's job. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&place->lock);
    place->sleepers++; /* Before the word is read again: waiter_store does the two in the other order. */
    while ((value = *word) == seen) {
        pthread_cond_wait(&place->changed, &place->lock);
    }
    place->sleepers--;
    pthread_mutex_unlock(&place->lock);
    pthread_setcancelstate(cancel_state, &cancel_state);
    return value;
}

uint64_t waiter_await_change(waiter *place, const _Atomic uint64_t *word, uint64_t seen)
{
    uint64_t value = poll_briefly(word, seen);
    for (const int64_t start = value == seen ? clock_nanoseconds() : 0; value == seen;
         value = poll_briefly(word, seen)) {
        const int64_t waited = clock_nanoseconds() - start;
        if (waited > (place->is_crowded ? SPIN_TIME : AWAKE_TIME)) {
            return sleep_until_change(place, word, seen);
        }
        if (waited > SPIN_TIME || place->is_crowded) {
            sched_yield();
        }
    }
    return value;
}

void waiter_store(waiter *place, _Atomic uint64_t *word, uint64_t value)
{
    *word = value;
    if (place->sleepers > 0) {
        pthread_mutex_lock(&place->lock);
        pthread_cond_broadcast(&place->changed);
        pthread_mutex_unlock(&place->lock);
    }
}
