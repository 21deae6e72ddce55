/*
 * For the host's C alone: runs RQ_HOST_LANES iterations side by side, through the loops inside them. That is a round.
 * A C compiler vectorises only innermost loops, so a round has the user's loops outside, and loops over lanes inside:
 *
 *     float sum = 0;                      RQ_EACH_LANE(lane) { sum[lane] = 0; }
 *     for (int j = 0; j < n; j++) {       for (int j = 0; j < n; j++) {
 *         sum += x[i] * y[j];                 const float same = y[j];
 *     }                                       RQ_EACH_LANE(lane) { sum[lane] += x[first + lane] * same; }
 *                                         }
 *
 * Each lane does what its iteration would, in the same order, and nothing else. Iterations are independent, so how
 * they interleave does not matter. The code as it was written stays, for the iterations that fill no round.
 */
#ifndef RUNQ_FRONTEND_LANES_H
#define RUNQ_FRONTEND_LANES_H

#include "unit.h"

/* What became of a loop kernel's entry point, or of a thread loop. */
typedef struct spreading {
    bool has_round;
    LIST(token *) inner_lanes; /* The places of the loops over lanes in its innermost loops, or else of all. */
    note obstacle;             /* Why it has none, or what else may keep it scalar. The place may be NULL. */
    bool has_open_loop;        /* One with no constant bound, so that without a round the obstacle decides. */
    const symbol *function;    /* That holds ... */
    statement *thread_loop;    /* ... this, which is now a block if it has a round. */
} spreading;

typedef LIST(spreading) spreading_list;

/*
 * These write rounds, where that is sound and pays, with the names of <runq/host/rounds.h>. Afterwards the unit cannot
 * be printed for devices.
 */

/* May add rq_vector_round_of_NAME to the unit's functions. */
spreading spread_iterations(unit *source, const entry_point *spread);

/* Lists the thread loops. If rounds are wanted, may put some before each, which then does the threads that are left. */
spreading_list spread_thread_loops(unit *source, bool wants_rounds);

/* After those: has a compiler keep the rows of a small tile of sums in vectors. */
void unroll_tiles(unit *source);

/* Afterwards: whether a kernel comes to such a tile whose rows are too short for the widest vectors. */
bool has_narrow_tile(unit *source, const kernel *asked);

/* Keeps gcc from unrolling a loop over a row of inner products before it has vectorised it, once it knows the length.
 */
void keep_rows_of_sums(unit *source, const kernel *asked);

/* Has gcc unroll a sum of looked-up terms. Where that must keep its order, it is scalar, and the loop is much of it. */
void unroll_sparse_rows(unit *source);

#endif
