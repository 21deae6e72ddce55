/* One file of the compile cache: a header, then an image. */
#ifndef RUNQ_CORE_CACHE_ENTRY_H
#define RUNQ_CORE_CACHE_ENTRY_H

#include <sha256.h>
#include <stdbool.h>

/* An image in memory from malloc, followed by a zero byte. */
struct code {
    void *data;
    size_t size;
    uint32_t layout_version;
};

/* It has no padding, and its integers are little-endian. */
struct cache_header {
    char magic[12];
    uint32_t layout_version;
    uint64_t size;
    uint8_t digest[SHA256_SIZE]; /* Of the members above, the entry's key and the image. */
};

/* The header that goes before this image under this key. */
struct cache_header cache_entry_header(const uint8_t key[SHA256_SIZE], const struct code *code);

/* If a file's bytes are a whole entry for the key, moves its image to their start and describes it. */
bool cache_entry_decode(char *bytes, size_t size, const uint8_t key[SHA256_SIZE], struct code *out);

#endif
