/*
 * Finds what the kernels use, and refuses what devices lack. Only that is judged, so a header that kernels share with
 * the host may hold anything else.
 */
#include "check.h"
#include "parser.h"

typedef struct reacher {
    visitor walk;
    unit *source;
    symbol_list found; /* Functions and variables outside them, in the order in which they are judged. */
} reacher;

static void reach(reacher *state, symbol *used, const token *at)
{
    unit *source = state->source;
    if (used->failure) {
        raise_for_use(source, used->failure, at, used->name->text);
    }
    if (!used->is_reached && !used->is_provided) {
        used->is_reached = true;
        used->reached_at = at;
        used->reached_from = source->current;
        APPEND(source->run, state->found, used);
    }
}

/* ---- Functions ---- */

static void reach_mechanism(reacher *state, mechanism *used, const token *at);

/* What to do about a function with no body. Macros lead to some whose names the user never wrote. */
static const char *advice_on(const symbol *missing)
{
    static const char *const advice[][2] = {
        {"__ctype_...", "<ctype.h> reads the host's locale, so compare the character yourself"},
        {"__errno_location", "it stands for errno, which kernels lack, so test the result instead"},
        {"__sync_... __atomic_... __c11_atomic_...", "use rq_atomic_add and its kin"},
        {"alloca malloc calloc realloc free aligned_alloc __builtin_alloca... __builtin_malloc __builtin_free",
         "kernels cannot allocate, so use an array of constant length, or pass memory to the kernel"},
        {"__builtin_...", "kernels lack this built-in, so write it out in C, perhaps under #ifdef __RUNQ__"},
    };
    for (size_t k = 0; k < sizeof advice / sizeof *advice; k++) {
        if (is_one_of(missing->name->text, advice[k][0])) {
            return advice[k][1];
        }
    }
    if (!missing->first_place) {
        return "nothing declares it either, so include its header, with any macro or -std= that it needs";
    }
    return missing->place->file->is_system ? "kernels cannot call into a compiled library, and of C's own they have "
                                             "ISO C's mathematics, <string.h> and printf"
                                           : "define it in a header, as static inline";
}

static void reach_function(reacher *state, symbol *used, const token *at)
{
    unit *source = state->source;
    if (used->function->mechanism) {
        reach_mechanism(state, used->function->mechanism, at);
    }
    if (!used->is_provided && !used->function->tokens.first && !used->failure) {
        refuse(source, at, "'%s' is not defined in this file or its headers, and a device sees nothing else: %s",
               used->name->text, advice_on(used));
    }
    reach(state, used, at);
    used->function->called_at = used->function->called_at ? used->function->called_at : at;
    if (source->current->function && !used->is_provided) {
        APPEND(source->run, source->current->function->callees, used);
    }
}

static void reach_mechanism(reacher *state, mechanism *used, const token *at)
{
    if (!used->first) {
        return;
    }
    if (!used->is_reached) {
        used->is_reached = true;
        used->first = resolve_function(state->source, used->first);
        used->second = resolve_function(state->source, used->second);
        APPEND(state->source->run, state->source->mechanisms, used);
    }
    reach_function(state, used->first, at);
    reach_function(state, used->second, at);
}

static void take_address(reacher *state, expression *name)
{
    unit *source = state->source;
    symbol *used = name->symbol = resolve_function(source, name->symbol);
    if (used->is_provided && (used->function->role || is_one_of(used->name->text, "rq_... __builtin_..."))) {
        refuse(source, name->place, "the built-in '%s' has no address: call it from a function of your own",
               used->name->text);
    }
    if (!used->function->addressed_at) {
        used->function->addressed_at = name->place;
        APPEND(source->run, source->addressed, used);
    }
}

symbol *complex_function(unit *source, operation applied, const type *left, const type *right)
{
    const bool multiplies = applied == OPERATION_MULTIPLY && left->kind == TYPE_COMPLEX;
    if (right->kind != TYPE_COMPLEX || missing_on_devices(right) || (!multiplies && applied != OPERATION_DIVIDE)) {
        return NULL;
    }
    const char *name =
        format(source->run, "rq_%s_c%d", multiplies ? "multiply" : "divide", 8 * (int)size_of(right->target));
    return word_for(source, name)->built_in;
}

/* ---- Static variables ---- */

static bool is_constant_address(const expression *value);

static bool is_static_place(const expression *place)
{
    while (place->kind == EXPRESSION_MEMBER) {
        place = place->left;
    }
    if (place->kind == EXPRESSION_NAME) {
        return place->symbol->is_static || place->symbol->function;
    }
    return place->kind == EXPRESSION_STRING || (place->kind == EXPRESSION_INDIRECT && is_constant_address(place->left));
}

static bool is_constant_address(const expression *value)
{
    if (value->type->kind != TYPE_POINTER) {
        return false;
    }
    switch (value->kind) {
    case EXPRESSION_ADDRESS:
    case EXPRESSION_DECAY:
        return is_static_place(value->left);
    case EXPRESSION_CAST:
        return is_constant_address(value->left);
    case EXPRESSION_BINARY:
        return is_constant_address(value->left) && value->right->kind == EXPRESSION_CONSTANT;
    default:
        return false;
    }
}

static bool is_constant_data(const expression *value)
{
    if (value->kind == EXPRESSION_COMPLEX) {
        return is_constant_data(value->left) && is_constant_data(value->right);
    }
    return value->kind == EXPRESSION_CONSTANT || is_constant_address(value);
}

static void check_static_value(unit *source, const symbol *variable)
{
    const initializer *given = variable->initial;
    for (size_t k = 0; given && k <= given->values.count; k++) {
        const expression *value = k < given->values.count ? given->values.items[k]->value : given->value;
        if (value && !is_constant_data(value)) {
            reject(source, value->place,
                   "'%s' is static, so a device needs this to be a constant number, or an address that is kept as a "
                   "pointer: work it out inside the kernel",
                   variable->name->text);
        }
    }
}

static void reach_static(reacher *state, symbol *used, const token *at)
{
    unit *source = state->source;
    if (!used->initial && !used->failure && !used->is_defined) {
        refuse(source, at, "'%s' is not defined in this file or its headers, and a device sees nothing else: %s",
               used->name->text,
               is_one_of(used->name->text, "stdin stdout stderr")
                   ? "kernels have no FILE, but for stdout or stderr named in the call of fprintf itself"
                   : "pass it to the kernel");
    }
    if (!used->initial && !used->failure && !is_const(used->type)) {
        refuse(source, at,
               "'%s' is static or at file scope, and has no initializer. A device has its own copy, which neither "
               "kernels nor the program can change: give it a value, or pass it to the kernel",
               used->name->text);
    }
    if (source->current->function && holds_pointer(used->type)) {
        source->current->function->names_static_pointers = true;
    }
    if (used->scope <= FILE_SCOPE) {
        reach(state, used, at);
    }
}

/* ---- Types ---- */

static void check_type(unit *source, const token *at, const type *of)
{
    require_device_type(source, at, of);
    const type *item = item_type(of);
    if (item->kind == TYPE_RECORD && item->record->is_complete && size_of(item) == 0) {
        refuse(source, at, "devices have no empty struct: give it a member");
    }
}

static void check_variable(unit *source, const symbol *variable)
{
    check_type(source, variable->place, variable->type);
    require_complete(source, variable->place, variable->type);
    if (size_of(variable->type) == 0) {
        refuse(source, variable->place, "devices have no empty array: give '%s' an item", variable->name->text);
    }
    if (variable->is_static) {
        check_static_value(source, variable);
    } else {
        source->current->function->frame_bytes += size_of(variable->type);
    }
}

/* ---- The walk ---- */

static void judge_operation(reacher *state, const expression *judged)
{
    symbol *needed = complex_function(state->source, judged->operation, judged->left->type, judged->right->type);
    if (needed) {
        reach_function(state, needed, judged->place);
    }
    if (judged->left->type->kind == TYPE_POINTER && judged->operation && judged->operation <= OPERATION_SUBTRACT) {
        check_type(state->source, judged->place, judged->left->type->target);
    }
}

static void judge_expression(visitor *walk, expression *judged)
{
    reacher *state = (reacher *)walk;
    unit *source = state->source;
    check_type(source, judged->place, judged->type);
    if (is_volatile_struct(judged->type) && source->current->function) {
        reach_function(state, word_for(source, "rq_copy_volatile")->built_in, judged->place);
    }
    if (judged->kind == EXPRESSION_NAME && judged->symbol->function) {
        reach_function(state, judged->symbol, judged->place);
    } else if (judged->kind == EXPRESSION_NAME && judged->symbol->is_static) {
        reach_static(state, judged->symbol, judged->place);
    } else if (judged->kind == EXPRESSION_LITERAL) {
        check_variable(source, judged->symbol);
    } else if (judged->kind == EXPRESSION_ADDRESS && judged->left->kind == EXPRESSION_NAME &&
               judged->left->symbol->function) {
        take_address(state, judged->left);
    } else if (judged->kind == EXPRESSION_CALL && !callee_of(judged) && source->current->function) {
        APPEND(source->run, source->current->function->indirect_calls, judged);
    } else if (judged->kind == EXPRESSION_BINARY || judged->kind == EXPRESSION_ASSIGN) {
        judge_operation(state, judged);
    }
}

static void judge_statement(visitor *walk, statement *judged)
{
    unit *source = ((reacher *)walk)->source;
    if (judged->kind == STATEMENT_DECLARATION) {
        check_variable(source, judged->variable);
        if (judged->variable->is_static) {
            APPEND(source->run, source->inner_statics, judged->variable);
        }
    }
}

static void judge_function(reacher *state, symbol *judged)
{
    unit *source = state->source;
    const signature *takes = judged->type->signature;
    check_type(source, judged->place, judged->type->target);
    for (size_t k = 0; k < takes->parameters.count; k++) {
        const symbol *parameter = takes->parameters.items[k];
        check_type(source, parameter->place, parameter->type);
        if (parameter->is_special && !judged->function->is_kernel) {
            refuse(source, parameter->place, "RQ_SPECIALIZE marks a parameter of a kernel, and '%s' is no kernel",
                   judged->name->text);
        }
    }
    read_body(source, judged);
    visit_statement(&state->walk, judged->function->body);
    APPEND(source->run, source->functions, judged);
}

void reach_from_kernels(unit *source)
{
    reacher state = {{judge_expression, judge_statement}, source, {0}};
    for (size_t k = 0; k < source->kernels.count; k++) {
        reach(&state, source->kernels.items[k].function, source->kernels.items[k].function->place);
    }
    for (size_t k = 0; k < source->kernels.count; k++) {
        const kernel *root = &source->kernels.items[k];
        source->current = root->function;
        for (size_t a = 0; a < root->arguments.count; a++) {
            const argument *next = &root->arguments.items[a];
            if (next->mechanism) {
                reach_mechanism(&state, next->mechanism, next->parameter->place);
            }
        }
    }
    for (size_t k = 0; k < state.found.count; k++) { /* The list grows on the way. */
        symbol *next = source->current = state.found.items[k];
        if (next->function) {
            judge_function(&state, next);
        } else {
            check_variable(source, next);
            visit_initializer(&state.walk, next->initial);
            APPEND(source->run, source->statics, next);
        }
    }
    source->current = NULL;
}
