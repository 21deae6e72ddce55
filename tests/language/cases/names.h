/* Scopes, name spaces and declarations, above all where C++ has other rules. */
#include <stddef.h>
#include <stdnoreturn.h>

struct outer { struct inner { int value; enum mode { SLOW, FAST = 4 } mode; } in; union shared { int a; char b; } *shared; };

CASE(a_type_defined_in_a_struct_is_visible_outside)
{
    struct inner in = {seed, FAST};
    union shared s = {seed};
    struct outer out = {in, &s};
    struct local { struct deep { struct deeper { char c[3]; } d; } d; enum { INSIDE = 6 } e; struct later *p; } local;
    struct deeper deeper = {{1, 2, seed}};
    struct later { int n; } later = {seed};
    enum mode mode = SLOW;
    local.d.d = deeper, local.p = &later;
    return ALL(out.in.value, out.shared->b, local.d.d.c[2], INSIDE, mode, local.p->n);
}

struct same { int same; };
typedef double same;
struct counter { int n; };
static int counter(int n) { return n + 1; }
typedef struct left { char c; } right;
typedef struct right { long l[2]; } left;
typedef int width;
struct sized { width width; width height; struct sized *sized; };

CASE(tags_members_and_labels_have_their_own_names)
{
    struct same a = {seed};
    same b = 0.5;
    struct counter c = {counter(seed)};
    struct sized s = {seed, 2, &s};
    enum kind { kind = 3 } k = kind;
    goto same;
same:
    return ALL(a.same, bits(b), c.n, sizeof(left), sizeof(struct left), s.sized->width, k);
}

static const char shadowed[7] = "shadow";

CASE(a_tag_hides_no_variable)
{
    struct shadowed { char c[40]; };
    struct width { char c[9]; };
    return ALL(sizeof(shadowed), sizeof(struct shadowed), sizeof(width), shadowed[seed & 3]);
}

CASE(inner_tags_hide_outer_ones)
{
    struct same before = {seed};
    struct same;
    struct user { struct same *p; } user;
    struct same { char c[3]; } now = {{1, 2, seed}};
    user.p = &now;
    {
        union same { long l; } inner = {seed};
        enum mode { FAST = 9 };
        before.same += inner.l + FAST;
    }
    return ALL(before.same, sizeof *user.p, user.p->c[2], FAST);
}

static struct made { int a, b; } make(int a) { return (struct made){a, 2}; }
static enum { NO, YES } is_odd(int n) { return n & 1; }
static const struct { int a; } nameless = {4}, *const to_nameless = &nameless;

CASE(types_may_be_defined_in_expressions)
{
    int total = sizeof(struct measured { int a[3]; }) + (enum { CAST = 7 })seed + _Alignof(union { short s; });
    struct measured m = {{1, 2, CAST}};
    if (sizeof(enum { CAST = 20 })) total += CAST;
    for (int k = 0; k < sizeof(struct measured { char c[2]; }); k++) total += sizeof(struct measured);
    struct made made = make(seed);
    return ALL(total, m.a[2], CAST, made.a, is_odd(seed) == YES, to_nameless->a, ((struct view { int first; } *)&m)->first);
}

CASE(a_loops_body_may_declare_its_variable_again)
{
    int total = 0, k = 100;
    for (int k = 0, step = 1, *p = &k; k < 3; k += step) {
        total += *p;
        int k = seed;
        double step = 0.5;
        total += k + 4 * step;
    }
    for (struct { int a, b; } s = {0, 2}; s.a < s.b; s.a++) total++;
    return ALL(total, k);
}

CASE(a_name_starts_after_its_declarator)
{
    char x = seed;
    enum { N = 3 };
    {
        long y = x, x = sizeof x + y, z = x;
        enum { N = N + 1, M = N };
        char shadowed[sizeof shadowed + 1];
        return ALL(y, x, z, M, sizeof shadowed);
    }
}

static int takes_width(int width) { return width * 2; }
static int takes_function(int (width), int n);
static int takes_function(int (*f)(width), int n) { return f(n); }

CASE(a_typedefs_name_may_be_reused)
{
    width total = seed;
    {
        unsigned width = 3;
        total += (width) - 1, total += (width) * 2, total += sizeof(width);
        width * total;
    }
    {
        width (parenthesised) = (width) -1, width = 5;
        total += parenthesised + width;
    }
    {
        typedef char width;
        typedef char width;
        struct { width : 3; unsigned width : 4; } s = {9};
        total += sizeof(width) + s.width;
    }
    for (width width = 0; width < 2; width++) total++;
    width after = 1;
    { enum { width = 8 }; total += width; }
    return ALL(total, after, takes_function(takes_width, seed));
}

CASE(specifiers_come_in_any_order)
{
    long const unsigned static long int a = 5;
    int long signed b = seed;
    char unsigned typedef byte;
    short volatile register c = seed;
    auto int d = 4;
    const const byte e = seed;
    signed f = -1;
    __extension__ __signed__ char __const g = __extension__ 3;
    typedef int row[2];
    const row fixed = {1, seed};
    return ALL(TYPE_OF(a), TYPE_OF(b), c, d, e, f, g, TYPE_OF(fixed), fixed[1]);
}

static int hidden = 21;

CASE(a_block_may_declare_what_the_file_defines)
{
    int hidden_here = seed, defined_later = 1, sum = defined_later;
    {
        extern const int defined_later;
        extern int hidden;
        int called_later(int), plain = 2;
        extern int never_defined(void), never_used;
        sum += defined_later + hidden + called_later(plain);
    }
    return ALL(hidden_here, sum, defined_later);
}

const int defined_later = 30;
int called_later(int n) { return n * 7; }

/* <runq/kernel.h> has included <stdbool.h>. */
#undef bool
#undef true
#undef false
typedef struct class { int public, private, protected, friend; struct class *this; } class;
enum namespace { using, template, typename = 5 };
static int operator(int new, int delete) { return new - delete; }
static const int nullptr = 3, constexpr[] = {1, 2};

CASE(keywords_of_cplusplus_are_names)
{
    typedef short bool, wchar_t, char8_t, char16_t, char32_t;
    class virtual = {.friend = seed, .this = &virtual};
    bool true = 7, false = 8, and = 1, or = 2, not = 3, xor = 4, bitand = 5, bitor = 6, compl = 7, not_eq = 8, and_eq = 9;
    int try = 1, catch = 2, throw = 3, mutable = 4, explicit = 5, export = 6, typeid = 7, decltype = 8, noexcept = 9;
    int concept = 1, requires = 2, co_await = 3, co_yield = 4, co_return = 5, consteval = 6, constinit = 7, thread_local = 8;
    int static_cast = 1, dynamic_cast = 2, const_cast = 3, reinterpret_cast = 4, static_assert = 5, alignas = 6, alignof = 7;
    int import = 1, module = 2, final = 3, override = 4, asm = 5, typeof = 6, or_eq = 7, xor_eq = 8, std = 9;
    goto new;
new:
    return ALL(virtual.this->friend, operator(seed, typename), nullptr + constexpr[1], sizeof(bool) + sizeof(wchar_t) + sizeof(char8_t),
               true + false + and + or + not + xor + bitand + bitor + compl + not_eq + and_eq,
               try + catch + throw + mutable + explicit + export + typeid + decltype + noexcept,
               concept + requires + co_await + co_yield + co_return + consteval + constinit + thread_local,
               static_cast + dynamic_cast + const_cast + reinterpret_cast + static_assert + alignas + alignof,
               import + module + final + override + asm + typeof + or_eq + xor_eq + std);
}

CASE(a_renamed_keyword_meets_no_other_name)
{
    int new = seed, new_ = 1, new__ = 2, _new = 3, new_1 = 4, new0 = 5, $dollar = 6, café = 7, \u00e9t\u00e9 = 8;
    return ALL(new, new_, new__, _new, new_1, new0, $dollar, caf\u00e9, été);
}

typedef struct { char x, y, z; } float3, dim3;
typedef long half, uint, ulong, uchar, int2;
static int min(int a, int b) { return a + b; }
static int atomicAdd(int a) { return a * 3; }
static int rsqrt(int a) { return a - 1; }
static int clock(void) { return 17; }
static int malloc(int a) { return a + 2; }
static int sinpi(int a) { return a ^ 5; }
static const int blockIdx = 2, gridDim[] = {3, 4}, y1 = 6;

CASE(names_of_the_vendors_are_names)
{
    const float3 threadIdx = {1, 2, seed};
    struct { int blockDim, warpSize, CUDART_VERSION, cudaSuccess, hipThreadIdx_x, HIP_VERSION, INFINITY, NAN; } s = {1, 2, 3, 4, 5, 6, 7, 8};
    int hipBlockDim_x = 1, hipSuccess = 2, CUDA_VERSION = 3, HUGE = 4, INT_MAX = 5, assert = 6, errno = 7, stdout = 8, EOF = 9;
    int global = 1, local = 2, kernel = 3, constant = 4, printf = 5, memcpy = 6, sqrt = 7, isnan = 8, linux = 9, unix = 10, I = 11;
    return ALL(threadIdx.z, sizeof(dim3) + sizeof(half) + sizeof(uint) + sizeof(int2), min(seed, 2), atomicAdd(seed), rsqrt(seed),
               clock(), malloc(seed), sinpi(seed), blockIdx + gridDim[seed & 1] + y1,
               s.blockDim + s.warpSize + s.CUDART_VERSION + s.cudaSuccess + s.hipThreadIdx_x + s.HIP_VERSION + s.INFINITY + s.NAN,
               hipBlockDim_x + hipSuccess + CUDA_VERSION + HUGE + INT_MAX + assert + errno + stdout + EOF,
               global + local + kernel + constant + printf + memcpy + sqrt + isnan + linux + unix + I);
}

/* A name that is a macro only later, or only earlier, is not replaced a second time. */
static const int later_a_macro = 5;
static int read_it(void) { return later_a_macro; }
#define later_a_macro (later_a_macro + 1)

CASE(macros_expand_once)
{
    return ALL(read_it(), later_a_macro + seed);
}

/* No kernel reaches these, so they may hold anything. */
static long double unreached_sum;
static _Thread_local _Atomic int unreached_count;
typedef float unreached_vector __attribute__((vector_size(16)));
struct unreached_empty {};
static inline int unreached(int n, ...)
{
    __builtin_va_list list;
    __builtin_va_start(list, n);
    double row[n];
    void *target = &&end;
    __asm__ volatile("" ::: "memory");
    unreached_sum += __builtin_va_arg(list, double) * sizeof row + unreached_count++;
    __builtin_va_end(list);
    goto *target;
end:
    return (unreached_vector){1}[0];
}
extern int unreached_alias(int) __asm__("another_name");
noreturn void unreached_stop(void);
static const int reached = 3, unreached_neighbour = sizeof unreached_sum;
;

CASE(only_what_is_reached_is_judged)
{
    struct unknown *opaque = 0;
    return reached + seed + !opaque;
}
