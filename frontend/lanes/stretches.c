/* The loops over the lanes in a round, and where its variables live. */
#include "writer.h"

/* A compiler's time grows faster than their number. */
#define MAX_STRETCHES 128

/* ---- Pieces of code ---- */

expression *use(writer *out, const token *at, const local *used)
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
    statement *made = new_declaration(out->source, at, duplicate(out->source->run, variable, sizeof *variable));
    made->variable->initial = first;
    return made;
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
symbol *home_of(writer *out, local *kept)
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

expression *placed(writer *out, expression *value)
{
    visit_expression(&out->walk, value);
    return value;
}

/* ---- Stretches ---- */

void close_stretch(writer *out)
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
        if (out->stretches.count == MAX_STRETCHES) {
            give_up(out->shape, next->place, "the code has too many loops and branches by here");
        }
        token *at = duplicate(run, next->place, sizeof *at);
        statement *loop = new_statement(out->source, STATEMENT_THREADS, at, use(out, at, out->shape->lane));
        loop->form = is_serial ? EACH_LANE_IN_TURN : EACH_LANE;
        out->open = duplicate(
            run, &(stretch){loop, at, out->loop, .is_serial = is_serial, .acts = is_serial, .at_start = out->lanes},
            sizeof(stretch));
        APPEND(run, out->stretches, out->open);
        if (running_lanes(next)) {
            loop->form = is_serial ? FIRST_LANES_IN_TURN : FIRST_LANES;
            loop->step = placed(out, use(out, at, running_lanes(next)));
        }
        if (is_innermost(next) && !is_serial) {
            APPEND(run, out->shape->result.inner_lanes, at);
        }
    }
    return out->open;
}

static expression *is_in_state(writer *out, const token *at, int state)
{
    return binary(out->source, at, OPERATION_EQUAL, use(out, at, out->state), small_constant(out->source, at, state));
}

statement_list *for_running_lanes(writer *out, const step *next)
{
    stretch *open = stretch_for(out, next, next->gathers || next->serial.text);
    if (out->lanes.some_may_wait && !open->guard) {
        open->guard = new_if(out->source, placed(out, is_in_state(out, next->place, 0)), (statement_list){0});
        add_statement(&open->statements, open->guard);
    }
    return open->guard ? &open->guard->body->inner : &open->statements;
}

local *new_state(writer *out)
{
    local *made = new_local(out->shape, "rq_waits", out->shape->root->place, basic_type(TYPE_INT));
    made->scope = out->shape->root;
    made->varies = made->is_carried = true;
    return made;
}

statement *set_state(writer *out, const token *at, expression *value)
{
    statement *made = assignment(out, use(out, at, out->state), value);
    placed(out, made->value);
    out->open->guard = NULL;
    return made;
}

void assign_in_all_lanes(writer *out, const step *next, const local *assigned, expression *value)
{
    stretch *open = stretch_for(out, next, false);
    add_statement(&open->statements, assignment(out, use(out, next->place, assigned), value));
    placed(out, open->statements.last->value);
    open->guard = NULL;
}

void move_lanes(writer *out, const step *ending, int from, int to)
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
    local *kept = is_state && starting->at_start.copy ? starting->at_start.copy : named;
    if (is_state && starting->is_serial && !is_assigned(starting, named)) {
        symbol *const names[] = {home_of(out, kept), out->shape->lane->symbol, NULL};
        return call_header(out->source, at, "rq_host_lane_waits", names);
    }
    return home_in_lane(out, at, kept);
}

static statement *for_mechanism(writer *out, const token *at, const char *name, const local *state)
{
    symbol *const names[] = {state->mechanism->name, state->symbol, state->all_lanes, out->shape->lane->symbol, NULL};
    return new_statement(out->source, STATEMENT_EXPRESSION, at, call_header(out->source, at, name, names));
}

/* Surrounds a stretch's statements with what its variables need. */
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

writer new_writer(outline *shape, statement_list *code)
{
    writer made = {.walk.on_expression = place_expression, .shape = shape, .source = shape->source, .current = code};
    made.state = new_state(&made);
    return made;
}

statement_list finish_stretches(writer *out)
{
    spreading *result = &out->shape->result;
    const bool shares_inner_loops = result->inner_lanes.count == 0;
    for (size_t k = 0; k < out->stretches.count; k++) {
        finish_stretch(out, out->stretches.items[k]);
        if (shares_inner_loops) {
            APPEND(out->source->run, result->inner_lanes, out->stretches.items[k]->place);
        }
    }
    return declare_variables(out);
}
