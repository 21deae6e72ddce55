/*
 * The orders that C leaves open. Operands, arguments and initialisers go from left to right. An assignment evaluates its
 * right side, and then its place.
 *
 * `note` adds a digit to a log, so each case states the order as a decimal number.
 */
#include <math.h>
#include <string.h>

typedef struct pair { int x, y; } pair;

static int note(int64_t *log, int digit) { *log = *log * 10 + digit; return digit; }
static int next(int *state) { return ++*state; }
static int digits(int a, int b, int c) { return 100 * a + 10 * b + c; }

/* The log starts as the seed, so that it is not known at build time. */
#define N(digit) note(&seed, digit)

CASE_GIVING(arguments_go_left_to_right, seed * 100000 + 12345)
{
    digits(N(1), digits(N(2), N(3), 0), (N(4), N(5)));
    return seed;
}

CASE_GIVING(each_argument_has_its_own_value, digits(seed + 1, seed + 2, seed + 3))
{
    int state = seed;
    return digits(next(&state), next(&state), next(&state));
}

CASE_GIVING(operands_go_left_to_right, seed * 1000000000 + 123456789)
{
    volatile int sink = N(1) + N(2) * N(3) - (N(4) << N(5)) / N(6) < (N(7) & -N(8) | N(9));
    return seed;
}

CASE_GIVING(a_variable_is_read_in_its_turn, ALL(2 * seed + 1, 2 * seed + 4, digits(seed + 2, seed + 3, seed + 3)))
{
    int state = seed;
    const int before = state + next(&state), after = next(&state) + state;
    return ALL(before, after, digits(state, next(&state), state));
}

CASE_GIVING(memory_is_read_in_its_turn, ALL(-1, -1, seed + 2))
{
    pair p = {seed, 0}, *pointer = &p;
    const int member = pointer->x - next(&p.x), item = (&p.x)[0] - next(&pointer->x);
    return ALL(member, item, p.x);
}

static int first_member(pair p, int ignored) { return p.x; }

CASE_GIVING(a_struct_argument_is_copied_in_its_turn, seed)
{
    pair p = {seed, 0};
    return first_member(p, next(&p.x));
}

static int (*noted_function(int64_t *log))(int, int, int) { note(log, 1); return digits; }

CASE_GIVING(the_function_comes_before_its_arguments, seed * 1000 + 123)
{
    noted_function(&seed)(N(2), 0, N(3));
    return seed;
}

CASE_GIVING(subscripts_go_left_to_right, seed * 1000000 + 123456)
{
    int rows[9][9] = {0};
    volatile int sink = (rows + N(1))[N(2)][N(3)];
    sink = N(4)[rows[N(5)] + 0 * N(6)];
    return seed;
}

CASE_GIVING(an_assignment_starts_on_the_right, seed * 1000000 + 123456)
{
    int row[9];
    row[N(2)] = N(1);
    row[N(6)] = row[N(5)] = N(3) + N(4);
    return seed;
}

CASE_GIVING(a_compound_assignment_starts_on_the_right, ALL(seed * 100 + 12, 2 * seed + 2))
{
    int row[9] = {0}, state = seed;
    row[N(2)] += N(1);
    state += next(&state);
    return ALL(seed, state);
}

static pair noted_pair(int64_t *log, int digit) { return (pair){note(log, digit), 0}; }

CASE_GIVING(any_kind_of_place_comes_second, seed * 100000000 + 12345678)
{
    pair pairs[9];
    struct { unsigned field : 4; _Bool flag; double _Complex z; } items[9] = {0};
    pairs[N(2)] = noted_pair(&seed, 1);
    items[N(4)].field |= N(3);
    (items + N(6))->flag = N(5);
    items[N(8)].z *= N(7);
    return seed;
}

CASE_GIVING(the_place_sees_what_the_right_side_did, ALL(0, 1, seed))
{
    int row[2] = {0}, k = 0;
    row[k] = next(&k);
    return ALL(row[0], row[1], seed);
}

CASE_GIVING(initializers_go_left_to_right, seed * 100000000 + 12345678)
{
    int row[] = {N(1), N(2)}, lone = N(3);
    struct { pair p; int z; } nested = {{N(4), N(5)}, N(6)};
    first_member((pair){N(7), N(8)}, 0);
    return seed;
}

CASE_GIVING(designated_values_go_as_they_are_written, ALL(seed * 100000 + 12345, 2, 1, 5, 3))
{
    pair p = {.y = N(1), .x = N(2)};
    int row[3] = {[2] = N(3), [0] = N(4), N(5)};
    return ALL(seed, p.x, p.y, row[1], row[2]);
}

CASE_GIVING(the_librarys_arguments_go_left_to_right, seed * 100000000 + 12345678)
{
    char bytes[16];
    int sum;
    volatile double sink = fma(N(1), N(2), N(3));
    memset(bytes + N(4), N(5), N(6));
    __builtin_add_overflow(N(7), N(8), &sum);
    return seed;
}

CASE_GIVING(other_numbers_go_left_to_right, seed * 100000000 + 12345678)
{
    volatile double sink = (double _Complex)N(1) * N(2) / (double _Complex)N(3);
    sink = (__int128)N(4) * N(5);
    sink = (double)N(6) - (double)N(7) - N(8);
    return seed;
}

CASE_GIVING(statement_expressions_wait_their_turn, seed * 10000000 + 1234567)
{
    digits(N(1), ({ N(2); N(3); }), N(4));
    volatile int sink = N(5) + (int[]){N(6)}[0] + ({ N(7); });
    return seed;
}

CASE_GIVING(conditions_keep_the_order_in_each_round, seed * 100000000 + 12341234)
{
    for (int k = 0; k < 2 && N(1) < N(2); k += N(3) - N(4) + 2) {}
    return seed;
}

CASE_GIVING(only_the_chosen_branch_runs, seed & 1 ? seed * 10000 + 1236 : seed * 10000 + 1456)
{
    const int odd = seed & 1;
    digits(N(1), odd ? N(2) + N(3) : N(4) + N(5), N(6));
    return seed;
}
