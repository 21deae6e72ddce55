/* Folds what is no constant expression to C, but what compilers take for one in an initializer or a length. */
#include "constants.h"

#include <complex.h>
#include <math.h>

static double scaled(double x, double exponent)
{
    return ldexp(x, (int)exponent);
}

/* The functions that gcc folds, and that programs therefore call in the initializers of their tables. */
static const struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
} foldable[] = {
    {"sqrt", sqrt, NULL},   {"cbrt", cbrt, NULL},         {"fabs", fabs, NULL},    {"floor", floor, NULL},
    {"ceil", ceil, NULL},   {"exp", exp, NULL},           {"exp2", exp2, NULL},    {"log", log, NULL},
    {"log2", log2, NULL},   {"log10", log10, NULL},       {"sin", sin, NULL},      {"cos", cos, NULL},
    {"tan", tan, NULL},     {"asin", asin, NULL},         {"acos", acos, NULL},    {"atan", atan, NULL},
    {"atan2", NULL, atan2}, {"pow", NULL, pow},           {"fmin", NULL, fmin},    {"fmax", NULL, fmax},
    {"sinh", sinh, NULL},   {"cosh", cosh, NULL},         {"tanh", tanh, NULL},    {"expm1", expm1, NULL},
    {"log1p", log1p, NULL}, {"erf", erf, NULL},           {"erfc", erfc, NULL},    {"tgamma", tgamma, NULL},
    {"round", round, NULL}, {"trunc", trunc, NULL},       {"rint", rint, NULL},    {"hypot", NULL, hypot},
    {"fmod", NULL, fmod},   {"copysign", NULL, copysign}, {"ldexp", NULL, scaled}, {"scalbn", NULL, scaled},
};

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
    if (!callee || !callee->is_provided || !is_floating(node->type) || count > 2) {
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
    for (size_t k = 0; k < sizeof foldable / sizeof *foldable; k++) {
        if (same(foldable[k].name, name)) {
            return real_constant(source, node->place, node->type,
                                 foldable[k].of_one ? foldable[k].of_one(given[0])
                                                    : foldable[k].of_two(given[0], given[1]));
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
    return integer_constant(source, place->place, basic_type(place->type->kind), string->units[sum->right->bits]);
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
