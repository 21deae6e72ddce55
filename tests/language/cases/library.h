/* The functions of <string.h>, from a file that includes every header of C11 and the common ones of POSIX. */
#include <assert.h>
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <iso646.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>
#include <threads.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <regex.h>
#include <sched.h>
#include <semaphore.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdnoreturn.h>

static const char *const texts[] = {"", "a", "abc", "abd", "abcabc", "\xff high", "b,c;d", "the last one"};

static int sign_of(int n) { return (n > 0) - (n < 0); }
static long place_in(const void *text, const void *found) { return found ? (const char *)found - (const char *)text : -1; }

static uint64_t of_bytes(const char *bytes, size_t count)
{
    uint64_t hash = 0;
    while (count--) hash = mix(hash, *bytes++);
    return hash;
}

CASE(the_systems_types_and_constants_are_the_hosts)
{
    struct timespec time = {.tv_nsec = seed};
    struct tm date = {.tm_year = seed};
    const div_t parts = {.rem = 2};
    static_assert(sizeof(off_t) == 8, "large files");
    assert(seed < 5000);
    return ALL(time.tv_nsec, date.tm_year, parts.rem, sizeof(struct stat), sizeof(pthread_mutex_t), sizeof(FILE *), sizeof(jmp_buf),
               EINVAL, SIGINT, RAND_MAX, (ssize_t)seed, S_ISDIR(seed * 4096), sizeof PRId64, bits(M_PI), sizeof(register_t),
               sizeof(int_fast16_t), INTMAX_MAX);
}

CASE(texts_are_measured_and_compared)
{
    const char *a = texts[seed & 7], *b = texts[seed >> 1 & 7];
    return ALL(strlen(a), strnlen(a, 3), sign_of(strcmp(a, b)), sign_of(strncmp(a, b, 2)), sign_of(strncmp(a, b, 0)),
               sign_of(memcmp(a, b, 1)), sign_of(strcmp(a, "abc")), TYPE_OF(strlen(a)), sign_of(memcmp("a\0b", "a\0c", seed & 3)));
}

CASE(texts_are_searched)
{
    const char *a = texts[seed & 7];
    char *found = strchr(a, 'c');
    return ALL(place_in(a, found), place_in(a, strchr(a, 0)), place_in(a, strrchr(a, 'a')), place_in(a, strchr(a, 255)),
               place_in(a, memchr(a, 'b' + 256, strlen(a))), place_in(a, strstr(a, "ca")), place_in(a, strstr(a, "")),
               place_in(a, strpbrk(a, ";,")), strspn(a, "ab"), strcspn(a, "c "), TYPE_OF(strchr(a, 0)), TYPE_OF(memchr(a, 0, 0)));
}

CASE(texts_are_copied_and_joined)
{
    const char *a = texts[seed & 7];
    char joined[40], padded[8];
    memset(joined, '#', sizeof joined);
    const long copied = place_in(joined, strcpy(joined, a)), added = place_in(joined, strcat(joined, "+"));
    strncat(joined, a, 2);
    strncpy(padded, a, sizeof padded);
    return ALL(copied, added, of_bytes(joined, sizeof joined), of_bytes(padded, sizeof padded));
}

CASE(memory_is_moved)
{
    char bytes[24] = "abcdefghijklmnopqrstuvw";
    double real = seed;
    uint64_t word;
    memmove(bytes + (seed & 7), bytes + 3, 11);
    char *same = memset(bytes + 20, seed, seed & 3);
    uint64_t *copy = memcpy(&word, &real, sizeof word);
    memcpy(bytes + 1, bytes + 13, seed & 7);
    return ALL(of_bytes(bytes, sizeof bytes), same - bytes, *copy);
}

CASE(the_built_in_forms_work)
{
    const char *a = texts[seed & 7];
    char bytes[16];
    __builtin_memset(bytes, 1, sizeof bytes);
    __builtin_strcpy(bytes, a);
    __builtin_memmove(bytes + 1, bytes, 4);
    __builtin_memcpy(bytes + 14, "z", 2);
    return ALL(of_bytes(bytes, sizeof bytes), __builtin_strlen(a), sign_of(__builtin_strcmp(a, "abc")),
               sign_of(__builtin_memcmp(bytes, "aa", 2)), place_in(a, __builtin_strchr(a, 'b')));
}

CASE(a_prototype_of_ones_own_or_a_pointer_reaches_them)
{
    extern size_t strlen(const char *);
    int abs(int);
    int (*compare)(const char *, const char *) = strcmp;
    void *(*const movers[])(void *, const void *, size_t) = {memcpy, memmove};
    int target = 0;
    const int source = seed;
    movers[seed & 1](&target, &source, sizeof target);
    return ALL(strlen(texts[seed & 7]), abs(source), sign_of(compare(texts[seed & 7], "abc")), target);
}

CASE(numbers_are_classified)
{
    const double samples[] = {0.0, -0.0, 1, -DBL_TRUE_MIN, 1e-40, INFINITY, -HUGE_VAL, NAN}, x = samples[seed & 7];
    return ALL(fpclassify(x), fpclassify((float)x), !!isnan(x), !!isinf(x), !!isfinite(x), !!isnormal((float)x),
               !isnan(x) && signbit(x), isless(x, 1), islessgreater(x, 0.0f), isunordered(x, x), sizeof isnan(x), TYPE_OF(INFINITY));
}

char *strtok_r(char *, const char *, char **), *strsep(char **, const char *), *strchrnul(const char *, int);
void *memmem(const void *, size_t, const void *, size_t), bcopy(const void *, void *, size_t), bzero(void *, size_t);
int bcmp(const void *, const void *, size_t);

CASE(text_is_cut_into_pieces)
{
    char line[16], *rest = NULL;
    uint64_t hash = 0;
    strcpy(line, texts[seed & 7]);
    for (char *piece = strtok_r(line, "a, ", &rest); piece; piece = strtok_r(NULL, "a, ", &rest)) {
        hash = ALL(hash, piece - line, strlen(piece));
    }
    rest = strcpy(line, texts[seed & 7]);
    for (char *piece; (piece = strsep(&rest, "a, "));) hash = ALL(hash, piece - line, strlen(piece));
    const char *text = texts[seed & 7];
    return ALL(hash, place_in(text, strchrnul(text, 'c')), place_in(text, memmem(text, strlen(text), "bc", 2)),
               place_in(text, memmem(text, strlen(text), "", 0)));
}

CASE(older_names_copy_and_compare_bytes)
{
    char bytes[8] = "1234567";
    bcopy(bytes, bytes + 1, 4);
    bzero(bytes + (seed & 3), 2);
    return ALL(of_bytes(bytes, sizeof bytes), bcmp(bytes, "11", 2) != 0);
}

CASE(network_order_needs_no_macro)
{
    return ALL((htonl)((uint32_t)seed), (ntohl)(0x01020304), (htons)((uint16_t)seed), (ntohs)(0x0102));
}
