/*
 * The disk cache of images that were compiled at run time.
 *
 * It takes no lock, so any number of processes can share it: an entry gets its name only when it is whole, and is
 * checked when it is read. It is never required: what goes wrong costs a compilation, and one warning in a process.
 */
#ifndef RUNQ_CORE_CACHE_H
#define RUNQ_CORE_CACHE_H

#include "cache_entry.h"
#include "loader/settings.h"

#include <limits.h>

struct cache {
    char folder[PATH_MAX];
    uint64_t limit; /* Bytes. */
};

/* Finds or makes the folder. Fails if the cache is off, or if others could have put code into it. */
bool cache_open(const struct settings *settings, struct cache *out);

/* Reads the entry with this key, if there is a sound one. */
bool cache_read(const struct cache *cache, const uint8_t key[SHA256_SIZE], struct code *out);

/* Stores an entry, then removes the least recently used ones until the cache is within its limit. */
void cache_write(const struct cache *cache, const uint8_t key[SHA256_SIZE], const struct code *code);

#endif
