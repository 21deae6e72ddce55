/* The variables of an outline. A struct becomes one for each scalar member, and an array of structs one array for each.
 */
#include "outline.h"

local *local_of(const expression *named)
{
    return named->kind == EXPRESSION_NAME ? named->symbol->local : NULL;
}

const expression *constant_under(expression *value)
{
    value = without_casts(value);
    if (value->kind == EXPRESSION_NAME && value->symbol->stand_in) {
        value = value->symbol->stand_in;
    }
    return value->kind == EXPRESSION_CONSTANT ? value : local_of(value) ? local_of(value)->constant : NULL;
}

/* ---- Declaring ---- */

/* All of a round's variables are in one scope, where none may hide what a helper names. */
static bool is_free(const outline *shape, const word *name)
{
    bool is_taken = !shape->keeps_names || name->ordinary || name->built_in || starts_with(name->text, "rq_");
    for (size_t k = 0; !is_taken && k < shape->locals.count; k++) {
        is_taken = shape->locals.items[k]->symbol->name == name;
    }
    return !is_taken;
}

local *new_local(outline *shape, const char *name, const token *place, const type *of)
{
    unit *source = shape->source;
    count_work(shape, place);
    local *made = allocate(source->run, sizeof *made);
    made->scope = shape->parent;
    made->symbol = new_variable(source, name, place, without(source->run, of, ALL_QUALIFIERS));
    made->symbol->local = made;
    if (is_free(shape, word_for(source, name))) {
        made->symbol->name = word_for(source, name);
    }
    APPEND(source->run, shape->locals, made);
    return made;
}

expression *new_local_value(outline *shape, const token *place, const type *of)
{
    return name_of(shape->source, place, new_local(shape, "rq_value", place, of)->symbol);
}

/* ---- Assigning ---- */

static size_t count_parts(outline *shape, const expression *whole)
{
    const type *of = whole->type;
    if (of->kind == TYPE_ARRAY) {
        return of->length;
    }
    bool is_plain = of->kind == TYPE_RECORD && !is_union(of) && !is_built_in_record(of, "rq_block");
    for (size_t k = 0; is_plain && k < of->record->members.count; k++) {
        const member *next = &of->record->members.items[k];
        is_plain = !next->is_bit_field && is_printed_member(next) && !(next->type->qualifiers & QUALIFIER_VOLATILE) &&
                   !(of->record->is_irregular && is_aggregate(next->type)); /* Its items may be misaligned. */
    }
    if (!is_plain) {
        give_up(shape, whole->place, "lanes hold only numbers, pointers, and plain structs and arrays of those");
    }
    return of->record->members.count;
}

static bool is_leaf(const type *of)
{
    return is_scalar(of) && of->kind != TYPE_COMPLEX;
}

static void assign_leaves(outline *shape, const token *at, expression *place, expression *value)
{
    unit *source = shape->source;
    if (is_leaf(place->type)) {
        add_step(shape, STEP_DO, at, new_expression(source, EXPRESSION_ASSIGN, at, place->type, place, value));
        return;
    }
    for (size_t k = 0, count = count_parts(shape, place); k < count; k++) {
        assign_leaves(shape, at, part_of(source, place, k), part_of(source, value, k));
    }
}

void add_assignment(outline *shape, const token *at, expression *place, expression *value)
{
    if (!is_leaf(place->type)) {
        value = pin_place(shape, value);
        place = pin_place(shape, place);
    }
    assign_leaves(shape, at, place, value);
}

void copy_initializer(outline *shape, expression *place, const initializer *given)
{
    unit *source = shape->source;
    if (given && given->value) {
        add_assignment(shape, given->value->place, place, copy_value(shape, given->value));
    } else if (is_leaf(place->type)) {
        add_assignment(shape, place->place, place, small_constant(source, place->place, 0));
    } else {
        for (size_t k = 0, count = count_parts(shape, place); k < count; k++) {
            copy_initializer(shape, part_of(source, place, k),
                             given && k < given->parts.count ? given->parts.items[k] : NULL);
        }
    }
}

/* ---- What stays an expression ---- */

static bool is_worth_seeing(const outline *shape, const expression *value);

static bool is_place_worth_seeing(const outline *shape, const expression *place)
{
    while (place->kind == EXPRESSION_MEMBER) {
        place = place->left;
    }
    return place->kind == EXPRESSION_INDIRECT ? is_worth_seeing(shape, place->left) : local_of(place) != NULL;
}

/*
 * Whether a value is an offset from the lane's number, from its reducer or from the address of its variable. Written
 * out at each use, the first shows a compiler that lanes touch neighbours, and the others need no pointer.
 */
static bool is_worth_seeing(const outline *shape, const expression *value)
{
    if (!is_integer(value->type) && value->type->kind != TYPE_POINTER) {
        return false;
    }
    switch (value->kind) {
    case EXPRESSION_NAME:
        return local_of(value) && (local_of(value) == shape->lane || local_of(value)->mechanism);
    case EXPRESSION_ADDRESS:
    case EXPRESSION_DECAY:
        return is_place_worth_seeing(shape, value->left);
    case EXPRESSION_CAST:
        return is_worth_seeing(shape, value->left);
    case EXPRESSION_BINARY:
        return (value->operation == OPERATION_ADD && is_worth_seeing(shape, value->right)) ||
               (adds_or_subtracts(value) && is_worth_seeing(shape, value->left));
    default:
        return false;
    }
}

/* A copied value that stays the same, whatever steps follow. */
static expression *pin_value(outline *shape, expression *value)
{
    count_work(shape, value->place);
    if (value->kind == EXPRESSION_CONSTANT || (value->kind == EXPRESSION_NAME && !local_of(value))) {
        return value; /* No step changes a variable from outside. */
    }
    if (!is_worth_seeing(shape, value)) {
        expression *kept = new_local_value(shape, value->place, value->type);
        add_assignment(shape, value->place, kept, value);
        return kept;
    }
    expression *made = copy_expression(shape->source, value);
    if (value->kind == EXPRESSION_ADDRESS || value->kind == EXPRESSION_DECAY) {
        made->left = pin_place(shape, value->left);
    } else if (value->left) {
        made->left = pin_value(shape, value->left);
        made->right = value->right ? pin_value(shape, value->right) : NULL;
    }
    return made;
}

expression *pin_place(outline *shape, expression *place)
{
    if (place->kind != EXPRESSION_MEMBER && place->kind != EXPRESSION_INDIRECT) {
        return place;
    }
    expression *made = copy_expression(shape->source, place);
    made->left = place->kind == EXPRESSION_MEMBER ? pin_place(shape, place->left) : pin_value(shape, place->left);
    return made;
}

/* ---- Binding ---- */

/* No kernel changes a static variable, so a copy serves as well. */
static expression *copy_static(outline *shape, const symbol *variable)
{
    unit *source = shape->source;
    symbol *copy = duplicate(source->run, variable, sizeof *variable);
    copy->printed_name = fresh_word(source, "rq_static")->text;
    copy->stand_in = NULL;
    APPEND(source->run, shape->statics, copy);
    return name_of(source, variable->place, copy);
}

static expression *stand_in_for(outline *shape, const symbol *variable, expression *value)
{
    const token *at = variable->place ? variable->place : shape->parent->place;
    if (variable->is_private || variable->storage || (variable->is_static && holds_pointer(variable->type))) {
        give_up(shape, at, "lanes do not hold a variable of this kind");
    }
    if (variable->is_static) {
        return copy_static(shape, variable);
    }
    value = value && is_leaf(variable->type) ? convert(shape->source, value, variable->type) : value;
    const bool is_fixed = value && !variable->may_change;
    const bool is_outer_struct =
        is_fixed && !is_leaf(value->type) && value->kind == EXPRESSION_NAME && !local_of(value);
    if (is_outer_struct || (is_fixed && is_worth_seeing(shape, value))) {
        return pin_value(shape, value);
    }
    local *made = new_local(shape, variable->name ? variable->name->text : "rq_value", at, variable->type);
    made->constant = is_fixed ? constant_under(value) : NULL;
    expression *name = name_of(shape->source, at, made->symbol);
    if (value) {
        add_assignment(shape, at, name, value);
    }
    return name;
}

void bind_variable(outline *shape, symbol *variable, expression *value)
{
    variable->stand_in = stand_in_for(shape, variable, value);
    APPEND(shape->source->run, shape->bound, variable);
}

/* ---- Splitting ---- */

/* The way from a variable of the outline to a part of it. */
typedef struct path {
    local *whole;
    uint64_t offset;   /* With all subscripts as 0. */
    uint64_t length;   /* The product of the arrays' lengths ... */
    expression *index; /* ... and the subscripts as one. NULL if there are none. */
} path;

static bool trace_place(outline *shape, const expression *place, path *found);

static expression *with_long(outline *shape, expression *left, operation applied, expression *right)
{
    const type *of = basic_type(TYPE_LONG);
    return binary(shape->source, right->place, applied, left, convert(shape->source, right, of));
}

/* `may_move` says that the pointer must be to an array's item. */
static bool trace_pointer(outline *shape, const expression *pointer, bool may_move, path *found)
{
    unit *source = shape->source;
    const expression *left = pointer->left;
    if (pointer->kind == EXPRESSION_CAST && left->type->kind == TYPE_POINTER) {
        return are_compatible(left->type->target, pointer->type->target) && trace_pointer(shape, left, may_move, found);
    }
    if (pointer->kind == EXPRESSION_BINARY && trace_pointer(shape, left, true, found)) {
        found->index = with_long(shape, found->index, pointer->operation, pointer->right);
        return true;
    }
    if (pointer->kind == EXPRESSION_DECAY && trace_place(shape, left, found)) {
        expression *length = integer_constant(source, left->place, basic_type(TYPE_LONG), left->type->length);
        found->length *= left->type->length;
        found->index = found->index ? with_long(shape, found->index, OPERATION_MULTIPLY, length)
                                    : integer_constant(source, left->place, length->type, 0);
        return true;
    }
    return pointer->kind == EXPRESSION_ADDRESS && !may_move && trace_place(shape, left, found);
}

static bool trace_place(outline *shape, const expression *place, path *found)
{
    if (place->kind == EXPRESSION_MEMBER && trace_place(shape, place->left, found)) {
        count_parts(shape, place->left);
        found->offset += place->member->offset;
        return true;
    }
    *found = (path){local_of(place), .length = 1};
    return place->kind == EXPRESSION_INDIRECT ? trace_pointer(shape, place->left, false, found) : found->whole != NULL;
}

static local *leaf_at(outline *shape, const path *to, const type *of)
{
    local *whole = to->whole;
    if (is_leaf(whole->symbol->type)) {
        return whole;
    }
    for (size_t k = 0; k < whole->leaves.count; k++) {
        if (whole->leaves.items[k]->offset == to->offset) {
            return whole->leaves.items[k];
        }
    }
    context *run = shape->source->run;
    of = without(run, of, ALL_QUALIFIERS);
    local *leaf = new_local(shape, whole->symbol->name->text, whole->symbol->place,
                            to->index ? array_of(run, of, to->length) : of);
    leaf->scope = whole->scope;
    leaf->offset = to->offset;
    APPEND(run, whole->leaves, leaf);
    return leaf;
}

static expression *lanes_own_state(outline *shape, const expression *feed)
{
    expression *fed = without_casts(feed->arguments->items[0]);
    if (!local_of(fed) || !local_of(fed)->mechanism) {
        give_up(shape, feed->place, "lanes would change the order of this reducer's terms");
    }
    return fed;
}

static expression_list *split_arguments(outline *shape, const expression *call)
{
    context *run = shape->source->run;
    expression_list *made = allocate(run, sizeof *made);
    for (size_t k = 0; k < call->arguments->count; k++) {
        expression *passed =
            k == 0 && feeds(call) ? lanes_own_state(shape, call) : split_variables(shape, call->arguments->items[k]);
        APPEND(run, *made, passed);
    }
    return made;
}

expression *split_variables(outline *shape, const expression *value)
{
    count_work(shape, value->place);
    const bool is_address = value->kind == EXPRESSION_ADDRESS || value->kind == EXPRESSION_DECAY;
    path found;
    if (trace_place(shape, is_address ? value->left : value, &found)) {
        if (is_address || found.whole->mechanism || !is_leaf(value->type)) {
            give_up(shape, value->place, "this needs a variable of the iteration to be in memory");
        }
        expression *made = name_of(shape->source, value->place, leaf_at(shape, &found, value->type)->symbol);
        made->type = value->type;
        made->right = found.index ? split_variables(shape, found.index) : NULL;
        return made;
    }
    expression *made = copy_expression(shape->source, value);
    made->left = value->left ? split_variables(shape, value->left) : NULL;
    made->right = value->right ? split_variables(shape, value->right) : NULL;
    if (value->kind == EXPRESSION_CONDITIONAL) {
        made->condition = split_variables(shape, value->condition);
    } else if (value->kind == EXPRESSION_CALL) {
        made->arguments = split_arguments(shape, value);
    }
    return made;
}
