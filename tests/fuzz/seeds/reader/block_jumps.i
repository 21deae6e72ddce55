# 1 "view.h" 1
typedef struct view { int count; double *items; } view;
# 2 "k.rq.c" 2
static view view_of(double *p) { return (view){1, p}; }
static void count(rq_block b, double *x) { rq_atomic_add(x, b.size); }
RQ_KERNEL void k(rq_block block, int n, double *x, view v, view *all, RQ_LOCAL double *tile)
{
    if (n < 0) goto end;
    RQ_EACH_THREAD(block, t) {
        if (t) goto next;
        for (int j = 0; j < n; j++) if (x[j] < 0) break;
        do { if (t) break; } while (0);
        switch (t) { case 1 ? 2 : 3: break; default: continue; }
        x[t] = ({ if (t > 5) continue; if (t > 4) goto next; 1; });
    next:;
    }
    RQ_ONCE(block) if (n) continue;
    while (n--) {
        RQ_EACH_THREAD(block, t) x[t] = 0;
        if (n == 3) break;
        if (n == 5) return;
    }
    switch (n) { case 0: RQ_EACH_THREAD(block, t) x[t] = 0; break; default: RQ_ONCE(block) *x = 0; }
end:
    n = ({ RQ_EACH_THREAD(block, t) x[t] = 1; 2; });
}
