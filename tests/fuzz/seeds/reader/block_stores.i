# 1 "view.h" 1
typedef struct view { int count; double *items; } view;
# 2 "k.rq.c" 2
static void add(double *to, double term) { *to += term; }
static double *same(double *p) { return p; }
static void point(double **at, double *to) { *at = to; }
static view view_of(double *p) { return (view){1, p}; }
static void fill_down(double *p, int n) { if (n) fill_down(p + 1, n - 1); *p = 0; }
static void count(rq_block b, double *x) { rq_atomic_add(x, b.size); }
RQ_KERNEL void k(rq_block block, int n, double *x, view v, view *all, RQ_LOCAL double *tile)
{
    double *row = x + n * block.index, *both[] = {x, tile}, (*rows)[n] = (void *)x, *chosen;
    const view w = view_of(x);
    void (*const f)(double *, double) = add;
    point(&chosen, tile);
    RQ_EACH_THREAD(block, t) row[t] += 1, both[n & 1][t] = 2, rows[1][t] = 3, w.items[t] = 4, chosen[t] = 5;
    RQ_EACH_THREAD(block, t) v.items[t]++, all[t].count = 1, all[t].items[0] = 2, all[t] = v;
    RQ_EACH_THREAD(block, t) add(same(x) + t, 1), f(tile + t, 2), fill_down(x + 4 * t, 3);
    RQ_EACH_THREAD(block, t) *(double *)((uintptr_t)(x + t) & ~(uintptr_t)7) = 1;
    RQ_EACH_THREAD(block, t) *x = 1, ++x[t], ++*x, *(double *)x = 1, count(block, x);
    RQ_ONCE(block) printf("%d\n", n);
    RQ_ONCE(block) memset(tile, 0, 8);
    RQ_EACH_THREAD(block, t) {
#pragma omp atomic
        x[0] += 1;
    }
}
