/* UTF-8, whatever the program's locale is. */
#ifndef RUNQ_CORE_UTF8_H
#define RUNQ_CORE_UTF8_H

#include <stddef.h>

/* The bytes of the character at the start of a string that is not empty, or 0 if it is malformed. */
size_t utf8_character_size(const char *string);

#endif
