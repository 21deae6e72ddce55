/* Operators, conversions, enums, literals and the types of expressions. */
#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <uchar.h>
#include <wchar.h>

CASE(truth_values_are_ints)
{
    const int a = seed, b = 3;
    return ALL(sizeof(a < b), sizeof((a < b)), sizeof((((a == b)))), sizeof !a, sizeof(a && b), sizeof(a || b),
               sizeof(!&a), sizeof(1.0 > a), sizeof(0, a != b), _Alignof(__typeof__(a >= b)), TYPE_OF(a <= b), a < b);
}

CASE(a_variable_of_a_comparisons_type_holds_an_int)
{
    __typeof__(seed < 2) wide = seed + 300;
    __auto_type deduced = seed < 2;
    __typeof__(!seed) row[3] = {7, 8, seed};
    deduced += 1000;
    return ALL(wide, deduced, sizeof row, row[2], ~(seed > 0), -(seed > 0), (seed > 0) << 20);
}

CASE(conditionals_promote)
{
    const char x = seed, y = 2;
    const short s = 3;
    const bool yes = true, no = false;
    const unsigned u = 1;
    __auto_type chosen = seed ? x : y;
    chosen += 1000;
    return ALL(sizeof(seed ? x : y), sizeof(seed ? s : s), sizeof(seed ? yes : no), TYPE_OF(seed ? 1.0f : 1), chosen,
               seed & 1 ? -1 : u, bits((seed & 1 ? 1 : 2.0) / 4), sizeof(seed ? 'a' : 'b'));
}

CASE(commas_and_conditionals_make_arrays_pointers)
{
    char row[40] = {1, 2}, other[40] = {3, 4};
    return ALL(sizeof(0, row), sizeof(seed ? row : other), sizeof(seed ? "abc" : "def"), sizeof(row), sizeof(+*row),
               sizeof(row + 0), sizeof *&row, sizeof(0, *row), sizeof(*row = 1), (seed & 1 ? row : other)[1]);
}

CASE(narrow_integers_promote)
{
    const unsigned char byte = seed;
    const signed char small = seed;
    const unsigned short half = seed;
    return ALL(~byte, -half, byte << 8, small >> 1, byte - 256, (unsigned)half * half, TYPE_OF(+byte), TYPE_OF(half + half),
               TYPE_OF(byte << 1L), TYPE_OF(1U + 1L), TYPE_OF(1UL + 1LL), TYPE_OF(1L + 1LL), small < 1U, small < 1UL,
               -1L < 1U, (char)seed);
}

CASE(compound_assignments_convert_twice)
{
    unsigned char byte = seed;
    signed char small = 100;
    int whole = seed;
    unsigned positive = 10;
    float single = 16777216;
    short half = -7;
    byte += 300, byte >>= 1, small += 100, whole *= 1.5, whole -= 0.25f, positive /= -2L, single += 1.0000001;
    half %= 5U, half <<= 2;
    return ALL(byte, small, whole, positive, bits(single), half, TYPE_OF(byte += 1));
}

CASE(an_assignment_has_the_stored_value)
{
    unsigned char byte;
    float single;
    bool truth;
    int a, b;
    const int first = byte = seed + 256, second = truth = seed * 256;
    const double third = single = 0.1 * seed;
    a = b = byte = -1;
    return ALL(first, second, bits(third), a, b);
}

CASE(bools_count)
{
    bool up = seed & 1, down = seed & 2, both[2] = {0, 1};
    struct { bool flag; bool bit : 1; } s = {seed & 4, seed & 1};
    const int was_up = up++, now_down = --down, was_down = down--;
    ++both[seed & 1], s.flag--, s.bit++;
    both[1] -= 1, both[0] *= 0.5;
    return ALL(up, down, was_up, now_down, was_down, both[0], both[1], s.flag, s.bit, sizeof up++);
}

CASE(anything_scalar_converts_to_bool)
{
    int x;
    int *pointer = seed & 1 ? &x : 0;
    const bool from_pointer = pointer, from_real = seed * 0.001, from_wide = (uint64_t)seed << 40, row[] = {2, 0.5, &x};
    return ALL(from_pointer, from_real, from_wide, row[0], row[1], row[2], (bool)-0.0, TYPE_OF(true), sizeof false);
}

CASE(reals_and_integers_convert)
{
    const uint64_t large = UINT64_MAX - (uint64_t)(seed & 0xfff) * 4097;
    const double real = seed * 1.7;
    return ALL((int)real, (long)-real, (unsigned char)(seed & 127) * 1.9 > 3, bits(large), bits((float)large),
               (uint64_t)(1e19 + seed * 4096.0), (unsigned)(4e9 + seed), (unsigned)-0.9, bits((float)real),
               bits((float)(16777217 + seed)), bits((int64_t)large), (short)(float)seed);
}

CASE(floats_stay_floats)
{
    float x = seed * 0.1f;
    const float sum = x + 1e8f - 1e8f, mixed = x * 0.1, quotient = x / 3;
    x++, --x;
    return ALL(bits(sum), bits(mixed), bits(quotient), bits(x), TYPE_OF(x * 2), TYPE_OF(x * 2.0), TYPE_OF(x + 1UL), TYPE_OF(-x));
}

CASE(zeros_keep_their_signs)
{
    const double zero = seed * 0.0;
    return ALL(bits(zero), bits(-zero), bits(0 - zero), bits(-(double)(seed & 1)), bits(zero + 0.0), bits(zero - 0.0),
               bits(-0.0 - zero), bits(- -zero), bits(+zero), !zero);
}

/* Some compilers make a negation of this. */
CASE_GIVING(zero_less_an_integer_zero_is_positive, seed & 1 ? ALL(bits(-1), bits(-1)) : ALL(0, 0))
{
    const int whole = seed & 1;
    return ALL(bits(0.0 - whole), bits(0.0f - (float)whole));
}

CASE(nans_compare_false)
{
    const double huge = DBL_MAX * (2 + (seed & 1)), nan = huge - huge;
    return ALL(nan < 1, !(nan >= 1), nan != nan, nan == nan, !nan, nan ? 1 : 2, nan && 1, bits(huge), bits(1 / huge),
               bits(DBL_MIN / (4 + (seed & 3))), bits(FLT_MIN / (float)(4 + (seed & 3))));
}

CASE(division_and_shifts)
{
    const int x = seed;
    return ALL(x / 7, x % 7, x / -7, x % -7, x >> 3, (unsigned)x >> 31, 1U << (x & 31), 1ULL << (x & 63), x / 2U,
               (INT_MIN + (x & 7)) / 3, INT64_MIN % (seed & 7 | 2), -(unsigned)x, (uint64_t)seed % 1000003);
}

CASE(precedence_survives_printing)
{
    int a = seed, b = 3, c = 5, *p = &b;
    const int first = a - (b - c), second = a - -b + +c - - -a, third = (a & b) == c, fourth = a & (b == c);
    const int fifth = (a ? b : c) ? 1 : a ? 2 : 3, sixth = (a, b), seventh = a ? c++, c : b, eighth = a / *p;
    const int ninth = a+++b, tenth = c---b, eleventh = -(a + b) * -(-c), twelfth = a < b < c;
    return ALL(first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh, twelfth, a / (b * c),
               a % (c % b + 1), (b << 1) + c, b << (1 + (c & 1)), !(a == b), sizeof(int) + 1, sizeof(a) * b, a < b > (c));
}

CASE(logic_stops_early)
{
    int calls = 0;
    const int both = seed > 0 && ++calls, either = seed > 3 || (calls += 10);
    seed & 1 ? (void)(calls += 100) : (void)0;
    (void)(seed & 2 and (calls xor_eq 1000)), (void)sizeof(calls++), (void)(__typeof__(calls++))0;
    return ALL(both, either, calls, not seed, compl seed bitand 7);
}

CASE(digraphs_are_brackets)
<%
    int row<:3:> = <%1, seed, 3%>;
    return row<:1:> + 2<:row:>;
%>

CASE(integer_constants_have_their_types)
{
    return ALL(TYPE_OF(2147483647), TYPE_OF(2147483648), TYPE_OF(0x80000000), TYPE_OF(020000000000), TYPE_OF(0x100000000),
               TYPE_OF(0x8000000000000000), TYPE_OF(4294967296U), TYPE_OF(1lu), TYPE_OF(1LLU), TYPE_OF(0xffffffffffffffffLL),
               TYPE_OF(-2147483648), TYPE_OF(INT_MIN), TYPE_OF(sizeof 1), TYPE_OF(UINT64_C(1)), 0b101 + 017 + 0XfL + seed,
               -0x80000000 > seed, 0xE + 1, 18446744073709551615U, INT64_MIN);
}

CASE(real_constants_keep_their_bits)
{
    return ALL(bits(0x1.8p1 * seed), bits(0x.1p-1070), bits(1.e2f), bits(.1F), bits(1e-45f), bits(0.1 + seed), bits(1E+22),
               bits(2.2250738585072011e-308), bits(9007199254740993.0), bits(1.00000005960464477539062501f), bits(09.5),
               bits(DBL_MAX), bits(DBL_EPSILON), bits(DBL_TRUE_MIN), bits(FLT_MAX), FLT_EVAL_METHOD, DBL_MANT_DIG);
}

CASE(character_constants_are_ints)
{
    return ALL(sizeof 'a', TYPE_OF('a'), '\377', '\xff' + seed, '\0', '\'', '"', '\\', '\?', '\a' + '\b' + '\f' + '\v', '\e',
               'ab', 'abcd', L'\xffff', TYPE_OF(L'a'), TYPE_OF(u'a'), TYPE_OF(U'a'), u'\u20ac', U'\U0001F600', L'é');
}

CASE(strings_are_arrays_of_char)
{
    char *plain = "writable by type", *chosen = seed & 1 ? "odd" : "even";
    const char joined[] = "a\0b" "\x41" "B\1234" "\x7f" "f?" "?/" "\"\\\n";
    uint64_t hash = 0;
    for (size_t k = 0; k < sizeof joined; k++) {
        hash = mix(hash, joined[k]);
    }
    return ALL(hash, plain[seed & 15], chosen[1], TYPE_OF("a"), TYPE_OF(u8"a"), sizeof "", sizeof u8"é€", "é"[seed & 1],
               (seed & 3)["wxyz"], *"q", sizeof *&"abc", (*&"abc")[1], u8"\u00e9"[0], "/* // */"[seed & 7], "\xff"[0]);
}

CASE(wide_strings_are_arrays_of_integers)
{
    const wchar_t wide[] = L"a€" "b\x1234", *pointer = L"pointed";
    const char16_t halves[] = u"x\U0001F600";
    const char32_t wholes[6] = U"é\U0001F600";
    const int *as_ints = L"int";
    const unsigned short *as_shorts = u"short";
    unsigned exact[2] = U"ab";
    return ALL(sizeof wide, wide[seed & 3], pointer[seed & 7], sizeof halves, halves[seed & 3], wholes[seed & 3],
               as_ints[seed & 3], as_shorts[seed & 3], exact[seed & 1], TYPE_OF(*L"a"), TYPE_OF(L"a"), sizeof("a" L"b"));
}

CASE(a_function_knows_its_name)
{
    const char *name = __func__;
    return ALL(sizeof __func__, name[seed & 15], __FUNCTION__[seed & 7], TYPE_OF(__func__), __LINE__);
}

enum colour { RED, GREEN = 5, BLUE, DARK = -2, DARKER, };
enum counted { ZERO, ONE, TWO };
enum packed_after { TINY, SMALL = 200 } __attribute__((packed));
enum __attribute__((packed)) packed_before { BELOW = -1, ABOVE = 200 };
enum past_int { MODEST = 1, LARGE = 0x80000000 };
enum past_unsigned { NEGATIVE = -1, HUGE_ONE = 0x100000000 };

CASE(enums_are_integers)
{
    enum colour c = seed;
    enum counted n = 1, *pointer = &n;
    unsigned *as_unsigned = &n;
    c++, c += 2, c |= BLUE, --n, *pointer += 77, ++*as_unsigned;
    for (enum counted k = ZERO; k <= TWO; k++) {
        c = c + k;
    }
    return ALL(c, n, DARKER, sizeof RED, TYPE_OF(RED), TYPE_OF(c), TYPE_OF(n), n - 100 < 0, ONE - 100 < 0, (enum counted)-1 > 0,
               TYPE_OF(seed ? RED : ONE), bits(c * 0.5));
}

CASE(packed_enums_are_small)
{
    struct { enum packed_after a, b; enum packed_before c; } s = {seed, SMALL, seed};
    return ALL(sizeof(enum packed_after), sizeof(enum packed_before), sizeof s, sizeof TINY, s.a, s.b - 300, s.c, TYPE_OF(s.a),
               TYPE_OF(s.c));
}

CASE(a_small_constant_beside_a_large_one_is_an_int)
{
    const enum past_int variable = MODEST;
    const int x = seed;
    return ALL(MODEST - 2 < 0, x < MODEST, TYPE_OF(MODEST), TYPE_OF(LARGE), variable - 2 < 0, sizeof(enum past_unsigned),
               sizeof NEGATIVE, sizeof HUGE_ONE, HUGE_ONE + x, LARGE + x);
}

CASE(constant_expressions_fold_as_they_run)
{
    enum {
        CAST = (int)2.9, WRAPPED = (unsigned char)-1, SHIFTED = -16 >> 2, CHOSEN = 0 ? 1 / 0 : 4, STOPPED = 0 && 1 / 0,
        MIXED = -1 < 1U, SIZED = sizeof(char[3][5]), LETTER = 'z' - 'a', OFFSET = offsetof(struct { char c; double d[3]; }, d[2]),
        NEXT, TRUTH = (_Bool)4, ALIGNED = alignof(max_align_t), SELF = NEXT * 2, REMAINDER = -7 % 4
    };
    _Static_assert(CAST == 2 && sizeof(1 < 2) == 4, "as in " "C");
    char row[SIZED - CAST];
    return ALL(CAST, WRAPPED, SHIFTED, CHOSEN, STOPPED, MIXED, LETTER, OFFSET, NEXT, TRUTH, ALIGNED, SELF, REMAINDER,
               sizeof row + seed, sizeof(long double), sizeof 1.0L);
}

static int twice(int x) { return 2 * x; }
static int thrice(double x) { return 3 * x; }

CASE(generic_selections_see_converted_types)
{
    typedef struct { int x; } boxed;
    const int fixed = seed;
    volatile short changing = 1;
    int row[2] = {0}, target = 0, calls = 0;
    _Generic(1.0, double: target, default: calls) = 9;
    return ALL(TYPE_OF(fixed), TYPE_OF(changing), TYPE_OF(row), TYPE_OF(&fixed), TYPE_OF((const int)1), target,
               _Generic(twice, int (*)(int): 1, default: 2), _Generic(&row, int (*)[3]: 1, int (*)[2]: 2),
               _Generic((boxed){1}, boxed: 1, default: 2), _Generic(calls++, default: 5, long: calls++), calls,
               _Generic(fixed, int: twice, double: thrice)(fixed), _Generic(fixed, const int: 1, int: 2),
               _Generic(1.0f, long double: 1.0L, float: 3), TYPE_OF(row - row), sizeof _Generic(0, int: row));
}

CASE(conditionals_join_pointer_types)
{
    int x = seed, *plain = &x;
    const int *constant = &x;
    void *any = &x;
    int *joined = seed & 1 ? any : plain, *maybe = seed & 2 ? plain : (void *)0;
    return ALL(TYPE_OF(seed ? plain : constant), TYPE_OF(seed ? any : constant), TYPE_OF(seed ? plain : (void *)0),
               TYPE_OF(seed ? 0 : plain), TYPE_OF(seed ? plain : (void *)(seed * 0)), *joined, maybe ? *maybe : 7,
               *(seed & 4 ? plain : NULL ? NULL : plain), sizeof NULL, TYPE_OF(NULL));
}

CASE(volatile_objects_compute)
{
    volatile int x = seed, y;
    volatile double real = 0.5;
    int *volatile pointer = (int[]){1, 2, 3};
    const int stored = y = x + 1, grown = x += 2, before = x++;
    real *= x, real++, pointer++, x;
    return ALL(stored, grown, before, x, y, bits(real), *pointer);
}

CASE(a_choice_by_a_constant_has_no_qualifier)
{
    const int one = (int)seed, other = 2;
    __typeof__(1 ? one : other) chosen = one;
    __typeof__(&chosen) place = &chosen;
    chosen += other;
    return ALL(chosen, TYPE_OF(place));
}

typedef enum heading heading;
typedef enum tiny tiny;
struct course { heading *now; };
enum heading { HEADING_BACK = -1, HEADING_ON = 1 };
enum __attribute__((packed)) tiny { TINY_ONE = 1 };

CASE(an_enum_is_named_before_it_is_defined)
{
    heading way = seed & 1 ? HEADING_BACK : HEADING_ON;
    const struct course plan = {&way};
    return ALL(way < 0, *plan.now / 2, (int64_t)way, sizeof(tiny));
}
