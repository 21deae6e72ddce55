/* Strings, as people type them and as the core keeps them. Nothing here depends on the locale. */
#ifndef RUNQ_CORE_TEXT_H
#define RUNQ_CORE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Formats onto the end of the string in a buffer of `size` bytes, cutting what does not fit. */
__attribute__((format(printf, 3, 4))) void text_append(char *buffer, size_t size, const char *format, ...);

/* A copy that lasts for the process, shared by equal strings. NULL if there is no memory. */
const char *text_intern(const char *text);

/* Cuts the blanks off both ends, in place. A no-break space, which comes with pasted text, is one too. */
char *text_trim(char *text);

/* The closing mark of the quotation that `text` opens, or NULL if it opens none. Both marks have the same length. */
const char *text_closing_quote(const char *text);

/* Trims, and removes one pair of quotes around the whole, in place. */
char *text_unquote(char *text);

/* Whether two strings differ at most in the case of ASCII letters. */
bool text_matches(const char *one, const char *other);

/* Whether `text` starts or ends with `part`, in any case. */
bool text_starts_with(const char *text, const char *part);
bool text_ends_with(const char *text, const char *part);

/* Reads the decimal digits at `*text` and steps over them. Fails if there are none or they come to over `most`. */
bool text_take_number(const char **text, uint64_t most, uint64_t *out);

/* The same for a whole string, which may have blanks around it and a plus sign. */
bool text_to_number(const char *text, uint64_t most, uint64_t *out);

#endif
