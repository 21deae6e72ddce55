/* Memory, text and failure for one run. Memory is freed all at once, so a failure can jump straight out. */
#ifndef RUNQ_FRONTEND_CONTEXT_H
#define RUNQ_FRONTEND_CONTEXT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* Owns a run's memory. It starts zeroed. */
typedef struct context {
    union allocation *allocations;
    jmp_buf *escape;
    size_t allowance;          /* The bytes that may still be allocated ... */
    const char *limited_place; /* ... while this names the file that is held to a limit. */
    char message[8192];        /* The last failure, as a whole diagnostic. */
} context;

/* Runs step(data), and returns false if it failed. Whatever can fail must be called from inside a step. */
bool attempt(context *run, void (*step)(void *data), void *data);

/* Leaves the innermost step, with the message "PLACE: error: ...". */
__attribute__((format(printf, 3, 4))) _Noreturn void fail(context *run, const char *place, const char *pattern, ...);

/* Leaves the innermost step, with the message of the last failure. */
_Noreturn void fail_again(context *run);

/* The place of a failure that belongs to no line. */
#define TOOL_NAME "runq-cc"

/* Zeroed memory that lasts until context_release. */
__attribute__((returns_nonnull)) void *allocate(context *run, size_t size);

/* A copy of something, in such memory. */
__attribute__((returns_nonnull)) void *duplicate(context *run, const void *original, size_t size);

/* Frees all of the run's memory. */
void context_release(context *run);

/* An array that grows. It starts zeroed. */
#define LIST(item_type)         \
    struct {                    \
        item_type *items;       \
        size_t count, capacity; \
    }

/* Adds to a LIST, whose items may move. A zeroed item always follows the last. */
#define APPEND(run, list, item)                                                                         \
    ((list).items = make_room(run, (list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count] = (item), (void)(list).count++)

/* Serves APPEND. */
__attribute__((returns_nonnull)) void *make_room(context *run, void *items, size_t count, size_t *capacity,
                                                 size_t item_size);

/* Strings, such as the words of a command. */
typedef LIST(const char *) string_list;

/* Adds strings to a list. */
void append_all(context *run, string_list *list, string_list more);

/* A string that grows. */
typedef struct text {
    context *run;
    char *bytes; /* Followed by a zero. */
    size_t size, capacity;
} text;

/* An empty text. */
text new_text(context *run);

/* Adds bytes to a text. */
void put_bytes(text *out, const char *bytes, size_t size);

/* Adds to a text as printf would. */
__attribute__((format(printf, 2, 3))) void put(text *out, const char *pattern, ...);

/* The same as vprintf would. */
__attribute__((format(printf, 2, 0))) void put_values(text *out, const char *pattern, va_list values);

/* A new string, as printf would write it. */
__attribute__((format(printf, 2, 3), returns_nonnull)) const char *format(context *run, const char *pattern, ...);

/* A string literal for any bytes, which both C and the assembler read back unchanged. */
const char *quoted(context *run, const char *string);

/* What names are made of wherever they leave C: in symbols, and in Fortran. */
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* A string with an underscore for each byte that is not one of those. */
const char *plain_name(context *run, const char *string);

/* A string with no capitals. */
const char *in_lower_case(context *run, const char *string);

/* The words of `string` between any of the `separators`. None is empty. */
string_list split(context *run, const char *string, const char *separators);

/* Whether two strings are equal. */
bool same(const char *left, const char *right);

/* Whether `string` begins with `start`. */
bool starts_with(const char *string, const char *start);

/* Whether `string` ends with `end`. */
bool ends_with(const char *string, const char *end);

/* Whether `word` is among `choices`, which are split by spaces. A choice that ends in "..." stands for any ending. */
bool is_one_of(const char *word, const char *choices);

/* What follows the last slash. */
const char *base_name(const char *path);

#endif
