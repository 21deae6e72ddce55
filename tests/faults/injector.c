/* Preloaded into a program, it fails one call of the C library, and counts what the program leaves behind. */
#include "injector.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The C library's own definition of a function that this file replaces. */
#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

#define MOST_BLOCKS (1 << 16)
#define MOST_FILES 64

static injection *order;
static atomic_bool is_paused;

/* The loader and the thread library keep what they allocate, and may abort without it. They fail as a whole instead. */
static _Thread_local bool is_exempt __attribute__((tls_model("initial-exec")));

static bool fails(fault_kind kind, const char *function)
{
    static const int causes[FAULT_KINDS] = {ENOMEM, EAGAIN, EIO};
    if (!order || is_paused || is_exempt || kind != order->kind || ++order->calls != order->number) {
        return false;
    }
    snprintf(order->function, sizeof order->function, "%s", function);
    errno = causes[kind];
    return true;
}

void injector_pause(bool paused)
{
    is_paused = paused;
}

/* ---- Memory ---- */

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks[MOST_BLOCKS];
static int block_count;

static void *remember(void *block)
{
    pthread_mutex_lock(&blocks_lock);
    if (block && order && !is_exempt && block_count < MOST_BLOCKS) {
        blocks[block_count++] = block;
    }
    pthread_mutex_unlock(&blocks_lock);
    return block;
}

static void forget(const void *block)
{
    pthread_mutex_lock(&blocks_lock);
    for (int k = block_count - 1; block && k >= 0; k--) {
        if (blocks[k] == block) {
            blocks[k] = blocks[--block_count];
            break;
        }
    }
    pthread_mutex_unlock(&blocks_lock);
}

/* ---- Replacements. Their parameters cannot have the reserved names that the C library's headers give them. ---- */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#pragma GCC visibility push(default)

void *malloc(size_t size)
{
    return fails(FAULT_ALLOCATION, __func__) ? NULL : remember(__libc_malloc(size));
}

void *calloc(size_t count, size_t size)
{
    return fails(FAULT_ALLOCATION, __func__) ? NULL : remember(__libc_calloc(count, size));
}

void *realloc(void *block, size_t size)
{
    if (fails(FAULT_ALLOCATION, __func__)) {
        return NULL;
    }
    forget(block);
    return remember(__libc_realloc(block, size));
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return fails(FAULT_ALLOCATION, __func__) ? NULL : remember(__libc_memalign(alignment, size));
}

int posix_memalign(void **out, size_t alignment, size_t size)
{
    void *block = aligned_alloc(alignment, size);
    *out = block ? block : *out;
    return block ? 0 : ENOMEM;
}

void free(void *block)
{
    forget(block);
    __libc_free(block);
}

#define REPLACE(kind, type, name, parameters, arguments, failure)   \
    type name parameters;                                           \
    type name parameters                                            \
    {                                                               \
        return fails(kind, #name) ? failure : REAL(name) arguments; \
    }

/* NOLINTBEGIN(readability-redundant-declaration) */
REPLACE(FAULT_ALLOCATION, void *, mmap, (void *at, size_t size, int access, int flags, int file, off_t offset),
        (at, size, access, flags, file, offset), MAP_FAILED)
REPLACE(FAULT_ALLOCATION, int, __cxa_atexit, (void (*handler)(void *), void *data, void *library),
        (handler, data, library), -1)
REPLACE(FAULT_ALLOCATION, int, __register_atfork,
        (void (*before)(void), void (*parent)(void), void (*child)(void), void *library),
        (before, parent, child, library), ENOMEM)
REPLACE(FAULT_THREAD, pid_t, fork, (void), (), -1)
REPLACE(FAULT_FILE, ssize_t, read, (int file, void *to, size_t size), (file, to, size), -1)
REPLACE(FAULT_FILE, ssize_t, pread, (int file, void *to, size_t size, off_t at), (file, to, size, at), -1)
REPLACE(FAULT_FILE, int, rename, (const char *from, const char *to), (from, to), -1)
REPLACE(FAULT_FILE, int, mkdir, (const char *path, mode_t mode), (path, mode), -1)
REPLACE(FAULT_FILE, char *, mkdtemp, (char *path), (path), NULL)
REPLACE(FAULT_FILE, char *, realpath, (const char *path, char *to), (path, to), NULL)
REPLACE(FAULT_FILE, int, access, (const char *path, int mode), (path, mode), -1)
REPLACE(FAULT_FILE, int, stat, (const char *path, struct stat *to), (path, to), -1)
REPLACE(FAULT_FILE, int, fstat, (int file, struct stat *to), (file, to), -1)
REPLACE(FAULT_FILE, int, fstatat, (int folder, const char *name, struct stat *to, int flags), (folder, name, to, flags),
        -1)
REPLACE(FAULT_FILE, DIR *, opendir, (const char *path), (path), NULL)
REPLACE(FAULT_FILE, struct dirent *, readdir, (DIR * listing), (listing), NULL)
REPLACE(FAULT_FILE, FILE *, fopen, (const char *path, const char *mode), (path, mode), NULL)
/* NOLINTEND(readability-redundant-declaration) */

int open(const char *path, int flags, ...)
{
    va_list values;
    va_start(values, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(values, mode_t) : 0;
    va_end(values);
    return fails(FAULT_FILE, __func__) ? -1 : REAL(open)(path, flags, mode);
}

ssize_t write(int file, const void *from, size_t size)
{
    return file > STDERR_FILENO && fails(FAULT_FILE, __func__) ? -1 : REAL(write)(file, from, size);
}

/* As on a network file system, the file is closed although the call fails. */
int close(int file)
{
    const int result = REAL(close)(file);
    return fails(FAULT_FILE, __func__) ? -1 : result;
}

int fclose(FILE *stream)
{
    const bool is_written_file = fileno(stream) > STDERR_FILENO && __fwritable(stream);
    const int result = REAL(fclose)(stream);
    return is_written_file && fails(FAULT_FILE, __func__) ? EOF : result;
}

size_t fwrite(const void *from, size_t size, size_t count, FILE *stream)
{
    if (fileno(stream) > STDERR_FILENO && fails(FAULT_FILE, __func__)) {
        const int full = REAL(open)("/dev/full", O_WRONLY);
        dup2(full, fileno(stream));
        REAL(close)(full);
    }
    return REAL(fwrite)(from, size, count, stream);
}

void *dlopen(const char *path, int flags)
{
    path = fails(FAULT_FILE, __func__) ? "/dev/null" : path; /* So that dlerror has something to say. */
    is_exempt = true;
    void *library = REAL(dlopen)(path, flags);
    is_exempt = false;
    return library;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *data)
{
    if (fails(FAULT_THREAD, __func__)) {
        return EAGAIN;
    }
    is_exempt = true;
    const int failure = REAL(pthread_create)(thread, attributes, function, data);
    is_exempt = false;
    return failure;
}

#pragma GCC visibility pop
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

__attribute__((constructor)) static void take_order(void)
{
    const char *path = getenv(INJECTION_VARIABLE);
    const int file = path ? open(path, O_RDWR) : -1;
    injection *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) {
        abort();
    }
    close(file);
    unsetenv("LD_PRELOAD"); /* The compilers that the program starts are not under test. */
    order = shared;
}

__attribute__((destructor)) static void report(void)
{
    order->blocks = block_count;
    for (int file = 0; file < MOST_FILES; file++) {
        order->files += fcntl(file, F_GETFD) >= 0;
    }
}
