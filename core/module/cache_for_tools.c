/* The compile cache as tools see it. */
#include "cache.h"
#include "support/errors.h"

#include <string.h>

/* Keeps their keys apart from those of images. */
#define KEY_DOMAIN "a tool's entry"

/* Where the entry for a tool's key belongs. */
struct slot {
    bool has_cache;
    struct cache cache;
    uint8_t digest[SHA256_SIZE];
};

static rq_status find_slot(const char *key, struct slot *out, rq_error *error)
{
    struct settings settings;
    RQ_TRY(error_publish(NULL, settings_load(&settings, error), error));
    out->has_cache = cache_open(&settings, &out->cache);

    sha256 hash;
    sha256_begin(&hash);
    sha256_add(&hash, KEY_DOMAIN, sizeof KEY_DOMAIN);
    sha256_add(&hash, key, strlen(key));
    sha256_end(&hash, out->digest);
    return RQ_OK;
}

rq_status rq_cache_find(const char *key, void **data, size_t *size)
{
    rq_error error;
    struct slot slot;
    RQ_TRY(API_ENTER(key, &error));
    RQ_TRY(API_REQUIRE(data));
    RQ_TRY(API_REQUIRE(size));
    RQ_TRY(find_slot(key, &slot, &error));

    struct code found = {0};
    if (slot.has_cache) {
        cache_read(&slot.cache, slot.digest, &found);
    }
    *data = found.data;
    *size = found.size;
    return RQ_OK;
}

rq_status rq_cache_store(const char *key, const void *data, size_t size)
{
    rq_error error;
    struct slot slot;
    RQ_TRY(API_ENTER(key, &error));
    RQ_TRY(API_REQUIRE(data));
    RQ_TRY(find_slot(key, &slot, &error));

    const union {
        const void *given;
        void *only_read;
    } bytes = {data};
    if (slot.has_cache) {
        cache_write(&slot.cache, slot.digest, &(struct code){bytes.only_read, size, 0});
    }
    return RQ_OK;
}
