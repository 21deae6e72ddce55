/*
 * Each entry is a file that is named by its key. Reading one sets its modification time, and each writer then removes
 * the entries with the oldest times until the rest fit.
 */
#include "cache.h"

#include "support/files.h"
#include "support/log.h"
#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_LIMIT ((uint64_t)1 << 30)
#define LARGEST_ENTRY ((size_t)1 << 30)
#define ENTRY_SUFFIX ".image"
#define KEY_DIGITS ((size_t)2 * SHA256_SIZE)
#define ENTRY_PATH_SIZE (PATH_MAX + KEY_DIGITS + sizeof "/" ENTRY_SUFFIX)

/* A draft this old has lost its writer. */
#define ABANDONED_SECONDS 3600

static void warn_once(const char *folder, const char *reason)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&warned)) {
        log_message(RQ_LOG_WARNING,
                    "cannot cache compiled kernels%s%s: %s; they will be compiled again in each run (RUNQ_CACHE_DIR "
                    "chooses the folder)",
                    folder[0] ? " in " : "", folder, reason);
    }
}

/* An entry is code that this process will run, so only its own user or root may have written it. */
static bool is_trusted(const struct stat *status)
{
    return (status->st_uid == geteuid() || status->st_uid == 0) && (status->st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

static void name_folder(const struct settings *settings, char folder[PATH_MAX])
{
    const char *caches = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    folder[0] = '\0';
    if (settings->values[SETTING_CACHE_DIR]) {
        text_append(folder, PATH_MAX, "%s", settings->values[SETTING_CACHE_DIR]);
    } else if (caches && caches[0] == '/') {
        text_append(folder, PATH_MAX, "%s/runq", caches);
    } else if (home && home[0] == '/' && access(home, F_OK) == 0) {
        text_append(folder, PATH_MAX, "%s/.cache/runq", home);
    }
}

/* Why the folder cannot be used, or NULL. */
static const char *prepare_folder(const char *folder)
{
    if (!folder[0]) {
        return "there is no home folder";
    }
    struct stat status;
    const int failure = folder_create(folder, S_IRWXU);
    if (failure || stat(folder, &status) != 0) {
        return strerror(failure ? failure : errno);
    }
    if (!S_ISDIR(status.st_mode)) {
        return strerror(ENOTDIR);
    }
    return is_trusted(&status) ? NULL : "other users can write to it (it must be yours, after chmod go-w)";
}

bool cache_open(const struct settings *settings, struct cache *out)
{
    out->limit = DEFAULT_LIMIT;
    if (settings->values[SETTING_CACHE_SIZE]) {
        text_to_number(settings->values[SETTING_CACHE_SIZE], UINT64_MAX, &out->limit);
    }
    if (out->limit == 0) {
        return false;
    }
    name_folder(settings, out->folder);
    const char *obstacle = prepare_folder(out->folder);
    if (obstacle) {
        warn_once(out->folder, obstacle);
    }
    return !obstacle;
}

static void name_entry(const struct cache *cache, const uint8_t key[SHA256_SIZE], char path[ENTRY_PATH_SIZE])
{
    char digits[KEY_DIGITS + 1];
    sha256_spell(key, digits);
    snprintf(path, ENTRY_PATH_SIZE, "%s/%s" ENTRY_SUFFIX, cache->folder, digits);
}

bool cache_read(const struct cache *cache, const uint8_t key[SHA256_SIZE], struct code *out)
{
    char path[ENTRY_PATH_SIZE];
    name_entry(cache, key, path);
    const int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    struct stat status;
    char *bytes = NULL;
    size_t size = 0;
    const bool sound = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && is_trusted(&status) &&
                       (size_t)status.st_size <= LARGEST_ENTRY && file_read(file, LARGEST_ENTRY, &bytes, &size) == 0 &&
                       cache_entry_decode(bytes, size, key, out);
    if (sound) {
        futimens(file, NULL); /* Marks it as used. On a read-only file system nothing is removed either. */
    } else {
        log_message(RQ_LOG_INFO, "the cache entry %s is damaged or not this user's, and will be rebuilt", path);
        free(bytes);
    }
    close(file);
    return sound;
}

/* An entry or a draft. */
struct stored_file {
    char name[NAME_MAX + 1];
    uint64_t size;
    struct timespec used;
};

struct stock {
    struct stored_file *files;
    size_t count, capacity;
    uint64_t bytes;
};

/* The folder may hold the user's own files too, and those are never touched. */
static void take_stock_of(int folder, const char *name, struct stock *stock)
{
    struct stat status;
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return;
    }
    if (text_starts_with(name + KEY_DIGITS, ENTRY_SUFFIX FILE_DRAFT_SUFFIX) &&
        time(NULL) - status.st_mtime > ABANDONED_SECONDS) {
        unlinkat(folder, name, 0);
    }
    if (strcmp(name + KEY_DIGITS, ENTRY_SUFFIX) != 0) {
        return;
    }
    if (stock->count == stock->capacity) {
        struct stored_file *files = realloc(stock->files, (2 * stock->capacity + 16) * sizeof *files);
        if (!files) {
            return; /* The next writer removes what this one misses. */
        }
        stock->files = files;
        stock->capacity = 2 * stock->capacity + 16;
    }
    struct stored_file *file = &stock->files[stock->count++];
    *file = (struct stored_file){.size = (uint64_t)status.st_size, .used = status.st_mtim};
    text_append(file->name, sizeof file->name, "%s", name);
    stock->bytes += file->size;
}

static int compare_use(const void *one, const void *other)
{
    const struct timespec left = ((const struct stored_file *)one)->used,
                          right = ((const struct stored_file *)other)->used;
    if (left.tv_sec != right.tv_sec) {
        return left.tv_sec > right.tv_sec ? 1 : -1;
    }
    return (int)(left.tv_nsec - right.tv_nsec);
}

/* Never removes the entry at the path `newest`, whatever the clocks of the nodes say. */
static void shrink_cache(const struct cache *cache, const char *newest)
{
    DIR *listing = opendir(cache->folder);
    if (!listing) {
        return;
    }
    struct stock stock = {0};
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        take_stock_of(dirfd(listing), entry->d_name, &stock);
    }
    if (stock.files) {
        qsort(stock.files, stock.count, sizeof *stock.files, compare_use);
    }
    for (size_t k = 0; stock.files && k < stock.count && stock.bytes > cache->limit; k++) {
        if (!text_ends_with(newest, stock.files[k].name)) {
            unlinkat(dirfd(listing), stock.files[k].name, 0);
            stock.bytes -= stock.files[k].size;
        }
    }
    free(stock.files);
    closedir(listing);
}

/* Returns 0 or an errno value. */
static int write_entry(const char *path, const struct cache_header *header, const struct code *code)
{
    struct file_draft draft;
    int failure = file_draft_open(path, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH, &draft);
    if (failure) {
        return failure;
    }
    failure = file_write(draft.file, header, sizeof *header);
    if (!failure) {
        failure = file_write(draft.file, code->data, code->size);
    }
    return file_draft_finish(&draft, path, failure);
}

void cache_write(const struct cache *cache, const uint8_t key[SHA256_SIZE], const struct code *code)
{
    const struct cache_header header = cache_entry_header(key, code);
    if (sizeof header + code->size > cache->limit || sizeof header + code->size > LARGEST_ENTRY) {
        warn_once(cache->folder, "a module is larger than RUNQ_CACHE_SIZE");
        return;
    }
    char path[ENTRY_PATH_SIZE];
    name_entry(cache, key, path);
    const int failure = write_entry(path, &header, code);
    if (failure) {
        warn_once(cache->folder, strerror(failure));
    }
    shrink_cache(cache, path);
}
