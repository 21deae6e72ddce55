/* Takes the functions through the analysis of effects, and reads each kernel's from its summary. */
#include "effects.h"

/* A walk learns at least one more link of each chain of pointers that runs against the order of the statements. */
#define MAX_WALKS 256

static void start_summary(unit *source, const symbol *of)
{
    const signature *takes = of->type->signature;
    summary *made = of->function->summary = allocate(source->run, sizeof *made);
    for (size_t k = 0; k < takes->parameters.count; k++) {
        symbol *parameter = takes->parameters.items[k];
        parameter->position = k;
        for (object_kind kind = OBJECT_POINTEE; kind <= OBJECT_BEYOND; kind++) {
            APPEND(source->run, made->outer, new_object(source, kind, parameter));
            made->outer.items[made->outer.count - 1]->parameter = k;
        }
        made->outer.items[2 * k]->may_be_global = of->function->is_kernel && !parameter->is_local_memory;
        if (holds_pointer(parameter->type) && !is_built_in_record(parameter->type, "rq_block")) {
            const place_set pointee = made->outer.items[2 * k]->whole;
            object_of(source, parameter)->contents =
                parameter->type->kind == TYPE_POINTER ? pointee : blurred(source, pointee);
        }
    }
    APPEND(source->run, made->outer, new_object(source, OBJECT_UNKNOWN, NULL));
    made->scratch =
        object_of(source, duplicate(source->run, &(symbol){.type = of->type, .is_temporary = true}, sizeof(symbol)));
    made->recurses = of->function->checks_stack;
    made->starts_after_reads = of->function->is_recursive;
}

static object *pointee_of(const kernel *of, size_t argument_index)
{
    return of->function->function->summary->outer.items[2 * of->arguments.items[argument_index].parameter->position];
}

/* Notes the calls that an entry point makes of a kernel's hooks and of its reducers' functions. */
static void note_mechanisms(analysis *state, const kernel *of)
{
    state->zone = ZONE_INSIDE;
    state->pending = (hazards){0};
    for (size_t k = 0; k < of->arguments.count; k++) {
        const mechanism *used = of->arguments.items[k].mechanism;
        for (int which = 0; used && used->first && which < 2; which++) {
            const symbol *called = which ? used->second : used->first;
            const place_set given = used->reduces ? unknown_object(state->summary)->whole : pointee_of(of, k)->whole;
            if (!called->is_provided && called->function->summary->barrier_at) {
                refuse(state->source, called->function->summary->barrier_at,
                       "'%s' serves %s, so it cannot have a thread loop or a barrier", called->name->text,
                       used->reduces ? "a reducer" : "as a hook");
            }
            note_call(state, called, of->arguments.items[k].parameter->place, (const place_set[]){given, given}, NULL);
        }
    }
}

/* Walks functions until nothing new is learnt of any. */
static void analyse(unit *source, static_pointers statics, symbol_list group, const kernel *root)
{
    analysis state = {.source = source, .statics = statics, .has_learnt = true};
    for (unsigned walks = 0; state.has_learnt; walks++) {
        state.has_learnt = false;
        for (size_t k = 0; k < group.count; k++) {
            symbol *walked = source->current = group.items[k];
            if (walks == MAX_WALKS) {
                refuse(source, walked->place, "the pointers in '%s' are too tangled to follow: split it",
                       walked->name->text);
            }
            state.function = walked->function;
            state.summary = walked->function->summary;
            walk_body(&state);
        }
        if (root) {
            note_mechanisms(&state, root);
        }
    }
}

/* ---- What a kernel's summary says ---- */

static bool has_access(const object *of, access_kind kind)
{
    return of->accesses[ZONE_OUTSIDE][kind] || of->accesses[ZONE_INSIDE][kind] || of->accesses[ZONE_HOST_ONLY][kind];
}

static bool is_own_item(const kernel *of, const place *bytes)
{
    const type *item = bytes->object->variable->type->target;
    return of->rank == 1 && bytes->is_exact && bytes->index && bytes->index->position == 0 && is_complete(item) &&
           bytes->stride == size_of(item) && bytes->low >= 0 && (uint64_t)bytes->high <= bytes->stride;
}

static extent extent_of(const kernel *of, const object *pointee, access_kind kind)
{
    extent widest = EXTENT_NONE;
    for (zone where = 0; where < ZONES; where++) {
        const memory_access *made = pointee->accesses[where][kind];
        if (made && widest != EXTENT_ANY) {
            widest = is_own_item(of, &made->bytes) ? EXTENT_OWN : EXTENT_ANY;
        }
    }
    return widest;
}

/* Reads in several zones, which are rare in a loop kernel, get no span. */
static byte_span span_of_reads(const kernel *of, const object *pointee)
{
    const place *bytes = NULL;
    unsigned count = 0;
    for (zone where = 0; where < ZONES; where++) {
        const memory_access *made = pointee->accesses[where][ACCESS_READ];
        bytes = made ? &made->bytes : bytes;
        count += made != NULL;
    }
    if (of->rank != 1 || count != 1 || !bytes->is_exact || (bytes->index && bytes->index->position != 0)) {
        return (byte_span){0};
    }
    return (byte_span){bytes->index ? bytes->stride : 0, bytes->low, bytes->high};
}

static void note_other_memory(kernel *of, const object *touched)
{
    of->reads_elsewhere |= has_access(touched, ACCESS_READ);
    of->writes_elsewhere |= has_access(touched, ACCESS_WRITE);
}

static void describe_effects(kernel *of)
{
    const summary *whole = of->function->function->summary;
    for (size_t k = 1; k < whole->outer.count; k += 2) {
        note_other_memory(of, whole->outer.items[k]);
    }
    note_other_memory(of, unknown_object(whole));
    for (size_t k = 0; k < of->arguments.count; k++) {
        argument *next = &of->arguments.items[k];
        const object *pointee = pointee_of(of, k);
        if (next->kind == RQ_PARAMETER_POINTER) {
            next->reads = extent_of(of, pointee, ACCESS_READ);
            next->writes = extent_of(of, pointee, ACCESS_WRITE);
            next->read_span = next->reads == EXTENT_ANY ? span_of_reads(of, pointee) : (byte_span){0};
            next->has_atomics = has_access(pointee, ACCESS_ATOMIC);
        } else if (is_array_sum(next)) {
            next->reads = next->writes = EXTENT_ANY;
            next->has_atomics = true;
            of->features |= FEATURE_ARRAY_SUMS;
        } else if (next->kind == RQ_PARAMETER_VALUE) {
            note_other_memory(of, pointee);
        }
    }
    of->prints = has_access(unknown_object(whole), ACCESS_PRINT);
    of->uses_grid_barrier = whole->uses_grid_barrier;
    of->features |= whole->features;
    of->recurses = whole->recurses;
}

static void check_kernel(unit *source, const kernel *checked)
{
    const summary *whole = checked->function->function->summary;
    if (checked->rank == 0) {
        check_block_kernel(source, checked);
    } else if (whole->barrier_at) {
        refuse(source, whole->barrier_at,
               "'%s' is for block kernels, and '%s' is a loop kernel: give it an rq_block first",
               whole->barrier_at->word->text, checked->function->name->text);
    }
    for (size_t k = 0; k < whole->stored.count; k++) {
        const symbol *leaked =
            whole->stored.items[k].object->kind == OBJECT_VARIABLE ? whole->stored.items[k].object->variable : NULL;
        if (leaked && leaked->is_static && !is_const(leaked->type)) {
            refuse(source, leaked->place,
                   "kernel '%s' stores the address of '%s' in memory, through which it could be changed: make it const",
                   checked->function->name->text, leaked->name->text);
        }
    }
    for (size_t k = 0; k < checked->arguments.count; k++) {
        for (zone where = ZONE_OUTSIDE; checked->arguments.items[k].kind == RQ_PARAMETER_HOOKS && where <= ZONE_INSIDE;
             where++) {
            if (pointee_of(checked, k)->accesses[where][ACCESS_ATOMIC]) {
                refuse_access(
                    source, pointee_of(checked, k)->accesses[where][ACCESS_ATOMIC],
                    "this atomic is aimed at a worker's own state, and a GPU has no atomics there: update it plainly");
            }
        }
    }
}

void find_effects(unit *source)
{
    const call_groups groups = group_by_calls(source);
    const static_pointers statics = find_static_pointers(source);
    for (size_t k = 0; k < groups.count; k++) {
        for (size_t m = 0; m < groups.items[k].count; m++) {
            start_summary(source, groups.items[k].items[m]);
        }
        analyse(source, statics, groups.items[k], NULL);
    }
    for (size_t k = 0; k < source->kernels.count; k++) {
        kernel *next = &source->kernels.items[k];
        analyse(source, statics, (symbol_list){&next->function, 1, 0}, next);
        describe_effects(next);
        measure_effort(source, next);
        if (source->stub_folder) {
            find_certain_accesses(next);
            check_kernel(source, next);
        }
    }
    for (size_t k = 0; k < source->functions.count; k++) {
        function *next = source->functions.items[k]->function;
        next->has_barrier = next->summary->barrier_at;
        next->has_grid_barrier = next->summary->uses_grid_barrier;
        next->features = next->summary->features;
    }
    /* Callers first, each tells its callees whether they start after reads. */
    for (size_t k = groups.count; k-- > 0;) {
        const summary *next = groups.items[k].items[0]->function->summary;
        if (next->barrier_at && next->starts_after_reads) {
            analyse(source, statics, groups.items[k], NULL);
        }
    }
    source->current = NULL;
}

bool has_side_effects(const symbol *called)
{
    bool acts = called->type->target->kind == TYPE_VOID || called->function->role >= ROLE_ATOMIC;
    const summary *known = called->function->summary;
    if (!known) {
        const signature *takes = called->type->signature;
        for (size_t k = 0; k < takes->parameters.count; k++) {
            acts |= takes->parameters.items[k]->type->kind == TYPE_POINTER &&
                    !is_const(takes->parameters.items[k]->type->target);
        }
        return acts;
    }
    for (size_t k = 0; k < known->outer.count; k++) {
        const object *next = known->outer.items[k];
        acts |=
            has_access(next, ACCESS_WRITE) || has_access(next, ACCESS_VOLATILE_READ) || has_access(next, ACCESS_PRINT);
    }
    return acts || known->barrier_at || (known->features & (FEATURE_STOP | FEATURE_FENCE)) || known->recurses;
}
