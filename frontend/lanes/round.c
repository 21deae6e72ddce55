/*
 * Writes a round. Its shared steps are plain code, and between them stand stretches: loops over the lanes. A stretch
 * declares each variable that it names, and fetches and stores those that outlive it.
 *
 * One of those is a lane's state. It is 0 while the lane runs, and otherwise names the step whose end it waits for.
 * A lane that waits does nothing, and nor does a shared step when all lanes wait.
 */
#include "outline.h"

/* What is known of the lanes at some point. */
typedef struct activity {
    bool some_may_wait, all_may_wait;
    local *copy; /* Of their state, which was made outside the loops that they have been in since. May be NULL. */
} activity;

static const activity unknown = {true, true, NULL};

/* A loop over the lanes. */
typedef struct stretch {
    statement *loop;
    const step *within; /* The innermost loop around it. */
    statement_list statements;
    statement *guard; /* The last of those, if it is for the running lanes and they are still the same. */
    LIST(local *) named, assigned;
    bool is_serial, acts;
    activity at_start;
} stretch;

typedef struct writer {
    visitor walk;
    outline *shape;
    unit *source;
    statement_list *current;
    const step *loop; /* The innermost. */
    stretch *open;    /* It will follow the current list's statements. */
    LIST(stretch *) stretches;
    local *state;
    activity lanes;
    label *skip; /* The end of the current list, or of the step that runs whole, once a jump needs it. */
    int states;
} writer;

/* ---- Pieces of code ---- */

static expression *use(writer *out, const token *at, const local *used)
{
    return name_of(out->source, at, used->symbol);
}

static expression *item_of(writer *out, expression *array, expression *index)
{
    return indirect(out->source, array->place, binary(out->source, array->place, OPERATION_ADD, array, index));
}

static statement *assignment(writer *out, expression *place, expression *value)
{
    return new_statement(out->source, STATEMENT_EXPRESSION, place->place,
                         assign(out->source, place->place, OPERATION_NONE, place, value));
}

static statement *declare(writer *out, const token *at, const symbol *variable, initializer *first)
{
    statement *made = new_statement(out->source, STATEMENT_DECLARATION, at, NULL);
    made->variable = duplicate(out->source->run, variable, sizeof *variable);
    made->variable->initial = first;
    return made;
}

static statement *if_then(writer *out, expression *condition, statement *only)
{
    statement *made = new_statement(out->source, STATEMENT_IF, condition->place, condition);
    made->body = new_block(out->source, condition->place, (statement_list){only, only});
    return made;
}

/* A jump to a label, which is made if this is the first. */
static statement *jump(writer *out, const token *at, label **to)
{
    if (!*to) {
        *to = duplicate(out->source->run, &(label){.name = fresh_word(out->source, "rq_end")}, sizeof **to);
    }
    statement *made = new_statement(out->source, STATEMENT_GOTO, at, NULL);
    made->label = *to;
    return made;
}

static void add_label(writer *out, statement_list *list, const token *at, label *placed)
{
    if (placed) {
        add_statement(list, new_statement(out->source, STATEMENT_LABEL, at, NULL));
        list->last->label = placed;
    }
}

expression *call_header(unit *source, const token *at, const char *name, symbol *const *arguments)
{
    symbol *called = new_variable(source, name, at, basic_type(TYPE_INT));
    called->printed_name = name;
    expression *made = new_expression(source, EXPRESSION_CALL, at, called->type, name_of(source, at, called), NULL);
    made->arguments = allocate(source->run, sizeof *made->arguments);
    for (; *arguments; arguments++) {
        APPEND(source->run, *made->arguments, name_of(source, at, *arguments));
    }
    return made;
}

/* ---- Variables ---- */

static bool is_in_lanes(const local *asked)
{
    return asked->varies || !asked->scope->is_shared;
}

/* A narrow type would make the vectors of a whole stretch narrow. */
static symbol *home_of(writer *out, local *kept)
{
    if (!kept->home) {
        context *run = out->source->run;
        const type *of = kept->symbol->type, *lanes = array_of(run, promoted(item_type(of)), RQ_HOST_LANES);
        lanes = of->kind == TYPE_ARRAY ? array_of(run, array_of(run, of->target, RQ_HOST_LANES), of->length) : lanes;
        kept->home = new_variable(out->source, format(run, "rq_each_%s", plain_name(run, kept->symbol->name->text)),
                                  kept->symbol->place, lanes);
        kept->home->alignment = 64;
    }
    return kept->home;
}

static const step *loop_around(const step *inner)
{
    while (inner && inner->kind != STEP_LOOP) {
        inner = inner->parent;
    }
    return inner;
}

static void note_name(writer *out, local *named)
{
    if (named->stretch != out->open) {
        const bool starts_here = !named->stretch && loop_around(named->scope) == out->open->within;
        named->first_stretch = starts_here ? out->open : named->first_stretch;
        named->is_carried |= !starts_here;
        named->stretch = out->open;
        APPEND(out->source->run, out->open->named, named);
    }
}

/* Notes what the open stretch does, if the walk is for one, and gives items of arrays their C form. */
static void place_expression(visitor *walk, expression *seen)
{
    writer *out = (writer *)walk;
    local *named = local_of(seen), *assigned = seen->kind == EXPRESSION_ASSIGN ? local_of(seen->left) : NULL;
    if (out->open && named && named != out->shape->lane) {
        note_name(out, named);
    }
    if (out->open && assigned) {
        APPEND(out->source->run, out->open->assigned, assigned);
    } else if (out->open) {
        out->open->acts |= seen->kind == EXPRESSION_ASSIGN;
    }
    if (named && seen->right) {
        symbol *array = is_in_lanes(named) ? home_of(out, named) : named->symbol;
        expression *item = item_of(out, name_of(out->source, seen->place, array), seen->right);
        *seen = *(is_in_lanes(named) ? item_of(out, item, use(out, seen->place, out->shape->lane)) : item);
    }
}

static expression *placed(writer *out, expression *value)
{
    visit_expression(&out->walk, value);
    return value;
}

/* ---- Stretches ---- */

static void close_stretch(writer *out)
{
    if (out->open) {
        add_statement(out->current, out->open->loop);
        out->open = NULL;
    }
}

/* The open stretch, or a new one if that is not of the kind that a step needs. */
static stretch *stretch_for(writer *out, const step *next, bool is_serial)
{
    context *run = out->source->run;
    if (!out->open || out->open->is_serial != is_serial) {
        close_stretch(out);
        token *at = duplicate(run, next->place, sizeof *at);
        statement *loop = new_statement(out->source, STATEMENT_THREADS, at, use(out, at, out->shape->lane));
        loop->form = is_serial ? EACH_LANE_IN_TURN : EACH_LANE;
        out->open = duplicate(
            run, &(stretch){loop, out->loop, .is_serial = is_serial, .acts = is_serial, .at_start = out->lanes},
            sizeof(stretch));
        APPEND(run, out->stretches, out->open);
        if (is_innermost(next)) {
            APPEND(run, out->shape->result.inner_lanes, at);
        }
    }
    return out->open;
}

static expression *is_in_state(writer *out, const token *at, int state)
{
    return binary(out->source, at, OPERATION_EQUAL, use(out, at, out->state), small_constant(out->source, at, state));
}

/* The list of a stretch that only the running lanes go through. */
static statement_list *for_running_lanes(writer *out, const step *next)
{
    stretch *open = stretch_for(out, next, next->serial.text != NULL);
    if (out->lanes.some_may_wait && !open->guard) {
        open->guard = if_then(out, placed(out, is_in_state(out, next->place, 0)), NULL);
        add_statement(&open->statements, open->guard);
    }
    return open->guard ? &open->guard->body->inner : &open->statements;
}

static local *new_state(writer *out)
{
    local *made = new_local(out->shape, "rq_waits", out->shape->root->place, basic_type(TYPE_INT));
    made->scope = out->shape->root;
    made->varies = made->is_carried = true;
    return made;
}

/* What the lanes that wait for a step's end have as their state. Those that wait for its other branch have one less. */
static int waiting_for(writer *out, step *awaited)
{
    if (!awaited->waiting_state) {
        awaited->waiting_state = out->states += 2;
    }
    return awaited->waiting_state;
}

static statement *set_state(writer *out, const token *at, expression *value)
{
    statement *made = assignment(out, use(out, at, out->state), value);
    placed(out, made->value);
    out->open->guard = NULL;
    return made;
}

static void assign_in_all_lanes(writer *out, const step *next, const local *assigned, expression *value)
{
    stretch *open = stretch_for(out, next, false);
    add_statement(&open->statements, assignment(out, use(out, next->place, assigned), value));
    placed(out, open->statements.last->value);
    open->guard = NULL;
}

/* Puts the lanes of one state in another. */
static void move_lanes(writer *out, const step *ending, int from, int to)
{
    const token *at = ending->place;
    assign_in_all_lanes(out, ending, out->state,
                        conditional(out->source, at, is_in_state(out, at, from), small_constant(out->source, at, to),
                                    use(out, at, out->state)));
}

static bool is_assigned(const stretch *asked, const local *variable)
{
    for (size_t k = 0; k < asked->assigned.count; k++) {
        if (asked->assigned.items[k] == variable) {
            return true;
        }
    }
    return false;
}

static expression *home_in_lane(writer *out, const token *at, local *kept)
{
    return item_of(out, name_of(out->source, at, home_of(out, kept)), use(out, at, out->shape->lane));
}

/* The less it takes from the last stretch, the less a processor waits for that. */
static expression *value_at_start(writer *out, const stretch *starting, local *named)
{
    const token *at = starting->loop->place;
    const bool is_state = named == out->state;
    if (is_state ? !starting->at_start.some_may_wait : named->first_stretch == starting) {
        return small_constant(out->source, at, 0);
    }
    return home_in_lane(out, at, is_state && starting->at_start.copy ? starting->at_start.copy : named);
}

static statement *for_mechanism(writer *out, const token *at, const char *name, const local *state)
{
    symbol *const names[] = {state->mechanism->name, state->symbol, state->all_lanes, out->shape->lane->symbol, NULL};
    return new_statement(out->source, STATEMENT_EXPRESSION, at, call_header(out->source, at, name, names));
}

/* Once all stretches are known, surrounds one's statements with what its variables need. */
static void finish_stretch(writer *out, const stretch *finished)
{
    unit *source = out->source;
    statement *loop = finished->loop;
    const token *at = loop->place;
    statement_list before = {0}, after = {0};
    /* gcc speaks of such a loop by the line of its first statement. */
    add_statement(&before, new_statement(source, STATEMENT_EXPRESSION, at, loop->value));
    for (size_t k = 0; k < finished->named.count; k++) {
        local *next = finished->named.items[k];
        if (next->mechanism) {
            statement *settle = for_mechanism(out, at, "RQ_SETTLE_LANES", next);
            add_statement(&before, for_mechanism(out, at, "RQ_ENTER_LANE", next));
            add_statement(&after, for_mechanism(out, at, "RQ_LEAVE_LANE", next));
            settle->next = loop->next;
            loop->next = settle;
        } else if (is_in_lanes(next) && next->symbol->type->kind != TYPE_ARRAY) {
            add_statement(&before,
                          declare(out, at, next->symbol, single_value(source, value_at_start(out, finished, next))));
            if (next->is_carried && is_assigned(finished, next)) {
                add_statement(&after, assignment(out, home_in_lane(out, at, next), use(out, at, next)));
            }
        }
    }
    add_statements(&before, finished->statements);
    add_statements(&before, after);
    loop->body = new_block(source, at, before);
}

/* ---- Steps that run whole in each lane ---- */

static void write_whole(writer *out, step *next, statement_list *into);

static statement *whole_block(writer *out, const step *parent, step_list steps)
{
    statement *made = new_block(out->source, parent->place, (statement_list){0});
    for (size_t k = 0; k < steps.count; k++) {
        write_whole(out, steps.items[k], &made->inner);
    }
    return made;
}

static void write_whole(writer *out, step *next, statement_list *into)
{
    const token *at = next->place;
    if (next->kind == STEP_DO) {
        add_statement(into, new_statement(out->source, STATEMENT_EXPRESSION, at, placed(out, next->value)));
    } else if (next->kind == STEP_IF) {
        statement *made = new_statement(out->source, STATEMENT_IF, at, placed(out, next->value));
        made->body = whole_block(out, next, next->body);
        made->other = next->other.count > 0 ? whole_block(out, next, next->other) : NULL;
        add_statement(into, made);
    } else if (next->kind == STEP_BLOCK) {
        add_statement(into, whole_block(out, next, next->body));
        add_label(out, into, at, next->end);
    } else if (next->target->is_shared) {
        add_statement(into, set_state(out, at, small_constant(out->source, at, waiting_for(out, next->target))));
        add_statement(into, jump(out, at, &out->skip));
    } else {
        add_statement(into, jump(out, at, &next->target->end));
    }
}

static void write_in_lanes(writer *out, step *next)
{
    label *const outer_skip = out->skip;
    statement_list *into = for_running_lanes(out, next);
    out->skip = NULL;
    write_whole(out, next, into);
    add_label(out, into, next->place, out->skip);
    out->skip = outer_skip;
}

/* ---- Shared steps ---- */

static void write_steps(writer *out, step_list steps);

/* Goes on to the end of the current list, unless some lane runs. */
static void require_running_lane(writer *out, const token *at)
{
    if (out->lanes.all_may_wait) {
        close_stretch(out);
        expression *all_wait =
            call_header(out->source, at, "rq_host_all_wait", (symbol *[]){home_of(out, out->state), NULL});
        add_statement(out->current, if_then(out, all_wait, jump(out, at, &out->skip)));
        out->lanes.all_may_wait = false;
    }
}

/* A value for plain code, which no stretch names. */
static expression *shared_value(writer *out, const step *next)
{
    stretch *const open = out->open;
    out->open = NULL;
    placed(out, next->value);
    out->open = open;
    return next->value;
}

/* It goes before the open stretch if it can, since fewer and longer ones keep more in registers. */
static void write_shared_assignment(writer *out, const step *next)
{
    if (out->open && (out->open->acts || local_of(next->value->left)->stretch == out->open)) {
        close_stretch(out);
    }
    add_statement(out->current, new_statement(out->source, STATEMENT_EXPRESSION, next->place, shared_value(out, next)));
}

/* Writes steps into a list, and returns the label that skips the rest of them, for the caller to place. */
static label *write_list(writer *out, step_list steps, statement_list *into)
{
    statement_list *const outer = out->current;
    label *const outer_skip = out->skip;
    out->current = into;
    out->skip = NULL;
    write_steps(out, steps);
    label *skip = out->skip;
    if (skip || into != outer) {
        close_stretch(out);
    }
    out->current = outer;
    out->skip = outer_skip;
    return skip;
}

static void write_part(writer *out, const step *parent, step_list steps, statement_list *into)
{
    add_label(out, into, parent->place, write_list(out, steps, into));
}

static void write_loop(writer *out, const step *next)
{
    if (next->is_escaped) {
        out->lanes = (activity){.some_may_wait = true};
    } else if (out->lanes.some_may_wait && !out->lanes.copy) {
        local *copy = new_state(out);
        assign_in_all_lanes(out, next, copy, use(out, next->place, out->state));
        out->lanes.copy = copy;
    }
    close_stretch(out);
    statement *made = new_statement(out->source, STATEMENT_FOR, next->place, NULL);
    made->body = new_block(out->source, next->place, (statement_list){0});
    add_statement(out->current, made);

    statement_list *const outer = out->current;
    const step *const outer_loop = out->loop;
    out->current = &made->body->inner;
    out->loop = next;
    write_steps(out, next->body); /* Nothing follows a loop in its list, so to skip that is to leave the loop. */
    require_running_lane(out, next->place);
    close_stretch(out);
    out->current = outer;
    out->loop = outer_loop;
}

static void write_shared_if(writer *out, const step *next)
{
    close_stretch(out);
    const activity before = out->lanes;
    statement *made = if_then(out, shared_value(out, next), NULL);
    add_statement(out->current, made);
    write_part(out, next, next->body, &made->body->inner);
    if (next->other.count > 0) {
        out->lanes = before;
        made->other = new_block(out->source, next->place, (statement_list){0});
        write_part(out, next, next->other, &made->other->inner);
    }
}

static void write_diverging_if(writer *out, step *next)
{
    const token *at = next->place;
    const int at_end = waiting_for(out, next), at_other = next->other.count > 0 ? at_end - 1 : at_end;
    statement_list *into = for_running_lanes(out, next);
    add_statement(into, set_state(out, at,
                                  conditional(out->source, at, next->value, small_constant(out->source, at, 0),
                                              small_constant(out->source, at, at_other))));
    out->lanes = unknown;
    write_part(out, next, next->body, out->current);
    if (next->other.count > 0) {
        out->lanes = unknown;
        move_lanes(out, next, 0, at_end);
        move_lanes(out, next, at_other, 0);
        write_part(out, next, next->other, out->current);
    }
}

static void write_shared(writer *out, step *next)
{
    if (next->kind == STEP_DO) {
        write_shared_assignment(out, next);
    } else if (next->kind == STEP_LOOP) {
        write_loop(out, next);
    } else if (next->kind == STEP_IF) {
        (next->diverges ? write_diverging_if(out, next) : write_shared_if(out, next));
    } else if (next->kind == STEP_LEAVE) {
        close_stretch(out);
        add_statement(out->current, jump(out, next->place, &next->target->end));
    } else {
        write_part(out, next, next->body, out->current);
        if (next->end) {
            close_stretch(out);
            add_label(out, out->current, next->place, next->end);
        }
    }
    if (next->diverges) {
        out->lanes = unknown;
        move_lanes(out, next, waiting_for(out, next), 0);
    }
}

static void write_steps(writer *out, step_list steps)
{
    for (size_t k = 0; k < steps.count; k++) {
        step *next = steps.items[k];
        if (next->is_shared && next->kind != STEP_BLOCK && !next->diverges) {
            require_running_lane(out, next->place);
        }
        const activity before = out->lanes;
        if (next->is_shared) {
            write_shared(out, next);
        } else {
            write_in_lanes(out, next);
        }
        out->lanes = next->is_escaped ? unknown : before;
    }
}

/* ---- The whole ---- */

static statement_list declare_variables(writer *out)
{
    const outline *shape = out->shape;
    const token *at = shape->root->place;
    statement_list made = {0};
    for (size_t k = 0; k < shape->statics.count; k++) {
        add_statement(&made, declare(out, at, shape->statics.items[k], shape->statics.items[k]->initial));
    }
    for (size_t k = 0; k < shape->locals.count; k++) {
        const local *next = shape->locals.items[k];
        const type *of = next->symbol->type;
        initializer *zero = of->kind == TYPE_ARRAY ? NULL : allocate(out->source->run, sizeof *zero);
        if (next->home) {
            add_statement(&made, declare(out, at, next->home, zero));
        } else if (!is_in_lanes(next) && next->leaves.count == 0 && is_scalar(item_type(of))) {
            add_statement(&made, declare(out, at, next->symbol, NULL));
        }
    }
    return made;
}

statement *write_round(outline *shape)
{
    const token *at = shape->root->place;
    statement_list code = {0};
    writer out = {.walk.on_expression = place_expression, .shape = shape, .source = shape->source, .current = &code};
    out.state = new_state(&out);
    shape->root->diverges = false; /* The lanes that wait for it have nothing more to do. */
    write_shared(&out, shape->root);
    close_stretch(&out);
    for (size_t k = 0; k < out.stretches.count; k++) {
        finish_stretch(&out, out.stretches.items[k]);
    }
    statement_list whole = declare_variables(&out);
    add_statement(&whole, new_block(shape->source, at, code));
    return new_block(shape->source, at, whole);
}
