#include <runq/kernel.h>

#include "blocks.h"

/* Adds 1 for each thread, and much more if the block's description is wrong. */
RQ_KERNEL void roll_call(rq_block block, int64_t blocks, int64_t threads, int64_t *present)
{
    RQ_EACH_THREAD(block, t) {
        present[block.index * threads + t] += block.count == blocks && block.size == threads ? 1 : 1000;
    }
}

RQ_KERNEL void call_the_last(rq_block block, int64_t *last)
{
    if (block.index == block.count - 1) {
        RQ_EACH_INDEX(block, t, block.size - 1, block.size) {
            *last = block.index * block.size + t;
        }
    }
}

RQ_KERNEL void reverse(rq_block block, const int64_t *in, int64_t *out, RQ_LOCAL int64_t *tile)
{
    const rq_index base = block.index * block.size;
    RQ_EACH_THREAD(block, t) {
        tile[t] = in[base + t];
    }
    RQ_EACH_THREAD(block, t) {
        out[base + t] = tile[block.size - 1 - t];
    }
}

/* Thread loops in a helper and inside a plain loop, with `continue` in them. */
static void scan_tile(rq_block block, int64_t *tile)
{
    RQ_PRIVATE(int64_t, earlier);
    for (rq_index distance = 1; distance < block.size; distance *= 2) {
        RQ_EACH_THREAD(block, t) {
            RQ_MINE(earlier, t) = t >= distance ? tile[t - distance] : 0;
        }
        RQ_EACH_THREAD(block, t) {
            if (t < distance) {
                continue;
            }
            tile[t] += RQ_MINE(earlier, t);
        }
    }
}

RQ_KERNEL void scan(rq_block block, int64_t *x, RQ_LOCAL int64_t *tile)
{
    int64_t *own = x + block.index * block.size;
    RQ_EACH_THREAD_NOWAIT(block, t) {
        tile[t] = own[t];
    }
    rq_block_barrier(block);
    scan_tile(block, tile);
    RQ_EACH_THREAD_NOWAIT(block, t) {
        own[t] = tile[t];
    }
}

/* Each step reads what other threads wrote in the one before. visits[0] belongs to `begin`. */
RQ_KERNEL void share_out(rq_block block, int64_t begin, int64_t end, int64_t *visits, int64_t *totals,
                         RQ_LOCAL int64_t *shared)
{
    const rq_index length = end > begin ? end - begin : 0;
    int64_t *own = visits + block.index * length;
    RQ_ONCE(block) {
        *shared = block.index + 1;
    }
    RQ_EACH_INDEX(block, i, begin, end) {
        own[i - begin] += *shared;
    }
    RQ_ONCE(block) {
        for (rq_index k = 0; k < length; k++) {
            totals[block.index] += own[k];
        }
        totals[block.index] += 1;
    }
}

#define FOLD(member, type)                            \
    {                                                 \
        RQ_PRIVATE(type, item);                       \
        RQ_EACH_THREAD_NOWAIT(block, t) {             \
            RQ_MINE(item, t) = in[base + t].member;   \
        }                                             \
        const type sum = rq_block_sum(block, item);   \
        const type least = rq_block_min(block, item); \
        const type most = rq_block_max(block, item);  \
        RQ_EACH_THREAD_NOWAIT(block, t) {             \
            out[base + t].sum.member = sum;           \
            out[base + t].least.member = least;       \
            out[base + t].most.member = most;         \
        }                                             \
    }

/* Every thread writes what it was told. */
RQ_KERNEL void fold_all(rq_block block, const numbers *in, folds *out)
{
    const rq_index base = block.index * block.size;
    FOLD(i32, int32_t)
    FOLD(u32, uint32_t)
    FOLD(i64, int64_t)
    FOLD(u64, uint64_t)
    FOLD(f32, float)
    FOLD(f64, double)
}

static unsigned char pattern(rq_block block, rq_index i)
{
    return (unsigned char)((i + block.index) % 251);
}

/* Fills three arrays, then counts the items that read back right from other threads, and the misaligned arrays. */
RQ_KERNEL void use_shared(rq_block block, int64_t byte_count, int64_t line_count, RQ_LOCAL unsigned char *bytes,
                          rq_sum_i64 *right, RQ_LOCAL cache_line *lines, RQ_LOCAL int16_t *shorts,
                          rq_max_u64 *misalignment)
{
    RQ_EACH_INDEX(block, i, 0, byte_count) {
        bytes[i] = pattern(block, i);
    }
    RQ_EACH_INDEX(block, i, 0, line_count) {
        lines[i].value = -i;
        shorts[i] = (int16_t)(i + 1000);
    }
    RQ_EACH_INDEX(block, i, 0, byte_count) {
        rq_combine(right, bytes[byte_count - 1 - i] == pattern(block, byte_count - 1 - i));
    }
    RQ_EACH_INDEX(block, i, 0, line_count) {
        const rq_index k = line_count - 1 - i;
        rq_combine(right, lines[k].value == -k && shorts[k] == k + 1000);
        rq_combine(misalignment, (uintptr_t)lines % 64 + (uintptr_t)shorts % 2);
    }
}

RQ_KERNEL void reduce_in_blocks(rq_block block, rq_sum_i64 *by_thread, rq_sum_u32 *by_block, rq_minloc_f64 *least)
{
    RQ_PRIVATE(int64_t, place);
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(place, t) = block.index * block.size + t;
        rq_combine(by_thread, RQ_MINE(place, t));
        rq_combine_at(least, (double)((RQ_MINE(place, t) + 1) % 20), RQ_MINE(place, t));
    }
    const int64_t last = rq_block_max(block, place);
    RQ_ONCE(block) {
        rq_combine(by_block, last == (block.index + 1) * block.size - 1);
    }
}
