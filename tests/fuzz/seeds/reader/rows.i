static long prototyped_first(long, double);
static long prototyped_first(a, b) long a; double b; { return a + b; }
static void fill(int n, int m, double a[n][m], int first)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) a[i][j] = first + 10 * i + j;
}
static double trace(int, const double[*][*]);
static double trace(int n, const double a[static n][n]) { return n > 1 ? a[0][0] + a[n - 1][n - 1] : **a; }
static double corner(int n, int m, double (*a)[n][m + 1]) { return a[1][n - 1][m] + sizeof *a + sizeof **a; }
static double last_of(int n, const double a[n]) { return a[n - 1] + sizeof a; }
static int changes_its_length(int m, int (*a)[m]) { m = 100; return a[1][0] + sizeof *a; }
static int counts_in_its_type(int m, int a[][m++], int (*b)[m * 2]) { return m + sizeof *a + sizeof *b; }
static uint64_t f(int64_t seed)
{
    double storage[32];
    const int m = (seed & 3) + 1;
    fill(32 / m, m, (double (*)[m])storage, seed);
    return (uint64_t[]){(uint64_t)(storage[7]), (uint64_t)(trace(m, (void *)storage)), (uint64_t)(corner(2, m - 1, (void *)storage)), (uint64_t)(last_of(m, storage))}[0];
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
