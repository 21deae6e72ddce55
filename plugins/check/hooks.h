/* What watched code and the plugin know of each other. The cache's key covers this file, so it needs no version. */
#ifndef RUNQ_CHECK_HOOKS_H
#define RUNQ_CHECK_HOOKS_H

#include <runq/module.h>

/* The ways to touch memory. */
typedef enum rq_watch_kind {
    RQ_WATCH_READ,
    RQ_WATCH_WRITE,
    RQ_WATCH_ATOMIC_READ,
    RQ_WATCH_ATOMIC,
    RQ_WATCH_KINDS
} rq_watch_kind;

/* What a store is about to write. */
typedef struct rq_watch_value {
    const void *bytes;
    const void *mask; /* The bits of those that are not padding, or NULL for all. */
    bool repeats;     /* There is one byte, which fills the place. */
} rq_watch_value;

/* The thread that stands for a whole block, outside its thread loops. */
#define RQ_WATCH_ALL_THREADS RQ_MAX_THREADS_PER_BLOCK

/* The plugin's functions. A site is the place of a hook in the module, by its number. */
typedef struct rq_watch_hooks {
    void (*start_iteration)(int lane, const rq_index *indices); /* Or a block, by its one index. */
    void (*start_hook)(rq_index worker);
    void (*start_thread)(rq_index thread);
    void (*pass_barrier)(void);
    void (*pass_fence)(void);
    void (*go_host_only)(void);
    void (*call_library)(uint32_t site);
    void (*touch)(uint32_t site, rq_watch_kind kind, void *address, size_t size); /* A write here is an update. */
    void (*store)(uint32_t site, void *address, size_t size, const rq_watch_value *value);
    void (*miss_array_sum)(uint32_t site, const void *items, rq_index length, rq_index index); /* Does not return. */
} rq_watch_hooks;

/* Where a hook is. */
typedef struct rq_watch_site {
    const char *file;
    uint32_t line;
} rq_watch_site;

/* What the front end has proved of a pointer parameter. */
enum {
    RQ_WATCH_ONLY_READS = 'r',
    RQ_WATCH_OWN_ITEM = 'o', /* Each iteration touches only its own, and the kernel follows no stored pointer. */
    RQ_WATCH_ANY_USE = 'a'
};

/* A kernel's watched code. */
typedef struct rq_watch_kernel {
    const char *name;
    const char *uses;   /* One of those for each parameter, or NULL if it may write through a stored pointer. */
    size_t frame_bytes; /* The most stack that its hooks keep the compiler from saving. */
    rq_host_kernel code;
} rq_watch_kernel;

/* The one symbol that watched code exports, as RQ_WATCH_SYMBOL. */
typedef struct rq_watch_module {
    const rq_watch_kernel *kernels; /* The last has no name. */
    const rq_watch_site *sites;
    bool has_fences;
    const char *first, *last; /* Its addresses, which hold its strings and static variables. */

    /* The plugin fills these. */
    rq_watch_hooks hooks;
    const struct rq_watch_module *next;
} rq_watch_module;

#define RQ_WATCH_SYMBOL "rq_watched"

#endif
