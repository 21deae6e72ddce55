/* rq_print against glibc's snprintf. */
#include "reference.h"

#include <float.h>

/* The system's headers would also declare the functions under test. */
void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);
int abs(int), vsnprintf(char *, size_t, const char *, va_list);
long labs(long);

#ifndef ROUNDS
#define ROUNDS 10000
#endif

typedef struct output {
    char bytes[4096];
    int size, calls;
} output;

static output printed, expected;

static void print_to(output *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    out->size += vsnprintf(out->bytes + out->size, sizeof out->bytes - (size_t)out->size, format, values);
    out->calls++;
    va_end(values);
    assert_in_range(out->size, 0, sizeof out->bytes - 1);
}

#define printf(...) print_to(&printed, __VA_ARGS__)
#include "library/printing.h"

#define PRINT(format, ...) \
    rq_print(format, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

/* Compares what was printed and returned since the last check with `expected`. */
static void check_printed(const char *format, int result)
{
    const bool same = printed.size == expected.size && memcmp(printed.bytes, expected.bytes, (size_t)printed.size) == 0;
    const int size = expected.size;

    printed.size = printed.calls = expected.size = 0;
    if (!same) {
        fail_msg("'%s' printed '%s', and not '%s'", format, printed.bytes, expected.bytes);
    }
    assert_int_equal(result, size);
}

static void check_text(const char *bytes, int result)
{
    print_to(&expected, "%s", bytes);
    check_printed(bytes, result);
}

/* A conversion of the third argument with random flags. Its stars, or else a %d each, take the first two. */
static const char *random_format(const char *length, const char *letters)
{
    static const char *const widths[] = {"", "", "1", "9", "30", "*"};
    static const char *const precisions[] = {"", "", ".", ".1", ".4", ".17", ".*", ".*"};
    static output made;
    const char *width = widths[random_between(0, COUNT(widths) - 1)];
    const char *precision = precisions[random_between(0, COUNT(precisions) - 1)];

    made.size = 0;
    print_to(&made, "%s%s[%%", strchr(width, '*') ? "" : "%d ", strchr(precision, '*') ? "" : "%d ");
    for (int flags = random_between(0, 3); flags > 0; flags--) {
        print_to(&made, "%c", "-+ #0'"[random_between(0, 5)]);
    }
    print_to(&made, "%s%s%s%c]", width, precision, length, letters[random_between(0, (int)strlen(letters) - 1)]);
    return made.bytes;
}

#define check_random_format(length, letters, wrapper, value)                                     \
    do {                                                                                         \
        const char *format = random_format(length, letters);                                     \
        const int first = random_between(-20, 20);                                               \
        const int second = random_between(-3, random_between(0, 30) ? 20 : 1100);                \
        print_to(&expected, format, first, second, value);                                       \
        check_printed(format, PRINT(format, (uint64_t)first, (uint64_t)second, wrapper(value))); \
    } while (0)

static void integers_match_glibc(void **state)
{
    (void)state;
    static const char *const lengths[] = {"hh", "h", "", "l", "ll", "j", "z", "t"};
    static const long ends[] = {0, -1, INT8_MIN, INT16_MIN, INT32_MIN, INT64_MIN, INT64_MAX};
    for (size_t round = 0; round < ROUNDS; round++) {
        const long bits = (long)random_bits();
        const long value = round % 3 ? bits >> random_between(0, 63) : ends[round % COUNT(ends)];
        check_random_format(lengths[round % 3], "diouxX", rq_print_integer, (int)value);
        check_random_format(lengths[3 + round % 5], "diouxX", rq_print_integer, value);
    }
}

static void doubles_match_glibc(void **state)
{
    (void)state;
    const double ends[] = {0,    -0.0, DBL_TRUE_MIN,  DBL_MIN,          0x1.fffffffffffffp-1022, DBL_MAX,
                           1e23, 0.5,  0.00009999999, -__builtin_inf(), __builtin_nan(""),       -__builtin_nan("")};
    for (size_t round = 0; round < ROUNDS; round++) {
        const double halves = random_between(-700, 700) / 64.0; /* Many of these are ties. */
        const double any = round % 4 ? random_number(-20, 40) : random_number(-1074, 1023);
        check_random_format("", "aAeEfFgG", rq_print_double, halves);
        check_random_format("l", "aAeEfFgG", rq_print_double, round % 5 ? any : ends[round % COUNT(ends)]);
    }
}

static void characters_strings_and_addresses_match_glibc(void **state)
{
    (void)state;
    const char *const strings[] = {"", "50%d", "caf\xC3\xA9 au lait", NULL};
    const wchar_t *const wide_strings[] = {L"", L"wide words", NULL};
    for (size_t round = 0; round < ROUNDS / 4; round++) {
        const int byte = random_between(0, 3) ? random_between(-300, 300) : 0, letter = random_between('a', 'z');
        check_random_format("", "c", rq_print_integer, byte);
        check_random_format("l", "c", rq_print_integer, letter);
        check_random_format("", "sp", rq_print_pointer, strings[round % COUNT(strings)]);
        check_random_format("l", "s", rq_print_pointer, wide_strings[round % COUNT(wide_strings)]);
    }
}

static void arguments_are_taken_in_order_or_by_number(void **state)
{
    (void)state;
    const char letters[3] = {'a', 'b', 'c'};
    check_text("  2.50% abc|7", PRINT("%*.*f%% %.*s|%d", 6, 2, rq_print_double(2.5), 3, rq_print_pointer(letters), 7));
    check_text("07   b 07", PRINT("%3$.*2$d %4$*1$c %3$02d", 3, 2, 7, 'b'));
    check_text("%", rq_print("%%", NULL, 0));
}

static void wide_characters_become_whole_utf8(void **state)
{
    (void)state;
    const uint64_t wide = rq_print_pointer(L"a\u00E9\u20AC\U0001F600");
    check_text(u8"a\u00E9\u20AC\U0001F600|  a\u00E9|\u20AC", PRINT("%ls|%5.5ls|%lc", wide, wide, 0x20AC));
}

static void a_line_reaches_the_device_in_one_call(void **state)
{
    (void)state;
    const int result = PRINT("%*d\n", RQ_PRINTER_ROOM - 1, 7);
    assert_int_equal(printed.calls, 1);
    check_text(text("%*d\n", RQ_PRINTER_ROOM - 1, 7), result);
}

static void a_bad_conversion_is_shown_and_fails(void **state)
{
    (void)state;
    static const char *const endings[] = {"%n.", "%Lf.", "%y.", "%d %d.", "%9$d.", "%"};
    static const char *const shown[] = {"1 %n.", "1 %Lf.", "1 %y.", "1 2 %d.", "1 %9$d.", "1 %"};
    for (size_t k = 0; k < COUNT(endings); k++) {
        assert_int_equal(PRINT(text("%%d %s", endings[k]), 1, 2), -1);
        check_text(shown[k], printed.size);
    }
}

static void puts_and_putchar_print_and_return_as_in_glibc(void **state)
{
    (void)state;
    check_text("100%d\n", puts("100%d"));
    assert_int_equal(putchar(0xE9 - 256), 0xE9);
    check_text("\xE9", 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_match_glibc),
        cmocka_unit_test(doubles_match_glibc),
        cmocka_unit_test(characters_strings_and_addresses_match_glibc),
        cmocka_unit_test(arguments_are_taken_in_order_or_by_number),
        cmocka_unit_test(wide_characters_become_whole_utf8),
        cmocka_unit_test(a_line_reaches_the_device_in_one_call),
        cmocka_unit_test(a_bad_conversion_is_shown_and_fails),
        cmocka_unit_test(puts_and_putchar_print_and_return_as_in_glibc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
