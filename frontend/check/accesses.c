/* What one access, or one call, adds to the summary of the function that makes it. */
#include "effects.h"

/* ---- Accesses ---- */

/* Widens the bytes that a summary has to hold these too. Around a cycle of calls that might never end, so it gives up.
 */
static void widen(analysis *state, place *known, place more)
{
    const bool is_alike = more.is_exact && known->index == more.index && known->stride == more.stride;
    if (!known->is_exact || (is_alike && known->low <= more.low && more.high <= known->high)) {
        return;
    }
    known->is_exact = is_alike && !state->function->is_recursive;
    known->low = more.low < known->low ? more.low : known->low;
    known->high = more.high > known->high ? more.high : known->high;
    state->has_learnt = true;
}

static void note_access(analysis *state, const memory_access *made, access_kind kind, zone where)
{
    object *touched = made->bytes.object;
    if (touched->kind == OBJECT_VARIABLE) {
        check_variable_access(state, made, kind, where);
        return;
    }
    for (size_t k = 0; touched->kind == OBJECT_UNKNOWN && kind != ACCESS_PRINT && k < state->summary->exposed.count;
         k++) {
        const memory_access other = {{.object = state->summary->exposed.items[k].object}, made->at, made->cause};
        if (other.bytes.object != touched) {
            note_access(state, &other, kind, where);
        }
    }
    note_hazard(state, touched, kind, where);
    memory_access **known = &touched->accesses[where][kind];
    if (*known) {
        widen(state, &(*known)->bytes, made->bytes);
    } else {
        *known = duplicate(state->source->run, made, sizeof *made);
        state->has_learnt = true;
    }
}

void touch(analysis *state, place_set where, uint64_t size, access_kind kind, const token *at)
{
    for (size_t k = 0; k < where.count; k++) {
        memory_access made = {where.items[k], at, NULL};
        made.bytes.is_exact &= size > 0 && !__builtin_add_overflow(made.bytes.high, size, &made.bytes.high);
        if (kind == ACCESS_ATOMIC) {
            note_access(state, &made, ACCESS_WRITE, state->zone);
        }
        note_access(state, &made, kind, state->zone);
        if (kind == ACCESS_ATOMIC || kind == ACCESS_VOLATILE_READ) {
            note_access(state, &made, ACCESS_READ, state->zone);
        }
    }
}

void store(analysis *state, place_set where, place_set pointers, const token *at)
{
    bool has_own_variable = false;
    for (size_t k = 0; k < pointers.count; k++) {
        const object *target = pointers.items[k].object;
        has_own_variable |= target->kind == OBJECT_VARIABLE && !target->variable->is_static;
    }
    for (size_t k = 0; k < where.count; k++) {
        object *holder = where.items[k].object;
        if (holder->kind != OBJECT_VARIABLE) {
            learn(state, &state->summary->stored, blurred(state->source, pointers));
        }
        if (holder->kind != OBJECT_VARIABLE && has_own_variable) {
            touch(state, holder->whole, 0, ACCESS_LEAK, at);
        }
        if (holder->kind != OBJECT_VARIABLE || !holder->variable->is_static) {
            learn(state, &holder->contents, pointers);
        }
    }
}

void expose_contents(analysis *state, place_set where, const token *at)
{
    learn(state, &state->summary->exposed, blurred(state->source, load(state, where)));
    store(state, where, unknown_object(state->summary)->whole, at);
}

/* ---- Calls of built-ins ---- */

void note_features(analysis *state, unsigned needed)
{
    state->has_learnt |= (needed & ~state->summary->features) != 0;
    state->summary->features |= needed;
}

/* The bytes that a built-in touches through a parameter, or 0 if they are not known. */
static uint64_t bytes_touched(const symbol *called, const type *pointee, expression **written)
{
    if (written && starts_with(called->name->text, "mem")) {
        return written[2]->kind == EXPRESSION_CONSTANT && written[2]->bits <= UINT32_MAX ? (uint64_t)written[2]->bits
                                                                                         : 0;
    }
    return is_complete(pointee) && pointee->kind != TYPE_CHAR ? size_of(pointee) : 0;
}

/* A pointer that memcpy moves has been exposed, by the cast of its holder's address to `void *`. */
static place_set note_built_in(analysis *state, const symbol *called, const token *at, const place_set *pointers,
                               expression **written)
{
    const signature *takes = called->type->signature;
    for (size_t k = 0; k < takes->parameters.count; k++) {
        const type *pointee =
            takes->parameters.items[k]->type->kind == TYPE_POINTER ? takes->parameters.items[k]->type->target : NULL;
        if (pointee && (is_const(pointee) || pointee->kind == TYPE_RECORD)) {
            touch(state, pointers[k], bytes_touched(called, pointee, written), ACCESS_READ, at);
        }
        if (pointee && !is_const(pointee)) {
            touch(state, pointers[k], bytes_touched(called, pointee, written), ACCESS_WRITE, at);
        }
    }
    return called->type->target->kind == TYPE_POINTER ? pointers[0] : (place_set){0};
}

/* ---- Calls of functions with a summary ---- */

/* One call, as its callee's summary is read. */
typedef struct call_site {
    analysis *state;
    const symbol *called;
    const token *at;
    const place_set *pointers;
    expression **written;
} call_site;

/* The caller's places that one of the callee's may be. */
static place_set to_caller(const call_site *site, place inner)
{
    analysis *state = site->state;
    const object *meant = inner.object;
    switch (meant->kind) {
    case OBJECT_VARIABLE:
        return meant->variable->is_static ? blurred(state->source, meant->whole) : (place_set){0};
    case OBJECT_UNKNOWN:
        return unknown_object(state->summary)->whole;
    case OBJECT_BEYOND:
        return load_deeply(state, site->pointers[meant->parameter]);
    default:
        break;
    }
    if (inner.is_exact && inner.index) {
        inner.index = site->written ? original_variable(site->written[inner.index->position], sizeof(int64_t)) : NULL;
        inner.is_exact = inner.index && inner.index->is_parameter;
    }
    return shifted(state->source, site->pointers[meant->parameter], inner);
}

static place_set all_to_caller(const call_site *site, place_set inner)
{
    place_set found = {0};
    for (size_t k = 0; k < inner.count; k++) {
        found = united(site->state->source, found, to_caller(site, inner.items[k]));
    }
    return found;
}

static void note_accesses(const call_site *site)
{
    analysis *state = site->state;
    const summary *callee = site->called->function->summary;
    for (size_t k = 0; k < callee->outer.count; k++) {
        for (zone inner = 0; inner < ZONES; inner++) {
            for (access_kind kind = 0; kind < ACCESS_KINDS; kind++) {
                const memory_access *cause = callee->outer.items[k]->accesses[inner][kind];
                const place_set where = cause ? to_caller(site, cause->bytes) : (place_set){0};
                for (size_t p = 0; p < where.count; p++) {
                    note_access(state, &(memory_access){where.items[p], site->at, cause}, kind,
                                inner > state->zone ? inner : state->zone);
                }
            }
        }
    }
}

place_set note_call(analysis *state, const symbol *called, const token *at, const place_set *pointers,
                    expression **written)
{
    if (called->is_provided) {
        return note_built_in(state, called, at, pointers, written);
    }
    const call_site site = {state, called, at, pointers, written};
    summary *callee = called->function->summary, *caller = state->summary;
    const hazards at_entry = state->pending;
    if (callee->barrier_at) {
        note_barrier(state, at);
    }
    state->has_learnt |= callee->uses_grid_barrier > caller->uses_grid_barrier || callee->recurses > caller->recurses;
    caller->uses_grid_barrier |= callee->uses_grid_barrier;
    if (callee->casts_pointers) {
        note_pointer_cast(state);
    }
    note_features(state, callee->features);
    caller->recurses |= callee->recurses;
    for (size_t k = 0; k < called->type->signature->parameters.count; k++) {
        note_aim(state, (aim){.pointee = callee->outer.items[2 * k]}, pointers[k]);
    }

    for (size_t k = 0; k < callee->outer.count; k++) {
        object *holder = callee->outer.items[k];
        if (holder->contents.count > 0) {
            store(state, to_caller(&site, (place){.object = holder}), all_to_caller(&site, holder->contents), at);
        }
    }
    learn(state, &caller->exposed, blurred(state->source, all_to_caller(&site, callee->exposed)));
    note_accesses(&site);
    if (callee->barrier_at) {
        const hazards left = {all_to_caller(&site, callee->at_exits.reads),
                              all_to_caller(&site, callee->at_exits.writes)};
        pass_hazards(state, callee, all_to_caller(&site, callee->early_writes), at_entry, left);
    }
    return all_to_caller(&site, callee->returned);
}
