/*
 * The barriers that a block kernel lacks. On a GPU one thread may start a loop, and overwrite a value, while another
 * has yet to read that value outside the loops. Whether a loop writes just what was read can seldom be proved, and a
 * barrier is never wrong. So where it may, the loop gets one before it.
 */
#include "effects.h"

void note_pointer_cast(analysis *state)
{
    state->has_learnt |= !state->summary->casts_pointers;
    state->summary->casts_pointers = true;
}

/* Whether a caller may give two pointer parameters the same memory. */
static bool may_share_memory(const summary *user, const symbol *one, const symbol *other)
{
    if (one->type->kind != TYPE_POINTER || other->type->kind != TYPE_POINTER) {
        return true;
    }
    if (one->is_local_memory || other->is_local_memory ||
        ((one->type->qualifiers | other->type->qualifiers) & QUALIFIER_RESTRICT)) {
        return false;
    }
    const type *left = real_type(item_type(one->type->target)), *right = real_type(item_type(other->type->target));
    if (user->casts_pointers || !is_scalar(left) || !is_scalar(right) || size_of(left) == 1 || size_of(right) == 1) {
        return true;
    }
    return size_of(left) == size_of(right) && is_floating(left) == is_floating(right);
}

/* A reducer's state is each thread's own, and nothing reads an array sum. */
static bool is_reducer(const object *asked)
{
    const type *of = asked->kind == OBJECT_POINTEE ? asked->variable->type : NULL;
    const mechanism *fed =
        of && of->kind == TYPE_POINTER && of->target->kind == TYPE_RECORD ? of->target->record->mechanism : NULL;
    return fed && (fed->reduces || fed->sums);
}

static bool may_overlap(const summary *user, place_set pending, const object *touched)
{
    for (size_t k = 0; k < pending.count; k++) {
        const object *other = pending.items[k].object;
        if (other->kind != OBJECT_VARIABLE &&
            (other == touched || other->kind != OBJECT_POINTEE || touched->kind != OBJECT_POINTEE ||
             may_share_memory(user, other->variable, touched->variable))) {
            return true;
        }
    }
    return false;
}

/* The function's scratch object stands among the pending reads for all that its callers may have read. */
static bool is_before_first_barrier(const analysis *state)
{
    for (size_t k = 0; k < state->pending.reads.count; k++) {
        if (state->pending.reads.items[k].object == state->summary->scratch) {
            return true;
        }
    }
    return false;
}

/* Notes a write inside a thread loop, and returns whether it needs a barrier first. */
static bool note_write(analysis *state, const object *written)
{
    if (written->kind == OBJECT_VARIABLE || is_reducer(written)) {
        return false;
    }
    const bool is_early = is_before_first_barrier(state);
    if (is_early) {
        learn(state, &state->summary->early_writes, written->whole);
    }
    return (is_early && state->summary->starts_after_reads) ||
           may_overlap(state->summary, state->pending.reads, written);
}

void note_hazard(analysis *state, object *touched, access_kind kind, zone where)
{
    unit *source = state->source;
    hazards *pending = &state->pending;
    if (!state->summary->barrier_at) {
        return; /* If it turns out to have one, it is walked again. */
    }
    if (where == ZONE_OUTSIDE && kind == ACCESS_READ) {
        source->always_waits |= may_overlap(state->summary, pending->writes, touched);
        pending->reads = united(source, pending->reads, touched->whole);
    } else if (where == ZONE_INSIDE && kind == ACCESS_WRITE && state->thread_loop) {
        state->thread_loop->needs_barrier_first |= note_write(state, touched);
        if (state->thread_loop->form == EACH_THREAD_NOWAIT && !is_reducer(touched)) {
            pending->writes = united(source, pending->writes, touched->whole);
        }
    }
}

void pass_hazards(analysis *state, summary *callee, place_set early_writes, hazards at_entry, hazards left)
{
    state->pending = at_entry;
    for (size_t k = 0; k < early_writes.count; k++) {
        callee->starts_after_reads |= note_write(state, early_writes.items[k].object);
    }
    if (!is_before_first_barrier(&(analysis){.summary = callee, .pending = callee->at_exits})) {
        state->pending = (hazards){0};
    }
    join_hazards(state, left);
}

void join_hazards(analysis *state, hazards other)
{
    state->pending.reads = united(state->source, state->pending.reads, other.reads);
    state->pending.writes = united(state->source, state->pending.writes, other.writes);
}

void carry_hazards(analysis *state, hazards *carried)
{
    learn(state, &carried->reads, state->pending.reads);
    learn(state, &carried->writes, state->pending.writes);
    state->pending = *carried;
}
