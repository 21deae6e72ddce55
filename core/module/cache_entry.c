#include "cache_entry.h"

#include <string.h>

struct cache_header cache_entry_header(const uint8_t key[SHA256_SIZE], const struct code *code)
{
    struct cache_header header = {.magic = "runq cache1", .layout_version = code->layout_version, .size = code->size};
    sha256 hash;
    sha256_begin(&hash);
    sha256_add(&hash, &header, offsetof(struct cache_header, digest));
    sha256_add(&hash, key, SHA256_SIZE);
    sha256_add(&hash, code->data, code->size);
    sha256_end(&hash, header.digest);
    return header;
}

bool cache_entry_decode(char *bytes, size_t size, const uint8_t key[SHA256_SIZE], struct code *out)
{
    struct cache_header found;
    if (size < sizeof found) {
        return false;
    }
    memcpy(&found, bytes, sizeof found);
    const struct code code = {bytes + sizeof found, size - sizeof found, found.layout_version};
    const struct cache_header expected = cache_entry_header(key, &code);
    if (memcmp(&found, &expected, sizeof found) != 0) {
        return false;
    }
    memmove(bytes, code.data, code.size);
    bytes[code.size] = '\0';
    *out = (struct code){bytes, code.size, code.layout_version};
    return true;
}
