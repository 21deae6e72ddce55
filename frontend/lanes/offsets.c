/*
 * Brings out the subscripts that rise by one from lane to lane, or stay the same, in the forms that code for a GPU has:
 *
 *     for (k = start + t; k < end; k += 32) sum += x[k];      k becomes a base, which the lanes share, plus the lane
 *     tile[t / 32][t % 32]                                    a round has neighbouring items of one row
 *
 * A base is an unsigned long, so it cannot overflow where the user's arithmetic does not.
 */
#include "outline.h"

static const integer_traits unknown = {0};

static integer_traits traits_of(const outline *shape, const expression *value);

/* ---- What is known of a value ---- */

static bool is_word(const type *of)
{
    return is_integer(of) && (size_of(of) == sizeof(int) || size_of(of) == sizeof(long));
}

/* A result in 32 bits may wrap between two lanes, unless a round's values are aligned or to wrap is undefined. */
static integer_traits in_type(integer_traits exact, const type *of, bool may_wrap)
{
    exact.has_lane &= !may_wrap || size_of(of) == sizeof(long) || exact.is_aligned;
    return exact;
}

static bool is_first(const outline *shape, const expression *value)
{
    return value->kind == EXPRESSION_NAME && value->symbol == shape->first;
}

static integer_traits traits_of_cast(const outline *shape, const expression *cast)
{
    const type *from = cast->left->type;
    integer_traits found = traits_of(shape, cast->left);
    found.is_natural &= size_of(cast->type) > size_of(from) ||
                        (size_of(cast->type) == size_of(from) && is_signed(from)) ||
                        (shape->needs_small_indices && is_first(shape, cast->left));
    const bool keeps_value = size_of(cast->type) > size_of(from) ? is_signed(cast->type) || !is_signed(from)
                                                                 : cast->type->kind == from->kind;
    found.may_drop |= found.has_lane && !found.is_aligned && !found.is_natural && !keeps_value;
    return in_type(found, cast->type, true);
}

static integer_traits traits_of_sum(integer_traits left, operation applied, integer_traits right, const type *of)
{
    const bool adds = applied == OPERATION_ADD;
    integer_traits exact = {
        .has_lane = left.has_lane || (adds && right.has_lane),
        .is_aligned = left.is_aligned && right.is_aligned && !(right.has_lane && (left.has_lane || !adds)),
        .is_natural = adds && left.is_natural && right.is_natural && is_signed(of),
    };
    exact.may_drop = left.may_drop || right.may_drop || (exact.has_lane && !exact.is_aligned && !is_signed(of)) ||
                     (left.has_lane && right.has_lane);
    return in_type(exact, of, !is_signed(of));
}

static bool is_multiple(integer_traits asked)
{
    return asked.is_aligned && !asked.has_lane;
}

static bool takes_remainder(const expression *division)
{
    return division->operation == OPERATION_REMAINDER || division->operation == OPERATION_BIT_AND;
}

/* What a node divides by, or 0, if its result is the base's plus the lane's. `left` are its operand's traits. */
static uint64_t divisor_of(const expression *asked, integer_traits left)
{
    if (asked->right->kind != EXPRESSION_CONSTANT || asked->right->bits > INT32_MAX || !left.has_lane ||
        !left.is_aligned) {
        return 0;
    }
    const uint64_t constant = (uint64_t)asked->right->bits;
    uint64_t divisor = 0;
    if (asked->operation == OPERATION_DIVIDE || asked->operation == OPERATION_REMAINDER) {
        divisor = left.is_natural || !is_signed(asked->type) ? constant : 0;
    } else if (asked->operation == OPERATION_SHIFT_RIGHT && constant < 32) {
        divisor = (uint64_t)1 << constant;
    } else if (asked->operation == OPERATION_BIT_AND && (constant & (constant + 1)) == 0) {
        divisor = constant + 1;
    }
    return divisor > 0 && (divisor % RQ_HOST_LANES == 0 || RQ_HOST_LANES % divisor == 0) ? divisor : 0;
}

static integer_traits traits_of_binary(const outline *shape, const expression *value)
{
    const integer_traits left = traits_of(shape, value->left), right = traits_of(shape, value->right);
    if (adds_or_subtracts(value)) {
        return traits_of_sum(left, value->operation, right, value->type);
    }
    if (value->operation == OPERATION_MULTIPLY) {
        return (integer_traits){.is_aligned = is_multiple(left) || is_multiple(right),
                                .is_natural = left.is_natural && right.is_natural && is_signed(value->type)};
    }
    const bool keeps_lane = takes_remainder(value) && divisor_of(value, left) >= RQ_HOST_LANES;
    return (integer_traits){.has_lane = keeps_lane, .is_aligned = keeps_lane, .is_natural = keeps_lane};
}

static integer_traits traits_of(const outline *shape, const expression *value)
{
    if (!is_word(value->type)) {
        return unknown;
    }
    switch (value->kind) {
    case EXPRESSION_CONSTANT:
        return (integer_traits){.is_aligned = value->bits % RQ_HOST_LANES == 0, .is_natural = value->bits <= INT32_MAX};
    case EXPRESSION_NAME:
        return is_first(shape, value) ? shape->first_traits : local_of(value) ? local_of(value)->traits : unknown;
    case EXPRESSION_CAST:
        return traits_of_cast(shape, value);
    case EXPRESSION_BINARY:
        return traits_of_binary(shape, value);
    default:
        return unknown;
    }
}

/* ---- What is known of a variable ---- */

static integer_traits traits_after(const outline *shape, const expression *assignment, integer_traits before)
{
    const integer_traits given = traits_of(shape, assignment->right);
    if (assignment->operation == OPERATION_NONE) {
        return given;
    }
    const bool steps = adds_or_subtracts(assignment) && assignment->right->type->kind == assignment->type->kind;
    return steps ? traits_of_sum(before, assignment->operation, given, assignment->type) : unknown;
}

/* What its first value and all its others have in common. A variable that comes later counts as unknown. */
static integer_traits traits_of_variable(const outline *shape, const local *asked)
{
    integer_traits found = traits_after(shape, asked->assignments.items[0], unknown);
    for (size_t k = 1; k < asked->assignments.count;) {
        const integer_traits next = traits_after(shape, asked->assignments.items[k], found);
        const integer_traits both = {found.has_lane && next.has_lane,
                                     found.is_aligned && next.is_aligned && found.has_lane == next.has_lane,
                                     found.is_natural && next.is_natural, found.may_drop || next.may_drop};
        k = memcmp(&both, &found, sizeof both) == 0 ? k + 1 : 1;
        found = both;
    }
    return found;
}

static void find_traits(outline *shape)
{
    LIST(local *) in_order = {0};
    for (size_t k = 0; k < shape->steps.count; k++) {
        local *assigned = assigned_by(shape->steps.items[k]);
        if (assigned && is_word(assigned->symbol->type)) {
            if (assigned->assignments.count == 0) {
                APPEND(shape->source->run, in_order, assigned);
            }
            APPEND(shape->source->run, assigned->assignments, shape->steps.items[k]->value);
        }
    }
    shape->lane->traits = (integer_traits){.has_lane = true, .is_aligned = true, .is_natural = true};
    for (size_t k = 0; k < in_order.count; k++) {
        local *next = in_order.items[k];
        next->traits = traits_of_variable(shape, next);
        if (next->traits.has_lane) {
            next->base = new_local(shape, "rq_base", next->symbol->place, basic_type(TYPE_UNSIGNED_LONG));
            next->base->scope = next->scope;
            next->base->is_base = true;
        }
    }
}

/* ---- Rewriting ---- */

static expression *rewritten(outline *shape, expression *value);

static expression *as_base(outline *shape, expression *value)
{
    return convert(shape->source, value, basic_type(TYPE_UNSIGNED_LONG));
}

/* A value that has the lane, without it. An aligned one may have wrapped in its own type, as a whole round. */
static expression *base_of(outline *shape, expression *value)
{
    unit *source = shape->source;
    const token *at = value->place;
    expression *base = small_constant(source, at, 0);
    if (value->kind == EXPRESSION_NAME) {
        base = local_of(value)->base ? name_of(source, at, local_of(value)->base->symbol) : base;
    } else if (adds_or_subtracts(value)) {
        const bool is_left = traits_of(shape, value->left).has_lane;
        base = binary(source, at, value->operation, base_of(shape, is_left ? value->left : value->right),
                      as_base(shape, rewritten(shape, is_left ? value->right : value->left)));
    } else if (value->kind == EXPRESSION_BINARY) {
        base = convert(source, base_of(shape, value->left), value->type);
        base = binary(source, at, value->operation, base, value->right);
        shape->divisions_saved++;
    } else {
        base = base_of(shape, value->left);
    }
    return as_base(shape, traits_of(shape, value).is_aligned ? convert(source, base, value->type) : base);
}

/* The sum is no wider than the result, so that as many fit in a vector. */
static expression *with_lane(outline *shape, expression *base, const type *of)
{
    unit *source = shape->source;
    expression *lane = name_of(source, base->place, shape->lane->symbol);
    base = convert(source, base, integer_of_size(size_of(of), false));
    return convert(source, binary(source, base->place, OPERATION_ADD, base, lane), of);
}

static expression *divided(outline *shape, const expression *division, uint64_t divisor)
{
    unit *source = shape->source;
    const token *at = division->place;
    expression *parts[] = {base_of(shape, division->left), name_of(source, at, shape->lane->symbol)};
    for (size_t k = 0; k < 2; k++) {
        parts[k] = binary(source, at, division->operation, convert(source, parts[k], division->type), division->right);
    }
    shape->divisions_saved++;
    if (divisor >= RQ_HOST_LANES) {
        return takes_remainder(division) ? with_lane(shape, parts[0], division->type) : parts[0];
    }
    return takes_remainder(division) ? parts[1] : binary(source, at, OPERATION_ADD, parts[0], parts[1]);
}

static expression *rewritten(outline *shape, expression *value)
{
    unit *source = shape->source;
    const local *named = local_of(value), *assigned = value->kind == EXPRESSION_ASSIGN ? local_of(value->left) : NULL;
    if (named && named->base) {
        return with_lane(shape, base_of(shape, value), value->type);
    }
    if (assigned && assigned->base) {
        expression *given = value->operation ? rewritten(shape, value->right) : base_of(shape, value->right);
        expression *base = name_of(source, value->place, assigned->base->symbol);
        return assign(source, value->place, value->operation, base, given);
    }
    const bool is_binary = value->kind == EXPRESSION_BINARY;
    const uint64_t divisor = is_binary ? divisor_of(value, traits_of(shape, value->left)) : 0;
    if (divisor > 0) {
        return divided(shape, value, divisor);
    }
    expression *made = copy_expression(source, value);
    made->left = value->left ? rewritten(shape, value->left) : NULL;
    if (is_binary && value->type->kind == TYPE_POINTER && traits_of(shape, value->right).has_lane) {
        made->right = with_lane(shape, base_of(shape, value->right), basic_type(TYPE_LONG));
    } else if (value->right) {
        made->right = rewritten(shape, value->right);
    }
    if (value->kind == EXPRESSION_CONDITIONAL) {
        made->condition = rewritten(shape, value->condition);
    }
    for (size_t k = 0; value->kind == EXPRESSION_CALL && k < value->arguments->count; k++) {
        made->arguments->items[k] = rewritten(shape, value->arguments->items[k]);
    }
    return made;
}

void split_offsets(outline *shape)
{
    find_traits(shape);
    for (size_t k = 0; k < shape->steps.count; k++) {
        step *next = shape->steps.items[k];
        const expression *comparison = comparison_of(next);
        const integer_traits left = comparison ? traits_of(shape, comparison->left) : unknown;
        if (left.has_lane && !left.may_drop) {
            next->least = convert(shape->source, base_of(shape, comparison->left), comparison->left->type);
        }
        shape->divisions_saved = 0;
        next->value = next->value ? rewritten(shape, next->value) : NULL;
        next->divisions_saved = shape->divisions_saved;
    }
}
