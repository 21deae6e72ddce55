# 1 "view.h" 1
typedef struct view { int count; double *items; } view;
# 2 "k.rq.c" 2
static view view_of(double *p) { return (view){1, p}; }
static void count(rq_block b, double *x) { rq_atomic_add(x, b.size); }
static void through_a_pointer(const rq_block *block, double *x) { RQ_EACH_THREAD(*block, t) x[t] = block->index; }
static void in_rounds(rq_block block, double *x, int n) { RQ_EACH_THREAD(block, t) x[t]++; if (n) in_rounds(block, x, n - 1); }
static rq_index size_of(rq_block block) { return block.size; }
RQ_KERNEL void k(rq_block block, int n, double *x, view v, view *all, RQ_LOCAL double *tile)
{
    const rq_block copy = block;
    void (*const f)(rq_block, double *, int) = in_rounds;
    RQ_EACH_THREAD(copy, t) x[t] = size_of(block);
    through_a_pointer(&block, x);
    f(block, x, n);
}
