RQ_KERNEL RQ_THREADS(8, 2) void k(rq_block block, RQ_SPECIALIZE(1, -2) int n, double *x, rq_array_sum_f64 *sum)
{
    RQ_LOCAL float tile[8][9], one;
    RQ_PRIVATE(int, own);
    RQ_EACH_THREAD(block, t) { RQ_MINE(own, t) = n; tile[t][n] = t; }
    { RQ_LOCAL int tile[2]; RQ_ONCE(block) { one = tile[0] = 1; rq_atomic_or(tile, n); } }
    const int all = rq_block_scan(block, own) + rq_block_any(block, own) + rq_block_broadcast(block, own, n);
    RQ_EACH_THREAD(block, t) { rq_fence(); rq_combine_at(sum, tile[n][t] + one, all); }
}
RQ_KERNEL void j(rq_index i, RQ_SPECIALIZE() unsigned m, RQ_SPECIALIZE(0) _Bool b, double a[m][m]) { a[i][i] = b; }
