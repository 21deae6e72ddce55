#include "arithmetic.h"

#include "files.h"
#include "library.h"

#include <math.h>

/*
 * Past this many calls in one function the C library's serve better. Each of runq's own is inlined, several times over,
 * and a loop with so many would take minutes to compile.
 */
#define MOST_VECTOR_CALLS 32

/* What the kernels' code holds. */
typedef struct survey {
    visitor walk;
    const unit *source;
    bool minds_special_values; /* It names an infinity or a NaN, may test for one, or has rules for them. */
    size_t calls, most_calls;  /* That <runq/vector_math.h> takes over: in this function, and in any. */
} survey;

static bool may_test_for_nan(const expression *seen)
{
    return seen->kind == EXPRESSION_BINARY &&
           (seen->operation == OPERATION_EQUAL || seen->operation == OPERATION_UNEQUAL) &&
           !is_integer(seen->left->type) && seen->left->type->kind != TYPE_POINTER &&
           seen->left->kind != EXPRESSION_CONSTANT && seen->right->kind != EXPRESSION_CONSTANT;
}

static void survey_expression(visitor *walk, expression *seen)
{
    survey *found = (survey *)walk;
    const symbol *callee = seen->kind == EXPRESSION_CALL ? callee_of(seen) : NULL;
    if (callee && callee->is_provided) {
        const char *name = callee->name->text;
        const role played = callee->function->role;
        const bool has_rules =
            (played == ROLE_ATOMIC || played == ROLE_FOLD) && !is_one_of(name, "rq_atomic_add rq_block_sum");
        found->minds_special_values |=
            played == ROLE_TEST || is_one_of(name, "nan nanf") || (has_rules && is_floating(seen->type));
        found->calls += is_one_of(name, "exp expf log logf pow powf sin sinf cos cosf");
    }
    found->minds_special_values |= may_test_for_nan(seen) || (seen->kind == EXPRESSION_CONSTANT &&
                                                              is_floating(seen->type) && !isfinite(seen->real));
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

static void survey_whole(void *data)
{
    survey *found = data;
    const unit *source = found->source;
    for (size_t k = 0; k < source->functions.count; k++) {
        found->calls = 0;
        visit_statement(&found->walk, source->functions.items[k]->function->body);
        found->most_calls = found->calls > found->most_calls ? found->calls : found->most_calls;
    }
    for (size_t k = 0; k < source->statics.count; k++) {
        visit_initializer(&found->walk, source->statics.items[k]->initial);
    }
    for (size_t k = 0; k < source->kernels.count; k++) {
        found->minds_special_values |= has_floating_extreme(&source->kernels.items[k]);
    }
}

static survey survey_of(const build *state)
{
    survey found = {.walk.on_expression = survey_expression, .source = &state->source};
    if (!attempt_on_tree(state->run, survey_whole, &found)) {
        fail_again(state->run);
    }
    return found;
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
    const bool assumes_finite = !predefined_number(state, "__clang__") && !survey_of(state).minds_special_values;
    return format(state->run, "-DRQ_FAST -funsafe-math-optimizations%s", assumes_finite ? " -ffinite-math-only" : "");
}

const char *vector_math(const build *state)
{
    const size_t calls = survey_of(state).most_calls;
    if (calls == 0 || calls > MOST_VECTOR_CALLS) {
        return "";
    }
    const char *header = format(state->run, "%srunq/vector_math.h", state->source.stub_folder);
    return format(state->run, "%s#line 1 \"runq-elementary\"\n%s", include_line(state->run, header), elementary_text);
}
