# 1 "t.h" 1
typedef struct { long long n; } tally;
# 3 "k.rq.c" 2
static void hook(tally *t, rq_index w) { do { t->n++; } while (0); }
RQ_HOOKS(tally, hook, hook, 1);
RQ_REDUCER(best, tally, hook, hook);
_Static_assert(sizeof(tally) == 8, "size");
RQ_KERNEL void k(rq_block block, RQ_LOCAL int *__restrict__ tile, tally *t, best *b)
{
    RQ_PRIVATE(double, mine);
    __typeof__(1) __attribute__((unused)) n = ({ 1; }) ? offsetof(tally, n) : 2;
    RQ_EACH_THREAD(block, j) { switch (j) { case 1: break; default: goto end; } end: best_combine(b, *t); }
    RQ_ONCE(block) if (n) tile[0] = 1; else tile[1] = sizeof(n);
    rq_grid_barrier(block);
}
