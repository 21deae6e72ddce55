/* Any bytes as a JSON string. */
#ifndef RUNQ_CORE_JSON_QUOTE_H
#define RUNQ_CORE_JSON_QUOTE_H

#include <stddef.h>

/* Takes the next piece of the output. */
typedef void (*json_sink)(void *destination, const char *bytes, size_t size);

/* Writes a string in quotes, with U+FFFD for each byte that is not UTF-8. */
void json_quote(const char *string, json_sink sink, void *destination);

#endif
