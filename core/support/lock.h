/*
 * Locks that survive fork. There are two kinds:
 *
 * A brief lock guards a data structure, and is never held across a call of a plugin or while taking another lock.
 * fork takes them all, so the child finds those structures whole.
 *
 * A call lock is held across a plugin's calls, which may take long. fork does not wait for it, and the child finds it
 * free, so what it guards changes in steps that each leave it usable.
 */
#ifndef RUNQ_CORE_LOCK_H
#define RUNQ_CORE_LOCK_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>

/* How many forks lie between the program's start and this process. */
extern unsigned fork_generation;

/* Takes and releases the brief lock of all that is global. */
void process_lock(void);
void process_unlock(void);

/*
 * An object's brief lock. Its waiters poll, so releasing it is a plain store. A mutex's release is a second atomic
 * operation, and those are the dearest part of taking memory from the pool.
 */
struct brief_lock {
    atomic_bool is_held;
    LIST_ENTRY(brief_lock) link;
};

/* Makes the lock, and has fork take it until brief_lock_destroy. */
void brief_lock_create(struct brief_lock *lock);
void brief_lock_destroy(struct brief_lock *lock);

static inline bool brief_lock_try(struct brief_lock *lock)
{
    return !atomic_exchange_explicit(&lock->is_held, true, memory_order_acquire);
}

/* Takes a lock that was found held. */
__attribute__((cold)) void brief_lock_await(struct brief_lock *lock);

static inline void brief_lock_acquire(struct brief_lock *lock)
{
    if (!brief_lock_try(lock)) {
        brief_lock_await(lock);
    }
}

static inline void brief_lock_release(struct brief_lock *lock)
{
    atomic_store_explicit(&lock->is_held, false, memory_order_release);
}

/* A call lock. All zero bytes is a free one, and it needs no destruction. */
struct call_lock {
    pthread_mutex_t mutex;
    atomic_uint made_in; /* One more than the fork_generation that made the mutex. */
};

/* Makes the mutex, at its first use in each process. */
void call_lock_renew(struct call_lock *lock);

static inline pthread_mutex_t *call_lock_mutex(struct call_lock *lock)
{
    if (atomic_load_explicit(&lock->made_in, memory_order_acquire) != fork_generation + 1) {
        call_lock_renew(lock);
    }
    return &lock->mutex;
}

static inline void call_lock_acquire(struct call_lock *lock)
{
    pthread_mutex_lock(call_lock_mutex(lock));
}

/* Takes the lock only if it is free, and tells whether it did. */
static inline bool call_lock_try(struct call_lock *lock)
{
    return pthread_mutex_trylock(call_lock_mutex(lock)) == 0;
}

static inline void call_lock_release(struct call_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

/* Whether any thread has it at this moment. It may be asked under a brief lock. */
static inline bool call_lock_is_held(struct call_lock *lock)
{
    if (atomic_load_explicit(&lock->made_in, memory_order_acquire) != fork_generation + 1) {
        return false;
    }
    if (!call_lock_try(lock)) {
        return true;
    }
    call_lock_release(lock);
    return false;
}

#endif
