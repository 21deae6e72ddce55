/*
 * What runq-cc puts into an object file, as the code that it generates and the plugins see it.
 *
 * All of this is frozen into users' binaries. Each part carries a version, and later releases keep running it.
 */
#ifndef RUNQ_MODULE_H
#define RUNQ_MODULE_H

#include <runq/types.h>

/* The version of rq_module and of the bytes that it points to. */
#define RQ_MODULE_VERSION 2

/* The version of the source dialect. A plugin refuses a later one than its own, so what is new comes as a feature. */
#define RQ_SOURCE_VERSION 1

/*
 * The features, for IRunnerRuntime.features. Each is a set of names that the dialect has gained.
 *
 * rq_stop(const char *message) fails the launch and does not return. The six rq_array_sum_T are types with hooks, whose
 * value is an rq_array. They come with rq_add_at(sum, value, index) and the macro RQ_HAS_ARRAY_SUMS.
 */
#define RQ_FEATURE_STOP "stop"               /* rq_stop */
#define RQ_FEATURE_COLLECTIVES "collectives" /* rq_block_any, _all, _broadcast and _scan */
#define RQ_FEATURE_BIT_ATOMICS "bit_atomics" /* rq_atomic_and, _or and _xor */
#define RQ_FEATURE_FENCE "fence"             /* rq_fence */
#define RQ_FEATURE_ARRAY_SUMS "array_sums"   /* rq_array_sum_T and rq_add_at */

/* All of those that this release has. Host code brings what they need, but for a guard: see <runq/host_stop.h>. */
#define RQ_ALL_FEATURES \
    RQ_FEATURE_STOP " " RQ_FEATURE_COLLECTIVES " " RQ_FEATURE_BIT_ATOMICS " " RQ_FEATURE_FENCE " " RQ_FEATURE_ARRAY_SUMS

/* The version of rq_host_kernel and rq_host_chunk: the layout of the images whose backend is "host". */
#define RQ_HOST_LAYOUT_VERSION 1

/* The most bytes of arguments that a kernel takes. */
#define RQ_MAX_ARGUMENT_BYTES 4096

/* The strictest alignment of an argument, of a reducer's value and of an item of shared memory. */
#define RQ_MAX_ALIGNMENT 64

/* The most parameters of a kernel that RQ_SPECIALIZE marks. */
#define RQ_MAX_SPECIAL_PARAMETERS 8

/* The workers in one chunk of a loop kernel. A chunk of a block kernel has one. */
#define RQ_HOST_LANES 16

/* Where the blocks of a cooperative launch meet on a CPU. The plugin puts its own state after it. */
typedef struct rq_host_barrier {
    void (*wait)(struct rq_host_barrier *barrier);
} rq_host_barrier;

/* What one thread gives a kernel that can stop, before it calls any of its host code. See <runq/host_stop.h>. */
typedef struct rq_host_guard {
    void (*stop)(struct rq_host_guard *guard, const char *message); /* Never returns. The message lasts. */
    uintptr_t stack_floor;                                          /* Recursion stops at a frame below this. */
} rq_host_guard;

/* For such a kernel alone: the `scramble` of a chunk that runs nothing, and whose `partial` is the guard or NULL. */
#define RQ_HOST_BRINGS_GUARD (-1)

/* A run of consecutive iterations or blocks: what one call of host code does. */
typedef struct rq_host_chunk {
    const void *arguments; /* Laid out as the kernel's parameters say. */
    rq_index first, last;  /* Iterations, counted from 0 with the last index fastest, or blocks. Excludes `last`. */
    rq_index first_worker;
    void *partial; /* Receives the reducers' values over this chunk. */

    /* Loop kernels. */
    const rq_index *begin, *extent;
    int32_t scramble; /* 0, or from 1 to RQ_HOST_LANES - 1 to run neighbouring iterations out of order. */

    /* Block kernels. */
    int32_t block_count, block_size;
    void *shared_memory;      /* Aligned to RQ_MAX_ALIGNMENT. */
    rq_host_barrier *barrier; /* NULL unless the launch is cooperative. */
} rq_host_chunk;

/* One kernel's host code for one instruction set. `values`, `into` and `from` hold the values of all its reducers. */
typedef struct rq_host_kernel {
    void (*run)(const rq_host_chunk *chunk);
    void (*identity)(void *values);
    void (*merge)(void *into, const void *from);
    void (*finish)(void *values); /* Turns the merged values into results. */
} rq_host_kernel;

/* The one symbol of a kernel file's object. */
typedef struct rq_module {
    uint32_t version;                       /* RQ_MODULE_VERSION when it was written. */
    uint32_t size;                          /* Of `data`. */
    const unsigned char *data;              /* Descriptions, device images and source, with no pointer inside. */
    const rq_host_kernel *const *host_code; /* For each host image in `data`, in order, its kernels. */
    struct rq_module_state *state;          /* The core's. NULL each time the object is loaded into a process. */
} rq_module;

/* What a parameter is, and so what its place among the arguments holds. */
typedef enum rq_parameter_kind {
    RQ_PARAMETER_VALUE,   /* A scalar or struct. */
    RQ_PARAMETER_POINTER, /* A pointer to data. */
    RQ_PARAMETER_REDUCER, /* The address at which the kernel stores the result. */
    RQ_PARAMETER_LOCAL,   /* A uint64_t: the bytes from the start of the block's shared memory. */
    RQ_PARAMETER_HOOKS    /* The value that each worker's copy starts from. */
} rq_parameter_kind;

/* The bits of rq_parameter_info.flags. */
enum {
    RQ_PARAMETER_IS_FIXED = 1 << 0,     /* RQ_LOCAL memory that the kernel declares, as one item. These come last. */
    RQ_PARAMETER_IS_ARRAY_SUM = 1 << 1, /* Of kind RQ_PARAMETER_HOOKS, and its value is an rq_array ... */
    RQ_PARAMETER_IS_FLOATING = 1 << 2,  /* ... of floats or doubles, not integers. */
    RQ_PARAMETER_IS_SPECIAL = 1 << 3    /* An integer for whose values there may be variants of the kernel. */
};

/* A parameter that follows the indices or the rq_block. The arguments are laid out like the members of a C struct. */
typedef struct rq_parameter_info {
    const char *name;
    rq_parameter_kind kind;
    uint32_t offset, size, alignment;   /* Of its place among the arguments. */
    uint32_t item_size, item_alignment; /* Of a reducer's value, or an item of RQ_LOCAL memory or of an array sum. */
    uint32_t value_offset;              /* Of a reducer's value among the kernel's values, again as in a C struct. */
    uint32_t flags;
} rq_parameter_info;

/* The bits of rq_kernel_info.flags. */
enum {
    RQ_KERNEL_HAS_HOOKS = 1 << 0,         /* It has a parameter of kind RQ_PARAMETER_HOOKS ... */
    RQ_KERNEL_NEEDS_BARRIER = 1 << 1,     /* ... and one of them needs a barrier. */
    RQ_KERNEL_USES_GRID_BARRIER = 1 << 2, /* It or one of its helpers names rq_grid_barrier. */
    RQ_KERNEL_TRAPS_EXACTLY = 1 << 3,     /* Its host code is unoptimised, and does only its source's arithmetic. */
    RQ_KERNEL_STOPS = 1 << 4,             /* It can reach rq_stop. */
    RQ_KERNEL_RECURSES = 1 << 5,          /* It can reach RQ_CHECK_STACK. */
    RQ_KERNEL_PACKS = 1 << 6,             /* Its blocks are so small that several may share a wave. */
    RQ_KERNEL_SUMS_ARRAYS = 1 << 7,       /* It has an array sum. */
    RQ_KERNEL_IS_HEAVY = 1 << 8,          /* An iteration or a thread has a loop, or much arithmetic. */
    RQ_KERNEL_ROUNDS_ALIKE = 1 << 9,      /* Its source leaves a device's compiler no choice in how to round. */
    RQ_KERNEL_IS_BRIEF = 1 << 10          /* It is heavy, but its loops have few passes, whatever the data. */
};

/* A kernel with one of these flags can stop. */
#define RQ_KERNEL_NEEDS_GUARD (RQ_KERNEL_STOPS | RQ_KERNEL_RECURSES)

/* From this bit on, the flags count the pages of stack that the host code needs. They are 0 if that is not known. */
#define RQ_KERNEL_STACK_SHIFT 12
#define RQ_KERNEL_STACK_PAGE 4096

/* A kernel's description. */
typedef struct rq_kernel_info {
    const char *name; /* As in the source, with no prefix. */
    uint32_t index;   /* In its module. */
    int32_t rank;     /* From 1 to RQ_MAX_RANK for a loop kernel, 0 for a block kernel. */
    uint32_t flags;
    uint32_t argument_size; /* To the end of the last argument. */
    uint32_t value_size;    /* Of all the reducers' values, padded like a C struct. 0 if it has no reducer. */
    uint32_t parameter_count;
    const rq_parameter_info *parameters;
} rq_kernel_info;

/* A module's code for one target. */
typedef struct rq_image {
    const char *backend;     /* The plugin that compiled it, or "host" for the user's C compiler. */
    const char *target;      /* Such as "sm_90". For "host": "baseline", "avx2" or "avx512". */
    uint32_t layout_version; /* How it takes arguments and reduction buffers, in that backend's numbering. */
    const void *data;        /* Followed by a zero byte. For "host": an rq_host_kernel for each kernel. */
    size_t size;             /* 0 for "host". */
} rq_image;

#endif
