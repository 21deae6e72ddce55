/* The order of evaluation. */
#include "check.h"
#include "lower.h"

/* How many statements may become one expression with commas. */
#define MAX_JOINED 16

/* How far down an expression is searched for what could change, which keeps that quick. */
#define SETTLED_DEPTH 4

static bool any_value_acts(const initializer *given)
{
    bool found = acts(given->value);
    for (size_t k = 0; k < given->values.count; k++) {
        found |= acts(given->values.items[k]->value);
    }
    return found;
}

static bool acts_itself(const expression *asked)
{
    switch (asked->kind) {
    case EXPRESSION_ASSIGN:
    case EXPRESSION_STATEMENTS:
        return true;
    case EXPRESSION_CONDITIONAL:
        return acts(asked->condition);
    case EXPRESSION_LITERAL:
        return any_value_acts(asked->symbol->initial);
    case EXPRESSION_CALL: {
        bool found = !callee_of(asked) || has_side_effects(callee_of(asked));
        for (size_t k = 0; k < asked->arguments->count; k++) {
            found |= acts(asked->arguments->items[k]);
        }
        return found;
    }
    default:
        return asked->type->qualifiers & QUALIFIER_VOLATILE;
    }
}

bool acts(expression *asked)
{
    if (asked && !asked->knows_if_it_acts) {
        asked->acts = acts(asked->left) || acts(asked->right) || acts_itself(asked);
        asked->knows_if_it_acts = true;
    }
    return asked && asked->acts;
}

/* Whether a value is the same whenever it is evaluated. */
static bool is_settled(const expression *asked, unsigned depth)
{
    if (depth == 0) {
        return false;
    }
    switch (asked->kind) {
    case EXPRESSION_CONSTANT:
        return true;
    case EXPRESSION_NAME:
        return !asked->symbol->may_change && !(asked->type->qualifiers & QUALIFIER_VOLATILE);
    case EXPRESSION_MINE:
        return !asked->left; /* A fold takes the variable itself. */
    case EXPRESSION_ADDRESS:
    case EXPRESSION_DECAY:
        return asked->left->kind == EXPRESSION_NAME || asked->left->kind == EXPRESSION_STRING;
    case EXPRESSION_MEMBER:
    case EXPRESSION_CAST:
    case EXPRESSION_UNARY:
        return is_settled(asked->left, depth - 1);
    case EXPRESSION_BINARY:
    case EXPRESSION_COMPLEX:
        return is_settled(asked->left, depth - 1) && is_settled(asked->right, depth - 1);
    default:
        return false;
    }
}

/* ---- Statements that come first ---- */

void emit(lowerer *state, expression *value)
{
    if (value && acts(value)) {
        add_statement(state->current, new_statement(state->source, STATEMENT_EXPRESSION, value->place, value));
    }
}

expression *declare_in(lowerer *state, statement_list *list, symbol *variable)
{
    add_statement(list, new_declaration(state->source, variable->place, variable));
    return name_of(state->source, variable->place, variable);
}

void emit_assignment(lowerer *state, expression *variable, expression *value)
{
    emit(state, new_expression(state->source, EXPRESSION_ASSIGN, value->place, variable->type, variable, value));
}

expression *result_variable(lowerer *state, const expression *value)
{
    const bool is_void = value->type->kind == TYPE_VOID;
    return is_void
               ? NULL
               : declare_in(state, state->current, new_variable(state->source, "rq_value", value->place, value->type));
}

expression *copy_to_variable(lowerer *state, expression *value)
{
    unit *source = state->source;
    symbol *variable =
        new_variable(source, "rq_value", value->place, without(source->run, value->type, ALL_QUALIFIERS));
    expression *name = declare_in(state, state->current, variable);
    if (state->function->function->has_jumps) {
        emit_assignment(state, name, value);
    } else {
        variable->initial = single_value(source, value);
    }
    return name;
}

expression *settle(lowerer *state, expression *value)
{
    return is_settled(value, SETTLED_DEPTH) ? value : copy_to_variable(state, value);
}

void lower_in_order(lowerer *state, expression **operands, size_t count)
{
    size_t last_acting = 0, last_unsettled = 0; /* From 1. */
    for (size_t k = 0; k < count; k++) {
        last_acting = acts(operands[k]) ? k + 1 : last_acting;
        last_unsettled = is_settled(operands[k], SETTLED_DEPTH) ? last_unsettled : k + 1;
    }
    for (size_t k = 0; k < count; k++) {
        operands[k] = lower_value(state, operands[k]);
        if (k + 1 <= last_acting && k + 1 < last_unsettled) {
            operands[k] = settle(state, operands[k]);
        }
    }
}

void lower_operands(lowerer *state, const expression *value, expression *operands[2])
{
    expression *written[] = {value->is_swapped ? value->right : value->left,
                             value->is_swapped ? value->left : value->right};
    lower_in_order(state, written, 2);
    operands[0] = written[value->is_swapped];
    operands[1] = written[!value->is_swapped];
}

static expression *joined_by_comma(lowerer *state, expression *left, expression *right)
{
    return left ? new_expression(state->source, EXPRESSION_COMMA, right->place, right->type, left, right) : right;
}

expression *lower_apart(lowerer *state, expression *value, statement_list *before)
{
    statement_list *outer = state->current;
    state->current = before;
    value = lower_value(state, value);
    state->current = outer;

    expression *joined = NULL;
    size_t count = 0;
    for (const statement *next = before->first; next; next = next->next) {
        if (next->kind != STATEMENT_EXPRESSION || ++count > MAX_JOINED) {
            return value;
        }
        joined = joined_by_comma(state, joined, next->value);
    }
    *before = (statement_list){0};
    return joined_by_comma(state, joined, value);
}
