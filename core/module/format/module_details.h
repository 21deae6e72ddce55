/*
 * What a module says of a kernel beyond its rq_kernel_info: the features that it needs, its effects, its
 * parameters' types, and its variants. The numbers here are stored in modules, so none of them changes.
 */
#ifndef RUNQ_FORMAT_MODULE_DETAILS_H
#define RUNQ_FORMAT_MODULE_DETAILS_H

#include <stdbool.h>
#include <stdint.h>

/*
 * What a kernel may do besides the accesses of its parameters. "Elsewhere" is through a pointer that was loaded from
 * memory or from a struct argument, or that escaped. It may be any memory, that of the parameters too.
 */
enum {
    MODULE_EFFECT_READS_ELSEWHERE = 1 << 0,
    MODULE_EFFECT_WRITES_ELSEWHERE = 1 << 1,
    MODULE_EFFECT_PRINTS = 1 << 2,
    MODULE_EFFECT_ALL = (1 << 3) - 1
};

/*
 * What a kernel may do through a pointer parameter or an array sum. Each bit allows more, so those of several
 * accesses are joined with `|`. The own item of iteration i, in a loop kernel of rank 1, is item i.
 */
enum {
    MODULE_ACCESS_READS_OWN = 1 << 0,
    MODULE_ACCESS_READS_ANY = 1 << 1,
    MODULE_ACCESS_WRITES_OWN = 1 << 2,
    MODULE_ACCESS_WRITES_ANY = 1 << 3,
    MODULE_ACCESS_ATOMIC = 1 << 4, /* It reads and writes any item, atomically. */
    MODULE_ACCESS_ALL = (1 << 5) - 1
};

/* In iteration i of a loop of rank 1: the bytes from i * stride + low up to i * stride + high. */
typedef struct module_span {
    uint32_t stride;
    int32_t low, high;
} module_span;

/* What the bytes of a type mean. An enum counts as its integer type, and an array as one of its elements. */
typedef enum module_class {
    MODULE_CLASS_OTHER, /* A struct, a union, or anything else. */
    MODULE_CLASS_VOID,
    MODULE_CLASS_BOOL,
    MODULE_CLASS_SIGNED,
    MODULE_CLASS_UNSIGNED,
    MODULE_CLASS_FLOAT,
    MODULE_CLASS_COMPLEX,
    MODULE_CLASS_POINTER,
    MODULE_CLASS_COUNT
} module_class;

/* Goes with an rq_parameter_info. */
typedef struct module_parameter_details {
    const char *type; /* As C spells it, such as "const double *restrict". */

    /* Of a value or hooks, of a reducer's result, or of the items of a pointer, RQ_LOCAL memory or an array sum. */
    module_class type_class;
    uint32_t type_size; /* 0 if it has none, as void and an incomplete struct. */
    bool points_to_const;

    uint32_t access;    /* MODULE_ACCESS_ bits. */
    uint32_t item_size; /* The bytes from one iteration's own item to the next, if `access` speaks of one. */
    module_span reads;  /* Unless it is empty, all that MODULE_ACCESS_READS_ANY may read. */

    bool is_fixed;  /* This variant is for one value of it ... */
    uint64_t value; /* ... with these bits, of which its size says how many count. */
} module_parameter_details;

/*
 * Goes with an rq_kernel_info.
 *
 * A variant of a kernel with RQ_SPECIALIZE is one more kernel, after all of the user's, whose function calls the
 * kernel's with constants. The core picks one by a launch's arguments, and gives the plugin its handle with the
 * kernel's own description.
 *
 * The open variant serves other values. It is the text of such a function and its line of the table, under the kernel's
 * own name, in which RQ_VALUE_k stands for argument k. For a plugin with RQ_RUNTIME_SPECIALIZES, the core puts those
 * macros and that text in place of the source's table, and compiles the result as any module.
 */
typedef struct module_kernel_details {
    const char *features;                 /* Names split by spaces. The writer takes NULL for none. */
    uint32_t effects;                     /* MODULE_EFFECT_ bits. */
    int32_t threads;                      /* Of RQ_THREADS, or 0. */
    module_parameter_details *parameters; /* One for each of the kernel's. */

    uint32_t first_variant, variant_count; /* Further kernels of the module, with the same parameters. */
    const char *open_variant;              /* NULL unless it has special parameters. */
} module_kernel_details;

#endif
