/* Reads MessagePack, in which a code object describes its kernels. Each function is false if the bytes are damaged. */
#ifndef RUNQ_HIP_MESSAGE_PACK_H
#define RUNQ_HIP_MESSAGE_PACK_H

#include "elf_file.h"

typedef enum pack_type {
    PACK_OTHER,
    PACK_NUMBER, /* An unsigned integer, or a boolean as 0 or 1. */
    PACK_STRING,
    PACK_ARRAY,
    PACK_MAP
} pack_type;

typedef struct pack_value {
    pack_type type;
    uint64_t number; /* Or how many items or pairs it has. */
    span contents;   /* A string's bytes, or those of all the items or pairs. */
} pack_value;

/* Cuts one whole value off the front. */
bool pack_take(span *rest, pack_value *out);

/* Also false unless `map` is a map, and has a value of that type under the key. */
bool pack_find(const pack_value *map, const char *key, pack_type type, pack_value *out);

#endif
