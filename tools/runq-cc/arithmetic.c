#include "arithmetic.h"

#include "check.h"
#include "files.h"
#include "library.h"

#include <math.h>

/* A walk over all that the kernels reach, and what it has found. */
typedef struct survey {
    visitor walk;
    unit *source;
    bool minds_special_values; /* The code names an infinity or a NaN, may test for one, or has rules for them. */
} survey;

static survey survey_by(build *state, void (*step)(void *data), void (*on_expression)(visitor *, expression *))
{
    survey found = {.walk.on_expression = on_expression, .source = &state->source};
    if (!attempt_on_tree(state->run, step, &found)) {
        fail_again(state->run);
    }
    return found;
}

/* ---- Inlining the elementary functions ---- */

void limit_inlining(build *state)
{
    const symbol_list functions =
        greatest_weight(&state->source) > MOST_WEIGHT ? state->source.functions : (symbol_list){0};
    for (size_t k = 0; k < functions.count; k++) {
        if (is_elementary(functions.items[k])) {
            function *known = functions.items[k]->function;
            known->is_inline = known->is_always_inline = false;
            known->is_never_inline = true;
        }
    }
}

const char *vector_math(build *state)
{
    if (state->options.fp == FP_STRICT || !takes_vector_math(&state->source)) {
        return "";
    }
    const char *header = format(state->run, "%srunq/vector_math.h", state->source.stub_folder);
    return format(state->run, "%s#line 1 \"runq-elementary\"\n%s", include_line(state->run, header), elementary_text);
}

/* ---- --fp=fast ---- */

static bool may_test_for_nan(const expression *seen)
{
    return seen->kind == EXPRESSION_BINARY &&
           (seen->operation == OPERATION_EQUAL || seen->operation == OPERATION_UNEQUAL) &&
           is_floating(seen->left->type) && seen->left->kind != EXPRESSION_CONSTANT &&
           seen->right->kind != EXPRESSION_CONSTANT;
}

static bool is_call_about_special_values(const expression *seen)
{
    const symbol *callee = seen->kind == EXPRESSION_CALL ? callee_of(seen) : NULL;
    if (!callee || !callee->is_provided) {
        return false;
    }
    const char *name = callee->name->text;
    return callee->function->role == ROLE_TEST || is_one_of(name, "nan nanf") ||
           (is_one_of(name, "rq_atomic_min rq_atomic_max rq_block_min rq_block_max") && is_floating(seen->type));
}

static void note_special_values(visitor *walk, expression *seen)
{
    const bool is_special = seen->kind == EXPRESSION_CONSTANT && is_floating(seen->type) && !isfinite(seen->real);
    ((survey *)walk)->minds_special_values |=
        is_special || may_test_for_nan(seen) || is_call_about_special_values(seen);
}

static bool has_floating_extreme(const kernel *asked)
{
    for (size_t k = 0; k < asked->arguments.count; k++) {
        const mechanism *reducer = asked->arguments.items[k].mechanism;
        if (reducer && is_one_of(reducer->name->name->text, "rq_min_f... rq_max_f... rq_minloc_f... rq_maxloc_f...")) {
            return true;
        }
    }
    return false;
}

static void find_special_values(void *data)
{
    survey *found = data;
    const unit *source = found->source;
    for (size_t k = 0; k < source->functions.count; k++) {
        visit_statement(&found->walk, source->functions.items[k]->function->body);
    }
    for (size_t k = 0; k < source->statics.count; k++) {
        visit_initializer(&found->walk, source->statics.items[k]->initial);
    }
    for (size_t k = 0; k < source->kernels.count; k++) {
        found->minds_special_values |= has_floating_extreme(&source->kernels.items[k]);
    }
}

/*
 * gcc estimates roots and quotients only where it may take all numbers to be finite, and it then drops every test for
 * others. clang needs no such promise, and would take a broken one for undefined behaviour.
 */
const char *fast_math_flags(build *state)
{
    if (state->options.fp != FP_FAST) {
        return "";
    }
    const bool assumes_finite = !predefined_number(state, "__clang__") &&
                                !survey_by(state, find_special_values, note_special_values).minds_special_values;
    return format(state->run, "-DRQ_FAST -funsafe-math-optimizations%s", assumes_finite ? " -ffinite-math-only" : "");
}
