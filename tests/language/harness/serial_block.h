/* What the forms of a block kernel mean, in ordinary C that owes nothing to runq's headers. */
#ifndef RUNQ_TESTS_LANGUAGE_SERIAL_BLOCK_H
#define RUNQ_TESTS_LANGUAGE_SERIAL_BLOCK_H

#include <stdint.h>

typedef int64_t rq_index;

typedef struct rq_block {
    rq_index size;
} rq_block;

/* Backwards, so that a case which depends on the order of the threads differs from the host's. */
#define RQ_EACH_INDEX(block, i, begin, end) for (rq_index first_##i = (begin), i = (end)-1; i >= first_##i; i--)
#define RQ_EACH_THREAD(block, t) RQ_EACH_INDEX(block, t, 0, (block).size)
#define RQ_EACH_THREAD_NOWAIT RQ_EACH_THREAD
#define RQ_ONCE(block) RQ_EACH_INDEX(block, only_thread, 0, 1)
#define RQ_PRIVATE(type, name) __typeof__(type) name[BLOCK_SIZE]
#define RQ_MINE(name, t) (name)[t]
#define rq_block_barrier(block) (void)(block)
#define rq_atomic_add(place, value) (void)(*(place) += (value))

#define FOLD_BLOCK(block, name, step)                     \
    ({                                                    \
        __typeof__(*(name)) so_far = *(name);             \
        RQ_EACH_INDEX(block, each, 1, (block).size) {     \
            const __typeof__(so_far) term = (name)[each]; \
            so_far = (step);                              \
        }                                                 \
        so_far;                                           \
    })
#define rq_block_sum(block, name) FOLD_BLOCK(block, name, so_far + term)
#define rq_block_min(block, name) FOLD_BLOCK(block, name, term < so_far ? term : so_far)
#define rq_block_max(block, name) FOLD_BLOCK(block, name, term > so_far ? term : so_far)
#define rq_block_any(block, name) (FOLD_BLOCK(block, name, so_far || term) != 0)
#define rq_block_all(block, name) (FOLD_BLOCK(block, name, so_far && term) != 0)
#define rq_block_broadcast(block, name, t) (name)[(t) % (block).size]
#define rq_block_scan(block, name)                                   \
    ({                                                               \
        const __typeof__(*(name)) total = rq_block_sum(block, name); \
        __typeof__(*(name)) rest = total;                            \
        RQ_EACH_THREAD(block, back) {                                \
            (name)[back] = rest -= (name)[back];                     \
        }                                                            \
        total;                                                       \
    })

#define EXPECT_OF_A_BLOCK(name)                          \
    static uint64_t expected_##name(int64_t seed)        \
    {                                                    \
        uint64_t tile[BLOCK_SIZE];                       \
        return name((rq_block){BLOCK_SIZE}, seed, tile); \
    }

#endif
