/*
 * The atomics that are aimed at RQ_LOCAL memory alone. On a CPU one thread runs a block, so they need no lock.
 *
 * A function is walked before its callers, so what its parameters point to counts as a block's until a call shows
 * otherwise. That is then passed on to all that has relied on it.
 */
#include "effects.h"

static void widen(aim changed)
{
    if (changed.atomic) {
        changed.atomic->needs_no_lock = false;
    } else if (!changed.pointee->may_be_global) {
        changed.pointee->may_be_global = true;
        for (size_t k = 0; k < changed.pointee->aims.count; k++) {
            widen(changed.pointee->aims.items[k]);
        }
    }
}

void note_aim(analysis *state, aim noted, place_set where)
{
    bool is_local = where.count > 0;
    for (size_t k = 0; k < where.count; k++) {
        is_local &= where.items[k].object->kind == OBJECT_POINTEE && !where.items[k].object->may_be_global;
    }
    if (noted.atomic) {
        noted.atomic->needs_no_lock = is_local;
    } else if (!is_local) {
        widen(noted);
    }
    for (size_t k = 0; is_local && k < where.count; k++) {
        APPEND(state->source->run, where.items[k].object->aims, noted);
    }
}
