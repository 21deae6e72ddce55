/* Writes the steps of an outline as a round. */
#include "hints.h"
#include "writer.h"

/* What a loop may grow to when it is unrolled. */
#define MOST_UNROLLED_STEPS 512

static const activity unknown = {true, true, NULL};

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

/* What the lanes that wait for a step's end have as their state. Those that wait for its other branch have one less. */
static int waiting_for(writer *out, step *awaited)
{
    if (!awaited->waiting_state) {
        awaited->waiting_state = out->states += 2;
    }
    return awaited->waiting_state;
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
        statement *leave = jump(out, at, &out->skip);
        add_statement(out->current, new_if(out->source, all_wait, (statement_list){leave, leave}));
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

/* The steps in some lists. A loop counts as too many to unroll. */
static size_t count_steps(step_list steps)
{
    size_t count = steps.count;
    for (size_t k = 0; k < steps.count; k++) {
        const step *next = steps.items[k];
        count += next->kind == STEP_LOOP ? MOST_UNROLLED_STEPS : count_steps(next->body) + count_steps(next->other);
    }
    return count;
}

/* Unrolled, a loop of a few passes keeps its lanes' variables in registers, and its tables become constants. */
static bool pays_to_unroll(const step *loop)
{
    return loop->most_passes > 0 && !loop->is_escaped && comparison_of(loop->body.items[0]) &&
           count_steps(loop->body) * (size_t)loop->most_passes <= MOST_UNROLLED_STEPS;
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
    step_list body = next->body;
    if (pays_to_unroll(next)) { /* gcc takes the hint only where the test is the loop's own. */
        made->value = placed(out, comparison_of(body.items[0]));
        unroll(out->source->run, made, next->most_passes);
        body = (step_list){body.items + 1, body.count - 1, 0};
    }

    statement_list *const outer = out->current;
    const step *const outer_loop = out->loop;
    out->current = &made->body->inner;
    out->loop = next;
    write_steps(out, body); /* Nothing follows a loop in its list, so to skip that is to leave the loop. */
    require_running_lane(out, next->place);
    close_stretch(out);
    out->current = outer;
    out->loop = outer_loop;
}

static void write_shared_if(writer *out, const step *next)
{
    close_stretch(out);
    const activity before = out->lanes;
    statement *made = new_if(out->source, shared_value(out, next), (statement_list){0});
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
        if (next->is_escaped && next->parent->kind == STEP_LOOP) { /* A loop's test, which spares it an idle pass. */
            require_running_lane(out, next->place);
        }
    }
}

statement *write_round(outline *shape)
{
    const token *at = shape->root->place;
    statement_list code = {0};
    writer out = new_writer(shape, &code);
    shape->root->diverges = false; /* The lanes that wait for it have nothing more to do. */
    write_shared(&out, shape->root);
    close_stretch(&out);
    statement_list whole = finish_stretches(&out);
    add_statement(&whole, new_block(shape->source, at, code));
    return new_block(shape->source, at, whole);
}
