/* The compile cache as tools see it. */
#include "cache.h"
#include "support/errors.h"

#include <string.h>

/* Keeps their keys apart from those of images. */
#define KEY_DOMAIN "a tool's entry"

static void digest_key(const char *text, uint8_t key[SHA256_SIZE])
{
    sha256 hash;
    sha256_begin(&hash);
    sha256_add(&hash, KEY_DOMAIN, sizeof KEY_DOMAIN);
    sha256_add(&hash, text, strlen(text));
    sha256_end(&hash, key);
}

rq_status rq_cache_find(const char *key, void **data, size_t *size)
{
    rq_error error;
    struct settings settings;
    RQ_TRY(API_ENTER(key, &error));
    RQ_TRY(API_REQUIRE(data));
    RQ_TRY(API_REQUIRE(size));
    RQ_TRY(error_publish(NULL, settings_load(&settings, &error), &error));

    struct cache cache;
    struct code found = {0};
    uint8_t digest[SHA256_SIZE];
    digest_key(key, digest);
    if (cache_open(&settings, &cache)) {
        cache_read(&cache, digest, &found);
    }
    *data = found.data;
    *size = found.size;
    return RQ_OK;
}

rq_status rq_cache_store(const char *key, const void *data, size_t size)
{
    rq_error error;
    struct settings settings;
    RQ_TRY(API_ENTER(key, &error));
    RQ_TRY(API_REQUIRE(data));
    RQ_TRY(error_publish(NULL, settings_load(&settings, &error), &error));

    const union {
        const void *given;
        void *only_read;
    } bytes = {data};
    struct cache cache;
    uint8_t digest[SHA256_SIZE];
    digest_key(key, digest);
    if (cache_open(&settings, &cache)) {
        cache_write(&cache, digest, &(struct code){bytes.only_read, size, 0});
    }
    return RQ_OK;
}
