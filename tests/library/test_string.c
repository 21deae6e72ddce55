/* The functions of <string.h> against glibc's, on short strings of few letters, so that matches are common. */
#include "reference.h"

/* <string.h> would also declare the functions under test. */
void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);

#include "library/string.h"

enum {
    ROUNDS = 3000,
    LONGEST = 12,
    ROOM = 2 * LONGEST + 2
};

typedef struct buffer {
    char bytes[ROOM];
} buffer;

static buffer random_string(int longest)
{
    buffer made;
    for (int k = 0; k < ROOM; k++) {
        made.bytes[k] = "aab\xE9"[random_between(0, 3)];
    }
    made.bytes[random_between(0, longest)] = 0;
    return made;
}

/* Some are negative or too wide for a char, and one is the zero that ends a string. */
static int random_character(void)
{
    static const int choices[] = {'a', 'b', 'z', 0, 0xE9, 0xE9 - 256, 'b' + 256};
    return choices[random_between(0, COUNT(choices) - 1)];
}

static int sign(int n)
{
    return (n > 0) - (n < 0);
}

#define assert_finds(name, ...) assert_int_equal((uintptr_t)name(__VA_ARGS__), (uintptr_t)GLIBC(name)(__VA_ARGS__))
#define assert_orders(name, ...) assert_int_equal(sign(name(__VA_ARGS__)), sign(GLIBC(name)(__VA_ARGS__)))

static void searches_and_comparisons_match_glibc(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        const buffer first = random_string(LONGEST), second = random_string(3);
        const char *string = first.bytes, *other = second.bytes;
        const size_t size = (size_t)random_between(0, LONGEST);
        const int wanted = random_character();

        assert_finds(strlen, string);
        assert_finds(strnlen, string, size);
        assert_finds(memchr, string, wanted, size);
        assert_finds(memrchr, string, wanted, size);
        assert_finds(strchr, string, wanted);
        assert_finds(strrchr, string, wanted);
        assert_finds(strstr, string, other);
        assert_finds(strspn, string, other);
        assert_finds(strcspn, string, other);
        assert_finds(strpbrk, string, other);
        assert_orders(memcmp, string, other, size);
        assert_orders(strcmp, string, other);
        assert_orders(strncmp, string, other, size);
    }
}

/* Calls both functions on `target`, from the same start, and compares what they return and leave. */
#define assert_writes(name, ...)                                      \
    do {                                                              \
        buffer target = start;                                        \
        const uintptr_t result = (uintptr_t)GLIBC(name)(__VA_ARGS__); \
        const buffer expected = target;                               \
        target = start;                                               \
        assert_int_equal((uintptr_t)name(__VA_ARGS__), result);       \
        assert_memory_equal(target.bytes, expected.bytes, ROOM);      \
    } while (0)

static void copies_match_glibc(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        const buffer start = random_string(LONGEST), source = random_string(LONGEST);
        const size_t size = (size_t)random_between(0, LONGEST);
        const int last = random_character(), to = random_between(0, LONGEST), from = random_between(0, LONGEST);

        assert_writes(memmove, target.bytes + to, target.bytes + from, size);
        assert_writes(mempcpy, target.bytes, source.bytes, size);
        assert_writes(memccpy, target.bytes, source.bytes, last, size);
        assert_writes(strcpy, target.bytes, source.bytes); /* NOLINT(clang-analyzer-security.insecureAPI.strcpy) */
        assert_writes(strcat, target.bytes, source.bytes); /* NOLINT(clang-analyzer-security.insecureAPI.strcpy) */
        assert_writes(stpcpy, target.bytes, source.bytes);
        assert_writes(strncpy, target.bytes, source.bytes, size);
        assert_writes(stpncpy, target.bytes, source.bytes, size);
        assert_writes(strncat, target.bytes, source.bytes, size);
    }
}

/* AddressSanitizer reports a read past the array. */
static void a_limit_lets_an_array_lack_its_zero(void **state)
{
    (void)state;
    const char letters[3] = {'a', 'b', 'c'};
    char copy[8] = "";

    assert_int_equal(strnlen(letters, 3), 3);
    assert_int_equal(strncmp(letters, "abcd", 3), 0);
    assert_string_equal(strncat(strncpy(copy, letters, 3), letters, 3), "abcabc");
    assert_ptr_equal(memchr(letters, 'c', SIZE_MAX), letters + 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_and_comparisons_match_glibc),
        cmocka_unit_test(copies_match_glibc),
        cmocka_unit_test(a_limit_lets_an_array_lack_its_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
