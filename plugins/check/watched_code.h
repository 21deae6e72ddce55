/*
 * What stands before a module's watched code: the host's own header, and the names that frontend/watch/ calls. The
 * build embeds this file, with all of runq's that it includes.
 */
#include "hooks.h"

extern rq_watch_module rq_watched __attribute__((visibility("default")));

/* The linker's names for the ends of the library. */
extern const char rq_watch_first[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const char rq_watch_last[] __asm__("_end") __attribute__((visibility("hidden")));

#define RQ_HOST_NOTE_CALL(lane, ...) rq_watched.hooks.start_iteration(lane, (const rq_index[]){__VA_ARGS__})
#define RQ_HOST_NOTE_HOOK(worker) rq_watched.hooks.start_hook(worker)

#include <runq/host/entry.h>

#ifdef RQ_WATCH_VECTOR_MATH
#include <runq/kernel/vector_math.h>
#endif

/* One copy of a kernel compiles sooner than three. With its helpers inlined, it is fused as the host's code is. */
#undef RQ_KERNEL
#define RQ_KERNEL static __attribute__((noinline, flatten))

/* ---- Threads, which take the turns that a GPU gives them ---- */

RQ_FUNCTION bool rq_watch_turn(bool rq_goes_on, rq_index rq_thread, bool rq_then_waits)
{
    rq_watched.hooks.start_thread(rq_goes_on ? rq_thread : RQ_WATCH_ALL_THREADS);
    if (!rq_goes_on && rq_then_waits) {
        rq_watched.hooks.pass_barrier();
    }
    return rq_goes_on;
}

#undef RQ_EACH_THREAD
#undef RQ_EACH_THREAD_NOWAIT
#undef RQ_EACH_INDEX
#undef RQ_ONCE
#define RQ_EACH_THREAD(block, t) for (rq_index t = 0; rq_watch_turn(t < (block).size, t, true); t++)
#define RQ_EACH_THREAD_NOWAIT(block, t) for (rq_index t = 0; rq_watch_turn(t < (block).size, t, false); t++)
#define RQ_ONCE(block) for (bool rq_once = true; rq_watch_turn(rq_once, 0, true); rq_once = false)
#define RQ_EACH_INDEX(block, i, begin, end)                                                             \
    for (rq_index rq_watch_size = (block).size, rq_watch_end = (end), rq_watch_thread = 0, i = (begin); \
         rq_watch_turn(i < rq_watch_end, rq_watch_thread, true);                                        \
         i++, rq_watch_thread = rq_watch_thread + 1 < rq_watch_size ? rq_watch_thread + 1 : 0)

#define RQ_WATCH_BARRIER(call) (call, rq_watched.hooks.pass_barrier())
#define RQ_WATCH_COLLECTIVE(call)                \
    ({                                           \
        const __auto_type rq_watch_given = call; \
        rq_watched.hooks.pass_barrier();         \
        rq_watch_given;                          \
    })
#define RQ_WATCH_FENCE(call) (rq_watched.hooks.pass_fence(), call)
#define RQ_WATCH_HOST_ONLY(answer) (rq_watched.hooks.go_host_only(), answer)

/* ---- Accesses. Each `place` is spelled in terms of rq_watch_pointer. ---- */

/*
 * This hook changes nothing that the kernel can see. Told so, the compiler shares loads and products as it does in the
 * host's code, on which depends what it fuses. The two empty statements keep each call, and keep it in its place.
 */
static __attribute__((const, noinline)) int rq_watch_quietly(uint32_t rq_site, rq_watch_kind rq_kind, void *rq_address,
                                                             size_t rq_size)
{
    rq_watched.hooks.touch(rq_site, rq_kind, rq_address, rq_size);
    int rq_anything;
    __asm__("" : "=r"(rq_anything));
    return rq_anything;
}

RQ_FUNCTION __attribute__((always_inline)) void rq_watch_touch(uint32_t rq_site, rq_watch_kind rq_kind,
                                                               void *rq_address, size_t rq_size)
{
    __asm__ volatile("" : "+r"(rq_site));
    __asm__ volatile("" : : "r"(rq_watch_quietly(rq_site, rq_kind, rq_address, rq_size)));
}

#define RQ_WATCH_TOUCH(site, kind, offset, size, pointer)                    \
    ({                                                                       \
        const __auto_type rq_watch_pointer = pointer;                        \
        rq_watch_touch(site, kind, (char *)rq_watch_pointer + offset, size); \
        rq_watch_pointer;                                                    \
    })

#define RQ_WATCH_STORE(site, offset, significant, pointer, place, value)                       \
    ({                                                                                         \
        const __auto_type rq_watch_pointer = pointer;                                          \
        const __typeof__(place) rq_watch_stored = value, rq_watch_shown = rq_watch_stored;     \
        rq_watched.hooks.store(site, (char *)rq_watch_pointer + offset, sizeof rq_watch_shown, \
                               &(rq_watch_value){(const void *)&rq_watch_shown, significant}); \
        place = rq_watch_stored;                                                               \
    })

/* A bit-field has no bytes of its own to show, so the hook comes after the store, and learns if that changed it. */
#define RQ_WATCH_STORE_BITS(site, offset, size, pointer, place, value)                                     \
    ({                                                                                                     \
        const __auto_type rq_watch_pointer = pointer;                                                      \
        const __auto_type rq_watch_stored = +(value);                                                      \
        const __auto_type rq_watch_before = +(place);                                                      \
        const __auto_type rq_watch_after = +(place = rq_watch_stored);                                     \
        char *const rq_watch_bytes = (char *)rq_watch_pointer + offset;                                    \
        rq_watched.hooks.store(site, rq_watch_bytes, size,                                                 \
                               &(rq_watch_value){rq_watch_after == rq_watch_before ? rq_watch_bytes : 0}); \
        rq_watch_after;                                                                                    \
    })

/* No other access to its array is allowed, so an addition needs no marks. */
#define RQ_WATCH_ADD_AT(site, sum, term, index)                                                                     \
    ({                                                                                                              \
        const __auto_type rq_watch_sum = sum;                                                                       \
        const __auto_type rq_watch_term = term;                                                                     \
        const rq_index rq_watch_index = index;                                                                      \
        if (rq_watch_index < 0 || rq_watch_index >= rq_watch_sum->rq_length) {                                      \
            rq_watched.hooks.miss_array_sum(site, rq_watch_sum->rq_items, rq_watch_sum->rq_length, rq_watch_index); \
        }                                                                                                           \
        rq_add_at(rq_watch_sum, rq_watch_term, rq_watch_index);                                                     \
    })

/* ---- The library ---- */

#define RQ_WATCH_CALLER(site, call) (rq_watched.hooks.call_library(site), call)

/* `call` leaves a second result in *rq_watch_result. */
#define RQ_WATCH_RESULT(site, pointer, call)                                              \
    ({                                                                                    \
        const __auto_type rq_watch_target = pointer;                                      \
        __typeof__(*rq_watch_target) rq_watch_result[1];                                  \
        const __auto_type rq_watch_given = call;                                          \
        RQ_WATCH_STORE(site, 0, 0, rq_watch_target, *rq_watch_pointer, *rq_watch_result); \
        rq_watch_given;                                                                   \
    })

RQ_FUNCTION void *rq_watch_memcpy(uint32_t rq_site, void *rq_to, const void *rq_from, size_t rq_size)
{
    rq_watched.hooks.touch(rq_site, RQ_WATCH_READ, (void *)rq_from, rq_size);
    rq_watched.hooks.store(rq_site, rq_to, rq_size, &(rq_watch_value){.bytes = rq_from});
    return __builtin_memcpy(rq_to, rq_from, rq_size);
}

RQ_FUNCTION void *rq_watch_memset(uint32_t rq_site, void *rq_to, int rq_byte, size_t rq_size)
{
    const unsigned char rq_shown = (unsigned char)rq_byte;
    rq_watched.hooks.store(rq_site, rq_to, rq_size, &(rq_watch_value){.bytes = &rq_shown, .repeats = true});
    return __builtin_memset(rq_to, rq_byte, rq_size);
}
