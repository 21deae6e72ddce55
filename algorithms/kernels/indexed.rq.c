/* Gathers, scatters and fills by a list of indices, for items of any size. */
#include <runq/kernel.h>

#include "moves.h"
#include "tile.h"

static inline bool is_outside(rq_index index, rq_index limit)
{
    return (uint64_t)index >= (uint64_t)limit;
}

/* Where a scatter's index repeats, any of its items may win. The name tells the check backend so. */
static inline void rq_racing_move(const void *in, rq_index from, void *out, rq_index to, int word_size)
{
    if (word_size == 1) {
        ((uint8_t *)out)[to] = ((const uint8_t *)in)[from];
        return;
    }
    const uint64_t bits = load_item(in, from, word_size);
    if (word_size == 4) {
        ((uint32_t *)out)[to] = (uint32_t)bits;
    } else {
        ((uint64_t *)out)[to] = bits;
    }
}

/* Runs plan.iterations iterations for each index. */
RQ_KERNEL void move_by_index(rq_index i, const void *restrict in, const rq_index *restrict indices, void *restrict out,
                             move_plan plan)
{
    const rq_index item = plan.iterations == 1 ? i : i / plan.iterations;
    const rq_index index = indices[item];
    if (is_outside(index, plan.limit)) {
        return;
    }
    const rq_index from = plan.kind == MOVE_GATHER ? index : plan.kind == MOVE_SCATTER ? item : 0;
    const rq_index to = plan.kind == MOVE_GATHER ? item : index;
    if (plan.words == plan.iterations) {
        const rq_index word = i - item * plan.iterations;
        rq_racing_move(in, from * plan.words + word, out, to * plan.words + word, plan.word_size);
        return;
    }
    for (rq_index word = 0; word < plan.words; word++) {
        rq_racing_move(in, from * plan.words + word, out, to * plan.words + word, plan.word_size);
    }
}

RQ_KERNEL void count_skipped(rq_index i, const rq_index *indices, rq_index limit, rq_sum_i64 *skipped)
{
    rq_combine(skipped, (int64_t)is_outside(indices[i], limit));
}

RQ_KERNEL void store_piece(rq_index i, value_piece piece, uint8_t *out)
{
    out[i] = piece.bytes[i];
}
