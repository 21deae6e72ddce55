/*
 * An exclusive scan of one value from each thread of a wide block, in a fixed order.
 *
 * This is a template. Before including it, define the type ITEM, the operation COMBINE(a, b), and NAME(x), which makes
 * the names of one instance.
 */
#ifdef ITEM

/* Scans SCAN_GROUP cells that lie `stride` apart, and returns their total. */
static inline ITEM NAME(scan_group)(ITEM *cell, int stride, ITEM running)
{
    for (int k = 0; k < SCAN_GROUP; k++, cell += stride) {
        const ITEM value = *cell;
        *cell = running;
        running = COMBINE(running, value);
    }
    return running;
}

/* Scans the values that the threads left at cells[cell_of(thread)], and fills SCAN_TOTAL_CELL. */
static inline void NAME(scan_cells)(rq_block block, ITEM *cells, ITEM identity)
{
    RQ_EACH_THREAD(block, t) {
        if (t < SCAN_GROUP) {
            ITEM *group = cells + t * (SCAN_GROUP + 1);
            group[SCAN_GROUP] = NAME(scan_group)(group, 1, identity);
        }
    }
    RQ_ONCE(block) {
        cells[SCAN_TOTAL_CELL] = NAME(scan_group)(cells + SCAN_GROUP, SCAN_GROUP + 1, identity);
    }
}

/* After scan_cells: the values of all the threads before this one, combined. */
static inline ITEM NAME(before_thread)(const ITEM *cells, int thread)
{
    const ITEM before_group = cells[cell_of(thread | (SCAN_GROUP - 1)) + 1];
    const ITEM within_group = cells[cell_of(thread)];
    return COMBINE(before_group, within_group);
}

#endif
