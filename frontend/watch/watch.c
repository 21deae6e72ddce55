/* Nodes may be shared, so an expression that gets a hook is a copy. Statements are changed in place. */
#include "watch.h"

#include <runq/types.h>

/* The stack that a hook's own variables may take. */
#define HOOK_FRAME_BYTES 16

typedef struct watcher {
    visitor walk;
    unit *source;
    watched_unit found;
} watcher;

static expression *watch_value(watcher *state, expression *value);

/* ---- Hooks ---- */

/* A call of a name that the hooks' header defines, which stands in for `replaced`. The arguments end with NULL. */
static expression *hook(watcher *state, const expression *replaced, const char *name, ...)
{
    va_list given;
    va_start(given, name);
    expression *made = call_provided_with(state->source, replaced->place, replaced->type, name, given);
    va_end(given);
    state->source->current->function->frame_bytes += HOOK_FRAME_BYTES;
    return made;
}

static expression *number(watcher *state, const token *at, uint64_t value)
{
    return integer_constant(state->source, at, basic_type(TYPE_UNSIGNED_LONG), value);
}

static bool is_in_library(const token *at)
{
    return is_one_of(at->file->path, "runq-library runq-elementary");
}

/* The library's own lines mean nothing to a user, so they give 0, which stands for the line that called it. */
static expression *site_of(watcher *state, const token *at)
{
    watched_unit *found = &state->found;
    if (is_in_library(at)) {
        return number(state, at, 0);
    }
    APPEND(state->source->run, found->sites, at);
    return number(state, at, found->sites.count);
}

/* The pointer, after noting an access of that kind to some bytes behind it. */
static expression *touch(watcher *state, const token *at, const char *kind, expression *pointer, byte_range taken)
{
    return hook(state, pointer, "RQ_WATCH_TOUCH", site_of(state, at),
                provided_name(state->source, at, kind, pointer->type), number(state, at, taken.offset),
                number(state, at, taken.size), pointer, NULL);
}

/* ---- Places ---- */

static expression *whole_of(expression *place)
{
    return place->kind == EXPRESSION_MEMBER ? whole_of(place->left) : place;
}

/* Whether a place may lie outside the variables, which are each thread's own or else never change. */
static bool may_be_shared(expression *place)
{
    const expression *whole = whole_of(place);
    if (whole->kind != EXPRESSION_INDIRECT || place->type->kind == TYPE_FUNCTION) {
        return false;
    }
    const expression *pointer = whole->left;
    while (pointer->type->kind == TYPE_POINTER &&
           (pointer->kind == EXPRESSION_CAST || pointer->kind == EXPRESSION_BINARY)) {
        pointer = pointer->left;
    }
    return (pointer->kind != EXPRESSION_ADDRESS && pointer->kind != EXPRESSION_DECAY) || may_be_shared(pointer->left);
}

static expression *pointer_of(watcher *state, expression *place)
{
    return watch_value(state, whole_of(place)->left);
}

/* The same members of what another pointer points to. */
static expression *through(watcher *state, const expression *place, expression *pointer)
{
    expression *made = copy_expression(state->source, place);
    made->left = place->kind == EXPRESSION_MEMBER ? through(state, place->left, pointer) : pointer;
    return made;
}

/* A place with hooks on what it takes to find it, and none on itself. */
static expression *watch_way_to(watcher *state, expression *place)
{
    const expression *whole = whole_of(place);
    if (whole->kind == EXPRESSION_INDIRECT) {
        return through(state, place, pointer_of(state, place));
    }
    if (place->kind != EXPRESSION_MEMBER) {
        return watch_value(state, place);
    }
    expression *made = copy_expression(state->source, place);
    made->left = watch_way_to(state, place->left);
    return made;
}

static expression *watch_place(watcher *state, expression *place, const char *kind)
{
    if (!may_be_shared(place)) {
        return watch_way_to(state, place);
    }
    return through(state, place, touch(state, place->place, kind, pointer_of(state, place), bytes_of_place(place)));
}

/* A module's source spells `#pragma omp atomic read` as a volatile read, and to a GPU the two are the same. */
static expression *watch_read(watcher *state, expression *place)
{
    const bool is_atomic = is_scalar(place->type) && (place->type->qualifiers & QUALIFIER_VOLATILE);
    return watch_place(state, place, is_atomic ? "RQ_WATCH_ATOMIC_READ" : "RQ_WATCH_READ");
}

/* Its hook sees the value, since stores of the same one are no race. */
static expression *watch_store(watcher *state, const expression *store)
{
    expression *place = store->left, *pointer = pointer_of(state, place), *value = watch_value(state, store->right);
    const token *at = place->place;
    const byte_range taken = bytes_of_place(place);
    expression *target = through(state, place, provided_name(state->source, at, "rq_watch_pointer", pointer->type));
    expression *site = site_of(state, at), *offset = number(state, at, taken.offset);
    if (is_bit_field(place)) {
        return hook(state, store, "RQ_WATCH_STORE_BITS", site, offset, number(state, at, taken.size), pointer, target,
                    value, NULL);
    }
    expression *mask = significant_bits(state->source, at, place->type);
    state->source->current->function->frame_bytes += 2 * taken.size;
    return hook(state, store, "RQ_WATCH_STORE", site, offset, mask ? mask : number(state, at, 0), pointer, target,
                value, NULL);
}

/* Whether two expressions are the same place, by the same variables and constants. */
static bool are_alike(const expression *one, const expression *other)
{
    if (!one || !other || one->kind != other->kind || one->operation != other->operation) {
        return one == other;
    }
    switch (one->kind) {
    case EXPRESSION_NAME:
        return one->symbol == other->symbol;
    case EXPRESSION_CONSTANT:
        return is_integer(one->type) && is_integer(other->type) && one->bits == other->bits;
    case EXPRESSION_MEMBER:
        return one->member == other->member && are_alike(one->left, other->left);
    default:
        return (one->kind == EXPRESSION_INDIRECT || one->kind == EXPRESSION_BINARY) &&
               are_alike(one->left, other->left) && are_alike(one->right, other->right);
    }
}

/* A source that spells out its fusing has `x = rq_rounded_sum(x, v)` for `x += v`, which is one update. */
static expression *restore_update(watcher *state, expression *assignment)
{
    const expression *sum = assignment->right;
    const symbol *callee = sum->kind == EXPRESSION_CALL && !assignment->operation ? callee_of(sum) : NULL;
    if (!callee || !callee->is_provided ||
        !is_one_of(callee->name->text, "rq_rounded_sum rq_rounded_sumf rq_multiply_add rq_multiply_addf")) {
        return assignment;
    }
    expression **given = sum->arguments->items;
    const bool is_fused = sum->arguments->count == 3;
    if (!are_alike(assignment->left, given[is_fused ? 2 : 0])) {
        return assignment;
    }
    expression *update = copy_expression(state->source, assignment);
    update->operation = OPERATION_ADD;
    update->right = is_fused ? binary(state->source, sum->place, OPERATION_MULTIPLY, given[0], given[1]) : given[1];
    return update;
}

static expression *watch_assignment(watcher *state, expression *assignment)
{
    assignment = restore_update(state, assignment);
    const bool races_on_purpose = starts_with(state->source->current->name->text, "rq_racing_");
    if (!assignment->operation && !races_on_purpose && may_be_shared(assignment->left)) {
        return watch_store(state, assignment);
    }
    expression *made = copy_expression(state->source, assignment);
    made->left = watch_place(state, assignment->left, races_on_purpose ? "RQ_WATCH_ATOMIC" : "RQ_WATCH_WRITE");
    made->right = watch_value(state, assignment->right);
    return made;
}

/* ---- Calls, each a copy whose arguments have their hooks ---- */

static expression *watch_pointee(watcher *state, const token *at, const char *kind, expression *pointer)
{
    return touch(state, at, kind, pointer, (byte_range){0, size_of(pointer->type->target)});
}

/* A function with no body does to what its pointers point to as library/built_ins.h says. */
static expression *watch_provided(watcher *state, expression *call, const symbol *callee)
{
    const token *at = call->place;
    const char *name = callee->name->text;
    expression **given = call->arguments->items;
    if (is_one_of(name, "memcpy memset")) {
        return hook(state, call, format(state->source->run, "rq_watch_%s", name), site_of(state, at), given[0],
                    given[1], given[2], NULL);
    }
    for (size_t k = 0; k < call->arguments->count; k++) {
        expression *pointer = given[k];
        const type *target = pointer->type->kind == TYPE_POINTER ? pointer->type->target : NULL;
        if (!target || !is_complete(target)) {
            continue;
        }
        if (is_scalar(target) && !is_const(target)) { /* A second result, as of frexp. */
            given[k] = provided_name(state->source, at, "rq_watch_result", pointer->type);
            return hook(state, call, "RQ_WATCH_RESULT", site_of(state, at), pointer, call, NULL);
        }
        given[k] = watch_pointee(state, at, is_const(target) ? "RQ_WATCH_READ" : "RQ_WATCH_WRITE", pointer);
    }
    return call;
}

static expression *watch_plain_call(watcher *state, expression *call, const symbol *callee)
{
    if (callee && callee->is_provided) {
        return watch_provided(state, call, callee);
    }
    bool has_pointers = false;
    for (size_t k = 0; k < call->arguments->count; k++) {
        has_pointers |= call->arguments->items[k]->type->kind == TYPE_POINTER;
    }
    if (!has_pointers || is_in_library(call->place) || (callee && !is_in_library(callee->place))) {
        return call;
    }
    return hook(state, call, "RQ_WATCH_CALLER", site_of(state, call->place), call, NULL);
}

static expression *watch_call(watcher *state, const expression *original)
{
    unit *source = state->source;
    const symbol *callee = callee_of(original);
    expression *call = copy_expression(source, original);
    call->left = watch_value(state, original->left);
    call->arguments = allocate(source->run, sizeof *call->arguments);
    for (size_t k = 0; k < original->arguments->count; k++) {
        expression *next = watch_value(state, original->arguments->items[k]);
        APPEND(source->run, *call->arguments, next);
    }

    expression **given = call->arguments->items;
    switch (callee ? callee->function->role : ROLE_PLAIN) {
    case ROLE_PLAIN:
        return watch_plain_call(state, call, callee);
    case ROLE_ATOMIC:
        given[0] = watch_pointee(state, call->place, "RQ_WATCH_ATOMIC", given[0]);
        return call;
    case ROLE_FENCE:
        state->found.has_fences = true;
        return hook(state, call, "RQ_WATCH_FENCE", call, NULL);
    case ROLE_FEED:
        return same(callee->name->text, "rq_add_at") ? hook(state, call, "RQ_WATCH_ADD_AT", site_of(state, call->place),
                                                            given[0], given[1], given[2], NULL)
                                                     : call;
    case ROLE_BARRIER:
    case ROLE_GRID_BARRIER:
        return hook(state, call, "RQ_WATCH_BARRIER", call, NULL);
    case ROLE_FOLD:
        return hook(state, call, "RQ_WATCH_COLLECTIVE", call, NULL);
    case ROLE_ON_DEVICE:
        return is_in_library(call->place) ? call : hook(state, call, "RQ_WATCH_HOST_ONLY", call, NULL);
    default:
        return call;
    }
}

/* ---- Any value ---- */

static void watch_initializer(watcher *state, initializer *given)
{
    given->value = watch_value(state, given->value);
    for (size_t k = 0; k < given->values.count; k++) {
        given->values.items[k]->value = watch_value(state, given->values.items[k]->value);
    }
}

static expression *watch_operands(watcher *state, const expression *value)
{
    expression *made = copy_expression(state->source, value);
    if (value->kind == EXPRESSION_CONDITIONAL) {
        made->condition = watch_value(state, value->condition);
    }
    const bool takes_address = value->kind == EXPRESSION_ADDRESS || value->kind == EXPRESSION_DECAY;
    made->left = takes_address ? watch_way_to(state, value->left) : watch_value(state, value->left);
    made->right = watch_value(state, value->right);
    return made;
}

static expression *watch_value(watcher *state, expression *value)
{
    if (!value || value->kind <= EXPRESSION_NAME) {
        return value;
    }
    switch (value->kind) {
    case EXPRESSION_LITERAL:
        watch_initializer(state, value->symbol->initial);
        return value;
    case EXPRESSION_MEMBER:
    case EXPRESSION_INDIRECT:
        return watch_read(state, value);
    case EXPRESSION_ASSIGN:
        return watch_assignment(state, value);
    case EXPRESSION_CALL:
        return watch_call(state, value);
    default:
        return watch_operands(state, value);
    }
}

/* ---- Statements ---- */

static void watch_statement(visitor *walk, statement *watched)
{
    watcher *state = (watcher *)walk;
    const symbol *variable = watched->kind == STATEMENT_DECLARATION ? watched->variable : NULL;
    if (variable && !variable->is_static) {
        const uint64_t copies = variable->is_private ? RQ_MAX_THREADS_PER_BLOCK : 1;
        state->source->current->function->frame_bytes += copies * size_of(variable->type);
        if (variable->initial) {
            watch_initializer(state, variable->initial);
        }
    }
    watched->value = watch_value(state, watched->value);
    watched->step = watch_value(state, watched->step);
}

static void watch_functions(void *data)
{
    watcher *state = data;
    unit *source = state->source;
    for (size_t k = 0; k < source->functions.count; k++) {
        source->current = source->functions.items[k];
        source->current->function->frame_bytes = 0;
        visit_statement(&state->walk, source->current->function->body);
    }
    source->current = NULL;
}

watched_unit watch_unit(unit *source)
{
    watcher state = {.walk = {.on_statement = watch_statement}, .source = source};
    run_on_tree(source->run, watch_functions, &state);
    return state.found;
}
