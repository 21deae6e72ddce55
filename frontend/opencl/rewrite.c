/* Nodes may be shared, so an expression that changes is a copy. Statements and initializers are changed in place. */
#include "check.h"
#include "opencl.h"

typedef struct rewriter {
    visitor walk;
    unit *source;
    symbol_list statics; /* Inside functions and outside. */
} rewriter;

static expression *rewrite(unit *source, expression *value);

/* OpenCL takes no floating condition in `?:`, and no wide one anywhere. */
static expression *as_condition(unit *source, expression *value)
{
    const bool is_plain = !value || !(is_floating(value->type) || is_wide(value->type));
    return is_plain ? value : converted_to(source, basic_type(TYPE_BOOL), value);
}

static void rewrite_initializer(unit *source, initializer *given)
{
    given->value = rewrite(source, given->value);
    for (size_t k = 0; k < given->values.count; k++) {
        given->values.items[k]->value = rewrite(source, given->values.items[k]->value);
    }
}

/* See lower/lone_calls.c. */
static expression *number_of_function(unit *source, const expression *address)
{
    size_t index = 0;
    while (source->addressed.items[index] != address->left->symbol) {
        index++;
    }
    return integer_constant(source, address->place, address->type, index + 1);
}

/* ---- Calls ---- */

/* OpenCL's printf takes only literals for strings, so the host prints: RQ_PRINT(format, which are strings, count,
 * words) */
static expression *rewrite_print(unit *source, const expression *print)
{
    const token *at = print->place;
    const type *bits_type = basic_type(TYPE_UNSIGNED_LONG);
    expression **given = print->arguments->items + 1, *strings = integer_constant(source, at, bits_type, 0);
    const size_t count = print->arguments->count - 1;
    expression *made = call_provided(source, at, print->type, "RQ_PRINT", given[-1], strings,
                                     small_constant(source, at, (int)count), small_constant(source, at, 0), NULL);
    for (size_t k = 0; k < count; k++) {
        const type *of = given[k]->type;
        strings->bits |= (wide)(of->kind == TYPE_POINTER && of->target->kind == TYPE_CHAR) << k;
        expression *bits = is_floating(of) ? call_provided(source, at, bits_type, "as_ulong", given[k], NULL)
                                           : converted_to(source, bits_type, given[k]);
        APPEND(source->run, *made->arguments, bits);
    }
    return made;
}

static expression *rewrite_call(unit *source, const expression *call)
{
    const symbol *callee = callee_of(call);
    const role played = callee ? callee->function->role : ROLE_PLAIN;
    expression *made = copy_expression(source, call);
    made->arguments = allocate(source->run, sizeof *made->arguments);
    for (size_t k = 0; k < call->arguments->count; k++) {
        expression *next = rewrite(source, call->arguments->items[k]);
        const bool is_vote = played == ROLE_FOLD && call->type->kind == TYPE_BOOL;
        APPEND(source->run, *made->arguments, is_vote ? as_condition(source, next) : next);
    }
    return played == ROLE_PRINT ? rewrite_print(source, made) : made;
}

/* ---- Any value ---- */

static expression *with_operands_rewritten(unit *source, const expression *value)
{
    expression *made = copy_expression(source, value);
    made->left = rewrite(source, value->left);
    made->right = rewrite(source, value->right);
    return made;
}

/* LLVM before 15, which NVIDIA's compiler is, goes wrong where a difference that is not taken would overflow. */
static expression *as_wrapping_difference(unit *source, expression *difference)
{
    const type *result = difference->type;
    difference->type = integer_of_size(size_of(result), false);
    difference->left = converted_to(source, difference->type, difference->left);
    difference->right = converted_to(source, difference->type, difference->right);
    return converted_to(source, result, difference);
}

static expression *rewrite_operation(unit *source, const expression *value)
{
    expression *made = with_operands_rewritten(source, value);
    if (made->operation == OPERATION_AND || made->operation == OPERATION_OR || made->operation == OPERATION_NOT) {
        made->left = as_condition(source, made->left);
        made->right = as_condition(source, made->right);
    } else if (is_wide(made->left->type) || (made->right && is_wide(made->right->type))) {
        return wide_operation(source, made);
    } else if (made->operation == OPERATION_SUBTRACT && is_integer(made->left->type) && is_signed(made->type)) {
        return as_wrapping_difference(source, made);
    } else if (made->operation == OPERATION_DIVIDE && made->type->kind == TYPE_FLOAT) {
        return call_provided(source, made->place, made->type, "rq_divide_floats", made->left, made->right, NULL);
    }
    return made;
}

static expression *rewrite(unit *source, expression *value)
{
    if (!value) {
        return NULL;
    }
    if (value->kind == EXPRESSION_ASSIGN && is_bit_field(value->left)) {
        return access_bit_field(source, with_operands_rewritten(source, value->left), rewrite(source, value->right));
    }
    if (is_bit_field(value)) {
        return access_bit_field(source, with_operands_rewritten(source, value), NULL);
    }
    if (value->kind == EXPRESSION_ADDRESS && value->left->kind == EXPRESSION_NAME && value->left->symbol->function) {
        return number_of_function(source, value);
    }
    switch (value->kind) {
    case EXPRESSION_LITERAL:
        rewrite_initializer(source, value->symbol->initial);
        return value;
    case EXPRESSION_CAST:
        return converted_to(source, value->type, rewrite(source, value->left));
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
        return rewrite_operation(source, value);
    case EXPRESSION_CONDITIONAL: {
        expression *made = with_operands_rewritten(source, value);
        made->condition = as_condition(source, rewrite(source, value->condition));
        return made;
    }
    case EXPRESSION_CALL:
        return rewrite_call(source, value);
    default:
        return value->left ? with_operands_rewritten(source, value) : value;
    }
}

static void rewrite_statement(visitor *walk, statement *changed)
{
    rewriter *state = (rewriter *)walk;
    unit *source = state->source;
    symbol *variable = changed->kind == STATEMENT_DECLARATION ? changed->variable : NULL;
    if (variable && variable->is_static) {
        APPEND(source->run, state->statics, variable);
    } else if (variable && variable->initial) {
        rewrite_initializer(source, variable->initial);
    }
    changed->value = rewrite(source, changed->value);
    changed->step = rewrite(source, changed->step);
    if (changed->kind == STATEMENT_IF || changed->kind == STATEMENT_FOR || changed->kind == STATEMENT_DO) {
        changed->value = as_condition(source, changed->value);
    }
}

/* ---- Double precision, which a device may lack ---- */

typedef struct double_finder {
    visitor walk;
    bool found;
} double_finder;

/* A table of doubles that is only copied needs them too, for its constants. */
static void look_for_double(visitor *walk, expression *visited)
{
    symbol *named = visited->kind == EXPRESSION_NAME && visited->symbol->is_static ? visited->symbol : NULL;
    ((double_finder *)walk)->found |= visited->type->kind == TYPE_DOUBLE;
    if (named && !holds_pointer(named->type)) {
        visit_initializer(walk, named->initial);
    }
}

static bool uses_double(unit *source, const kernel *asked)
{
    const symbol_list reached = functions_under(source, asked);
    bool found = false;
    for (size_t k = 0; k < reached.count; k++) {
        found |= reached.items[k]->function->uses_double;
    }
    for (size_t k = 0; k < asked->arguments.count; k++) {
        const argument *next = &asked->arguments.items[k];
        found |= next->kind == RQ_PARAMETER_REDUCER &&
                 (next->type->kind == TYPE_DOUBLE || is_built_in_record(next->type, "rq_loc_f64"));
    }
    return found;
}

static void find_doubles(unit *source)
{
    for (size_t k = 0; k < source->functions.count; k++) {
        double_finder finder = {.walk.on_expression = look_for_double};
        visit_statement(&finder.walk, source->functions.items[k]->function->body);
        source->functions.items[k]->function->uses_double = finder.found;
    }
    for (size_t k = 0; k < source->kernels.count; k++) {
        source->kernels.items[k].uses_double = uses_double(source, &source->kernels.items[k]);
    }
}

/* ---- The whole ---- */

static void rewrite_unit(void *data)
{
    unit *source = data;
    rewriter state = {.walk.on_statement = rewrite_statement, .source = source};
    if (source->lacks_double) {
        find_doubles(source);
    }
    for (size_t k = 0; k < source->statics.count; k++) {
        APPEND(source->run, state.statics, source->statics.items[k]);
    }
    for (size_t k = 0; k < source->functions.count; k++) {
        symbol *next = source->functions.items[k];
        if (next->function->uses_double) {
            next->function->body->inner = (statement_list){0};
        }
        visit_statement(&state.walk, next->function->body);
    }
    for (size_t k = 0; k < state.statics.count; k++) {
        symbol *next = state.statics.items[k];
        rewrite_initializer(source, next->initial);
        next->initial = with_fields_as_bytes(source, next->storage ? next->storage : next->type, next->initial);
    }
}

void rewrite_for_opencl(unit *source)
{
    run_on_tree(source->run, rewrite_unit, source);
}
