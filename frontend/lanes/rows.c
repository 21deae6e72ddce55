/*
 * Writes a short loop over a row as operations on vectors, where no item that it writes can be one that it reads:
 *
 *     for (j = 0; j < 8; j++)             for (j = 0; j < 8; j += RQ_ROW_LENGTH(tile[i][j], 8))
 *         tile[i][j] += a[i] * b[j];          RQ_ROW(tile[i][j], 8) += a[i] * RQ_ROW(b[j], 8);
 */
#include "outline.h"

/* ---- What may overlap ---- */

/* Where a place lies, as far as its expression shows. Either may be NULL. */
typedef struct origin {
    const symbol *root;   /* The variable that it is in, or the pointer from which it is reached. */
    const member *within; /* The member of a struct that it is, or is an item of. */
} origin;

/* Whether a place or an address lies in the same object as its left operand. A pointer that is loaded does not. */
static bool stays_in_object(const expression *link)
{
    switch (link->kind) {
    case EXPRESSION_MEMBER:
    case EXPRESSION_INDIRECT:
        return link->type->kind != TYPE_POINTER;
    case EXPRESSION_CAST:
    case EXPRESSION_BINARY:
        return link->left->type->kind == TYPE_POINTER;
    default:
        return link->kind == EXPRESSION_DECAY;
    }
}

/* Whether the same bytes may be reached as something else than this member or this kind of item. */
static bool is_disguise(const expression *link)
{
    const type *from = link->left->type;
    if (link->kind == EXPRESSION_MEMBER) {
        return is_union(from) || from->may_alias || from->record->may_alias;
    }
    return link->kind == EXPRESSION_CAST && !are_compatible(item_type(link->type->target), item_type(from->target));
}

static origin origin_of(const expression *place)
{
    const member *within = NULL;
    bool is_disguised = false;
    for (;; place = place->left) {
        if (place->kind == EXPRESSION_NAME || (place->kind == EXPRESSION_MINE && place->type->kind != TYPE_POINTER)) {
            return (origin){place->symbol, is_disguised ? NULL : within};
        }
        if (!stays_in_object(place)) {
            return (origin){NULL, NULL};
        }
        is_disguised |= is_disguise(place);
        within = !within && place->kind == EXPRESSION_MEMBER ? place->member : within;
    }
}

/* Whether what is reached from it is reached from no other variable or unchanged parameter. */
static bool is_exclusive(const symbol *root)
{
    return root->type->kind == TYPE_POINTER ? root->type->qualifiers & QUALIFIER_RESTRICT : !root->is_static;
}

/* Whether the function cannot have aimed it at what another root reaches. */
static bool is_independent(const symbol *root)
{
    return root->type->kind != TYPE_POINTER || is_exclusive(root) || (root->is_parameter && !root->may_change);
}

static bool are_apart(origin one, origin other)
{
    if (!one.root || !other.root || !is_independent(one.root) || !is_independent(other.root)) {
        return false;
    }
    return (one.within && other.within && one.within != other.within) ||
           (one.root != other.root && (is_exclusive(one.root) || is_exclusive(other.root)));
}

/* ---- Judging and writing a row ---- */

typedef struct row {
    visitor walk;
    unit *source;
    const symbol *counter;
    const type *item;
    origin written;
    int length;
    bool is_plain; /* Nothing has been met that a vector could not do. */
} row;

/* What must hold in a value that is the same all along the row. */
static void judge_expression(visitor *walk, expression *seen)
{
    row *state = (row *)walk;
    const bool is_load = is_lvalue(seen) && seen->kind != EXPRESSION_NAME && is_scalar(seen->type);
    const bool may_be_item = is_load && (seen->type->kind == state->item->kind || size_of(seen->type) == 1 ||
                                         seen->kind == EXPRESSION_MEMBER);
    state->is_plain &= seen->kind != EXPRESSION_CALL && seen->kind != EXPRESSION_ASSIGN &&
                       !(seen->type->qualifiers & QUALIFIER_VOLATILE) &&
                       !(seen->kind == EXPRESSION_NAME && seen->symbol == state->counter) &&
                       (!may_be_item || are_apart(state->written, origin_of(seen)));
}

static bool is_steady(const row *state, expression *value)
{
    row inner = *state;
    inner.is_plain = true;
    visit_expression(&inner.walk, value);
    return inner.is_plain;
}

/* Whether a pointer or an integer is surely one more for each next item. */
static bool rises(const row *state, expression *value)
{
    if (size_of(value->type) < sizeof(long) && !is_signed(value->type)) {
        return value->kind == EXPRESSION_NAME && value->symbol == state->counter; /* Any other may wrap. */
    }
    if (value->kind == EXPRESSION_CAST) {
        return is_integer(value->type) && is_signed(value->left->type) &&
               size_of(value->type) >= size_of(value->left->type) && rises(state, value->left);
    }
    if (value->kind != EXPRESSION_BINARY || value->operation != OPERATION_ADD) {
        return value->kind == EXPRESSION_NAME && value->symbol == state->counter;
    }
    return is_steady(state, value->left) ? rises(state, value->right)
                                         : is_steady(state, value->right) && rises(state, value->left);
}

static bool is_item_of_row(const row *state, expression *place)
{
    return place->kind == EXPRESSION_INDIRECT && !(place->type->qualifiers & QUALIFIER_VOLATILE) &&
           rises(state, place->left);
}

static expression *call_for_row(const row *state, const char *name, expression *item)
{
    expression *made = call_header(state->source, item->place, name, (symbol *[]){NULL});
    APPEND(state->source->run, *made->arguments, item);
    APPEND(state->source->run, *made->arguments, small_constant(state->source, item->place, state->length));
    return made;
}

/* The value for a vector of items. If there is none, the row is no longer plain. */
static expression *widened(row *state, expression *value)
{
    state->is_plain &= value->type->kind == state->item->kind;
    if (!state->is_plain || is_steady(state, value)) {
        return value;
    }
    if (is_item_of_row(state, value) && are_apart(state->written, origin_of(value))) {
        return call_for_row(state, "RQ_ROW", value);
    }
    expression *made = copy_expression(state->source, value);
    state->is_plain = value->kind == EXPRESSION_BINARY;
    if (state->is_plain) {
        made->left = widened(state, value->left);
        made->right = widened(state, value->right);
    }
    return made;
}

static bool counts_from_zero(const statement *loop, const symbol *counter)
{
    const statement *start = loop->inner.first;
    const expression *first = start && start->variable == counter && counter->initial ? counter->initial->value : NULL;
    const expression *tested = without_casts(loop->value->left), *stride = loop->step->right;
    return first && is_null_constant(first) && tested->kind == EXPRESSION_NAME && tested->symbol == counter &&
           loop->step->operation == OPERATION_ADD && stride->kind == EXPRESSION_CONSTANT && is_integer(stride->type) &&
           stride->bits == 1;
}

bool write_row_in_vectors(unit *source, statement *loop, const symbol *counter, int length)
{
    statement *only = loop->body->inner.first;
    expression *update = copy_expression(source, only->value);
    row state = {{.on_expression = judge_expression},
                 source,
                 counter,
                 update->type,
                 origin_of(update->left),
                 length & -length,
                 true};
    if (!counts_from_zero(loop, counter) || state.length < 2 || !is_floating(state.item) || !update->operation ||
        !is_item_of_row(&state, update->left)) {
        return false;
    }
    update->right = widened(&state, update->right);
    if (state.is_plain) {
        loop->step = copy_expression(source, loop->step);
        loop->step->gives_old_value = false;
        loop->step->right = call_for_row(&state, "RQ_ROW_LENGTH", update->left);
        update->left = call_for_row(&state, "RQ_ROW", update->left);
        update->gives_old_value = false;
        only->value = update;
    }
    return state.is_plain;
}
