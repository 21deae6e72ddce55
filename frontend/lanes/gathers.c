/*
 * Gives the loads that a round's lanes must make in turn steps of their own, and brings those together. What is worked
 * out from them can then be in vectors. That is as fast as a processor's own gather, which on many is very slow.
 */
#include "outline.h"

bool is_consecutive(outline *shape, const expression *value)
{
    const expression *left = value->left;
    if (value->kind == EXPRESSION_CAST) {
        const bool keeps_unit = value->type->kind == TYPE_POINTER
                                    ? left->type->kind == TYPE_POINTER && !is_aggregate(left->type->target)
                                    : is_integer(value->type) && size_of(value->type) >= size_of(left->type) &&
                                          (is_signed(left->type) || size_of(left->type) == sizeof(long));
        return keeps_unit && is_consecutive(shape, left);
    }
    if (value->kind != EXPRESSION_BINARY) {
        return local_of(value) == shape->lane;
    }
    if (!varies(shape, value->right)) {
        return adds_or_subtracts(value) && is_consecutive(shape, left);
    }
    return value->operation == OPERATION_ADD && !varies(shape, value->left) && is_consecutive(shape, value->right);
}

bool is_scattered(outline *shape, const expression *place)
{
    if (local_of(place)) {
        return place->right && varies(shape, place->right);
    }
    if (place->kind == EXPRESSION_MEMBER || (place->kind == EXPRESSION_MINE && !is_scalar(place->type))) {
        return varies(shape, place->left);
    }
    if (place->kind != EXPRESSION_INDIRECT) {
        return false;
    }
    return is_scalar(place->type) ? !is_consecutive(shape, place->left) && varies(shape, place->left)
                                  : varies(shape, place->left);
}

/* ---- Moving a load ---- */

typedef struct search {
    visitor walk;
    outline *shape;
    const local *sought;
    bool is_found;
} search;

static void search_expression(visitor *walk, expression *seen)
{
    search *state = (search *)walk;
    const symbol *called = seen->kind == EXPRESSION_CALL ? callee_of(seen) : NULL;
    count_work(state->shape, seen->place);
    state->is_found |= local_of(seen) == state->sought ||
                       (called && called->is_provided && form_of_call(state->shape, seen) >= CALL_FEED);
}

/* Whether a step names a variable, or has a call that acts. */
static bool names_or_acts(outline *shape, const step *asked, const local *sought)
{
    search state = {{.on_expression = search_expression}, shape, sought, false};
    visit_expression(&state.walk, asked->value);
    return state.is_found;
}

/* The last step of a list goes up to the gather before it. Arithmetic on addresses in between joins them. */
static void join_last_gather(outline *shape, step_list list)
{
    step *const load = list.items[list.count - 1];
    size_t first = list.count - 1, place = first;
    while (first > 0 && !list.items[first - 1]->gathers && assigned_by(list.items[first - 1])) {
        first--;
    }
    if (first == 0 || !list.items[first - 1]->gathers) {
        return;
    }
    for (; place > first; place--) {
        step *before = list.items[place - 1];
        if (names_or_acts(shape, load, assigned_by(before)) || names_or_acts(shape, before, assigned_by(load))) {
            break;
        }
        list.items[place] = before;
    }
    list.items[place] = load;
    for (; first < place && !is_floating(list.items[first]->value->type); first++) {
        list.items[first]->gathers = true;
    }
}

/* ---- Taking loads out ---- */

static void search_for_load(visitor *walk, expression *seen)
{
    ((search *)walk)->is_found |= seen->kind == EXPRESSION_INDIRECT || (local_of(seen) && local_of(seen)->is_looked_up);
}

static bool is_looked_up(expression *value)
{
    search state = {.walk.on_expression = search_for_load};
    visit_expression(&state.walk, value);
    return state.is_found;
}

/* The pointer or subscript from which a place is reached. */
static expression *address_under(expression *place)
{
    while (place->kind == EXPRESSION_MEMBER) {
        place = place->left;
    }
    return local_of(place) ? place->right : place->left;
}

bool is_plain_gather(outline *shape, const step *within, const expression *place)
{
    const expression *address = place->kind == EXPRESSION_INDIRECT && is_scalar(place->type) ? place->left : NULL;
    return address && running_lanes(within) && address->operation == OPERATION_ADD &&
           address->left->type->kind == TYPE_POINTER && !varies(shape, address->left) && is_looked_up(address->right);
}

static void take_out_gathers(outline *shape, expression *value, bool is_read)
{
    if (is_read && is_scalar(value->type) && is_scattered(shape, value) &&
        !is_plain_gather(shape, shape->parent, value)) {
        shape->looks_up_addresses |= is_looked_up(address_under(value));
        step *load = take_out(shape, value);
        load->gathers = assigned_by(load)->varies = assigned_by(load)->is_looked_up = true;
        share(load->parent);
        join_last_gather(shape, *shape->current);
    } else {
        for_each_operand(shape, value, take_out_gathers);
    }
}

static void isolate_in_list(outline *shape, step *parent, step_list *list)
{
    const step_list before = *list;
    *list = (step_list){0};
    for (size_t k = 0; k < before.count; k++) {
        step *next = before.items[k];
        go_to(shape, (position){parent, list});
        if (next->value && is_innermost(next)) {
            take_out_gathers(shape, next->value, true);
            if (assigned_by(next)) {
                assigned_by(next)->is_looked_up |= is_looked_up(next->value->right);
            }
        }
        APPEND(shape->source->run, *list, next);
        isolate_in_list(shape, next, &next->body);
        isolate_in_list(shape, next, &next->other);
    }
}

void isolate_gathers(outline *shape)
{
    isolate_in_list(shape, shape->root, &shape->root->body);
}
