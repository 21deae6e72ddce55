/* __int128, as the two halves of an rq_wide. Being a vector, that has the operators for bits already. */
#include "opencl.h"

static expression *sign_of(unit *source, const expression *value)
{
    return small_constant(source, value->place, is_signed(value->type));
}

static expression *plain_cast(unit *source, const type *to, expression *value)
{
    return new_expression(source, EXPRESSION_CAST, value->place, to, value, NULL);
}

static expression *widened(unit *source, const type *to, expression *value)
{
    const token *at = value->place;
    if (is_floating(value->type)) {
        return call_provided(source, at, to, format(source->run, "rq_wide_from_%s", basic_name(value->type->kind)),
                             value, NULL);
    }
    return call_provided(source, at, to, "rq_widen", plain_cast(source, basic_type(TYPE_LONG), value),
                         sign_of(source, value), NULL);
}

static expression *narrowed(unit *source, const type *to, expression *value)
{
    const token *at = value->place;
    if (is_floating(to)) {
        return call_provided(source, at, to, format(source->run, "rq_wide_to_%s", basic_name(to->kind)), value,
                             sign_of(source, value), NULL);
    }
    const char *name = to->kind == TYPE_BOOL ? "rq_wide_is_true" : "rq_wide_low_half";
    return plain_cast(source, to, call_provided(source, at, basic_type(TYPE_UNSIGNED_LONG), name, value, NULL));
}

expression *converted_to(unit *source, const type *to, expression *value)
{
    if (is_wide(to) &&
        is_wide(value->type)) { /* Both are rq_wide, and a cast to that can read as a vector's literal. */
        expression *same_bits = copy_expression(source, value);
        same_bits->type = to;
        return same_bits;
    }
    if (is_wide(to) == is_wide(value->type) || to->kind == TYPE_VOID) {
        return plain_cast(source, to, value);
    }
    return is_wide(to) ? widened(source, to, value) : narrowed(source, to, value);
}

expression *wide_operation(unit *source, expression *applied)
{
    static const char *const names[OPERATION_NOT + 1] = {
        [OPERATION_MULTIPLY] = "rq_wide_multiply",      [OPERATION_DIVIDE] = "rq_wide_divide",
        [OPERATION_REMAINDER] = "rq_wide_remainder",    [OPERATION_ADD] = "rq_wide_add",
        [OPERATION_SUBTRACT] = "rq_wide_subtract",      [OPERATION_SHIFT_LEFT] = "rq_wide_shift_left",
        [OPERATION_SHIFT_RIGHT] = "rq_wide_shift_right"};
    const token *at = applied->place;
    const operation which = applied->operation;
    expression *left = applied->left;
    if (which == OPERATION_NEGATE) {
        return call_provided(source, at, applied->type, "rq_wide_negate", left, NULL);
    }
    if (applied->right && (which == OPERATION_SHIFT_LEFT || which == OPERATION_SHIFT_RIGHT || !is_wide(left->type))) {
        applied->right = converted_to(source, basic_type(TYPE_LONG), applied->right);
    }
    if (!is_wide(left->type)) {
        return applied;
    }
    if (which >= OPERATION_LESS && which <= OPERATION_UNEQUAL) {
        applied->left = call_provided(source, at, applied->type, "rq_wide_compare", left, applied->right,
                                      sign_of(source, left), NULL);
        applied->right = small_constant(source, at, 0);
    }
    return names[which] ? call_provided(source, at, applied->type, names[which], left, applied->right,
                                        sign_of(source, left), NULL)
                        : applied;
}
