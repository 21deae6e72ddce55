    float f;
static long prototyped_first(long, double);
static long prototyped_first(a, b) long a; double b; { return a + b; }
static int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
typedef int operation(int, int);
static operation multiply;
static int multiply(int a, int b) { return a * b; }
static int (*choose(int n))(int, int) { return n & 1 ? add : &subtract; }
static int apply(operation f, int g(int, int), int n) { return f(n, 2) + (*g)(n, 3); }
static const struct { char name; operation *run; } operations[] = {{'+', add}, {'-', &subtract}, {'*', *multiply}, {0}};
static operation *unwritten[] = {multiply, add};
static double corner(int n, int m, double (*a)[n][m + 1]) { return a[1][n - 1][m] + sizeof *a + sizeof **a; }
static int changes_its_length(int m, int (*a)[m]) { m = 100; return a[1][0] + sizeof *a; }
static int counts_in_its_type(int m, int a[][m++], int (*b)[m * 2]) { return m + sizeof *a + sizeof *b; }
static uint64_t f(int64_t seed)
{
    operation *local[] = {add, subtract}, **at = local, *none = ((void *)0);
    void (*erased)(void) = (void (*)(void))multiply;
    int (*(*chooser)(int))(int, int) = choose;
    return (uint64_t[]){choose(seed)(seed, 2), (***at[seed & 1])(seed, 5), apply(add, multiply, seed), ((operation *)erased)(seed, 3), operations[seed & 3].run ? operations[seed & 3].run(7, seed) : 0, chooser(seed) == add, !none, (&add)(1, 2), unwritten[seed & 1](seed, 4), (seed & 2 ? add : multiply)(seed, 6), (add)(3, 4)}[0];
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
