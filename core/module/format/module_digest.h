/* What the reader and the writer of modules share. */
#ifndef RUNQ_FORMAT_MODULE_DIGEST_H
#define RUNQ_FORMAT_MODULE_DIGEST_H

#include "module_format.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are copied as they lie in memory");

/* Computes what module_header.digest should be, for a module of `size` bytes. */
static inline void module_digest(const unsigned char *bytes, size_t size, uint8_t digest[SHA256_SIZE])
{
    const size_t start = offsetof(module_header, digest) + SHA256_SIZE;
    sha256 hash;
    sha256_begin(&hash);
    sha256_add(&hash, bytes + start, size - start);
    sha256_end(&hash, digest);
}

#endif
