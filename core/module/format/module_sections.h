/*
 * The sections of a module, from version 2 on. A module_table of module_section follows the header.
 *
 * A kind of section never changes: what is new comes as a new kind. A reader passes over the kinds that it does not
 * know, unless they are required.
 *
 * Features and attributes are required, and a module that lacks them has none. Without effects a kernel may touch
 * everything, without spans it may read any item, and without bindings Python refuses the module.
 *
 * The bindings are one JSON object, which the core does not read:
 *
 *     structs       Each struct or union that a signature leads to, by a number: its name, size, alignment and members.
 *                   A member has its name and offset; the `class`, as a module_class, and `size` of an item; `struct`,
 *                   if that is one; `bits`, which is 0 unless it is a bit-field; and the `shape` of an array.
 *     parameters    Each one's `kernel` and `name`, and where they apply: the `struct` that its class describes; the
 *                   `row_size` of a pointer to rows; `either_sign` for one to char or an enum; and `touches_each_item`
 *                   if every iteration i is sure to touch item i.
 */
#ifndef RUNQ_FORMAT_MODULE_SECTIONS_H
#define RUNQ_FORMAT_MODULE_SECTIONS_H

#include "module_format.h"

#define MODULE_FIRST_VERSION_WITH_SECTIONS 2
#define MODULE_MAX_SECTIONS 256

/* The table is in rising order of kind. The records are in the order of the kernels and their parameters. */
enum {
    MODULE_SECTION_FEATURES = 1, /* For each kernel a module_bytes: names split by spaces. */
    MODULE_SECTION_EFFECTS,      /* For each kernel a module_effect, then one for each of its parameters. */
    MODULE_SECTION_TYPES,        /* For each parameter a module_type. */
    MODULE_SECTION_ATTRIBUTES,   /* For each kernel a module_attributes, then a module_marks for each parameter. */
    MODULE_SECTION_SPANS,        /* For each parameter the module_span of its reads. */
    MODULE_SECTION_BINDINGS      /* One text. */
};

/* The bits of module_section.flags. */
enum {
    MODULE_SECTION_REQUIRED = 1 << 0 /* The kernels would run wrongly without it. */
};

typedef struct module_section {
    uint32_t kind, flags;
    module_bytes records;
} module_section;

typedef struct module_effect {
    uint32_t bits;      /* A kernel's effects, or a parameter's access. */
    uint32_t item_size; /* 0 for a kernel. */
} module_effect;

/* As the first members of module_parameter_details. */
typedef struct module_type {
    module_bytes spelling;
    uint32_t type_class, size, points_to_const;
} module_type;

/* As the last members of module_kernel_details. */
typedef struct module_attributes {
    uint32_t threads, first_variant, variant_count;
    module_bytes open_variant; /* Empty for none. */
    uint32_t table_offset;     /* The module's. */
} module_attributes;

typedef struct module_marks {
    uint32_t flags; /* The rq_parameter_info's. */
    uint32_t is_fixed;
    uint64_t value;
} module_marks;

/* How many parameters all the kernels have. */
static inline size_t module_parameter_count(const module_contents *contents)
{
    size_t count = 0;
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        count += contents->kernels[k].parameter_count;
    }
    return count;
}

#endif
