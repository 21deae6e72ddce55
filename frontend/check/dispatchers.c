/*
 * Calls through pointers. Those of one shape share a dispatcher: a function that exists for the analysis alone, and may
 * call any that fits the shape and has its address taken. So n calls and n candidates cost 2 n, and not n squared.
 */
#include "check.h"

#include <inttypes.h>

/* A word that no C has, and that says all that the analysis asks of a call's types. */
static word *shape_of(unit *source, const expression *call)
{
    text shape = new_text(source->run);
    put(&shape, "%" PRIu64 "(", call->type->kind == TYPE_VOID ? 0 : size_of(call->type));
    for (size_t k = 0; k < call->arguments->count; k++) {
        const type *given = call->arguments->items[k]->type;
        put(&shape, "%c",
            is_built_in_record(given, "rq_block")                    ? 'b'
            : holds_pointer(given)                                   ? (given->kind == TYPE_POINTER ? 'p' : 'h')
            : is_integer(given) && size_of(given) == sizeof(int64_t) ? 'i'
                                                                     : 'v');
    }
    return word_for(source, shape.bytes);
}

bool fits_call(const symbol *candidate, const expression *call)
{
    const signature *takes = candidate->type->signature;
    const type *result = candidate->type->target, *expected = call->type;
    const size_t count = call->arguments->count;
    if (count < takes->parameters.count || (count > takes->parameters.count && !takes->is_variadic) ||
        (expected->kind != TYPE_VOID && (result->kind == TYPE_VOID || size_of(result) != size_of(expected)))) {
        return false;
    }
    for (size_t k = 0; k < takes->parameters.count; k++) {
        if (holds_pointer(takes->parameters.items[k]->type) != holds_pointer(call->arguments->items[k]->type)) {
            return false;
        }
    }
    return true;
}

/* `if (...) return candidate(arguments);` */
static statement *perhaps_call(unit *source, symbol *candidate, expression_list *arguments)
{
    const token *at = candidate->function->addressed_at;
    expression *made =
        new_expression(source, EXPRESSION_CALL, at, candidate->type->target, name_of(source, at, candidate), NULL);
    made->arguments = arguments;
    statement *choice = new_statement(source, STATEMENT_IF, at, small_constant(source, at, 0));
    choice->body = new_statement(source, STATEMENT_RETURN, at, made);
    return choice;
}

static symbol *new_dispatcher(unit *source, const expression *call)
{
    context *run = source->run;
    signature *takes = allocate(run, sizeof *takes);
    expression_list *arguments = allocate(run, sizeof *arguments);
    for (size_t k = 0; k < call->arguments->count; k++) {
        symbol *parameter = new_variable(source, "rq_passed", call->place, call->arguments->items[k]->type);
        parameter->is_parameter = true;
        APPEND(run, takes->parameters, parameter);
        APPEND(run, *arguments, name_of(source, call->place, parameter));
    }
    type *called = derive(run, TYPE_FUNCTION, call->type);
    called->signature = takes;

    function *made = duplicate(run, &(function){.is_dispatcher = true}, sizeof *made);
    made->body = new_block(source, call->place, (statement_list){0});
    for (size_t k = 0; k < source->addressed.count; k++) {
        symbol *candidate = source->addressed.items[k];
        if (fits_call(candidate, call)) {
            add_statement(&made->body->inner, perhaps_call(source, candidate, arguments));
            if (!candidate->is_provided) {
                APPEND(run, made->callees, candidate);
            }
        }
    }
    const symbol whole = {SYMBOL_FUNCTION, .name = call->place->word, .type = called, .place = call->place,
                          .function = made};
    return duplicate(run, &whole, sizeof whole);
}

symbol *dispatcher_of(unit *source, const expression *call)
{
    word *shape = shape_of(source, call);
    if (!shape->built_in) {
        shape->built_in = new_dispatcher(source, call);
    }
    return shape->built_in;
}
