/* It replaces functions of the C library by their names. Preloaded, it also counts what the program leaves behind. */
#include "injector.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A sanitizer's definition of a function if there is one, and else `otherwise`. */
#define SANITIZERS_OR(name, otherwise)                                      \
    __extension__({                                                         \
        extern __typeof__(name) __interceptor_##name __attribute__((weak)); \
        __interceptor_##name ? __interceptor_##name : (otherwise);          \
    })

/* The definition that a function of this file replaces. */
#define REAL(name) SANITIZERS_OR(name, (__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* The same for the allocator, which dlsym itself calls. */
#define REAL_ALLOCATOR(name) SANITIZERS_OR(name, __libc_##name)

/* Whether this call of the enclosing function fails. */
#define FAILS(kind) call_fails(kind, __func__, __builtin_return_address(0))

#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec"))) /* Another model may allocate. */

#define MOST_ALLOCATIONS (1 << 16)
#define MOST_FILES 64

static injection *order;
static atomic_bool is_paused;

/* The loader and the thread library keep what they allocate, and may abort without it. They fail as a whole instead. */
static THREAD_LOCAL bool is_exempt;

static THREAD_LOCAL fault_chooser choose;

static bool is_ordered_to_fail(fault_kind kind, const char *function)
{
    if (!order || is_paused || kind != order->kind || ++order->calls != order->number) {
        return false;
    }
    snprintf(order->function, sizeof order->function, "%s", function);
    return true;
}

static bool call_fails(fault_kind kind, const char *function, const void *caller)
{
    static const int causes[FAULT_KINDS] = {ENOMEM, EAGAIN, EIO};
    if (is_exempt || !(choose ? choose(kind, function, caller) : is_ordered_to_fail(kind, function))) {
        return false;
    }
    errno = causes[kind];
    return true;
}

void injector_ask(fault_chooser chooser)
{
    choose = chooser;
}

bool injector_is_called_by(const void *caller, const char *library)
{
    Dl_info code;
    return dladdr(caller, &code) && strncmp(basename(code.dli_fname), library, strlen(library)) == 0;
}

void injector_pause(bool paused)
{
    is_paused = paused;
}

/* ---- Memory ---- */

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *memory);

static pthread_mutex_t allocations_lock = PTHREAD_MUTEX_INITIALIZER;
static void *allocations[MOST_ALLOCATIONS];
static int allocation_count;

static void *remember_allocation(void *memory)
{
    if (!memory || is_exempt) {
        return memory;
    }
    pthread_mutex_lock(&allocations_lock);
    if (allocation_count < MOST_ALLOCATIONS) {
        allocations[allocation_count++] = memory;
    }
    pthread_mutex_unlock(&allocations_lock);
    return memory;
}

static void forget_allocation(const void *memory)
{
    if (!order || !memory) {
        return;
    }
    pthread_mutex_lock(&allocations_lock);
    for (int k = allocation_count - 1; k >= 0; k--) {
        if (allocations[k] == memory) {
            allocations[k] = allocations[--allocation_count];
            break;
        }
    }
    pthread_mutex_unlock(&allocations_lock);
}

/*
 * Makes an allocation, unless it is to fail. A linked injector ends in a tail call: LeakSanitizer excuses what the
 * dynamic loader keeps only if the loader is its direct caller.
 */
#define ALLOCATE(call) (FAILS(FAULT_ALLOCATION) ? NULL : REMEMBERED(call))
#define REMEMBERED(call) (order ? remember_allocation(call) : (call))

/* ---- Replacements. Their parameters cannot have the reserved names that the C library's headers give them. ---- */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#pragma GCC visibility push(default)

void *malloc(size_t size)
{
    return ALLOCATE(REAL_ALLOCATOR(malloc)(size));
}

void *calloc(size_t count, size_t size)
{
    return ALLOCATE(REAL_ALLOCATOR(calloc)(count, size));
}

void *realloc(void *memory, size_t size)
{
    if (FAILS(FAULT_ALLOCATION)) {
        return NULL;
    }
    forget_allocation(memory);
    return REMEMBERED(REAL_ALLOCATOR(realloc)(memory, size));
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return ALLOCATE(REAL_ALLOCATOR(memalign)(alignment, size));
}

int posix_memalign(void **out, size_t alignment, size_t size)
{
    void *memory = ALLOCATE(REAL_ALLOCATOR(memalign)(alignment, size));
    if (!memory) {
        return ENOMEM;
    }
    *out = memory;
    return 0;
}

/* A sanitizer's would go round malloc. */
char *strdup(const char *string)
{
    const size_t size = strlen(string) + 1;
    char *copy = ALLOCATE(REAL_ALLOCATOR(malloc)(size));
    return copy ? memcpy(copy, string, size) : NULL;
}

void free(void *memory)
{
    forget_allocation(memory);
    REAL_ALLOCATOR(free)(memory);
}

#define REPLACE(kind, type, name, parameters, arguments, failure) \
    type name parameters;                                         \
    type name parameters                                          \
    {                                                             \
        return FAILS(kind) ? failure : REAL(name) arguments;      \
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
    return FAILS(FAULT_FILE) ? -1 : REAL(open)(path, flags, mode);
}

ssize_t write(int file, const void *from, size_t size)
{
    return file > STDERR_FILENO && FAILS(FAULT_FILE) ? -1 : REAL(write)(file, from, size);
}

/* As on a network file system, the file is closed although the call fails. */
int close(int file)
{
    const int result = REAL(close)(file);
    return FAILS(FAULT_FILE) ? -1 : result;
}

int fclose(FILE *stream)
{
    const bool is_written_file = fileno(stream) > STDERR_FILENO && __fwritable(stream);
    const int result = REAL(fclose)(stream);
    return is_written_file && FAILS(FAULT_FILE) ? EOF : result;
}

size_t fwrite(const void *from, size_t size, size_t count, FILE *stream)
{
    if (fileno(stream) > STDERR_FILENO && FAILS(FAULT_FILE)) {
        const int full = REAL(open)("/dev/full", O_WRONLY);
        dup2(full, fileno(stream));
        REAL(close)(full);
    }
    return REAL(fwrite)(from, size, count, stream);
}

void *dlopen(const char *path, int flags)
{
    path = FAILS(FAULT_FILE) ? "/dev/null" : path; /* So that dlerror has something to say. */
    is_exempt = true;
    void *library = REAL(dlopen)(path, flags);
    is_exempt = false;
    return library;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *data)
{
    if (FAILS(FAULT_THREAD)) {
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
    if (!path) {
        return;
    }
    const int file = open(path, O_RDWR);
    injection *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) {
        abort();
    }
    close(file);
    unsetenv("LD_PRELOAD"); /* The compilers that the program starts are not under test. */
    order = shared;
}

__attribute__((destructor)) static void report_what_is_left(void)
{
    if (!order) {
        return;
    }
    order->allocations = allocation_count;
    for (int file = 0; file < MOST_FILES; file++) {
        order->files += fcntl(file, F_GETFD) >= 0;
    }
}
