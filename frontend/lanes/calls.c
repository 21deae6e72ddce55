/* Sorts calls by what a round must do for them. */
#include "check.h"
#include "outline.h"

/* The built-ins that are instructions on vectors, and those that become runq's own functions. */
static const char vector_functions[] =
    "sqrt sqrtf rq_rsqrt rq_rsqrtf fabs fabsf copysign copysignf fma fmaf floor floorf ceil ceilf trunc truncf rint "
    "rintf nearbyint nearbyintf abs labs llabs __builtin_expect rq_on_device exp expf log logf pow powf sin sinf cos "
    "cosf";

/* These do too, unless the file is strict. */
static const char extremes[] = "fmin fminf fmax fmaxf";

static bool takes_numbers_alone(const symbol *called)
{
    const signature *takes = called->type->signature;
    bool does = is_integer(called->type->target) || is_floating(called->type->target);
    for (size_t k = 0; k < takes->parameters.count; k++) {
        does &= is_integer(takes->parameters.items[k]->type) || is_floating(takes->parameters.items[k]->type);
    }
    return does && !has_side_effects(called);
}

/* ---- Helpers that are only formulas ---- */

typedef struct search {
    visitor walk;
    outline *shape;
    bool is_formula;
} search;

static void search_statement(visitor *walk, statement *seen)
{
    ((search *)walk)->is_formula &= seen->kind <= STATEMENT_IF || seen->kind == STATEMENT_RETURN;
}

/* memcpy is how C reads a number's bits. */
static void search_expression(visitor *walk, expression *seen)
{
    search *found = (search *)walk;
    count_work(found->shape, seen->place);
    found->is_formula &= seen->kind != EXPRESSION_INDIRECT && !divides_integers(seen);
    if (found->is_formula && seen->kind == EXPRESSION_CALL) {
        const symbol *called = callee_of(seen);
        found->is_formula = called && ((called->is_provided && same(called->name->text, "memcpy")) ||
                                       form_of_call(found->shape, seen) == CALL_VECTOR);
    }
}

/* Whether a helper has no loop and no access to memory, so that a compiler vectorises it as it stands. */
static bool is_formula(outline *shape, const symbol *called)
{
    const function *known = called->function;
    search found = {{search_expression, search_statement}, shape, true};
    if (known->is_never_inline || known->is_recursive || !takes_numbers_alone(called)) {
        return false;
    }
    visit_statement(&found.walk, known->body);
    return found.is_formula;
}

/* ---- Any call ---- */

bool feeds(const expression *call)
{
    const role played = callee_of(call)->function->role;
    return played == ROLE_FEED || played == ROLE_COMBINE;
}

static call_form form_of_built_in(const outline *shape, const expression *call)
{
    const symbol *called = callee_of(call);
    if (feeds(call)) {
        const type *fed = call->arguments->items[0]->type->target;
        const mechanism *state = fed && fed->record ? fed->record->mechanism : NULL;
        return state && state->reduces && !state->first ? CALL_FEED : CALL_ACTING;
    }
    if (!takes_numbers_alone(called)) {
        return CALL_ACTING;
    }
    const bool has_vectors = called->function->role == ROLE_TEST || is_one_of(called->name->text, vector_functions) ||
                             (!shape->source->is_unfused && is_one_of(called->name->text, extremes));
    return has_vectors ? CALL_VECTOR : CALL_SCALAR;
}

call_form form_of_call(outline *shape, const expression *call)
{
    const symbol *called = callee_of(call);
    if (called->is_provided) {
        return form_of_built_in(shape, call);
    }
    if (is_elementary(called)) {
        return called->function->is_never_inline ? CALL_SCALAR : CALL_VECTOR;
    }
    return is_formula(shape, called) ? CALL_VECTOR : CALL_INLINED;
}
