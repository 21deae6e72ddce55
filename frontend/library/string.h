/* The stateless functions of <string.h>, but for memcpy and memset, which the dialect has. */
#ifndef RUNQ_LIBRARY_STRING_H
#define RUNQ_LIBRARY_STRING_H

/* Addresses in two of a GPU's memories may seem to overlap, or even be equal, so each case copies every byte. */
static inline void *memmove(void *to, const void *from, size_t size)
{
    unsigned char *target = (unsigned char *)to;
    const unsigned char *source = (const unsigned char *)from;

    if ((uintptr_t)to - (uintptr_t)from < size) {
        for (size_t k = size; k > 0; k--) {
            target[k - 1] = source[k - 1];
        }
    } else if ((uintptr_t)from - (uintptr_t)to < size) {
        for (size_t k = 0; k < size; k++) {
            target[k] = source[k];
        }
    } else {
        memcpy(to, from, size);
    }
    return to;
}

static inline void *mempcpy(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return (char *)to + size;
}

static inline int memcmp(const void *left, const void *right, size_t size)
{
    for (size_t k = 0; k < size; k++) {
        const int difference = ((const unsigned char *)left)[k] - ((const unsigned char *)right)[k];
        if (difference != 0) {
            return difference;
        }
    }
    return 0;
}

static inline void *memchr(const void *bytes, int wanted, size_t size)
{
    for (size_t k = 0; k < size; k++) {
        if (((const char *)bytes)[k] == (char)wanted) {
            return (char *)bytes + k;
        }
    }
    return 0;
}

static inline void *memrchr(const void *bytes, int wanted, size_t size)
{
    for (size_t k = size; k > 0; k--) {
        if (((const char *)bytes)[k - 1] == (char)wanted) {
            return (char *)bytes + k - 1;
        }
    }
    return 0;
}

static inline void *memccpy(void *to, const void *from, int last, size_t size)
{
    for (size_t k = 0; k < size; k++) {
        const char byte = ((const char *)from)[k];
        ((char *)to)[k] = byte;
        if (byte == (char)last) {
            return (char *)to + k + 1;
        }
    }
    return 0;
}

static inline size_t strlen(const char *string)
{
    size_t length = 0;
    while (string[length] != 0) {
        length++;
    }
    return length;
}

static inline size_t strnlen(const char *string, size_t most)
{
    size_t length = 0;
    while (length < most && string[length] != 0) {
        length++;
    }
    return length;
}

static inline int strncmp(const char *left, const char *right, size_t most)
{
    for (size_t k = 0; k < most; k++) {
        if (left[k] != right[k] || left[k] == 0) {
            return (unsigned char)left[k] - (unsigned char)right[k];
        }
    }
    return 0;
}

static inline int strcmp(const char *left, const char *right)
{
    return strncmp(left, right, (size_t)-1);
}

static inline char *stpcpy(char *to, const char *from)
{
    while (*from != 0) {
        *to++ = *from++;
    }
    *to = 0;
    return to;
}

static inline char *stpncpy(char *to, const char *from, size_t size)
{
    const size_t length = strnlen(from, size);
    memcpy(to, from, length);
    memset(to + length, 0, size - length);
    return to + length;
}

static inline char *strcpy(char *to, const char *from)
{
    stpcpy(to, from);
    return to;
}

static inline char *strncpy(char *to, const char *from, size_t size)
{
    stpncpy(to, from, size);
    return to;
}

static inline char *strcat(char *to, const char *from)
{
    stpcpy(to + strlen(to), from);
    return to;
}

static inline char *strncat(char *to, const char *from, size_t most)
{
    char *end = (char *)mempcpy(to + strlen(to), from, strnlen(from, most));
    *end = 0;
    return to;
}

static inline char *strchr(const char *string, int wanted)
{
    for (; *string != (char)wanted; string++) {
        if (*string == 0) {
            return 0;
        }
    }
    return (char *)string;
}

static inline char *strrchr(const char *string, int wanted)
{
    return (char *)memrchr(string, wanted, strlen(string) + 1);
}

static inline char *strstr(const char *string, const char *part)
{
    const size_t length = strlen(part);
    for (; strncmp(string, part, length) != 0; string++) {
        if (*string == 0) {
            return 0;
        }
    }
    return (char *)string;
}

static inline size_t strspn(const char *string, const char *accepted)
{
    size_t length = 0;
    while (string[length] != 0 && strchr(accepted, string[length])) {
        length++;
    }
    return length;
}

/* The zero that ends `rejected` stops it at the end of `string`. */
static inline size_t strcspn(const char *string, const char *rejected)
{
    size_t length = 0;
    while (!strchr(rejected, string[length])) {
        length++;
    }
    return length;
}

static inline char *strpbrk(const char *string, const char *wanted)
{
    string += strcspn(string, wanted);
    return *string != 0 ? (char *)string : 0;
}

static inline char *strtok_r(char *string, const char *separators, char **rest)
{
    string = string ? string : *rest;
    string += strspn(string, separators);
    char *end = string + strcspn(string, separators);
    *rest = end + (*end != 0);
    *end = 0;
    return end > string ? string : 0;
}

static inline char *strsep(char **rest, const char *separators)
{
    char *string = *rest, *end = string ? strpbrk(string, separators) : 0;
    *rest = end ? end + 1 : 0;
    if (end) {
        *end = 0;
    }
    return string;
}

static inline char *strchrnul(const char *string, int wanted)
{
    char *found = strchr(string, wanted);
    return found ? found : (char *)string + strlen(string);
}

static inline void *memmem(const void *bytes, size_t size, const void *part, size_t length)
{
    for (size_t k = 0; length <= size && k <= size - length; k++) {
        if (memcmp((const char *)bytes + k, part, length) == 0) {
            return (char *)bytes + k;
        }
    }
    return 0;
}

static inline void bzero(void *to, size_t size)
{
    memset(to, 0, size);
}

static inline void bcopy(const void *from, void *to, size_t size)
{
    memmove(to, from, size);
}

static inline int bcmp(const void *left, const void *right, size_t size)
{
    return memcmp(left, right, size);
}

#endif
