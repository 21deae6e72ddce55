/* Complex numbers, <tgmath.h>, 128-bit integers, and GNU's built-in functions and forms. */
#include <limits.h>
#include <stdlib.h>
#include <tgmath.h>

/* Exact, but blind to the sign of a zero. */
static uint64_t parts(double complex z) { return mix(bits(creal(z) + 0.0), bits(cimag(z) + 0.0)); }
static uint64_t signed_parts(double complex z) { return mix(bits(creal(z)), bits(cimag(z))); }
static uint64_t rough_parts(double complex z) { return mix(roughly(creal(z)), roughly(cimag(z))); }
static double complex from_parts(double x, double y) { union { double p[2]; double complex z; } u = {{x, y}}; return u.z; }

CASE(complex_numbers_compute)
{
    const double complex a = seed + 2 * I, b = 3 - 0.5 * I;
    const float complex c = 0.25f * seed - I;
    return ALL(parts(a + b), parts(a - b), parts(a * b), rough_parts(a / b), parts(-a), parts(+c), parts(c * c), parts(a * c),
               rough_parts(c / (1 + 2 * I)), parts(2 * a), parts(a / 4), parts(1 - a), rough_parts(1 / b), parts(~a),
               parts(I * I), parts(2.5i + 1.0fi));
}

CASE(complex_types_convert)
{
    const float complex single = seed * 0.1 + 0.3 * I;
    const double complex wide = single, from_integer = seed, from_truth = seed > 0;
    const double real = wide;
    const int whole = wide * 10;
    const _Bool imaginary_only = seed * I;
    return ALL(parts(wide), parts(from_integer), parts(from_truth), bits(real), whole, imaginary_only, TYPE_OF(single * 2),
               TYPE_OF(single * 2.0), TYPE_OF(single + wide), TYPE_OF(I), TYPE_OF(seed ? single : 1.0), sizeof single,
               _Alignof(float complex), _Alignof(double complex), parts((float complex)(wide / 3)), parts(seed & 1 ? wide : 2));
}

CASE(complex_numbers_are_tested_and_updated)
{
    double complex z = seed * I;
    float complex w = 1;
    double real = 3;
    int whole = 5, rounds = 0;
    const uint64_t tests = ALL(z == 0, z != 2 * I, !z, z && 1, z || 0, z ? 1 : 2, w == 1, sizeof(z == z));
    z += 1, z *= z, z -= I, z /= 2, w *= z, w += 0.5, real *= z, whole += w;
    for (double complex left = 2 * I; left; left -= I) rounds++;
    return ALL(tests, parts(z), parts(w), bits(real), whole, rounds);
}

CASE(the_parts_of_a_complex_number_are_places)
{
    double complex z = 0, row[2] = {1, I}, *p = row;
    float complex w;
    double real = seed, *imaginary = &__imag__ z;
    __real__ z = seed, *imaginary = 2, __imag__ z += 1, __real w = 4, __imag w = seed, (__real__ *p++)++;
    return ALL(parts(z), parts(w), parts(row[0]), bits(__imag__ *p), bits(__real__ real), bits(__imag__ real),
               bits(__imag__(z * z)), bits(((double *)row)[3]), TYPE_OF(__real__ w));
}

CASE(a_real_operand_has_no_imaginary_part)
{
    const double complex infinite = from_parts(INFINITY, seed), negative_zero = from_parts(seed, -0.0);
    return ALL(signed_parts(infinite * 2.0), signed_parts(2.0 * infinite), signed_parts(infinite / 2.0), signed_parts(negative_zero + 1.0),
               signed_parts(negative_zero - 1.0), signed_parts(-negative_zero), signed_parts(conj(negative_zero)));
}

static int is_infinite(double complex z) { return isinf(creal(z)) || isinf(cimag(z)); }

CASE(complex_infinities_survive)
{
    const double complex infinite = from_parts(INFINITY, NAN), finite = from_parts(seed, 1), zero = from_parts(0, seed * 0);
    const double complex huge = from_parts(1e300, 1e300), tiny = from_parts(1e-300, 1e-300);
    return ALL(is_infinite(infinite * finite), is_infinite(infinite / finite), is_infinite(finite / zero), finite / infinite == 0,
               rough_parts(huge * (seed & 7) / huge), rough_parts(tiny / tiny), signed_parts(cproj(infinite)) != 0,
               rough_parts((float complex)(1e30f + 1e30f * I) / (float complex)(1e30f * (1 + (seed & 1)) * I)));
}

static const double complex roots[] = {1, I, -1, -1.0 * I, [5] = 0.5 + 0.25 * I, (1 + 2 * I) * (3 - I)};
typedef struct wave { char tag; float complex amplitude; double complex row[2]; } wave;
static float complex turned(float complex z, int by) { return z * (float complex)roots[by & 3]; }

CASE(complex_numbers_are_stored_and_passed)
{
    wave a = {1, seed, {[1] = 2 * I}}, b;
    volatile double complex shaky = seed + I;
    const double complex *literal = &(double complex){seed};
    b = a, b.amplitude *= I, shaky += 1;
    return ALL(sizeof a, parts(b.amplitude), parts(b.row[0]), parts(b.row[1]), parts(turned(seed, seed)), parts(roots[seed & 3]),
               parts(roots[4 + (seed & 1)]), parts(roots[6]), parts(shaky), parts(*literal), parts(__builtin_complex(1.0, (double)seed)));
}

CASE(the_functions_of_complex_h_work)
{
    const double complex z = 0.3 * (seed % 5) + 0.1 + 0.7 * I;
    return ALL(roughly(cabs(z)), roughly(carg(z)), rough_parts(cexp(z)), rough_parts(clog(z)), rough_parts(csqrt(z)),
               rough_parts(cpow(z, 1.5 + I)), rough_parts(csin(z)), rough_parts(ccos(z)), rough_parts(ctan(z)), rough_parts(csinh(z)),
               rough_parts(ccosh(z)), rough_parts(ctanh(z)), rough_parts(casin(z)), rough_parts(cacos(z)), rough_parts(catan(z)),
               rough_parts(casinh(z)), rough_parts(cacosh(z)), rough_parts(catanh(z)), rough_parts(csqrt(from_parts(-4, -0.0))));
}

CASE(their_float_forms_work)
{
    const float complex z = 0.3f * (seed % 5) + 0.1f + 0.7f * I;
    return ALL(roughly(cabsf(z)), roughly(cargf(z)), rough_parts(cexpf(z)), rough_parts(clogf(z)), rough_parts(csqrtf(z)),
               rough_parts(cpowf(z, 2)), rough_parts(csinf(z)), parts(conjf(z)), bits(crealf(z)), bits(cimagf(z)), parts(cprojf(z)));
}

CASE(tgmath_chooses_by_type)
{
    const float single = (seed & 7) + 2;
    const double wide = single;
    const float complex z = single * I;
    int exponent;
    return ALL(TYPE_OF(sqrt(single)), TYPE_OF(sqrt(wide)), TYPE_OF(sqrt(seed)), TYPE_OF(sqrt(z)), TYPE_OF(pow(single, single)),
               TYPE_OF(pow(single, 2)), TYPE_OF(pow(z, wide)), TYPE_OF(fabs(z)), TYPE_OF(lround(single)), TYPE_OF(creal(single)),
               TYPE_OF(ldexp(single, 2)), bits(sqrt(single)), bits(sqrt(wide)), bits(fma(single, 0.1f, single)), roughly(fabs(z)),
               rough_parts(exp(z)), bits(fmax(single, 4)), bits(frexp(single, &exponent)), bits((sqrt)(single)), bits(floor(seed)));
}

CASE(math_built_ins_and_their_pointers_work)
{
    const double x = (seed & 15) + 0.5;
    double (*const functions[])(double) = {floor, ceil, sqrt, fabs};
    return ALL(bits(__builtin_sqrt(x)), bits(__builtin_fabsf(-x)), bits(__builtin_copysign(x, seed)), bits(__builtin_floor(-x)),
               bits(__builtin_fma(x, 0.1, 1)), bits(__builtin_inf()), bits(__builtin_huge_valf()), !!__builtin_isnan(x),
               __builtin_isinf_sign(-x * 1e308 * 1e10), !!__builtin_signbit(-x), roughly(__builtin_sin(x)), roughly(__builtin_powf(x, 0.3f)),
               __builtin_abs(seed), __builtin_llabs(seed), bits(functions[seed & 3](x)), __builtin_fpclassify(1, 2, 3, 4, 5, x),
               bits(__builtin_fmin(x, 3)), __builtin_lrint(x));
}

void sincos(double, double *, double *);
void sincosf(float, float *, float *);

CASE(sincos_gives_both)
{
    double sine, cosine;
    float both[2];
    sincos(seed, &sine, &cosine);
    sincosf(seed & 7, both, both + 1);
    return ALL(roughly(sine), roughly(cosine), roughly(both[0]), roughly(both[1]));
}

typedef unsigned __int128 u128;
static uint64_t halves(u128 x) { return mix(x >> 64, x); }
static const u128 large = (u128)0x0123456789abcdef << 64 | 0xfedcba9876543210;

CASE(wide_integers_compute)
{
    const __int128 a = (__int128)seed * INT64_MAX;
    __uint128_t b = large * (uint64_t)seed;
    const __int128_t negative = -(__int128)large;
    b += a, b ^= b >> 67, b++, b <<= seed & 127;
    return ALL(halves(a), halves(b), halves(a >> 70), halves(~b), halves(large / ((uint64_t)seed | 1)), halves(large % (b | 1)),
               halves(negative / (seed | 1)), halves(negative % (seed | 1)), a < 0, b > large, a < 1ULL, !b, (_Bool)((u128)seed << 64),
               TYPE_OF(a + 1ULL), TYPE_OF(a + b), sizeof a, _Alignof(u128));
}

CASE(wide_integers_convert_and_are_stored)
{
    struct { char c; __int128 x; u128 row[2]; } s = {1, seed, {[1] = large}};
    int chosen = 0;
    switch (s.x) { case -1: chosen = 1; break; case 2: chosen = 2; }
    return ALL(sizeof s, halves(s.x), halves(s.row[seed & 1]), bits(s.x * 0x7fffffffffffffff), bits((float)(large + seed)),
               halves((__int128)(seed * 1e25)), halves((u128)(float)((seed & 7) * 1e30)), (short)s.x, chosen);
}

CASE(bit_built_ins_work)
{
    const uint64_t x = (uint64_t)seed * 0x0101234500000670, some = x | 1ULL << 40 | 1 << 12;
    return ALL(__builtin_popcount(x), __builtin_popcountl(x), __builtin_popcountll(seed), __builtin_clz(some), __builtin_clzl(some),
               __builtin_ctz(some), __builtin_ctzll(some << 20), __builtin_ffs(seed), __builtin_ffsll(x << 30), __builtin_parity(x),
               __builtin_parityll(x), __builtin_clrsb(seed), __builtin_clrsbll(seed), __builtin_bswap16(seed), __builtin_bswap32(x),
               __builtin_bswap64(x), TYPE_OF(__builtin_bswap16(1)), TYPE_OF(__builtin_clzll(1)), sizeof(char[__builtin_popcount(7)]));
}

#define OVERFLOWS(operation, type, a, b) ({ type r; const int over = __builtin_##operation##_overflow(a, b, &r); mix(over, r); })

CASE(overflow_built_ins_compute_exactly)
{
    const int n = seed;
    return ALL(OVERFLOWS(add, int, INT_MAX - 2, n), OVERFLOWS(sub, unsigned, 3, n), OVERFLOWS(mul, long, LONG_MAX / 3, n),
               OVERFLOWS(add, signed char, n, 125), OVERFLOWS(mul, unsigned short, n, n), OVERFLOWS(add, uint64_t, UINT64_MAX, n),
               OVERFLOWS(sub, int64_t, (uint64_t)n, UINT64_MAX), OVERFLOWS(mul, uint64_t, UINT64_MAX, (uint64_t)n),
               OVERFLOWS(mul, int64_t, INT64_MIN, n), OVERFLOWS(mul, unsigned, n, -1), OVERFLOWS(sadd, int, INT_MIN, n),
               OVERFLOWS(uadd, unsigned, n, 2), OVERFLOWS(usubl, unsigned long, 2, n), OVERFLOWS(smulll, long long, n, 1LL << 62),
               OVERFLOWS(umul, unsigned, n, 1U << 30), OVERFLOWS(ssubl, long, LONG_MIN + 2, n));
}

CASE(built_ins_answer_at_build_time)
{
    int calls = 0, row[4] = {1, 2, 3, seed};
    __builtin_choose_expr(sizeof(int) == 4, calls, 1.0) = 5;
    __builtin_prefetch(row);
    if (seed > 5000) __builtin_unreachable();
    const long expected = __builtin_expect(calls++ + seed, 0);
    const int *aligned = __builtin_assume_aligned(&row[0], 4);
    return ALL(__builtin_types_compatible_p(int, const int), __builtin_types_compatible_p(long, long long),
               __builtin_types_compatible_p(int[], __typeof__(row)), __builtin_types_compatible_p(char *, const char *),
               __builtin_constant_p(3 * 4), __builtin_constant_p(calls++), sizeof __builtin_choose_expr(0, 1.0, (char)1),
               expected, aligned[3], calls, TYPE_OF(__builtin_expect(1, 1)));
}

CASE(typeof_takes_types_and_expressions)
{
    const short fixed = seed;
    int row[3] = {1, 2, 3};
    __typeof__(int *) a = row, b = row + 1;
    __typeof__(int[2]) pairs[2] = {{1, 2}, {3, seed}};
    __typeof(row) copy = {seed};
    __typeof__(fixed + 0) promoted = 70000;
    __typeof__((row[0])) not_a_reference = row[0];
    __typeof__(__typeof__(char) *) text = "text";
    __typeof__(halves) *function = halves;
    __auto_type unqualified = fixed;
    __auto_type decayed = row;
    const __auto_type letter = 'a';
    not_a_reference++, unqualified++;
    return ALL(*a + *b, sizeof pairs, sizeof copy, promoted, row[0], text[1], function(seed), unqualified, sizeof decayed, sizeof letter);
}

CASE(a_conditional_may_leave_out_its_middle)
{
    int k = seed, fallback = 9, *none = 0;
    const char small = seed;
    const int once = k++ ?: 7;
    return ALL(once, k, *(none ?: &fallback), bits(seed * 0.5 ?: 3), bits(small ?: 2.5), sizeof(small ?: small), 0 ?: seed ?: 4,
               sizeof(char[0 ?: 3]));
}
