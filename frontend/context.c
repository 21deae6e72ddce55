#include "context.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Comes before each piece of memory, and keeps it aligned. */
typedef union allocation {
    union allocation *next;
    max_align_t alignment;
} allocation;

/* What a piece takes besides its own bytes: that, and about as much in the C library. */
#define PIECE_OVERHEAD (2 * sizeof(allocation))

bool attempt(context *run, void (*step)(void *data), void *data)
{
    jmp_buf *const outer = run->escape;
    jmp_buf escape;
    if (setjmp(escape)) {
        run->escape = outer;
        return false;
    }
    run->escape = &escape;
    step(data);
    run->escape = outer;
    return true;
}

void fail(context *run, const char *place, const char *pattern, ...)
{
    const size_t used = (size_t)snprintf(run->message, sizeof run->message, "%.4200s: error: ", place);
    va_list values;
    va_start(values, pattern);
    vsnprintf(run->message + used, sizeof run->message - used, pattern, values);
    va_end(values);
    fail_again(run);
}

void fail_again(context *run)
{
    longjmp(*run->escape, 1);
}

void *allocate(context *run, size_t size)
{
    if (run->limited_place && __builtin_sub_overflow(run->allowance, size + PIECE_OVERHEAD, &run->allowance)) {
        fail(run, run->limited_place, "the file is too large or too intricate to compile: split or simplify it");
    }
    allocation *piece = calloc(1, sizeof *piece + size);
    if (!piece) {
        fail(run, TOOL_NAME, "out of memory");
    }
    piece->next = run->allocations;
    run->allocations = piece;
    return piece + 1;
}

void *duplicate(context *run, const void *original, size_t size)
{
    return memcpy(allocate(run, size), original, size);
}

void context_release(context *run)
{
    while (run->allocations) {
        allocation *piece = run->allocations;
        run->allocations = piece->next;
        free(piece);
    }
}

void *make_room(context *run, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (items && count + 1 < *capacity) {
        return items;
    }
    *capacity = 2 * count + 4;
    void *larger = allocate(run, *capacity * item_size);
    return items ? memcpy(larger, items, count * item_size) : larger;
}

void append_all(context *run, string_list *list, string_list more)
{
    for (size_t k = 0; k < more.count; k++) {
        APPEND(run, *list, more.items[k]);
    }
}

text new_text(context *run)
{
    return (text){.run = run, .bytes = allocate(run, 1)};
}

/* Lengthens a text, and returns the new part. */
static char *extend(text *out, size_t size)
{
    if (out->size + size > out->capacity) {
        out->capacity = 2 * out->size + size;
        out->bytes = memcpy(allocate(out->run, out->capacity + 1), out->bytes, out->size);
    }
    out->size += size;
    return out->bytes + out->size - size;
}

void put_bytes(text *out, const char *bytes, size_t size)
{
    memcpy(extend(out, size), bytes, size);
}

void put_values(text *out, const char *pattern, va_list values)
{
    va_list copy;
    va_copy(copy, values);
    const int size = vsnprintf(NULL, 0, pattern, copy);
    va_end(copy);
    if (size < 0) {
        fail(out->run, TOOL_NAME, "a text is too long");
    }
    vsnprintf(extend(out, (size_t)size), (size_t)size + 1, pattern, values);
}

void put(text *out, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    put_values(out, pattern, values);
    va_end(values);
}

const char *format(context *run, const char *pattern, ...)
{
    text out = new_text(run);
    va_list values;
    va_start(values, pattern);
    put_values(&out, pattern, values);
    va_end(values);
    return out.bytes;
}

const char *quoted(context *run, const char *string)
{
    text out = new_text(run);
    put(&out, "\"");
    for (; *string; string++) {
        const unsigned char byte = (unsigned char)*string;
        if (byte < ' ' || strchr("\"\\?\177", byte)) { /* Question marks could form a trigraph. */
            put(&out, "\\%03o", byte);
        } else {
            put_bytes(&out, string, 1);
        }
    }
    put(&out, "\"");
    return out.bytes;
}

const char *plain_name(context *run, const char *string)
{
    text out = new_text(run);
    for (; *string; string++) {
        put_bytes(&out, strchr(NAME_CHARACTERS, *string) ? string : "_", 1);
    }
    return out.bytes;
}

const char *in_lower_case(context *run, const char *string)
{
    text out = new_text(run);
    for (; *string; string++) {
        put(&out, "%c", tolower((unsigned char)*string));
    }
    return out.bytes;
}

string_list split(context *run, const char *string, const char *separators)
{
    string_list words = {0};
    while (*(string += strspn(string, separators))) {
        const size_t length = strcspn(string, separators);
        APPEND(run, words, memcpy(allocate(run, length + 1), string, length));
        string += length;
    }
    return words;
}

bool same(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

bool starts_with(const char *string, const char *start)
{
    return strncmp(string, start, strlen(start)) == 0;
}

bool ends_with(const char *string, const char *end)
{
    const size_t length = strlen(string), end_length = strlen(end);
    return length >= end_length && same(string + length - end_length, end);
}

bool is_one_of(const char *word, const char *choices)
{
    while (*choices) {
        const size_t length = strcspn(choices, " ");
        if (*word == *choices) {
            const bool is_open = length > 3 && starts_with(choices + length - 3, "...");
            if (strncmp(word, choices, is_open ? length - 3 : length) == 0 && (is_open || !word[length])) {
                return true;
            }
        }
        choices += length + (choices[length] != '\0');
    }
    return false;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
