/* Initialisers, compound literals, and data with static storage. */
#include <math.h>
#include <stddef.h>

typedef struct pair { int x, y; } pair;
typedef struct nest { char tag; pair corners[2]; double weight; char name[4]; } nest;
typedef union number { char low; int whole; double real; pair both; } number;

static uint64_t of_ints(const int *items, size_t count)
{
    uint64_t hash = count;
    while (count--) {
        hash = mix(hash, *items++);
    }
    return hash;
}
#define OF_INTS(array) of_ints((const int *)(array), sizeof(array) / sizeof(int))

static uint64_t of_nest(nest n)
{
    return ALL(n.tag, OF_INTS(n.corners), bits(n.weight), n.name[0], n.name[1], n.name[2], n.name[3]);
}

CASE(braces_may_be_left_out)
{
    nest flat = {1, seed, 3, 4, 5, 6.5, "ab"}, partly = {1, {seed, 3, {4}}, 2, 'a', 'b'}, zeros = {0};
    int rows[][3] = {1, 2, 3, seed, 5}, ragged[3][2] = {{1}, seed, 3, {4}};
    pair pairs[] = {1, 2, seed};
    return ALL(of_nest(flat), of_nest(partly), of_nest(zeros), OF_INTS(rows), OF_INTS(ragged), OF_INTS(pairs));
}

CASE(scalars_may_have_braces)
{
    int x = {seed}, y = {2,}, *p = {&x};
    pair both = {{seed}, {4}};
    char text[] = {"braced"};
    return ALL(x, y, *p, both.x, both.y, sizeof text, text[seed & 3]);
}

CASE(values_narrow_without_a_cast)
{
    const double real = seed * 0.1;
    struct { char c; unsigned u; float f; int i; _Bool b; double d; } s = {seed * 3, -1, real, real, seed, seed};
    unsigned char bytes[] = {-1, 256 + 7, seed};
    char high[] = {0xff, 200};
    return ALL(s.c, s.u, bits(s.f), s.i, s.b, bits(s.d), bytes[0], bytes[1], bytes[2], high[0], high[1]);
}

CASE(designators_come_in_any_order)
{
    nest n = {.name[2] = 'z', .weight = seed, .corners[1].y = 4, .tag = 7, .corners[0] = {.y = 1, .x = seed}};
    pair old_style = {y: 3, x: seed};
    return ALL(of_nest(n), old_style.x, old_style.y);
}

CASE(values_continue_after_a_designator)
{
    nest n = {.corners[0].y = seed, 2, 3, 4.5, 'a', .tag = 1, 9};
    int row[] = {[3] = 1, seed, [1] = 7, 8}, rows[3][3] = {[0][2] = 1, seed, 3, [2] = 5, 6};
    return ALL(of_nest(n), OF_INTS(row), OF_INTS(rows));
}

CASE(later_values_replace_earlier_ones)
{
    int row[4] = {1, 2, 3, [1] = seed, [0] = 9};
    nest part = {.corners = {{1, 2}, {3, 4}}, .corners[1].x = seed, .name = "abc", .name[1] = 'X'};
    nest whole = {.corners[0].y = 5, .corners[1].y = 6, .corners[0] = {seed}};
    return ALL(OF_INTS(row), of_nest(part), of_nest(whole));
}

CASE(designators_may_be_computed_or_large)
{
    enum { N = 2 };
    int row[] = {[N + 1] = seed, [sizeof(short)] = 2, ['b' - 'a'] = 3, [N > 1 ? 6 : 0] = 4};
    static const short sparse[] = {[5000] = 7, 8, [4096] = 9};
    char local[4200] = {[4199] = seed, [4097] = 2};
    return ALL(OF_INTS(row), sizeof sparse, sparse[5000 + (seed & 1)], sparse[4095 + (seed & 1)], local[4199 - (seed & 1)],
               local[4097]);
}

CASE(a_designator_may_be_a_range)
{
    int row[8] = {[1 ... 5] = seed, [3] = -1, 9};
    static const pair pairs[4] = {[0 ... 3] = {1, 2}, [2].y = 5};
    static const int rows[3][4] = {[0 ... 1][1 ... 2] = 6};
    return ALL(OF_INTS(row), OF_INTS(pairs), OF_INTS(rows));
}

CASE(a_struct_value_fills_a_member)
{
    const pair p = {seed, 2};
    nest n = {1, p, p, 3}, mixed = {1, 8, 9, p};
    pair pairs[] = {p, 5, 6, [3] = p, (pair){7}}, copy = p;
    struct { pair only; } wrapped = {p};
    return ALL(of_nest(n), of_nest(mixed), OF_INTS(pairs), copy.x, wrapped.only.x);
}

CASE(unions_start_with_any_member)
{
    number first = {seed}, named = {.real = seed}, deep = {.both.y = seed}, last = {.real = 1, .whole = seed};
    number several[] = {1, {.whole = 2}, [3].both = {3, seed}};
    struct { number n; int after; } outer = {seed, 4}, onward = {.n.both.x = 1, 2, seed};
    static const number fixed = {.both = {.y = 3}}, zero = {0};
    return ALL(first.low, bits(named.real), deep.both.x, deep.both.y, last.whole, sizeof several, several[1].whole,
               several[2].low, several[3].both.y, outer.after, onward.n.both.y, onward.after, fixed.both.y, zero.low);
}

CASE(a_string_may_fill_its_array)
{
    char exact[4] = "abcd", roomy[8] = "ab", rows[][3] = {"abc", "d", {'e', 'f'}, [4] = "gh"};
    unsigned char high[] = "\xff\x80";
    signed char low[2] = {"\xfe!"};
    static const char fixed[3] = "xyz";
    nest n[] = {[1].name = "full", {.name = {"ab"}}};
    return ALL(exact[seed & 3], roomy[seed & 7], sizeof rows, rows[seed & 3][2], rows[4][1], high[seed & 1], low[seed & 1],
               fixed[2], of_nest(n[1]), of_nest(n[2]));
}

CASE(empty_braces_give_zeros)
{
    nest n = {}, inner = {seed, {}, 2};
    int row[3] = {};
    return ALL(of_nest(n), of_nest(inner), OF_INTS(row), ((pair){}).y);
}

CASE(an_initializer_sees_its_own_variable)
{
    struct link { struct link *next; size_t size; int value; } ring = {&ring, sizeof ring, seed},
        chain[3] = {{chain + 1, 0, 1}, {&chain[2], 0, 2}, {chain, 0, seed}};
    void *self = &self;
    const struct link fixed = {.value = 5, .next = (struct link *)&fixed};
    return ALL(ring.next->next->value, ring.size, chain->next->next->value, self == &self, fixed.next->value);
}

CASE(an_initializer_runs_each_time)
{
    uint64_t hash = 0;
    for (int k = 0; k < 3; k++) {
        int row[4] = {[2] = k}, *literal = (int[3]){1};
        row[k] += seed, literal[k] += seed;
        hash = ALL(hash, OF_INTS(row), of_ints(literal, 3));
    }
    return hash;
}

/* Asked to clear the padding of such a struct, GCC 12 clears some of its values. */
typedef struct padded { long first; struct { char tag; long value; } rows[6]; long after; char last; } padded;
#define PADDED {-1, {{1, -1}, {2, -2}, {3, -3}, {4, -4}, {5, -5}, {6, seed}}, -7, 8}
static uint64_t of_padded(padded p) { return ALL(p.first, p.rows[0].value, p.rows[1].value, p.rows[5].value, p.after, p.last); }

CASE(a_struct_with_much_padding_keeps_its_values)
{
    padded named = PADDED, *literal = &(padded)PADDED, assigned;
    assigned = (padded)PADDED;
    return ALL(of_padded(named), of_padded(*literal), of_padded(assigned), of_padded((padded)PADDED));
}

static int moved(pair *p, int by) { return p->x += by; }

CASE(compound_literals_are_objects)
{
    int *one = &(int){seed}, *row = (int[]){1, seed, 3};
    pair *p = &(pair){.y = seed}, *q = &(pair){.y = seed};
    char *text = (char[]){"text"};
    ++*one, row[2] += *one, p->y++, text[0] = 'n';
    return ALL(*one, row[2], p->y, q->y, p != q, text[seed & 3], moved(&(pair){1, 2}, seed), ++(int){seed},
               ((pair){1, 2}.x = seed), sizeof(int[]){1, 2, 3}, sizeof (char){1} + 1, (const double[]){1, 2}[seed & 1],
               (int[2][2]){{1, 2}, {3, seed}}[1][1], (nest){.name = "abc"}.name[seed & 3], (number){.whole = seed}.whole);
}

CASE(compound_literals_last_until_their_block_ends)
{
    const pair *chosen = seed & 1 ? &(pair){1, seed} : &(pair){2, seed};
    int *late, **nested = (int *[]){(int[]){1, 2}, &(int){seed}}, calls = 0;
    late = (int[]){seed, 5};
    struct list { int value; struct list *next; } *list = &(struct list){1, &(struct list){seed, &(struct list){3}}};
    const int scribble[8] = {9, 9, 9, 9, 9, 9, 9, seed};
    seed & 2 && (int[]){++calls}[0];
    return ALL(OF_INTS(scribble), chosen->x, late[0], late[1], nested[0][1], *nested[1], list->next->value,
               list->next->next->next == 0, calls);
}

CASE(compound_literals_stand_in_any_statement)
{
    int total = 0, k = 0, *last = 0, same = 0;
    while ((int[]){k, seed}[0] < 3) total += (pair){k++, 1}.x;
    for (int *p = (int[]){1, 2, seed, 0}; *p; p += *&(int){1}) total += *p;
    do total += *(int[]){k}; while (*&(int){--k});
    if (moved(&(pair){seed}, 1) > 2) total++; else if ((char[]){1, 0}[seed & 1]) total--;
    switch (*(int[]){seed & 1}) case 1: total += *(int[]){100};
again:;
    int *p = &(int){k};
    same += p == last, last = p;
    if (++k < 3) goto again;
    return ALL(total, same, *last);
}

CASE(a_compound_literal_may_define_its_type)
{
    const int sum = (struct fresh { int a, b; }){seed, 2}.b + (struct { char c; }){3}.c;
    struct fresh later = {sum, seed};
    return ALL(later.a, later.b, (union { float f; uint32_t u; }){seed}.u, (enum { FIRST, SECOND }){SECOND} + FIRST);
}

static const int table[] = {10, 20, 30, 40};
static const nest fixed_nest = {.corners[1] = {3, 4}, .name = "fix"};
static const int *const addresses[] = {table, &table[1], table + 3, 2 + table, &table[4] - 1, &fixed_nest.corners[1].y,
                                       (const int *)((const char *)table + sizeof(int)), &*table};
static const char *const words[] = {"zero", "one" + 1, &"two"[2], fixed_nest.name};
static const void *const anything = &fixed_nest;
static const int *const *const indirect = &addresses[2];

CASE(static_data_holds_addresses)
{
    const nest *n = anything;
    return ALL(*addresses[seed & 7], *words[seed & 3], of_nest(*n), **indirect, addresses[0] == table);
}

struct state { int value; const struct state *next[2]; };
static const struct state second;
extern const struct state third;
static const struct state first = {1, {&first, &second}};
static const struct state second = {2, {&third, &first}};
const struct state third = {3, {&second, &third}};

CASE(static_data_may_form_cycles)
{
    static const struct state own[2] = {{4, {own + 1, &first}}, {5, {own, &third}}};
    const struct state *at = own;
    uint64_t hash = 0;
    for (int k = 0; k < 10; k++, at = at->next[seed >> k & 1]) {
        hash = mix(hash, at->value);
    }
    return hash;
}

const int declared_twice;
const int declared_twice = 6;
extern const int sized_later[];
static int tentative;
static int tentative = 8;
static int tentative;
static const int never_given;
static const pair never_given_pair;
static int read_before_definition(int k) { return sized_later[k]; }
const int sized_later[] = {4, 5, 6, 7};

CASE(tentative_definitions_are_one_variable)
{
    const int no_value;
    const pair no_values[2];
    static const double zero;
    return ALL(declared_twice, tentative, never_given, never_given_pair.y, bits(zero), read_before_definition(seed & 3),
               sizeof sized_later, sizeof no_value + sizeof no_values);
}

int visible = 11;
static double scales[] = {0.5, 1.5};
static const char *names[] = {"left", "right"};
static pair origin = {3, 4}, *origin_pointer = &origin;
static int *literal_row = (int[]){5, 6, 7, 8};
static const pair *const literal_pair = &(const pair){.y = 9};
static volatile int steady = 12;
static int sum_of(pair *p) { return p->x + p->y; }

CASE(variables_that_nothing_writes_can_be_read)
{
    static int own[] = {1, 2, 3, 4};
    int *through = own;
    return ALL(visible, bits(scales[seed & 1]), names[seed & 1][2], origin_pointer->y, sum_of(&origin), through[seed & 3],
               literal_row[seed & 3], literal_pair->y, steady);
}

static const int *own_table(void) { static const int table[] = {1, 2}; return table; }
static const int *other_table(void) { static const int table[] = {3, 4}; { static const int table = 0; } return table; }

CASE(local_statics_outlive_their_functions)
{
    typedef struct { char c; int n; } local;
    enum { COUNT = 2 };
    int automatic[3];
    static const local items[COUNT] = {{'a', sizeof automatic}, {'b', COUNT}};
    return ALL(own_table()[seed & 1], other_table()[seed & 1], own_table() == own_table(), items[seed & 1].n);
}

static const double folded[] = {1.0 / 3, 1e308 * 10, -0.0, (float)0.1, 1 ? 2.5 : 3, 7 / 2, INFINITY, __builtin_nan("")};
static const long casts[] = {(char)300, (long)-2.7, 1.5 > 1, !0.0, sizeof(nest) << 33, -1U, offsetof(nest, corners[1].y),
                             (size_t)&((nest *)0)->weight};

/* Only gcc calls a function there. */
#ifdef __clang__
static const double root = 1.4142135623730951;
#else
static const double root = sqrt(2.0);
#endif

CASE(static_values_are_computed_at_build_time)
{
    static const struct { unsigned low : 3, high : 9; float f; _Bool b; } fields = {9, -1, 1e-40, 0.5};
    return ALL(bits(folded[seed & 7]), casts[seed & 7], bits(root * seed), fields.low, fields.high, bits(fields.f), fields.b);
}

static const struct counted { int count; short items[]; } counted = {4, {5, 6, 7, 8}};
static const struct { char kind; char text[]; } labelled = {1, "label"};

CASE(a_static_flexible_array_has_its_values)
{
    const struct counted *p = &counted;
    return ALL(sizeof counted, p->items[seed & 3], labelled.text[seed & 3]);
}

struct tally { int rounds, total; };

/* After the jump it is the same object, whose old values the new ones are made of. */
CASE(a_literal_is_made_again_from_itself)
{
    const struct tally start = {0, (int)seed}, *last = &start;
again:
    last = &(struct tally){last->rounds + 1, last->total + 7};
    if (last->rounds < 4) goto again;
    return ALL(last->rounds, last->total);
}

CASE(a_large_array_is_mostly_zeros)
{
    short marks[3000] = {[1] = (short)seed, [2999] = 5};
    return ALL(marks[seed & 1], marks[1500 + seed], marks[2998 + (seed & 1)]);
}

static int halved(int n) { return n / 2; }
static int (*const unprototyped[])() = {halved};
static const int *const wide_text = L"wide";

CASE(static_pointers_lead_to_what_is_near)
{
    static const char letters[] = "abcd";
    static const char *const ends[] = {letters, letters + 3};
    return ALL(*ends[seed & 1], ends[1] - ends[0], unprototyped[0]((int)seed), wide_text[seed & 3]);
}

enum { SHIFT_OF_64 = __builtin_ctz(64), BITS_IN_1000 = 32 - __builtin_clz(1000), ONES_IN_ALL = __builtin_popcountll(-1) };
static const uint64_t known_early[] = {__builtin_bswap16(0x1234), __builtin_bswap32(0x80u), __builtin_bswap64(3), __builtin_parity(7),
                                       __builtin_ffs(-8), __builtin_strlen("four\0more"), __builtin_clzl(1), "text"[2]};

CASE(built_ins_of_constants_are_constants)
{
    const char sized[__builtin_popcount(0x70)] = {1, 2, 3};
    switch (seed & 7) {
    case __builtin_ctz(8): return sizeof sized;
    default: return ALL(SHIFT_OF_64, BITS_IN_1000, ONES_IN_ALL, known_early[seed & 7], known_early[3], sized[2]);
    }
}
