#include "text.h"

#include "lock.h"

#include <errno.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n\v\f"
#define NO_BREAK_SPACE "\xc2\xa0"

void text_append(char *buffer, size_t size, const char *format, ...)
{
    const size_t used = strlen(buffer);
    va_list values;
    va_start(values, format);
    vsnprintf(buffer + used, size - used, format, values);
    va_end(values);
}

static int compare_texts(const void *one, const void *other)
{
    return strcmp(one, other);
}

const char *text_intern(const char *text)
{
    static void *interned;
    char *copy = strdup(text);
    if (!copy) {
        return NULL;
    }
    process_lock();
    char *const *node = tsearch(copy, &interned, compare_texts);
    char *kept = node ? *node : NULL;
    process_unlock();
    if (kept != copy) {
        free(copy);
        return kept;
    }
    return copy;
}

/* The bytes of the blank at the start of `text`, or 0. */
static size_t blank_size(const char *text)
{
    if (*text && strchr(BLANKS, *text)) {
        return 1;
    }
    return text_starts_with(text, NO_BREAK_SPACE) ? strlen(NO_BREAK_SPACE) : 0;
}

char *text_trim(char *text)
{
    while (blank_size(text)) {
        text += blank_size(text);
    }
    char *end = text;
    for (char *next = text; *next;) {
        const size_t blank = blank_size(next);
        if (blank) {
            next += blank;
        } else {
            end = ++next;
        }
    }
    *end = '\0';
    return text;
}

const char *text_closing_quote(const char *text)
{
    /* The curly ones are what word processors make of the others. */
    static const char *const pairs[][2] = {
        {"\"", "\""}, {"'", "'"}, {"\xe2\x80\x9c", "\xe2\x80\x9d"}, {"\xe2\x80\x98", "\xe2\x80\x99"}};
    for (size_t k = 0; k < sizeof pairs / sizeof *pairs; k++) {
        if (text_starts_with(text, pairs[k][0])) {
            return pairs[k][1];
        }
    }
    return NULL;
}

char *text_unquote(char *text)
{
    text = text_trim(text);
    const char *mark = text_closing_quote(text);
    if (!mark || !text_ends_with(text + strlen(mark), mark)) {
        return text;
    }
    text[strlen(text) - strlen(mark)] = '\0';
    return text_trim(text + strlen(mark));
}

static int lower_case(int letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool text_starts_with(const char *text, const char *part)
{
    while (*part && lower_case(*text) == lower_case(*part)) {
        text++, part++;
    }
    return *part == '\0';
}

bool text_matches(const char *one, const char *other)
{
    return strlen(one) == strlen(other) && text_starts_with(one, other);
}

bool text_ends_with(const char *text, const char *part)
{
    const size_t length = strlen(text), part_length = strlen(part);
    return length >= part_length && text_starts_with(text + length - part_length, part);
}

bool text_take_number(const char **text, uint64_t most, uint64_t *out)
{
    if (**text < '0' || **text > '9') { /* strtoull would take blanks and a minus sign. */
        return false;
    }
    char *end = NULL;
    errno = 0;
    const uint64_t number = strtoull(*text, &end, 10);
    if (errno == ERANGE || number > most) {
        return false;
    }
    *text = end;
    *out = number;
    return true;
}

bool text_to_number(const char *text, uint64_t most, uint64_t *out)
{
    text += strspn(text, BLANKS);
    text += *text == '+';
    uint64_t number = 0;
    if (!text_take_number(&text, most, &number) || text[strspn(text, BLANKS)] != '\0') {
        return false;
    }
    *out = number;
    return true;
}
