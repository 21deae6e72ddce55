/* Judges what the tools print. It shares no code with their writers, and needs no cmocka. */
#ifndef RUNQ_TESTS_JSON_CHECK_H
#define RUNQ_TESTS_JSON_CHECK_H

#include <stdbool.h>

/* Whether a text is one JSON value, in UTF-8. */
bool json_is_valid(const char *document);

/* Whether it is, and one of its strings holds `part` once its escapes are undone. Those past ASCII become '?'. */
bool json_holds(const char *document, const char *part);

/* Whether a text is UTF-8 with no control character but line breaks. */
bool is_printable(const char *text);

#endif
