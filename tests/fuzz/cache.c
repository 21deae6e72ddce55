/* Fuzzes the compile cache, through real files. The input is tried as an entry, and as an image to store. */
#include "module/cache.h"
#include "fuzz.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const uint8_t key[SHA256_SIZE];
static struct cache cache = {.limit = 1 << 20};
static char entry_path[2 * PATH_MAX];

static void remove_cache(void)
{
    unlink(entry_path);
    rmdir(cache.folder);
}

static void make_cache(void)
{
    const char *base = getenv("TMPDIR");
    snprintf(cache.folder, sizeof cache.folder, "%s/runq-fuzz-XXXXXX", base && *base ? base : "/tmp");
    REQUIRE(mkdtemp(cache.folder) && atexit(remove_cache) == 0);
    snprintf(entry_path, sizeof entry_path, "%s/%0*d.image", cache.folder, 2 * SHA256_SIZE, 0);
}

static bool reads_back_as(const struct code *expected)
{
    struct code found;
    if (!cache_read(&cache, key, &found)) {
        return false;
    }
    REQUIRE(found.size == expected->size && found.layout_version == expected->layout_version);
    REQUIRE(memcmp(found.data, expected->data, found.size) == 0 && ((char *)found.data)[found.size] == '\0');
    free(found.data);
    return true;
}

/* Puts the bytes in the entry's place. They must be taken if cache_write could have made them, and only then. */
static void check_entry(const uint8_t *bytes, size_t size)
{
    unlink(entry_path);
    const int file = open(entry_path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    REQUIRE(file >= 0 && write(file, bytes, size) == (ssize_t)size && close(file) == 0);

    struct cache_header given = {0};
    const size_t header_size = size < sizeof given ? size : sizeof given;
    memcpy(&given, bytes, header_size);
    const struct code image = {(void *)(bytes + header_size), size - header_size, given.layout_version};
    const struct cache_header right = cache_entry_header(key, &image);
    REQUIRE(reads_back_as(&image) == (size >= sizeof given && memcmp(&given, &right, sizeof given) == 0));
}

static bool decodes(const uint8_t *entry, size_t size, const uint8_t under[SHA256_SIZE])
{
    struct code found;
    char *copy = exact_copy(entry, size);
    const bool sound = cache_entry_decode(copy, size, under, &found);
    free(copy);
    return sound;
}

/* The image's first bytes say where the damage is done. */
static void check_damage(const struct code *image, size_t where)
{
    const struct cache_header header = cache_entry_header(key, image);
    const size_t size = sizeof header + image->size;
    uint8_t *entry = calloc(1, size + 1), other_key[SHA256_SIZE] = {0};
    REQUIRE(entry);
    memcpy(mempcpy(entry, &header, sizeof header), image->data, image->size);
    other_key[where % SHA256_SIZE] = 1;

    REQUIRE(decodes(entry, size, key) && !decodes(entry, size, other_key));
    REQUIRE(!decodes(entry, where % size, key) && !decodes(entry, size + 1, key));
    entry[where / 8 % size] ^= 1U << where % 8;
    REQUIRE(!decodes(entry, size, key));
    free(entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    if (!entry_path[0]) {
        make_cache();
    }
    check_entry(input, size);

    uint32_t first = 0;
    memcpy(&first, input, size < sizeof first ? size : sizeof first);
    const struct code image = {(void *)input, size, first};
    cache_write(&cache, key, &image);
    REQUIRE(reads_back_as(&image));
    check_damage(&image, first);
    return 0;
}
