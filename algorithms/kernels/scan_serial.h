/*
 * What one thread does in a scan or reduction: a short run of a wide tile, or a whole tile on a CPU.
 *
 * A rounded sum loses each term that is small beside it, and so stalls. Where ROUNDS is true, a running value
 * therefore takes only about 16 terms: a few items make a total, a few totals make a greater one, and whatever came
 * before is added last. The error then grows with the logarithm of the count.
 *
 * This is a part of the template scan_tiles.h.
 */
#ifdef ITEM

/* Combines FOLD_LANES values in pairs, and spoils them. */
static inline ITEM NAME(fold_lanes)(ITEM *lanes)
{
    for (int lane = 0; lane < FOLD_LANES / 2; lane++) {
        lanes[lane] = COMBINE(lanes[lane], lanes[lane + FOLD_LANES / 2]);
    }
    for (int lane = 0; lane < FOLD_LANES / 4; lane++) {
        lanes[lane] = COMBINE(lanes[lane], lanes[lane + FOLD_LANES / 4]);
    }
    const ITEM even = COMBINE(lanes[0], lanes[2]), odd = COMBINE(lanes[1], lanes[3]);
    return COMBINE(even, odd);
}

/* Combines `count` items that lie `stride` apart, one after another. */
static inline ITEM NAME(fold_run)(const ITEM *run, rq_index count, rq_index stride, key_order order)
{
    ITEM total = IDENTITY(order);
    for (rq_index k = 0; k < count; k++) {
        const ITEM value = ENCODE(order, run[k * stride]);
        total = COMBINE(total, value);
    }
    return total;
}

/* Folds a whole tile. Each vector lane has its own totals, so that the loop vectorises with no change to its order. */
static inline ITEM NAME(fold_alone)(const ITEM *in, rq_index length, key_order order)
{
    ITEM low[FOLD_LANES], high[FOLD_LANES];
    for (int lane = 0; lane < FOLD_LANES; lane++) {
        low[lane] = high[lane] = IDENTITY(order);
    }
    for (rq_index steps = 1; ROUNDS && length >= FOLD_STEP; length -= FOLD_STEP, in += FOLD_STEP, steps++) {
        for (int lane = 0; lane < FOLD_LANES; lane++) {
            const ITEM column = NAME(fold_run)(in + lane, FOLD_STEP / FOLD_LANES, FOLD_LANES, order);
            low[lane] = COMBINE(low[lane], column);
        }
        if (steps % SERIAL_RADIX == 0) {
            for (int lane = 0; lane < FOLD_LANES; lane++) {
                high[lane] = COMBINE(high[lane], low[lane]);
                low[lane] = IDENTITY(order);
            }
        }
    }
    for (; length >= FOLD_LANES; length -= FOLD_LANES, in += FOLD_LANES) {
        for (int lane = 0; lane < FOLD_LANES; lane++) {
            const ITEM value = ENCODE(order, in[lane]);
            low[lane] = COMBINE(low[lane], value);
        }
    }
    for (int lane = 0; lane < FOLD_LANES; lane++) {
        low[lane] = COMBINE(high[lane], low[lane]);
    }
    const ITEM whole_rows = NAME(fold_lanes)(low), rest = NAME(fold_run)(in, length, 1, order);
    return COMBINE(whole_rows, rest);
}

/* Scans consecutive items that follow the value `before`. Works in place. If ROUNDS, returns their own total. */
static inline ITEM NAME(scan_run)(const ITEM *in, ITEM *out, rq_index length, bool exclusive, key_order order,
                                  ITEM before)
{
    ITEM running = ROUNDS ? IDENTITY(order) : before;
    for (rq_index i = 0; i < length; i++) {
        const ITEM value = ENCODE(order, in[i]);
        const ITEM next = COMBINE(running, value);
        const ITEM shown = exclusive ? running : next;
        out[i] = DECODE(order, ROUNDS ? COMBINE(before, shown) : shown);
        running = next;
    }
    return running;
}

/* A rounded scan of a whole tile, after `start`. The finished runs' totals carry like the digits of a counter. */
static inline void NAME(scan_in_runs)(const ITEM *in, ITEM *out, rq_index length, bool exclusive, key_order order,
                                      ITEM start)
{
    ITEM low = IDENTITY(order), middle = low, high = low, before = start;
    rq_index runs = 0;
    for (; length > SERIAL_RUN; length -= SERIAL_RUN, in += SERIAL_RUN, out += SERIAL_RUN) {
        /* With a constant for `exclusive`, the run unrolls into code with no choice in it. */
        const ITEM total = exclusive ? NAME(scan_run)(in, out, SERIAL_RUN, true, order, before)
                                     : NAME(scan_run)(in, out, SERIAL_RUN, false, order, before);
        low = COMBINE(low, total);
        if (++runs % SERIAL_RADIX == 0) {
            middle = COMBINE(middle, low);
            low = IDENTITY(order);
            if (runs / SERIAL_RADIX % SERIAL_RADIX == 0) {
                high = COMBINE(high, middle);
                middle = IDENTITY(order);
            }
        }
        before = COMBINE(start, COMBINE(high, COMBINE(middle, low)));
    }
    NAME(scan_run)(in, out, length, exclusive, order, before);
}

#endif
