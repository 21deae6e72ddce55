# 1 "t.h" 1
typedef struct { long long n, *sum; } tally;
# 3 "k.rq.c" 2
static void hook(tally *t, rq_index w) { do { rq_atomic_add(t->sum, t->n++); } while (0); }
static tally none(void) { return (tally){0}; }
static tally larger(tally a, tally b) { return a.n > b.n ? a : b; }
RQ_HOOKS(tally, hook, hook, 1);
RQ_REDUCER(best, tally, none, larger);
_Static_assert(sizeof(tally) == 16, "size");
RQ_KERNEL void k(rq_block block, RQ_LOCAL int *__restrict__ tile, tally *t, best *b, rq_exact_sum *e, rq_sum_c64 *z)
{
    RQ_PRIVATE(double, mine);
    __typeof__(1) __attribute__((unused)) n = ({ 1; }) ? __builtin_offsetof(tally, n) : 2;
    RQ_EACH_THREAD_NOWAIT(block, j) { RQ_MINE(mine, j) = j; best_combine(b, *t); rq_combine(e, 1.5); rq_combine(z, 2.0i); }
    RQ_EACH_INDEX(block, j, 0, n) tile[j] = 1;
    n = rq_block_max(block, mine);
    RQ_ONCE(block) if (rq_on_device()) tile[0] = 1; else tile[1] = sizeof(n);
    rq_grid_barrier(block);
}
