/* Complex arithmetic, part by part. As in C, a real operand has no imaginary part, not even a zero. */
#include "check.h"
#include "lower.h"

/* A longer chain of operations goes through a variable, since compilers limit the depth of brackets. */
#define MAX_HEIGHT 24

/* The parts of a number. A real one has no second. */
typedef struct number_parts {
    expression *real, *imaginary;
} number_parts;

/* Splits a lowered number into parts that may each be evaluated once, or twice if it is real. */
static number_parts split_number(lowerer *state, expression *number)
{
    if (number->kind == EXPRESSION_COMPLEX && !acts(number) && number->height < MAX_HEIGHT) {
        return (number_parts){number->left, number->right};
    }
    if (acts(number) || (number->kind != EXPRESSION_NAME && number->kind != EXPRESSION_CONSTANT)) {
        number = copy_to_variable(state, number);
    }
    if (number->type->kind != TYPE_COMPLEX) {
        return (number_parts){number, NULL};
    }
    return (number_parts){complex_part(state->source, number->place, number, false),
                          complex_part(state->source, number->place, number, true)};
}

static expression *lower_conversion(lowerer *state, const expression *value)
{
    unit *source = state->source;
    const token *at = value->place;
    const type *to = value->type;
    expression *operand = lower_value(state, value->left);
    if (operand->type->kind != TYPE_COMPLEX) {
        return complex_of(source, at, to->target, operand, small_constant(source, at, 0));
    }
    if (are_compatible(operand->type, to)) {
        return operand;
    }
    const number_parts parts = split_number(state, operand);
    if (to->kind == TYPE_COMPLEX) {
        return complex_of(source, at, to->target, parts.real, parts.imaginary);
    }
    return convert(
        source, to->kind == TYPE_BOOL ? binary(source, at, OPERATION_OR, parts.real, parts.imaginary) : parts.real, to);
}

static expression *combine_parts(unit *source, const expression *value, number_parts left, number_parts right)
{
    const token *at = value->place;
    const operation applied = value->operation;
    expression *real = binary(source, at, applied, left.real, right.real), *imaginary = NULL;
    if (applied == OPERATION_EQUAL || applied == OPERATION_UNEQUAL) {
        expression *zero = small_constant(source, at, 0);
        imaginary = binary(source, at, applied, left.imaginary ? left.imaginary : zero,
                           right.imaginary ? right.imaginary : zero);
        return binary(source, at, applied == OPERATION_EQUAL ? OPERATION_AND : OPERATION_OR, real, imaginary);
    }
    if (applied == OPERATION_MULTIPLY || applied == OPERATION_DIVIDE) {
        imaginary = left.imaginary ? binary(source, at, applied, left.imaginary, right.real)
                                   : binary(source, at, applied, left.real, right.imaginary);
    } else if (left.imaginary) {
        imaginary = right.imaginary ? binary(source, at, applied, left.imaginary, right.imaginary) : left.imaginary;
    } else {
        imaginary = applied == OPERATION_ADD ? right.imaginary : unary(source, at, OPERATION_NEGATE, right.imaginary);
    }
    return complex_of(source, at, value->type->target, real, imaginary);
}

static expression *lower_operator(lowerer *state, const expression *value)
{
    unit *source = state->source;
    expression *operands[2];
    lower_operands(state, value, operands);
    symbol *needed = complex_function(source, value->operation, operands[0]->type, operands[1]->type);
    if (needed) {
        expression *result = lower_value(state, call(source, value->place, name_of(source, value->place, needed),
                                                     (expression_list){operands, 2, 0}));
        return result->height < MAX_HEIGHT ? result : copy_to_variable(state, result);
    }
    const number_parts left = split_number(state, operands[0]);
    return combine_parts(source, value, left, split_number(state, operands[1]));
}

expression *lower_complex(lowerer *state, expression *value)
{
    unit *source = state->source;
    if (value->kind == EXPRESSION_CAST) {
        return lower_conversion(state, value);
    }
    if (value->kind == EXPRESSION_BINARY) {
        return lower_operator(state, value);
    }
    const number_parts parts = split_number(state, lower_value(state, value->left));
    expression *real =
        value->operation == OPERATION_NEGATE ? unary(source, value->place, OPERATION_NEGATE, parts.real) : parts.real;
    return complex_of(source, value->place, value->type->target, real,
                      unary(source, value->place, OPERATION_NEGATE, parts.imaginary));
}
