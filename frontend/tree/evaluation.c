/* Folds what is no constant expression to C, but what compilers take for one in an initializer or a length. */
#include <stdint.h>

/* It comes first, since its variables would hide the front end's types. */
#define rq_on_device() 0
#include "library/elementary.h"

#include "constants.h"

#include <complex.h>
#include <math.h>

static double scaled(double x, double exponent)
{
    return ldexp(x, (int)exponent);
}

/* A function of one number or of two. With no forms for float, it works in double. */
typedef struct foldable {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
    float (*of_one_float)(float);
    float (*of_two_floats)(float, float);
} foldable;

// clang-format off
#define OF_ONE(function) {#function, .of_one = function}
#define OF_TWO(function) {#function, .of_two = function}
#define OWN_OF_ONE(function) {"rq_own_" #function, .of_one = rq_own_##function, .of_one_float = rq_own_##function##f}
#define OWN_OF_TWO(function) {"rq_own_" #function, .of_two = rq_own_##function, .of_two_floats = rq_own_##function##f}

static const foldable foldables[] = {
    /* Those that gcc folds, and that programs therefore call in the initializers of their tables. */
    OF_ONE(sqrt), OF_ONE(cbrt), OF_ONE(fabs), OF_ONE(floor), OF_ONE(ceil), OF_ONE(round), OF_ONE(trunc), OF_ONE(rint),
    OF_ONE(exp), OF_ONE(exp2), OF_ONE(expm1), OF_ONE(log), OF_ONE(log2), OF_ONE(log10), OF_ONE(log1p), OF_TWO(pow),
    OF_ONE(sin), OF_ONE(cos), OF_ONE(tan), OF_ONE(asin), OF_ONE(acos), OF_ONE(atan), OF_TWO(atan2), OF_ONE(sinh),
    OF_ONE(cosh), OF_ONE(tanh), OF_ONE(erf), OF_ONE(erfc), OF_ONE(tgamma), OF_TWO(hypot), OF_TWO(fmod), OF_TWO(fmin),
    OF_TWO(fmax), OF_TWO(copysign), {"ldexp", .of_two = scaled}, {"scalbn", .of_two = scaled},
    {"rq_rsqrt", .of_one = rq_own_rsqrt, .of_one_float = rq_own_rsqrtf},

    /* What stands in for them under --fp=strict, where a constant must have the bits that a kernel would work out. */
    OWN_OF_ONE(exp), OWN_OF_ONE(exp2), OWN_OF_ONE(expm1), OWN_OF_ONE(log), OWN_OF_ONE(log2), OWN_OF_ONE(log10),
    OWN_OF_ONE(log1p), OWN_OF_TWO(pow), OWN_OF_ONE(sin), OWN_OF_ONE(cos), OWN_OF_ONE(tan), OWN_OF_ONE(asin),
    OWN_OF_ONE(acos), OWN_OF_ONE(atan), OWN_OF_TWO(atan2), OWN_OF_ONE(sinh), OWN_OF_ONE(cosh), OWN_OF_ONE(tanh),
    OWN_OF_ONE(asinh), OWN_OF_ONE(cbrt), OWN_OF_TWO(hypot), OWN_OF_ONE(erf), OWN_OF_ONE(rsqrt),
};
// clang-format on

static double apply_foldable(const foldable *applied, const type *of, const double *given)
{
    if (of->kind == TYPE_FLOAT && applied->of_one_float) {
        return applied->of_one_float((float)given[0]);
    }
    if (of->kind == TYPE_FLOAT && applied->of_two_floats) {
        return applied->of_two_floats((float)given[0], (float)given[1]);
    }
    return applied->of_one ? applied->of_one(given[0]) : applied->of_two(given[0], given[1]);
}

static double complex complex_value(const expression *constant)
{
    return is_constant(constant) ? (double)constant->real
                                 : __builtin_complex((double)constant->left->real, (double)constant->right->real);
}

static bool is_real_or_complex_constant(const expression *asked)
{
    return is_complex_constant(asked) || (is_constant(asked) && is_floating(asked->type));
}

static expression *fold_complex(unit *source, expression *node)
{
    const token *place = node->place;
    if (node->kind == EXPRESSION_CAST && is_constant(node->left)) {
        return complex_of(source, place, node->type->target, node->left, small_constant(source, place, 0));
    }
    if (!is_real_or_complex_constant(node->left) || (node->right && !is_real_or_complex_constant(node->right))) {
        return node;
    }
    double complex value = complex_value(node->left);
    if (node->kind == EXPRESSION_UNARY) {
        value = node->operation == OPERATION_NEGATE ? -value : conj(value);
    } else if (node->right && is_constant(node->right)) {
        value = APPLY(node->operation, value, (double)node->right->real);
    } else if (node->right && is_constant(node->left)) {
        value = APPLY(node->operation, (double)node->left->real, complex_value(node->right));
    } else if (node->right) {
        value = APPLY(node->operation, value, complex_value(node->right));
    }
    const type *part = node->type->target;
    return complex_of(source, place, part, real_constant(source, place, part, creal(value)),
                      real_constant(source, place, part, cimag(value)));
}

/* A built-in of one integer, as in `enum { SHIFT = __builtin_ctz(SIZE) }`, or the length of a literal. */
static expression *fold_integer_call(unit *source, expression *node, const char *name, const expression *given)
{
    if (same(name, "strlen")) {
        const expression *string = string_under(given);
        size_t length = 0;
        while (string && string->units[length]) {
            length++;
        }
        return string ? integer_constant(source, node->place, node->type, length) : node;
    }
    if (!is_constant(given) || !is_integer(given->type) || size_of(given->type) > 8) {
        return node;
    }
    const int unused = 64 - 8 * (int)size_of(given->type);
    const uint64_t bits = (uint64_t)given->bits << unused >> unused;
    wide result;
    if (is_one_of(name, "abs labs llabs")) {
        result = (signed_wide)given->bits < 0 ? -given->bits : given->bits;
    } else if (is_one_of(name, "rq_gnu_bswap... htonl htons ntohl ntohs")) {
        result = __builtin_bswap64(bits) >> unused;
    } else if (is_one_of(name, "ffs... rq_gnu_ffs...")) {
        result = (wide)__builtin_ffsll((long long)bits);
    } else if (starts_with(name, "__builtin_popcount")) {
        result = (wide)__builtin_popcountll(bits);
    } else if (starts_with(name, "rq_gnu_parity")) {
        result = (wide)__builtin_parityll(bits);
    } else if (starts_with(name, "__builtin_clz") && bits) {
        result = (wide)__builtin_clzll(bits << unused);
    } else if (starts_with(name, "__builtin_ctz") && bits) {
        result = (wide)__builtin_ctzll(bits);
    } else {
        return node;
    }
    return integer_constant(source, node->place, node->type, result);
}

static expression *fold_call(unit *source, expression *node)
{
    const symbol *callee = callee_of(node);
    const size_t count = node->arguments->count;
    double given[2] = {0, 0};
    if (callee && callee->scope == BUILT_IN_SCOPE && is_integer(node->type) && count == 1) {
        return fold_integer_call(source, node, callee->name->text, fold_fully(source, node->arguments->items[0]));
    }
    if (!callee || callee->scope != BUILT_IN_SCOPE || !is_floating(node->type) || count > 2) {
        return node;
    }
    for (size_t k = 0; k < count; k++) {
        const expression *next = fold_fully(source, node->arguments->items[k]);
        if (!is_constant(next)) {
            return node;
        }
        given[k] = is_floating(next->type) ? (double)next->real : (double)(signed_wide)next->bits;
    }
    const char *name = callee->name->text;
    name = format(source->run, "%.*s", (int)strlen(name) - (node->type->kind == TYPE_FLOAT), name);
    for (size_t k = 0; k < sizeof foldables / sizeof *foldables; k++) {
        if (same(foldables[k].name, name)) {
            return real_constant(source, node->place, node->type, apply_foldable(&foldables[k], node->type, given));
        }
    }
    return node;
}

/* What a `const` variable, or a part of one at a constant index, was initialised with. Otherwise NULL. */
static const initializer *initializer_of(unit *source, expression *place)
{
    const initializer *whole = NULL;
    wide index = 0;
    if (place->kind == EXPRESSION_NAME) {
        const bool is_fixed = (item_type(place->type)->qualifiers & ~(unsigned)QUALIFIER_RESTRICT) == QUALIFIER_CONST;
        return is_fixed ? place->symbol->initial : NULL;
    }
    if (place->kind == EXPRESSION_MEMBER && place->left->type->kind == TYPE_RECORD && !place->member->is_bit_field) {
        whole = initializer_of(source, place->left);
        index = (wide)(place->member - place->left->type->record->members.items);
    } else if (place->kind == EXPRESSION_INDIRECT && place->left->kind == EXPRESSION_BINARY &&
               place->left->operation == OPERATION_ADD && place->left->left->kind == EXPRESSION_DECAY &&
               is_constant(place->left->right)) {
        whole = initializer_of(source, place->left->left->left);
        index = place->left->right->bits;
    }
    return whole && index < whole->parts.count ? whole->parts.items[index] : NULL;
}

/* Whether a place lies at a constant address, as `((T *)0)->member` does. */
static bool find_address(const expression *place, wide *address)
{
    for (*address = 0; place->kind == EXPRESSION_MEMBER; place = place->left) {
        *address += place->member->offset;
    }
    if (place->kind != EXPRESSION_INDIRECT || !is_constant(place->left)) {
        return false;
    }
    *address += place->left->bits;
    return true;
}

static expression *fold_address(unit *source, expression *node)
{
    wide address;
    if ((node->kind == EXPRESSION_ADDRESS || node->kind == EXPRESSION_DECAY) && find_address(node->left, &address)) {
        return integer_constant(source, node->place, node->type, address);
    }
    if (node->kind != EXPRESSION_BINARY || !node->right || node->left->type->kind != TYPE_POINTER ||
        !is_constant(node->left) || !is_constant(node->right) || node->operation >= OPERATION_LESS) {
        return fold(source, node);
    }
    const wide step = size_of(node->left->type->target), left = node->left->bits, right = node->right->bits;
    if (step == 0) {
        return node;
    }
    return integer_constant(source, node->place, node->type,
                            is_integer(node->type) ? quotient(left - right, step, true)
                                                   : APPLY(node->operation, left, (right * step)));
}

/* The same for a place, whose value is not read. */
static expression *fold_place(unit *source, expression *place)
{
    if (place->kind != EXPRESSION_MEMBER && place->kind != EXPRESSION_INDIRECT) {
        return place;
    }
    place = copy_expression(source, place);
    place->left = place->kind == EXPRESSION_MEMBER ? fold_place(source, place->left) : fold_fully(source, place->left);
    return place;
}

/* The character in `"text"[1]`, or NULL for any other place. */
static expression *character_at(unit *source, const expression *place)
{
    const expression *sum = place->left;
    if (place->kind != EXPRESSION_INDIRECT || sum->kind != EXPRESSION_BINARY || sum->operation != OPERATION_ADD ||
        sum->left->kind != EXPRESSION_DECAY || !is_constant(sum->right)) {
        return NULL;
    }
    const expression *string = sum->left->left;
    if (string->kind != EXPRESSION_STRING || sum->right->bits >= string->type->length) {
        return NULL;
    }
    const type *item = without(source->run, place->type, ALL_QUALIFIERS);
    return integer_constant(source, place->place, item, string->units[sum->right->bits]);
}

static expression *fold_read(unit *source, expression *place)
{
    place = fold_place(source, place);
    expression *character = character_at(source, place);
    if (character) {
        return character;
    }
    const initializer *known = initializer_of(source, place);
    if (!known || !known->value) {
        return place;
    }
    if (variable_under(place) && variable_under(place)->is_static) {
        return known->value;
    }
    return is_constant(known->value) ? known->value : place;
}

expression *fold_fully(unit *source, expression *node)
{
    switch (node->kind) {
    case EXPRESSION_NAME:
    case EXPRESSION_MEMBER:
    case EXPRESSION_INDIRECT:
        return fold_read(source, node);
    case EXPRESSION_CALL:
        return fold_call(source, node);
    case EXPRESSION_ADDRESS:
    case EXPRESSION_DECAY:
        node = copy_expression(source, node);
        node->left = fold_place(source, node->left);
        return fold_address(source, node);
    case EXPRESSION_CONDITIONAL: {
        const expression *condition = fold_fully(source, node->condition);
        return is_constant(condition) ? fold_fully(source, is_true(condition) ? node->left : node->right) : node;
    }
    case EXPRESSION_CAST:
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
    case EXPRESSION_COMPLEX:
        node = copy_expression(source, node);
        node->left = fold_fully(source, node->left);
        node->right = node->right ? fold_fully(source, node->right) : NULL;
        return node->type->kind == TYPE_COMPLEX && node->kind != EXPRESSION_COMPLEX ? fold_complex(source, node)
                                                                                    : fold_address(source, node);
    default:
        return node;
    }
}
