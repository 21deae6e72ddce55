/*
 * The rules of block kernels. A GPU runs the code outside the thread loops on every thread, each with its own
 * variables, and a CPU runs it once. Code that could tell the difference is refused.
 *
 * A module's source is not held to them: it was accepted once, perhaps by a release that could not see all breaks.
 */
#include "effects.h"

/* Whether an access is made in the user's own code, and not in runq's library. */
static bool is_users(const memory_access *how)
{
    return how && how->at->file->was_opened;
}

void refuse_access(unit *source, const memory_access *how, const char *reason)
{
    LIST(const token *) calls = {0};
    for (; is_users(how->cause); how = how->cause) {
        APPEND(source->run, calls, how->at);
    }
    failure *found = new_failure(source, how->at, "%s", reason);
    for (size_t k = calls.count; k-- > 0;) {
        add_note(source, found, calls.items[k],
                 format(source->run, "through the call of '%s' here", calls.items[k]->word->text));
    }
    raise_failure(source, found);
}

/* ---- Variables ---- */

static const char *objection_to_change(const analysis *state, const memory_access *how, access_kind kind, zone where)
{
    context *run = state->source->run;
    const symbol *variable = how->bytes.object->variable;
    const char *name = variable->name ? variable->name->text : "";
    if (variable->is_static && !is_const(variable->type)) {
        return format(run,
                      "'%s' is static or at file scope, and a kernel may change it here. Each device has its own copy, "
                      "which must stay as it starts: pass memory to the kernel instead",
                      name);
    }
    if (variable->is_static || variable->is_temporary) {
        return NULL;
    }
    if (variable->thread_loop && variable->thread_loop->variable == variable) {
        return format(run, "'%s' is the variable of %s, and a CPU would skip threads if it changed: copy it", name,
                      thread_loop_names[variable->thread_loop->form]);
    }
    if (where == ZONE_INSIDE && !variable->thread_loop && !variable->is_private) {
        return format(
            run,
            "'%s' is declared outside %s and changed inside it: a CPU would share it, and each GPU thread would "
            "have its own. Declare it inside, or use RQ_PRIVATE or RQ_LOCAL memory",
            name, state->thread_loop ? thread_loop_names[state->thread_loop->form] : "a thread loop");
    }
    if (is_built_in_record(variable->type, "rq_block") &&
        !(how->bytes.is_exact && (uint64_t)how->bytes.high - (uint64_t)how->bytes.low == size_of(variable->type))) {
        return format(run, "'%s' is an rq_block, and a GPU's thread loops would not see it change: copy the member",
                      name);
    }
    if (kind == ACCESS_ATOMIC && where != ZONE_HOST_ONLY) {
        return format(run,
                      "this atomic may be aimed at '%s', a thread's own variable, and a GPU has no atomics there: "
                      "update it plainly",
                      name);
    }
    return NULL;
}

static const char *objection_to_straying(context *run, const symbol *variable)
{
    return format(
        run, "this leads past the thread's own '%s'. RQ_MINE reaches only that: share values through RQ_LOCAL memory",
        variable->name->text);
}

void check_variable_access(analysis *state, const memory_access *how, access_kind kind, zone where)
{
    unit *source = state->source;
    const place *bytes = &how->bytes;
    const symbol *variable = bytes->object->variable;
    const char *reason = NULL;
    if (variable->is_private && bytes->is_exact && !bytes->index &&
        (bytes->low < 0 || (uint64_t)bytes->high > size_of(variable->type))) {
        reason = objection_to_straying(source->run, variable);
    } else if (kind == ACCESS_WRITE || kind == ACCESS_ATOMIC) {
        reason = objection_to_change(state, how, kind, where);
    }
    if (!reason || !source->stub_folder) {
        return;
    }
    failure *found = new_failure(source, how->at, "%s", reason);
    for (const memory_access *inner = how->cause; is_users(inner); inner = inner->cause) {
        add_note(source, found, inner->at, inner->cause ? "through this call" : "that is done here");
    }
    raise_failure(source, found);
}

/* The one variable of the function's own that a pointer can point into, or NULL. */
static const symbol *only_variable(place_set pointers)
{
    const symbol *found = pointers.count == 1 && pointers.items[0].object->kind == OBJECT_VARIABLE
                              ? pointers.items[0].object->variable
                              : NULL;
    return found && !found->is_temporary && !found->is_static ? found : NULL;
}

static void check_distance(unit *source, const symbol *own, expression *operand)
{
    const expression *other = without_casts(operand);
    if (own && other->kind == EXPRESSION_NAME && other->symbol->is_parameter && !other->symbol->may_change) {
        refuse(source, other->place,
               "'%s' and what '%s' points to are different objects, so there is no distance between them",
               own->name->text, other->symbol->name->text);
    }
}

void check_pointer_arithmetic(analysis *state, const expression *checked, place_set left, place_set right)
{
    unit *source = state->source;
    const symbol *own = only_variable(left);
    if (!source->stub_folder) {
        return;
    }
    if (checked->type->kind != TYPE_POINTER) {
        check_distance(source, own, checked->right);
        check_distance(source, only_variable(right), checked->left);
    } else if (own && own->is_private && is_scalar(own->type) && checked->right->kind != EXPRESSION_CONSTANT &&
               size_of(checked->type->target) == size_of(own->type)) {
        refuse(source, checked->place, "%s", objection_to_straying(source->run, own));
    }
}

void check_pointer_cast(analysis *state, const expression *checked)
{
    if (is_built_in_record(checked->left->type->target, "rq_block") !=
            is_built_in_record(checked->type->target, "rq_block") &&
        state->source->stub_folder) {
        refuse(state->source, checked->place,
               "an rq_block comes from the launch alone, so no other pointer may stand for one: pass it by value");
    }
}

/* RQ_MINE(name, t) is an array's item on a CPU, and a GPU ignores `t`. */
void check_mine(analysis *state, const expression *mine)
{
    unit *source = state->source;
    const statement *loop = state->thread_loop;
    const expression *thread = mine->left;
    if (!thread || !source->stub_folder) {
        return;
    }
    if (!loop) {
        refuse(source, mine->place, "RQ_MINE is for a thread loop: outside one, use rq_block_sum or RQ_LOCAL memory");
    }
    if (loop->form == EACH_INDEX) {
        refuse(source, mine->place,
               "RQ_MINE takes a thread, and RQ_EACH_INDEX gives an index: in RQ_EACH_THREAD(block, t), loop from "
               "begin + t in steps of block.size");
    }
    if (loop->form == ONCE ? !is_null_constant(thread) : original_variable(thread, sizeof(short)) != loop->variable) {
        refuse(source, mine->place,
               "RQ_MINE reaches only the thread's own variable, so it takes %s: share values through RQ_LOCAL memory",
               loop->form == ONCE ? "0 in RQ_ONCE" : format(source->run, "'%s' itself", loop->variable->name->text));
    }
}

void note_barrier(analysis *state, const token *at)
{
    if (state->thread_loop && state->source->stub_folder) {
        refuse(
            state->source, at,
            "'%s' cannot be inside %s: it has a barrier, which would mean one thing on a CPU and another on a GPU. End "
            "the loop before it",
            at->word->text, thread_loop_names[state->thread_loop->form]);
    }
    if (!state->summary->barrier_at) {
        state->summary->barrier_at = at;
        state->has_learnt = true;
    }
}

/* ---- A whole kernel ---- */

static bool do_overlap(const memory_access *one, const memory_access *other)
{
    return one && other &&
           (!one->bytes.is_exact || !other->bytes.is_exact || one->bytes.index || other->bytes.index ||
            (one->bytes.low < other->bytes.high && other->bytes.low < one->bytes.high));
}

/* `hooks` is the argument that the object is, if that has hooks. */
static void check_object(unit *source, const object *checked, const argument *hooks)
{
    static const char *const objections[ACCESS_KINDS] = {
        [ACCESS_VOLATILE_READ] =
            "this volatile read is outside the thread loops, so each thread of a GPU could see another value: "
            "read it in RQ_ONCE(block), into RQ_LOCAL memory",
        [ACCESS_WRITE] =
            "this update is outside the thread loops, so a CPU would make it once and a GPU once for each thread: "
            "put it in RQ_ONCE(block)",
        [ACCESS_PRINT] =
            "this prints outside the thread loops, so a CPU would print once and a GPU once for each thread: put it "
            "in RQ_ONCE(block)"};
    memory_access *const *outside = checked->accesses[ZONE_OUTSIDE], *const *inside = checked->accesses[ZONE_INSIDE];
    for (access_kind kind = ACCESS_KINDS; kind-- > 0;) {
        if (outside[kind] && objections[kind]) {
            refuse_access(source, outside[kind], objections[kind]);
        }
    }
    if (inside[ACCESS_LEAK] && !hooks) {
        refuse_access(
            source, inside[ACCESS_LEAK],
            "this stores the address of a thread's own variable where other threads could use it, and on a GPU "
            "each would reach its own: store the value, or use RQ_LOCAL memory");
    }
    if (hooks && do_overlap(outside[ACCESS_READ], inside[ACCESS_WRITE])) {
        refuse_access(source, outside[ACCESS_READ],
                      format(source->run,
                             "'%s' is read outside the thread loops, but each thread of a GPU has its own, which a "
                             "loop or a hook changes: read it inside one",
                             hooks->name));
    }
}

void check_block_kernel(unit *source, const kernel *checked)
{
    const summary *whole = checked->function->function->summary;
    for (size_t k = 0; k < whole->outer.count; k++) {
        const object *next = whole->outer.items[k];
        const bool is_argument = next->kind == OBJECT_POINTEE && next->parameter - 1 < checked->arguments.count;
        const argument *given = is_argument ? &checked->arguments.items[next->parameter - 1] : NULL;
        check_object(source, next, given && given->kind == RQ_PARAMETER_HOOKS ? given : NULL);
    }
}
