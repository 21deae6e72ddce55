enum { A = -1, B, C = 'c' };
typedef struct s { int a, b[2]; struct { int c; } d; union { int e; float f; }; _Alignas(int) int g; } s;
static const s table[] = {[(2)] = {.d.c = 1, .a = 2}, {3, .e = 4}, [B].b[1] = 5};
inline RQ_KERNEL void k(rq_block b, int *x)
{
    RQ_PRIVATE(int, n);
    if (*x) goto end;
    const int one = 1, *p = &one, row[2] = {[1] = __builtin_clz(1)};
    switch (one) { case 0:; s v = (s){.g = 1, .a = table[0].a}; default: break; }
    RQ_EACH_THREAD(b, t) { if (t) goto next; x[t] += RQ_MINE(n, t); next:; }
end:;
}
