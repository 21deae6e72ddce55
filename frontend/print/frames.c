/*
 * Recursion for OpenCL, which has none. A function on a cycle of calls keeps its variables in a frame, on a stack that
 * the first call into the cycle declares. To call another of its cycle it pushes that one's frame and returns. A loop
 * resumes whichever frame is on top. plugins/opencl/device/frames.h has the macros.
 */
#include "print.h"

typedef struct frame_finder {
    visitor walk;
    printer *out;
    symbol_list variables;
    unsigned calls;
} frame_finder;

/* The call that a statement is, if that is of a function on the current one's cycle. See lower/lone_calls.c. */
static const expression *call_within_cycle(const printer *out, const statement *asked)
{
    const expression *value = asked->kind == STATEMENT_EXPRESSION ? asked->value : NULL;
    value = value && value->kind == EXPRESSION_ASSIGN ? value->right : value;
    const symbol *callee = value && value->kind == EXPRESSION_CALL ? callee_of(value) : NULL;
    return callee && callee->function->is_recursive && callee->function->group == out->function->group ? value : NULL;
}

static void note_statement(visitor *walk, statement *visited)
{
    frame_finder *state = (frame_finder *)walk;
    if (visited->kind == STATEMENT_DECLARATION && !visited->variable->is_static) {
        APPEND(state->out->source->run, state->variables, visited->variable);
    }
    state->calls += call_within_cycle(state->out, visited) != NULL;
}

/* Makes a function the current one, and names its parameters and then its variables by number, after a prefix. */
static frame_finder survey(printer *out, const symbol *owner, const char *prefix)
{
    context *run = out->source->run;
    const signature *takes = owner->type->signature;
    frame_finder found = {.walk.on_statement = note_statement, .out = out};
    out->function = owner->function;
    for (size_t k = 0; k < takes->parameters.count; k++) {
        APPEND(run, found.variables, takes->parameters.items[k]);
    }
    visit_statement(&found.walk, owner->function->body);
    for (size_t k = 0; k < found.variables.count; k++) {
        symbol *next = found.variables.items[k];
        next->printed_name = format(run, "%srq_%zu", prefix, k);
        next->type = without(run, next->type, QUALIFIER_CONST | QUALIFIER_RESTRICT);
    }
    return found;
}

/* ---- Before the bodies ---- */

static void print_frame(printer *out, symbol *owner, size_t number)
{
    const symbol_list variables = survey(out, owner, "").variables;
    start_own_line(out,
                   format(out->source->run, "RQ_FRAME(%s, %zu) { rq_frame rq_head;", spell_symbol(out, owner), number));
    for (size_t k = 0; k < variables.count; k++) {
        put(&out->page, " ");
        print_variable(out, variables.items[k], false);
        put(&out->page, ";");
    }
    put(&out->page, " };");
}

/* Prints RQ_CYCLE for the cycle of the function at that index, unless an earlier one is on it too. */
static void print_cycle(printer *out, size_t first)
{
    const symbol_list all = out->source->functions;
    const size_t group = all.items[first]->function->group;
    text members = new_text(out->source->run);
    for (size_t k = 0; k < all.count; k++) {
        if (all.items[k]->function->is_recursive && all.items[k]->function->group == group) {
            if (k < first) {
                return;
            }
            put(&members, " MEMBER(%s)", spell_symbol(out, all.items[k]));
        }
    }
    start_own_line(
        out, format(out->source->run, "#define RQ_MEMBERS_%zu(MEMBER)%s\nRQ_CYCLE(%zu)", group, members.bytes, group));
}

void print_frames(printer *out)
{
    const symbol_list all = out->source->functions;
    for (size_t k = 0; k < all.count; k++) {
        if (has_frame(out, all.items[k]->function)) {
            print_frame(out, all.items[k], k);
        }
    }
    for (size_t k = 0; k < all.count; k++) {
        if (has_frame(out, all.items[k]->function)) {
            print_cycle(out, k);
        }
    }
}

/* ---- Bodies ---- */

/* The function under its own name, for callers outside its cycle. */
static void print_way_in(printer *out, symbol *printed)
{
    const char *name = spell_symbol(out, printed);
    const bool has_result = printed->type->target->kind != TYPE_VOID;
    print_signature(out, printed, name, true);
    put(&out->page, " { RQ_DECLARE_STACK(%zu);", printed->function->group);
    if (has_result) {
        put(&out->page, " %s;",
            spell_declaration(out, without(out->source->run, printed->type->target, ALL_QUALIFIERS), "rq_result"));
    }
    put(&out->page, " RQ_PUSH(%s, %s);", name, has_result ? "&rq_result" : "0");
    for (size_t k = 0; k < printed->type->signature->parameters.count; k++) {
        put(&out->page, " rq_next->rq_%zu = rq_%zu;", k, k);
    }
    put(&out->page, " RQ_RUN_CYCLE(%zu);%s }", printed->function->group, has_result ? " return rq_result;" : "");
}

void print_with_frame(printer *out, symbol *printed)
{
    print_way_in(out, printed);
    const unsigned calls = survey(out, printed, "rq_mine->").calls;
    put(&out->page, " RQ_RESUME(%s) { RQ_OWN_FRAME(%s); switch (rq_mine->rq_head.place) {", spell_symbol(out, printed),
        spell_symbol(out, printed));
    for (unsigned k = 1; k <= calls; k++) {
        put(&out->page, " case %u: goto rq_resumption_%u;", k, k);
    }
    put(&out->page, " } ");
    out->resumptions = 0;
    out->source->current = printed;
    print_block(out, printed->function->body);
    out->source->current = NULL;
    put(&out->page, " RQ_POP; }");
}

static void print_push(printer *out, const expression *call, const expression *result)
{
    put(&out->page, "{ RQ_PUSH(%s, %s%s);", spell_symbol(out, callee_of(call)), result ? "&" : "",
        result ? spell_symbol(out, result->symbol) : "0");
    for (size_t k = 0; k < call->arguments->count; k++) {
        put(&out->page, " rq_next->rq_%zu = ", k);
        print_expression(out, call->arguments->items[k], PRECEDENCE_ASSIGN);
        put(&out->page, ";");
    }
    out->resumptions++;
    put(&out->page, " rq_mine->rq_head.place = %u; return; } rq_resumption_%u:;", out->resumptions, out->resumptions);
}

bool print_in_frame(printer *out, const statement *printed)
{
    const expression *call = call_within_cycle(out, printed);
    if (call) {
        print_push(out, call, call == printed->value ? NULL : printed->value->left);
    } else if (printed->kind == STATEMENT_RETURN) {
        if (printed->value) {
            const type *result = without(out->source->run, out->source->current->type->target, ALL_QUALIFIERS);
            put(&out->page,
                "*(%s)rq_mine->rq_head.result = ", spell_cast(out, derive(out->source->run, TYPE_POINTER, result)));
            print_expression(out, printed->value, PRECEDENCE_ASSIGN);
            put(&out->page, "; ");
        }
        put(&out->page, "RQ_POP; return;");
    }
    return call || printed->kind == STATEMENT_RETURN ||
           (printed->kind == STATEMENT_DECLARATION && !printed->variable->is_static);
}
