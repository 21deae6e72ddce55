/* The process lock also guards the list of the other brief locks, all of which fork takes after it. */
#include "lock.h"

#include "log.h"

#include <sched.h>
#include <time.h>

#define YIELDS_BEFORE_SLEEP 64

unsigned fork_generation;

static pthread_mutex_t process_mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, brief_lock) brief_locks;

void process_lock(void)
{
    pthread_mutex_lock(&process_mutex);
}

void process_unlock(void)
{
    pthread_mutex_unlock(&process_mutex);
}

void brief_lock_create(struct brief_lock *lock)
{
    atomic_init(&lock->is_held, false);
    process_lock();
    LIST_INSERT_HEAD(&brief_locks, lock, link);
    process_unlock();
}

void brief_lock_destroy(struct brief_lock *lock)
{
    process_lock();
    LIST_REMOVE(lock, link);
    process_unlock();
}

/* The holder may need this thread's CPU. Yielding offers it, and sleeping does so even to one of lower priority. */
void brief_lock_await(struct brief_lock *lock)
{
    for (int round = 0; atomic_load_explicit(&lock->is_held, memory_order_relaxed) || !brief_lock_try(lock); round++) {
        if (round < YIELDS_BEFORE_SLEEP) {
            sched_yield();
        } else {
            nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
        }
    }
}

void call_lock_renew(struct call_lock *lock)
{
    process_lock();
    if (atomic_load_explicit(&lock->made_in, memory_order_relaxed) != fork_generation + 1) {
        lock->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        atomic_store_explicit(&lock->made_in, fork_generation + 1, memory_order_release);
    }
    process_unlock();
}

static void before_fork(void)
{
    process_lock();
    for (struct brief_lock *lock = LIST_FIRST(&brief_locks); lock; lock = LIST_NEXT(lock, link)) {
        brief_lock_acquire(lock);
    }
}

static void after_fork(void)
{
    for (struct brief_lock *lock = LIST_FIRST(&brief_locks); lock; lock = LIST_NEXT(lock, link)) {
        brief_lock_release(lock);
    }
    process_unlock();
}

static void after_fork_in_child(void)
{
    fork_generation++;
    after_fork();
}

__attribute__((constructor)) static void watch_forks(void)
{
    if (pthread_atfork(before_fork, after_fork, after_fork_in_child) != 0) {
        log_message(RQ_LOG_WARNING, "out of memory at start-up: a forked child must not use runq");
    }
}
