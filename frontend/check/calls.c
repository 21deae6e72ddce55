/* The graph of calls. Its cycles are found as Tarjan does, in one walk that finishes the called before their callers.
 */
#include "check.h"

#include <limits.h>

/* The `lowest_visit` of a function whose group is known. */
#define GROUPED UINT_MAX

/* Half of what a GPU's check of the stack leaves, and a guess at what a call takes besides its variables. */
#define MAX_UNCHECKED_BYTES 2048
#define FRAME_OVERHEAD 64

typedef struct grouper {
    unit *source;
    symbol_list open; /* Visited, and in no group yet. */
    call_groups groups;
} grouper;

static void close_group(grouper *state, const symbol *first)
{
    symbol_list group = {0};
    for (symbol *last = NULL; last != first; state->open.count--) {
        last = state->open.items[state->open.count - 1];
        last->function->lowest_visit = GROUPED;
        APPEND(state->source->run, group, last);
    }
    for (size_t k = 0; k < group.count; k++) {
        function *next = group.items[k]->function;
        next->is_recursive |= group.count > 1;
        next->group = state->groups.count;
        if (next->is_recursive && next->is_kernel) {
            refuse(state->source, group.items[k]->place, "kernel '%s' calls itself: move what recurses into a helper",
                   group.items[k]->name->text);
        }
    }
    APPEND(state->source->run, state->groups, group);
}

static void visit_callees(grouper *state, symbol *visited, unsigned depth)
{
    function *caller = visited->function;
    if (depth > MAX_CHAIN) {
        refuse(state->source, visited->place, "calls nest more than %d deep here", MAX_CHAIN);
    }
    caller->visit = caller->lowest_visit = ++state->source->walks;
    APPEND(state->source->run, state->open, visited);
    for (size_t k = 0; k < caller->indirect_calls.count; k++) {
        APPEND(state->source->run, caller->callees, dispatcher_of(state->source, caller->indirect_calls.items[k]));
    }
    for (size_t k = 0; k < caller->callees.count; k++) {
        const function *called = caller->callees.items[k]->function;
        if (!called->visit) {
            visit_callees(state, caller->callees.items[k], depth + 1);
        }
        caller->is_recursive |= called == caller;
        caller->lowest_visit =
            called->lowest_visit < caller->lowest_visit ? called->lowest_visit : caller->lowest_visit;
    }
    if (caller->lowest_visit == caller->visit) {
        close_group(state, visited);
    }
}

/* A check leaves a few KiB for what is called after it. A function that may take more than that checks again. */
static void place_stack_checks(call_groups groups)
{
    for (size_t k = groups.count; k-- > 0;) {
        for (size_t m = 0; m < groups.items[k].count; m++) {
            function *caller = groups.items[k].items[m]->function;
            const uint64_t used =
                caller->unchecked_bytes ? caller->unchecked_bytes + caller->frame_bytes + FRAME_OVERHEAD : 0;
            caller->checks_stack = !caller->is_dispatcher && (caller->is_recursive || used > MAX_UNCHECKED_BYTES);
            caller->has_large_frame = caller->checks_stack && caller->frame_bytes > MAX_UNCHECKED_BYTES;
            for (size_t c = 0; c < caller->callees.count; c++) {
                function *called = caller->callees.items[c]->function;
                const uint64_t above = caller->checks_stack ? 1 : used + caller->is_recursive;
                called->unchecked_bytes = above > called->unchecked_bytes ? above : called->unchecked_bytes;
            }
        }
    }
}

call_groups group_by_calls(unit *source)
{
    grouper state = {.source = source};
    for (size_t k = 0; k < source->functions.count; k++) {
        if (!source->functions.items[k]->function->visit) {
            visit_callees(&state, source->functions.items[k], 0);
        }
    }
    place_stack_checks(state.groups);
    return state.groups;
}

symbol_list functions_under(unit *source, const kernel *root)
{
    symbol_list found = {0};
    const unsigned walk = root->function->function->visit = ++source->walks;
    APPEND(source->run, found, root->function);
    for (size_t k = 0; k < found.count; k++) {
        const function *caller = found.items[k]->function;
        for (size_t c = 0; c < caller->callees.count; c++) {
            if (caller->callees.items[c]->function->visit != walk) {
                caller->callees.items[c]->function->visit = walk;
                APPEND(source->run, found, caller->callees.items[c]);
            }
        }
    }
    return found;
}

uint64_t frame_bytes_under(unit *source, const kernel *root)
{
    const symbol_list reached = functions_under(source, root);
    uint64_t bytes = 0;
    for (size_t k = 0; k < reached.count; k++) {
        bytes += reached.items[k]->function->frame_bytes;
    }
    return bytes;
}
