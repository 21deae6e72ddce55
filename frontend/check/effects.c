/* The walk over expressions. */
#include "effects.h"

/* ---- Places ---- */

void initialize(analysis *state, symbol *variable)
{
    const initializer *given = variable->is_static ? NULL : variable->initial;
    for (size_t k = 0; given && k <= given->values.count; k++) {
        const place_set pointers =
            evaluate(state, k < given->values.count ? given->values.items[k]->value : given->value);
        if (pointers.count > 0) {
            store(state, object_of(state->source, variable)->whole, pointers, variable->place);
        }
    }
}

static place_set locate(analysis *state, const expression *located)
{
    unit *source = state->source;
    switch (located->kind) {
    case EXPRESSION_STRING:
        return (place_set){0};
    case EXPRESSION_NAME:
        return located->symbol->function ? (place_set){0} : object_of(source, located->symbol)->whole;
    case EXPRESSION_LITERAL:
        initialize(state, located->symbol);
        return object_of(source, located->symbol)->whole;
    case EXPRESSION_MINE:
        check_mine(state, located);
        return object_of(source, located->symbol)->whole;
    case EXPRESSION_INDIRECT:
        return evaluate(state, located->left);
    case EXPRESSION_MEMBER: {
        const place_set whole = locate(state, located->left);
        const int64_t offset = located->member->is_bit_field ? 0 : (int64_t)located->member->offset;
        if (is_union(located->left->type) && holds_pointer(located->left->type)) {
            expose_contents(state, whole, located->place);
        }
        return shifted(source, whole, (place){.is_exact = true, .low = offset, .high = offset});
    }
    default:
        store(state, state->summary->scratch->whole, evaluate(state, located), located->place);
        return state->summary->scratch->whole;
    }
}

/* The bytes that an access takes. That of a bit-field may take all its neighbours', so locate() gives their start. */
static uint64_t size_of_access(const expression *touched)
{
    return size_of(is_bit_field(touched) ? touched->left->type : touched->type);
}

static place_set read_from(analysis *state, place_set where, const expression *read)
{
    touch(state, where, size_of_access(read),
          read->type->qualifiers & QUALIFIER_VOLATILE ? ACCESS_VOLATILE_READ : ACCESS_READ, read->place);
    return holds_pointer(read->type) ? load(state, where) : (place_set){0};
}

/* Whether a count is `other + constant` or `other - constant`, in arithmetic that wraps as addresses do. */
static bool adds_constant(const expression *count)
{
    return count->kind == EXPRESSION_BINARY && count->right->kind == EXPRESSION_CONSTANT && adds_or_subtracts(count) &&
           is_integer(count->left->type) && size_of(count->type) == sizeof(int64_t);
}

/* Moves a place by the items of a sum's or a difference's constant. */
static void move_by_constant(place *moved, const expression *sum)
{
    const int64_t items = (int64_t)(sum->operation == OPERATION_ADD ? sum->right->bits : -sum->right->bits);
    moved->is_exact &= !__builtin_mul_overflow(items, moved->stride, &moved->low);
    moved->high = moved->low;
}

/* How far `pointer + count` is from `pointer`. */
static place distance_of(const expression *sum)
{
    const expression *count = sum->right, *array = sum->left->kind == EXPRESSION_DECAY ? sum->left->left : NULL;
    const type *item = sum->type->target;
    place found = {.is_exact = !has_run_time_size(item), .stride = size_of(item)};
    if (count->kind == EXPRESSION_CONSTANT) {
        move_by_constant(&found, sum);
    } else if (array && array->kind == EXPRESSION_MEMBER && array->type->length > 1 && is_complete(array->type)) {
        found.high = (int64_t)(size_of(array->type) - found.stride);
    } else {
        if (adds_constant(count)) {
            move_by_constant(&found, count);
            count = count->left;
        }
        found.index = original_variable(count, sizeof(int64_t));
        found.is_exact &= found.index && found.index->is_parameter && sum->operation == OPERATION_ADD;
    }
    return found;
}

/* ---- Expressions ---- */

static place_set evaluate_cast(analysis *state, const expression *value)
{
    const type *from = value->left->type, *to = value->type;
    const place_set pointers = evaluate(state, value->left);
    if (to->kind == TYPE_POINTER && from->kind != TYPE_POINTER) {
        return unknown_object(state->summary)->whole;
    }
    if (from->kind == TYPE_POINTER && is_integer(to) && to->kind != TYPE_BOOL) {
        learn(state, &state->summary->exposed, blurred(state->source, pointers));
    }
    if (to->kind == TYPE_POINTER) {
        check_pointer_cast(state, value);
    }
    if (to->kind == TYPE_POINTER && pointers.count > 0 && !are_compatible(from->target, to->target)) {
        note_pointer_cast(state);
    }
    if (to->kind == TYPE_POINTER && (holds_pointer(from->target) || holds_pointer(to->target)) &&
        !are_compatible(from->target, to->target)) {
        expose_contents(state, pointers, value->place);
    }
    return holds_pointer(to) ? pointers : (place_set){0};
}

static place_set evaluate_assignment(analysis *state, const expression *value)
{
    place_set pointers = evaluate(state, value->right);
    const place_set where = locate(state, value->left);
    touch(state, where, size_of_access(value->left), ACCESS_WRITE, value->left->place);
    if (value->operation) {
        pointers = blurred(state->source, read_from(state, where, value->left));
    }
    if (pointers.count > 0) {
        store(state, where, pointers, value->place);
    }
    return pointers;
}

static void note_combine(analysis *state, const expression *call, const place_set *pointers)
{
    const mechanism *reducer = call->arguments->items[0]->type->target->record->mechanism;
    touch(state, pointers[0], 0, ACCESS_WRITE, call->place);
    if (reducer->second) {
        const place_set values = united(state->source, pointers[1], unknown_object(state->summary)->whole);
        store(state, pointers[0], pointers[1], call->place);
        note_call(state, reducer->second, call->place, (const place_set[]){values, values}, NULL);
    }
}

/* Notes what a built-in with a role does, and returns whether that is all. */
static bool note_role(analysis *state, role played, const expression *call, const place_set *pointers)
{
    switch (played) {
    case ROLE_ATOMIC:
        touch(state, pointers[0], size_of(call->type), ACCESS_ATOMIC, call->place);
        note_aim(state, (aim){.atomic = call->left}, pointers[0]);
        return true;
    case ROLE_FEED:
    case ROLE_COMBINE:
        note_combine(state, call, pointers);
        return true;
    case ROLE_GRID_BARRIER:
    case ROLE_BARRIER:
    case ROLE_FOLD:
        state->has_learnt |= played == ROLE_GRID_BARRIER && !state->summary->uses_grid_barrier;
        state->summary->uses_grid_barrier |= played == ROLE_GRID_BARRIER;
        note_barrier(state, call->place);
        state->pending = (hazards){0};
        return true;
    case ROLE_PRINT:
        touch(state, unknown_object(state->summary)->whole, 0, ACCESS_PRINT, call->place);
        for (size_t k = 0; k < call->arguments->count; k++) {
            touch(state, pointers[k], 0, ACCESS_READ, call->place);
        }
        return true;
    default:
        return played != ROLE_PLAIN;
    }
}

/* A fold gives pointers only if it is a broadcast, which hands one thread's to all the others. */
static place_set note_broadcast(analysis *state, const expression *call, place_set sent)
{
    if (!holds_pointer(call->type)) {
        return (place_set){0};
    }
    const zone outer = state->zone;
    state->zone = outer == ZONE_OUTSIDE ? ZONE_INSIDE : outer;
    store(state, unknown_object(state->summary)->whole, sent, call->place);
    state->zone = outer;
    return blurred(state->source, sent);
}

static place_set evaluate_call(analysis *state, const expression *call)
{
    unit *source = state->source;
    const symbol *named = callee_of(call);
    place_set few[8] = {{0}};
    place_set *pointers =
        call->arguments->count > 8 ? allocate(source->run, call->arguments->count * sizeof *pointers) : few;
    evaluate(state, named ? NULL : call->left);
    for (size_t k = 0; k < call->arguments->count; k++) {
        pointers[k] = evaluate(state, call->arguments->items[k]);
    }
    if (named && same(named->name->text, "__builtin_assume_aligned")) {
        return pointers[0];
    }
    if (named && named->is_provided) {
        note_features(state, named->function->features);
    }
    if (named && note_role(state, named->function->role, call, pointers)) {
        return named->function->role == ROLE_FOLD ? note_broadcast(state, call, pointers[1]) : (place_set){0};
    }
    return note_call(state, named ? named : dispatcher_of(source, call), call->place, pointers, call->arguments->items);
}

/* Evaluates what may be skipped, so that a barrier in it clears nothing. */
static place_set evaluate_perhaps(analysis *state, const expression *value)
{
    const hazards before = state->pending;
    const place_set pointers = evaluate(state, value);
    join_hazards(state, before);
    return pointers;
}

static place_set evaluate_operation(analysis *state, const expression *value)
{
    const place_set pointers = evaluate(state, value->left);
    const place_set others = evaluate_perhaps(state, value->right);
    if (value->left->type->kind == TYPE_POINTER && value->operation <= OPERATION_SUBTRACT) {
        check_pointer_arithmetic(state, value, pointers, others);
    }
    return value->type->kind == TYPE_POINTER ? shifted(state->source, pointers, distance_of(value)) : (place_set){0};
}

static place_set evaluate_statements(analysis *state, const expression *value)
{
    for (statement *next = value->body->inner.first; next; next = next->next) {
        if (!next->next && next->kind == STATEMENT_EXPRESSION) {
            return evaluate(state, next->value);
        }
        walk_statement(state, next);
    }
    return (place_set){0};
}

place_set evaluate(analysis *state, const expression *value)
{
    if (!value) {
        return (place_set){0};
    }
    switch (value->kind) {
    case EXPRESSION_CONSTANT:
        return value->type->kind == TYPE_POINTER && value->bits ? unknown_object(state->summary)->whole
                                                                : (place_set){0};
    case EXPRESSION_ADDRESS:
    case EXPRESSION_DECAY:
        return locate(state, value->left);
    case EXPRESSION_CAST:
        return evaluate_cast(state, value);
    case EXPRESSION_ASSIGN:
        return evaluate_assignment(state, value);
    case EXPRESSION_CALL:
        return evaluate_call(state, value);
    case EXPRESSION_STATEMENTS:
        return evaluate_statements(state, value);
    case EXPRESSION_CONDITIONAL: {
        evaluate(state, value->condition);
        const place_set one = evaluate_perhaps(state, value->left);
        return united(state->source, one, evaluate_perhaps(state, value->right));
    }
    case EXPRESSION_COMMA:
        evaluate(state, value->left);
        return evaluate(state, value->right);
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
    case EXPRESSION_COMPLEX:
        return evaluate_operation(state, value);
    default:
        return read_from(state, locate(state, value), value);
    }
}
