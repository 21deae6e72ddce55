/* Constants, and folding them. What is folded here has one value on every backend, whatever its compiler would do. */
#include "constants.h"

#include <math.h>

expression *integer_constant(unit *source, const token *place, const type *of, wide bits)
{
    const unsigned unused = 128 - 8 * (unsigned)size_of(of);
    expression *made = new_expression(source, EXPRESSION_CONSTANT, place, of, NULL, NULL);
    made->bits = is_signed(of) ? (wide)((signed_wide)(bits << unused) >> unused) : bits << unused >> unused;
    return made;
}

expression *real_constant(unit *source, const token *place, const type *of, long double value)
{
    expression *made = new_expression(source, EXPRESSION_CONSTANT, place, of, NULL, NULL);
    made->real = value;
    if (of->kind != TYPE_LONG_DOUBLE) {
        made->real = of->kind == TYPE_FLOAT ? (float)value : (double)value;
    }
    return made;
}

expression *small_constant(unit *source, const token *place, int value)
{
    return integer_constant(source, place, basic_type(TYPE_INT), (wide)value);
}

bool is_constant(const expression *asked)
{
    return asked->kind == EXPRESSION_CONSTANT;
}

bool is_true(const expression *constant)
{
    return is_floating(constant->type) ? constant->real != 0 : constant->bits != 0;
}

static bool is_real_zero(const expression *asked)
{
    return asked->kind == EXPRESSION_CONSTANT && is_floating(asked->type) && !is_true(asked);
}

bool multiplies_by_zero(const expression *asked)
{
    return asked->operation == OPERATION_MULTIPLY && (is_real_zero(asked->left) || is_real_zero(asked->right));
}

bool is_null_constant(const expression *asked)
{
    const type *of = asked->type;
    const bool is_plain_void = of->kind == TYPE_POINTER && of->target->kind == TYPE_VOID && !of->target->qualifiers;
    return is_constant(asked) && (is_integer(of) || is_plain_void) && asked->bits == 0;
}

/* ---- One operation ---- */

static expression *fold_cast(unit *source, expression *node)
{
    const expression *from = node->left;
    const type *to = node->type;
    if (to->kind == TYPE_BOOL) {
        return integer_constant(source, node->place, to, is_true(from));
    }
    if (is_floating(from->type) && is_floating(to)) {
        return real_constant(source, node->place, to, from->real);
    }
    if (is_floating(to) && size_of(from->type) <= 8) {
        return real_constant(source, node->place, to, (long double)(signed_wide)from->bits);
    }
    if (!is_integer(to) && to->kind != TYPE_POINTER) {
        return node;
    }
    if (!is_floating(from->type)) {
        return integer_constant(source, node->place, to, from->bits);
    }
    if (!(fabsl(from->real) < 0x1p126L)) {
        return node;
    }
    expression *whole = integer_constant(source, node->place, to, (wide)(signed_wide)from->real);
    return whole->bits == (wide)(signed_wide)from->real ? whole : node;
}

static expression *fold_unary(unit *source, expression *node)
{
    const expression *operand = node->left;
    if (node->operation == OPERATION_NOT) {
        return small_constant(source, node->place, !is_true(operand));
    }
    if (is_floating(node->type)) {
        return real_constant(source, node->place, node->type, -operand->real);
    }
    return integer_constant(source, node->place, node->type,
                            node->operation == OPERATION_NEGATE ? -operand->bits : ~operand->bits);
}

static expression *fold_comparison(unit *source, const expression *node)
{
    const expression *left = node->left, *right = node->right;
    bool is_less = left->bits < right->bits, is_equal = left->bits == right->bits, is_greater = !is_less && !is_equal;
    if (is_floating(left->type)) {
        is_less = left->real < right->real;
        is_equal = left->real == right->real;
        is_greater = left->real > right->real;
    } else if (is_signed(left->type)) {
        is_less = (signed_wide)left->bits < (signed_wide)right->bits;
        is_greater = !is_less && !is_equal;
    }
    const bool outcomes[] = {is_less, is_greater, is_less || is_equal, is_greater || is_equal, is_equal, !is_equal};
    return small_constant(source, node->place, outcomes[node->operation - OPERATION_LESS]);
}

/* A float's operation may be done in double, and rounds the same. A double's may not be done in long double. */
static expression *fold_real(unit *source, const expression *node)
{
    const long double left = node->left->real, right = node->right->real;
    const long double result = node->type->kind == TYPE_LONG_DOUBLE
                                   ? APPLY(node->operation, left, right)
                                   : APPLY(node->operation, (double)left, (double)right);
    return real_constant(source, node->place, node->type, isnan(result) ? NAN : result);
}

wide quotient(wide left, wide right, bool has_sign)
{
    if (!has_sign) {
        return left / right;
    }
    return right == (wide)-1 ? -left : (wide)((signed_wide)left / (signed_wide)right);
}

static expression *fold_integer(unit *source, expression *node)
{
    const operation applied = node->operation;
    const wide left = node->left->bits, right = node->right->bits;
    const bool has_sign = is_signed(node->type);
    if (((applied == OPERATION_DIVIDE || applied == OPERATION_REMAINDER) && right == 0) ||
        ((applied == OPERATION_SHIFT_LEFT || applied == OPERATION_SHIFT_RIGHT) &&
         right >= (wide)8 * size_of(node->type))) {
        return node;
    }
    wide result;
    switch (applied) {
    case OPERATION_DIVIDE:
        result = quotient(left, right, has_sign);
        break;
    case OPERATION_REMAINDER:
        result = left - quotient(left, right, has_sign) * right;
        break;
    case OPERATION_SHIFT_LEFT:
        result = left << right;
        break;
    case OPERATION_SHIFT_RIGHT:
        result = has_sign ? (wide)((signed_wide)left >> right) : left >> right;
        break;
    case OPERATION_BIT_AND:
        result = left & right;
        break;
    case OPERATION_BIT_XOR:
        result = left ^ right;
        break;
    case OPERATION_BIT_OR:
        result = left | right;
        break;
    default:
        result = APPLY(applied, left, right);
    }
    return integer_constant(source, node->place, node->type, result);
}

static expression *fold_binary(unit *source, expression *node)
{
    if (node->operation == OPERATION_AND || node->operation == OPERATION_OR) {
        const bool decides = is_true(node->left) == (node->operation == OPERATION_OR);
        const expression *last = decides ? node->left : node->right;
        return is_constant(last) ? small_constant(source, node->place, is_true(last)) : node;
    }
    if (!is_constant(node->right)) {
        return node;
    }
    if (node->operation >= OPERATION_LESS) {
        return fold_comparison(source, node);
    }
    if (is_floating(node->type)) {
        return fold_real(source, node);
    }
    return node->left->type->kind == TYPE_POINTER ? node : fold_integer(source, node);
}

bool is_complex_constant(const expression *asked)
{
    return asked->kind == EXPRESSION_COMPLEX && is_constant(asked->left) && is_constant(asked->right);
}

expression *fold(unit *source, expression *node)
{
    if (node->kind == EXPRESSION_CONDITIONAL && is_constant(node->condition)) {
        return is_true(node->condition) ? node->left : node->right;
    }
    if (node->kind == EXPRESSION_MEMBER && is_complex_constant(node->left)) {
        return node->member->offset ? node->left->right : node->left->left;
    }
    if (!node->left || !is_constant(node->left)) {
        return node;
    }
    switch (node->kind) {
    case EXPRESSION_CAST:
        return fold_cast(source, node);
    case EXPRESSION_UNARY:
        return fold_unary(source, node);
    case EXPRESSION_BINARY:
        return fold_binary(source, node);
    default:
        return node;
    }
}
