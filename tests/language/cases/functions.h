/* Functions, pointers, and rows of run-time length. */
#include <stddef.h>

static int old_style(c, f, p, s)
    register char c;
    float f;
    short s, *p;
{
    return c + (int)(f * 4) + *p + s + sizeof c + sizeof f;
}

static double unprototyped();
static int takes_nothing() { return 4; }
static long prototyped_first(long, double);
static long prototyped_first(a, b) long a; double b; { return a + b; }

CASE(old_style_calls_promote_their_arguments)
{
    short s = seed;
    const char c = 3;
    double (*pointer)() = unprototyped;
    return ALL(old_style((int)seed + 256, 1.25f, &s, 70000), bits(unprototyped(c, 0.1f, &s)), bits(pointer(1, 2.0, &s)),
               takes_nothing(), prototyped_first(c, seed));
}

static double unprototyped(int n, double x, short *p) { return n * x + *p; }

static int sometimes_returns(int *out, int n)
{
    *out += 1;
    if (n & 1) return 5;
    *out += 10;
}

static struct wide { long a[4]; } never_returns(int *out) { *out += 100; }
static void passes_void_on(int *out) { return (void)(*out += 1000); }

CASE(a_function_may_fall_off_its_end)
{
    int total = 0;
    sometimes_returns(&total, seed);
    (void)sometimes_returns(&total, seed + 1), never_returns(&total), passes_void_on(&total);
    return total;
}

static char narrowed(int n) { return n; }
static float rounded(double x) { return x; }
static _Bool is_set(void *p) { return p; }
static int converts(unsigned char byte, _Bool truth, int whole, float real) { return byte + truth + whole + real; }
static const int qualified(const int n) { return n; }

CASE(arguments_and_results_convert)
{
    return ALL(narrowed(seed * 3), bits(rounded(seed * 0.1)), is_set(&seed), converts(seed, seed * 256, seed * 0.7, 3),
               TYPE_OF(qualified(1)), sizeof narrowed(0));
}

static int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
typedef int operation(int, int);
static operation multiply;
static int multiply(int a, int b) { return a * b; }
static int (*choose(int n))(int, int) { return n & 1 ? add : &subtract; }
static int apply(operation f, int g(int, int), int n) { return f(n, 2) + (*g)(n, 3); }
static const struct { char name; operation *run; } operations[] = {{'+', add}, {'-', &subtract}, {'*', *multiply}, {0}};
static operation *unwritten[] = {multiply, add};

CASE(functions_are_called_through_pointers)
{
    operation *local[] = {add, subtract}, **at = local, *none = NULL;
    void (*erased)(void) = (void (*)(void))multiply;
    int (*(*chooser)(int))(int, int) = choose;
    return ALL(choose(seed)(seed, 2), (***at[seed & 1])(seed, 5), apply(add, multiply, seed), ((operation *)erased)(seed, 3),
               operations[seed & 3].run ? operations[seed & 3].run(7, seed) : 0, chooser(seed) == add, !none, (&add)(1, 2),
               unwritten[seed & 1](seed, 4), (seed & 2 ? add : multiply)(seed, 6), (add)(3, 4));
}

struct step;
typedef const struct step *transition(int *);
struct step { transition *run; };
static transition halve, triple;
static const struct step steps[] = {{halve}, {triple}};
static const struct step *halve(int *n) { *n /= 2; return *n < 2 ? NULL : &steps[*n & 1]; }
static const struct step *triple(int *n) { *n = 3 * *n + 1; return steps; }

CASE(functions_and_tables_refer_to_each_other)
{
    int n = (seed & 15) + 2, count = 0;
    for (const struct step *at = steps; at; at = at->run(&n)) count++;
    return count;
}

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static int is_even(unsigned n);
static inline int is_odd(unsigned n) { return n && is_even(n - 1); }
static int is_even(unsigned n) { return !n || is_odd(n - 1); }
struct frame { const struct frame *up; int value; };
static int walk(const struct frame *up, int depth)
{
    const struct frame here = {up, depth * 3};
    return depth ? walk(&here, depth - 1) : up ? up->value + (up->up ? up->up->value : 0) : 0;
}

CASE(functions_recurse)
{
    return ALL(fibonacci(seed & 7), is_even(seed & 7), walk(NULL, seed & 3));
}

typedef struct parcel { int items[80]; } parcel;
typedef struct token { int value; } token;
#define WITH_LARGE_FRAME(name, parameter, next, last) \
    static int name(int depth, parameter) { volatile int kept[600]; kept[depth] = depth; return depth ? name(depth - 1, next) + kept[depth] : last; }
WITH_LARGE_FRAME(takes_a_number, int rq_body, rq_body + 1, rq_body)
WITH_LARGE_FRAME(takes_a_parcel, parcel given, given, given.items[79])
WITH_LARGE_FRAME(takes_a_volatile, volatile token given, (token){2}, given.value)

CASE(functions_with_large_frames_recurse)
{
    return ALL(takes_a_number(seed & 1, 5), takes_a_parcel(seed & 1, (parcel){{[79] = 7}}), takes_a_volatile(seed & 1, (token){1}));
}

inline int inline_with_a_definition(int n) { return n + 1; }
extern inline int inline_with_a_definition(int);
static __inline__ __attribute__((always_inline, const, nothrow)) int forced(int n) { return n + 2; }
__attribute__((noinline, cold, warn_unused_result, nonnull(1))) static int kept_apart(const int *p) { return *p + 3; }
static int __attribute__((pure, hot, flatten)) trailing(int n __attribute__((unused)), int) __attribute__((unused));
static int trailing(int n, int m) { return m; }
__attribute__((deprecated("old"), visibility("hidden"))) int marked(int n) { return n + 4; }

CASE(functions_take_specifiers_and_attributes)
{
    const int n = seed;
    return ALL(inline_with_a_definition(n), forced(n), kept_apart(&n), trailing(0, n), marked(n));
}

static int sizes(int a[10], int b[static 2], int c[const restrict], int d[][3], char e[volatile 1])
{
    a++;
    return sizeof a + sizeof *d + *a + b[1] + c[0] + d[1][2] + sizeof e;
}

CASE(array_parameters_are_pointers)
{
    int row[] = {1, seed}, other[] = {7}, rows[2][3] = {[1][2] = 5};
    return sizes(row, row, other, rows, "");
}

static void *identity(void *p) { return p; }
static int *from_void(void *p) { return p; }
static int read_int(const int *p) { return *p; }

CASE(void_pointers_convert_anywhere)
{
    int x[2] = {seed, 2};
    void *any = x;
    struct { int *member; int *row[2]; } s = {any, {[1] = any}}, *p = &s;
    int *row[2], **indirect = &row[1], *a, *b;
    int (*reader)(const int *) = read_int, (*whole)[2] = any;
    p->member = any, s.row[0] = identity(x + 1), row[0] = any, *indirect = any, a = b = any;
    return ALL(*s.member, *s.row[0], *s.row[1], *row[0], *row[1], *a, *from_void(any), read_int(any), reader(any), (*whole)[1],
               any == x, x + 1 != any, *(int *){any}, *(b = (0, any)));
}

CASE(void_pointers_step_by_bytes)
{
    char bytes[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    void *p = bytes, *q = p + (seed & 3);
    const void *end = 8 + p;
    q++, q += 2, --q, end -= 1;
    return ALL(*(char *)q, q - p, end - q, *(const char *)(end - 1), sizeof(void), sizeof *p, q > p, &*p == p);
}

CASE(pointers_convert_with_only_a_warning)
{
    const int fixed = seed;
    unsigned word = seed;
    char text[] = "ab";
    int *dropped = &fixed, *other_sign = &word, rows[2][2] = {{1, 2}, {3, seed}};
    unsigned char *bytes = text;
    const int (*constant_rows)[2] = rows;
    return ALL(*dropped, *other_sign, bytes[1], constant_rows[1][1], (void *)bytes == text);
}

CASE(pointers_and_integers_convert)
{
    long row[4] = {1, 2, seed, 4};
    const uintptr_t tagged = (uintptr_t)&row[2] | 1;
    long *zero = 1 - 1, *letter = '\0', *cast = (void *)0;
    return ALL(*(long *)(tagged & ~(uintptr_t)1), (char)(row + 1) - (char)row & 255, (unsigned)(row + 2) - (unsigned)row,
               (intptr_t)(void *)seed, (long)(char *)(int)seed, !zero, letter == cast, row != 0);
}

CASE(pointers_step_by_their_type)
{
    short cube[2][3][4], (*plane)[3][4] = cube, (*row)[4] = cube[1], *(pointers[2]) = {**cube, *row};
    for (int k = 0; k < 24; k++) cube[k / 12][k / 4 % 3][k % 4] = seed + k;
    const unsigned char small = 2;
    short *p = &cube[1][1][3];
    short (*unsized)[] = row;
    p -= small, p += -1;
    return ALL(plane[1][2][3], (*++row)[1], 1[cube][2][seed & 3], pointers[1][2], *p, p[(_Bool)seed], &cube[1] - cube,
               (char *)(&cube + 1) - (char *)cube, (*unsized)[2], cube[1][1] - p, (p + 2)[-1], *(1U + p));
}

static void fill(int n, int m, double a[n][m], int first)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) a[i][j] = first + 10 * i + j;
}

static double trace(int, const double[*][*]);
static double trace(int n, const double a[static n][n]) { return n > 1 ? a[0][0] + a[n - 1][n - 1] : **a; }
static double corner(int n, int m, double (*a)[n][m + 1]) { return a[1][n - 1][m] + sizeof *a + sizeof **a; }
static double last_of(int n, const double a[n]) { return a[n - 1] + sizeof a; }

CASE(parameters_may_have_rows_of_any_length)
{
    double storage[32];
    const int m = (seed & 3) + 1;
    fill(32 / m, m, (double (*)[m])storage, seed);
    return ALL(bits(storage[7]), bits(trace(m, (void *)storage)), bits(corner(2, m - 1, (void *)storage)), bits(last_of(m, storage)));
}

CASE(fixed_rows_and_variable_rows_mix)
{
    double fixed[3][4];
    int m = 4;
    fill(3, 4, fixed, seed);
    double (*variable)[m] = fixed, (*back)[4] = variable + 1;
    void (*filler)(int n, int m, double[n][m], int) = fill;
    filler(1, 4, back, 7);
    return ALL(bits(variable[2][1]), bits(back[0][3]), variable + 1 == back, bits((seed & 1 ? variable : back)[1][0]));
}

CASE(row_pointers_step_by_their_length)
{
    int storage[40];
    const int m = (seed & 3) + 2;
    for (int k = 0; k < 40; k++) storage[k] = k + seed;
    int (*first)[m] = (void *)storage, (*p)[m] = first, (*several[2])[m] = {first + 1, &first[3]}, (**indirect)[m] = several;
    p++, p += 3, --p, p -= 1;
    const int stepped = (*p++)[1];
    return ALL(stepped, p - first, **p, (2 + first)[1][1], *(p - 1)[0], p > first, several[1][1][0], indirect[0][1][1],
               &p[1][0] - storage, 1[first][1], *(&(*first)[m - 1] + 1), sizeof several, (int *)(&*p + 1) - storage);
}

CASE(a_length_is_fixed_where_it_is_declared)
{
    char storage[64] = {[9] = 1, [12] = 2, [15] = 3, [18] = 4};
    int n = (seed & 3) + 3;
    typedef char row[n++];
    char (*wider)[n++] = (void *)storage;
    n = 1;
    row *a = (row *)storage, *b = a + 1;
    __typeof__(wider) same = wider + 1;
    __auto_type deduced = b + 1;
    typedef row plane[n + 1];
    return ALL(sizeof(row), sizeof *wider, a[3][0], (char *)b - storage, (char *)same - storage, sizeof *deduced, sizeof(plane),
               (char *)((plane *)storage + 1) - storage, _Alignof(row), n);
}

static int changes_its_length(int m, int (*a)[m]) { m = 100; return a[1][0] + sizeof *a; }
static int counts_in_its_type(int m, int a[][m++], int (*b)[m * 2]) { return m + sizeof *a + sizeof *b; }

CASE(a_parameters_length_is_fixed_at_the_call)
{
    int storage[16] = {1, 2, 3, 4, 5, 6, 7, 8};
    return ALL(changes_its_length((seed & 3) + 1, (void *)storage), counts_in_its_type((seed & 3) + 1, (void *)storage, (void *)storage));
}

CASE(sizeof_evaluates_a_variable_row)
{
    short storage[64];
    int n = (seed & 3) + 1, k = 0;
    short (*rows)[n] = (void *)storage, (*mixed)[2][n][3] = (void *)storage;
    const size_t row = sizeof rows[k++], item = sizeof rows[k++][0], type = sizeof(int[n++][2]), pointer = sizeof rows;
    return ALL(row, item, type, pointer, k, n, sizeof *mixed, sizeof **mixed, sizeof ***mixed, &mixed[1][1][0][2] - storage);
}

CASE(a_length_is_computed_in_each_round)
{
    int storage[24];
    uint64_t hash = 0;
    for (int k = 0; k < 24; k++) storage[k] = seed * k;
    for (int m = 1; m < 5; m++) {
        struct { int a, b; } (*pairs)[m] = (void *)storage;
        hash = ALL(hash, pairs[1][0].b, ((int (*)[m + 1])storage)[2][1]);
    }
    const int width = 3;
    for (int (*row)[width] = (void *)storage; *row < storage + 12; row++) hash = mix(hash, (*row)[2]);
    return hash;
}

static int first_only(int first, ...) { return 3 * first; }

CASE(variable_arguments_are_evaluated_though_unread)
{
    int (*const indirect)(int, ...) = first_only;
    int count = 0;
    const int direct = first_only((int)seed, count++, 2.5f, "text", &count);
    const int through = indirect(direct, count += 10);
    return ALL(direct, through, first_only(1), count);
}

static int after_its_length(int n, const int items[n += 2]) { return n * items[0]; }

CASE(a_parameters_first_length_is_evaluated)
{
    const int items[16] = {3};
    return after_its_length(seed & 7, items);
}
