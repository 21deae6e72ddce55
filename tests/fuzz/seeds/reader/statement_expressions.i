typedef struct pair { int x, y; } pair;
static pair first_or_default(int n)
{
    const pair made = {1, ({ if (n < 0) return (pair){8, 9}; n; })};
    return made;
}
static uint64_t f(int64_t seed)
{
    int k = seed, row[3] = {1, 2, 3};
    const int larger = ({ __typeof__(k++) left = (k++); __auto_type right = (2); left > right ? left : right; }), nested = ({ __typeof__(1.5) left = (1.5); __auto_type right = (({ int k = 4; k * 2; })); left > right ? left : right; });
    ({ k++; });
    ({ if (k) k++; });
    (void)({});
    const pair p = ({ pair made = {k, 1}; made.y++; made; });
    return (uint64_t[]){larger, nested, k, p.y, ({ row; })[1], sizeof({ row; }), sizeof({ (char)k; }), sizeof({ k < 1; }), ({ struct own { int a; } o = {k}; o; }).a, ({ static const int fixed[] = {7, 8}; fixed; })[seed & 1], ({ int n = 0; again: n++; if (n < 3) goto again; n; }), ({ goto last; last: 5; })}[0];
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
