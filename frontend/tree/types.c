#include "tree.h"

#define BASIC(KIND, NAME, SIZE) [KIND] = {{.kind = KIND, .weight = 1}, NAME, SIZE}

static const struct {
    type type;
    const char *name;
    uint32_t size;
} basics[] = {
    BASIC(TYPE_VOID, "void", 1),
    BASIC(TYPE_BOOL, "_Bool", 1),
    BASIC(TYPE_CHAR, "char", 1),
    BASIC(TYPE_SIGNED_CHAR, "signed char", 1),
    BASIC(TYPE_UNSIGNED_CHAR, "unsigned char", 1),
    BASIC(TYPE_SHORT, "short", 2),
    BASIC(TYPE_UNSIGNED_SHORT, "unsigned short", 2),
    BASIC(TYPE_INT, "int", 4),
    BASIC(TYPE_UNSIGNED, "unsigned", 4),
    BASIC(TYPE_LONG, "long", 8),
    BASIC(TYPE_UNSIGNED_LONG, "unsigned long", 8),
    BASIC(TYPE_LONG_LONG, "long long", 8),
    BASIC(TYPE_UNSIGNED_LONG_LONG, "unsigned long long", 8),
    BASIC(TYPE_INT128, "__int128", 16),
    BASIC(TYPE_UNSIGNED_INT128, "unsigned __int128", 16),
    BASIC(TYPE_FLOAT, "float", 4),
    BASIC(TYPE_DOUBLE, "double", 8),
    BASIC(TYPE_LONG_DOUBLE, "long double", 16),
};

/* ---- Making types ---- */

const type *basic_type(type_kind kind)
{
    return &basics[kind].type;
}

const char *basic_name(type_kind kind)
{
    return basics[kind].name;
}

type *copy_type(context *run, const type *of)
{
    return duplicate(run, of, sizeof *of);
}

type *derive(context *run, type_kind kind, const type *target)
{
    return copy_type(run, &(type){.kind = kind, .target = target, .weight = target->weight + 1});
}

const type *array_of(context *run, const type *item, uint64_t length)
{
    type *array = derive(run, TYPE_ARRAY, item);
    array->length = length;
    return array;
}

const type *foreign_type(context *run, const char *name, uint64_t size, uint32_t alignment)
{
    return copy_type(
        run, &(type){.kind = TYPE_FOREIGN, .weight = 1, .length = size, .alignment = alignment, .foreign_name = name});
}

static const type *with_qualifiers(context *run, const type *of, unsigned qualifiers)
{
    if (item_type(of)->qualifiers == qualifiers || of->kind == TYPE_FUNCTION) {
        return of;
    }
    type *changed = copy_type(run, of);
    if (of->kind == TYPE_ARRAY) {
        changed->target = with_qualifiers(run, of->target, qualifiers);
    } else {
        changed->qualifiers = qualifiers;
    }
    return changed;
}

const type *qualified(context *run, const type *of, unsigned qualifiers)
{
    return with_qualifiers(run, of, item_type(of)->qualifiers | qualifiers);
}

const type *without(context *run, const type *of, unsigned qualifiers)
{
    return with_qualifiers(run, of, item_type(of)->qualifiers & ~qualifiers);
}

const type *integer_of_size(uint64_t size, bool has_sign)
{
    for (type_kind kind = TYPE_SIGNED_CHAR; kind <= TYPE_INT128; kind += 2) {
        if (basics[kind].size == size) {
            return basic_type(has_sign ? kind : kind + 1);
        }
    }
    return NULL;
}

/* ---- Classes ---- */

bool is_integer(const type *of)
{
    return of->kind >= TYPE_BOOL && of->kind <= TYPE_UNSIGNED_INT128;
}

bool is_signed(const type *of)
{
    if (of->kind == TYPE_CHAR) {
        return !of->is_unsigned;
    }
    return of->kind >= TYPE_SIGNED_CHAR && of->kind <= TYPE_INT128 && (of->kind - TYPE_SIGNED_CHAR) % 2 == 0;
}

bool is_wide(const type *of)
{
    return of->kind == TYPE_INT128 || of->kind == TYPE_UNSIGNED_INT128;
}

bool is_floating(const type *of)
{
    return of->kind >= TYPE_FLOAT && of->kind <= TYPE_LONG_DOUBLE;
}

bool is_arithmetic(const type *of)
{
    return of->kind >= TYPE_BOOL && of->kind <= TYPE_COMPLEX;
}

bool is_scalar(const type *of)
{
    return is_arithmetic(of) || of->kind == TYPE_POINTER;
}

bool is_aggregate(const type *of)
{
    return of->kind == TYPE_ARRAY || of->kind == TYPE_RECORD;
}

bool is_union(const type *of)
{
    return of->kind == TYPE_RECORD && of->record->kind == RECORD_UNION;
}

bool is_enum(const type *of)
{
    return is_integer(of) && of->record;
}

bool is_const(const type *of)
{
    return item_type(of)->qualifiers & QUALIFIER_CONST;
}

bool is_volatile_struct(const type *of)
{
    return (of->kind == TYPE_RECORD || of->kind == TYPE_COMPLEX) && (of->qualifiers & QUALIFIER_VOLATILE);
}

bool is_complete(const type *of)
{
    if (of->kind == TYPE_ARRAY) {
        return of->length != UNKNOWN_LENGTH;
    }
    return of->kind == TYPE_RECORD ? of->record->is_complete : of->kind != TYPE_VOID && of->kind != TYPE_FUNCTION;
}

bool is_built_in_record(const type *of, const char *name)
{
    return of->kind == TYPE_RECORD && of->record->is_provided && of->record->name && same(of->record->name->text, name);
}

bool has_run_time_size(const type *of)
{
    return of->kind == TYPE_ARRAY && (of->length_variable || has_run_time_size(of->target));
}

bool is_variably_modified(const type *of)
{
    return (of->kind == TYPE_ARRAY || of->kind == TYPE_POINTER) &&
           (of->length_variable || is_variably_modified(of->target));
}

bool holds_pointer(const type *of)
{
    of = item_type(of);
    return of->kind == TYPE_POINTER || (of->kind == TYPE_RECORD && of->record->holds_pointer);
}

bool holds_union(const type *of)
{
    of = item_type(of);
    return of->kind == TYPE_RECORD && of->record->holds_union;
}

bool holds_bit_field(const type *of)
{
    of = item_type(of);
    return of->kind == TYPE_RECORD && of->record->holds_bit_field;
}

const type *item_type(const type *of)
{
    while (of->kind == TYPE_ARRAY) {
        of = of->target;
    }
    return of;
}

const type *innermost(const type *of)
{
    while (of->kind == TYPE_ARRAY || of->kind == TYPE_POINTER) {
        of = of->target;
    }
    return of;
}

const type *real_type(const type *of)
{
    return of->kind == TYPE_COMPLEX ? of->target : of;
}

const char *missing_on_devices(const type *of)
{
    of = real_type(item_type(of));
    return of->kind == TYPE_LONG_DOUBLE ? "'long double'" : of->foreign_name;
}

/* ---- Sizes ---- */

uint64_t size_of(const type *of)
{
    switch (of->kind) {
    case TYPE_COMPLEX:
        return 2 * size_of(of->target);
    case TYPE_POINTER:
        return 8;
    case TYPE_ARRAY:
        return of->length == UNKNOWN_LENGTH ? 0 : of->length * size_of(of->target);
    case TYPE_FUNCTION:
        return 1;
    case TYPE_RECORD:
        return of->record->size;
    case TYPE_FOREIGN:
        return of->length;
    default:
        return basics[of->kind].size;
    }
}

uint32_t alignment_of(const type *of)
{
    if (of->alignment) {
        return of->alignment;
    }
    return of->kind == TYPE_ARRAY ? alignment_of(of->target) : natural_alignment(of);
}

uint32_t natural_alignment(const type *of)
{
    of = real_type(item_type(of));
    if (of->kind == TYPE_RECORD) {
        return of->record->alignment;
    }
    return of->kind == TYPE_FOREIGN ? of->alignment : (uint32_t)size_of(of);
}

/* ---- Comparing and combining ---- */

static bool take_the_same(const signature *left, const signature *right)
{
    if (!left->is_prototype || !right->is_prototype) {
        return true;
    }
    if (left->parameters.count != right->parameters.count || left->is_variadic != right->is_variadic) {
        return false;
    }
    for (size_t k = 0; k < left->parameters.count; k++) {
        if (!are_compatible(left->parameters.items[k]->type, right->parameters.items[k]->type)) {
            return false;
        }
    }
    return true;
}

static bool has_fixed_length(const type *array)
{
    return array->length != UNKNOWN_LENGTH && !array->length_variable;
}

bool are_compatible(const type *left, const type *right)
{
    if (left->kind != right->kind) {
        return false;
    }
    switch (left->kind) {
    case TYPE_POINTER:
        return item_type(left->target)->qualifiers == item_type(right->target)->qualifiers &&
               are_compatible(left->target, right->target);
    case TYPE_ARRAY:
        return (!has_fixed_length(left) || !has_fixed_length(right) || left->length == right->length) &&
               are_compatible(left->target, right->target);
    case TYPE_FUNCTION:
        return are_compatible(left->target, right->target) && take_the_same(left->signature, right->signature);
    case TYPE_COMPLEX:
        return left->target->kind == right->target->kind;
    case TYPE_FOREIGN:
        return same(left->foreign_name, right->foreign_name) && left->length == right->length;
    default:
        return !left->record || !right->record || left->record == right->record;
    }
}

const type *promoted(const type *of)
{
    if (!is_integer(of)) {
        return of;
    }
    if (of->kind < TYPE_INT) {
        return basic_type(TYPE_INT);
    }
    return basic_type(of->kind);
}

const type *common_real_type(const type *left, const type *right)
{
    left = promoted(real_type(left));
    right = promoted(real_type(right));
    const type *higher = left->kind > right->kind ? left : right, *lower = higher == left ? right : left;
    const bool loses_values = is_signed(higher) && !is_signed(lower) && size_of(higher) == size_of(lower);
    return basic_type(loses_values ? higher->kind + 1 : higher->kind);
}
