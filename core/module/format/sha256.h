/* SHA-256 (FIPS 180-4), which names modules and cache entries and detects damage to them. */
#ifndef RUNQ_FORMAT_SHA256_H
#define RUNQ_FORMAT_SHA256_H

#include <stddef.h>
#include <stdint.h>

#define SHA256_SIZE 32

/* A digest in the making. */
typedef struct sha256 {
    uint32_t state[8];
    uint64_t length; /* Bytes so far. */
    uint8_t chunk[64];
} sha256;

void sha256_begin(sha256 *hash);
void sha256_add(sha256 *hash, const void *bytes, size_t size);
void sha256_end(sha256 *hash, uint8_t digest[SHA256_SIZE]);

/* Spells a digest in lower-case hexadecimal. */
void sha256_spell(const uint8_t digest[SHA256_SIZE], char text[2 * SHA256_SIZE + 1]);

#endif
