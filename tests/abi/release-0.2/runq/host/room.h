/* How much of its stack the calling thread can spare. For <runq/host_stack.h>. */
#ifndef RUNQ_HOST_ROOM_H
#define RUNQ_HOST_ROOM_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* A need that any thread is taken to have room for, as it is for any call of the C library. */
#define RQ_HOST_SMALL_STACK ((size_t)4 << 10)

/* The most that is taken of a program's own thread, whose pages would stay in memory afterwards. */
#define RQ_HOST_BORROWED_STACK ((size_t)8 << 20)

/* Left for what is not measured, such as the C library and signal handlers. */
#define RQ_HOST_BORROWED_MARGIN ((size_t)32 << 10)

/* Where each thread keeps the ends of its stack. A plugin's thread-local would abort if there were no memory for it. */
typedef struct rq_host_stack_keys {
    pthread_key_t bottom, top;
    bool exist;
} rq_host_stack_keys;

static inline rq_host_stack_keys *rq_host_own_stack_keys(void)
{
    static rq_host_stack_keys keys;
    return &keys;
}

static inline void rq_host_create_stack_keys(void)
{
    rq_host_stack_keys *keys = rq_host_own_stack_keys();
    keys->exist = pthread_key_create(&keys->bottom, NULL) == 0 && pthread_key_create(&keys->top, NULL) == 0;
}

/* Notes the ends of the calling thread's stack, and returns its top, or NULL if the C library cannot tell. */
static __attribute__((noinline, unused)) void *rq_host_note_own_stack(const rq_host_stack_keys *keys)
{
    pthread_attr_t attributes;
    void *bottom;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return NULL;
    }
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    void *top = (char *)bottom + size;
    return pthread_setspecific(keys->bottom, bottom) == 0 && pthread_setspecific(keys->top, top) == 0 ? top : NULL;
}

/* What the calling thread can spare. Nothing, if it has left its own stack for a coroutine's. */
static inline size_t rq_host_spare_stack(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, rq_host_create_stack_keys);
    const rq_host_stack_keys *keys = rq_host_own_stack_keys();
    if (!keys->exist) {
        return 0;
    }
    const void *top = pthread_getspecific(keys->top);
    if (!top) {
        top = rq_host_note_own_stack(keys);
    }
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    const uintptr_t lowest = (uintptr_t)pthread_getspecific(keys->bottom) + RQ_HOST_BORROWED_MARGIN;
    return here < (uintptr_t)top && here > lowest ? here - lowest : 0;
}

/* Whether the calling thread has that much room. */
static inline bool rq_host_has_stack(size_t need)
{
    return need <= RQ_HOST_SMALL_STACK || (need <= RQ_HOST_BORROWED_STACK && need <= rq_host_spare_stack());
}

#endif
