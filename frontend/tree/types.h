/* C's types, laid out as gcc and clang do on a 64-bit machine. A type never changes, but a record is completed later.
 */
#ifndef RUNQ_FRONTEND_TYPES_H
#define RUNQ_FRONTEND_TYPES_H

#include "tokens.h"

typedef struct type type;
typedef struct expression expression;

/* The forms of types. The numbers are in order of rank, and from TYPE_SIGNED_CHAR on each unsigned one follows its own.
 */
typedef enum type_kind {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_SIGNED_CHAR,
    TYPE_UNSIGNED_CHAR,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_INT,
    TYPE_UNSIGNED,
    TYPE_LONG,
    TYPE_UNSIGNED_LONG,
    TYPE_LONG_LONG,
    TYPE_UNSIGNED_LONG_LONG,
    TYPE_INT128,
    TYPE_UNSIGNED_INT128,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG_DOUBLE,
    TYPE_COMPLEX,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_FUNCTION,
    TYPE_RECORD,
    TYPE_FOREIGN /* One that devices lack, of which only the size is known. */
} type_kind;

/* The bits of type.qualifiers. */
enum {
    QUALIFIER_CONST = 1 << 0,
    QUALIFIER_VOLATILE = 1 << 1,
    QUALIFIER_RESTRICT = 1 << 2,
    ALL_QUALIFIERS = 7
};

/* The length of an array whose brackets are empty. */
#define UNKNOWN_LENGTH UINT64_MAX

/* A member of a struct or union. */
typedef struct member {
    word *name; /* NULL for an anonymous struct or union, and for a bit-field that only pads. */
    const token *place;
    const type *type;
    uint64_t offset;    /* In bytes. */
    uint32_t alignment; /* As an attribute asks for, or 0. */
    bool is_packed, is_bit_field;
    unsigned first_bit, width; /* Of a bit-field, from that offset. */
} member;

/* The forms of what a tag names. */
typedef enum record_kind {
    RECORD_STRUCT,
    RECORD_UNION,
    RECORD_ENUM
} record_kind;

/* A struct, union or enum. */
typedef struct record {
    record_kind kind;
    word *name;         /* Its tag, or NULL. */
    word *typedef_name; /* The first that it got beside its definition, or NULL. */
    const token *place; /* Of its definition, or else of its first mention. */
    type *own_type;     /* The one that its tag stands for. */
    span body;          /* Its braces and what they hold. */
    LIST(member) members;
    LIST(symbol *) constants; /* Of an enum. */
    uint64_t size;
    uint32_t alignment;
    unsigned depth; /* Of the records inside it. */
    bool is_complete, is_being_defined;
    bool is_provided;  /* Each backend's header defines it. */
    bool is_irregular; /* Its members do not lie where their types alone would put them. */
    bool may_alias;
    bool holds_pointer, holds_function_pointer, holds_union, holds_bit_field;
    struct mechanism *mechanism; /* If it is a reducer, or has hooks. */

    const word *printed_name;
    unsigned mentioned_by, defined_by; /* The last printers that did so. */
    size_t shared_number;              /* Which of the types that signatures lead to it is, from 1. */
} record;

/* What a function takes. */
typedef struct signature {
    LIST(symbol *) parameters;
    expression *lengths; /* Sets the variables that hold the run-time lengths in their types, or NULL. */
    bool is_variadic, is_prototype;
} signature;

/* A type. An enum has the kind of its integer type, and a record. */
struct type {
    type_kind kind;
    unsigned qualifiers; /* Those of an array are on its items. */
    uint32_t alignment;  /* As a typedef's attribute or a packed struct sets it, or 0. */
    uint32_t weight;     /* How many types it is written with. */
    bool may_alias;
    bool is_unsigned;   /* Of plain `char`. */
    const type *target; /* What it points to, holds, returns or has two of. */
    record *record;
    const signature *signature;
    uint64_t length;          /* An array's items, or a foreign type's bytes. */
    symbol *length_variable;  /* Holds an array's length, if that is known only at run time. */
    symbol *alias;            /* The typedef by which it was written. */
    const char *foreign_name; /* What a message calls a foreign type. */
};

/* ---- Making types ---- */

/* The type of a kind up to TYPE_LONG_DOUBLE. */
const type *basic_type(type_kind kind);

/* The C name of such a kind. */
const char *basic_name(type_kind kind);

/* A copy that may be changed before it is used. */
type *copy_type(context *run, const type *of);

/* A pointer to, array of, function that returns, or complex pair of `target`. */
type *derive(context *run, type_kind kind, const type *target);

/* An array of so many items. */
const type *array_of(context *run, const type *item, uint64_t length);

/* A type that devices lack. */
const type *foreign_type(context *run, const char *name, uint64_t size, uint32_t alignment);

/* A type with more qualifiers. */
const type *qualified(context *run, const type *of, unsigned qualifiers);

/* A type without some of its qualifiers. */
const type *without(context *run, const type *of, unsigned qualifiers);

/* The integer type of a size, or NULL. */
const type *integer_of_size(uint64_t size, bool has_sign);

/* ---- Looking into them ---- */

bool is_integer(const type *of);
bool is_signed(const type *of);
bool is_wide(const type *of);     /* __int128, with or without a sign. */
bool is_floating(const type *of); /* And real. */
bool is_arithmetic(const type *of);
bool is_scalar(const type *of);
bool is_aggregate(const type *of); /* An array, struct or union. */
bool is_union(const type *of);
bool is_enum(const type *of);
bool is_const(const type *of); /* Or its items are. */
bool is_complete(const type *of);
bool is_volatile_struct(const type *of); /* Or union, or complex number. */

/* Whether it is the built-in struct of that name. */
bool is_built_in_record(const type *of, const char *name);

/* Whether it is an array whose size is known only at run time. */
bool has_run_time_size(const type *of);

/* Whether it is, or points to, such an array. */
bool is_variably_modified(const type *of);

/* Whether a pointer lies somewhere in its bytes. */
bool holds_pointer(const type *of);

/* Whether a union does, and whether a bit-field does. */
bool holds_union(const type *of);
bool holds_bit_field(const type *of);

/* What is left behind all arrays. */
const type *item_type(const type *of);

/* What is left behind all arrays and pointers. */
const type *innermost(const type *of);

/* The type of a complex number's parts. Any other is its own. */
const type *real_type(const type *of);

/* What to call it, or its items, if devices have no such values. Otherwise NULL. */
const char *missing_on_devices(const type *of);

/* The bytes of a complete type with no run-time length. */
uint64_t size_of(const type *of);

/* Its alignment. */
uint32_t alignment_of(const type *of);

/* The alignment that it would have with no typedef's attribute. */
uint32_t natural_alignment(const type *of);

/* Whether C takes two types for the same, apart from their outermost qualifiers. */
bool are_compatible(const type *left, const type *right);

/* The type after the integer promotions. */
const type *promoted(const type *of);

/* The real type in which two arithmetic types meet. */
const type *common_real_type(const type *left, const type *right);

/* Gives a struct's or union's members their offsets, and completes it. `pack` is the pragma's, or 0. */
void lay_out_record(record *laid_out, unsigned pack, bool is_arm);

/* Whether a member is a bit-field with no name. */
bool only_pads(const member *asked);

/* Whether printed code has the member. One of no size is reached by its offset, and a foreign one is only bytes. */
bool is_printed_member(const member *asked);

#endif
