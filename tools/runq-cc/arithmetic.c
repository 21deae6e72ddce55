#include "arithmetic.h"

#include "files.h"
#include "library.h"

#include <math.h>

/* A walk over all that the kernels reach, and what it has found. */
typedef struct survey {
    visitor walk;
    unit *source;
    unsigned weight;           /* Of the function that is being walked, or of the heaviest. */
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

/*
 * A function's weight is the code that they would add to it, in units of one exp. A compiler's time grows faster than
 * that: this much takes gcc a few seconds, and twenty times as much many minutes.
 */
#define MOST_WEIGHT 24U

static bool is_elementary(const symbol *asked)
{
    return asked->scope == BUILT_IN_SCOPE && starts_with(asked->name->text, "rq_own_");
}

/* It keeps the answer in `lowest_visit`. */
static unsigned weight_of(const survey *outer, const symbol *weighed)
{
    function *known = weighed->function;
    const char *name = weighed->name->text + (is_elementary(weighed) ? strlen("rq_own_") : 0);
    if (weighed->is_provided || is_elementary(weighed)) {
        const bool is_heavy =
            is_one_of(name, "pow powf sin sinf cos cosf") || (!weighed->is_provided && starts_with(name, "tan"));
        return is_heavy
                   ? 3
                   : is_one_of(name, "exp expf log logf") || (!weighed->is_provided && !starts_with(name, "rsqrt"));
    }
    if (known->body && known->visit != outer->source->walks) {
        survey inner = {outer->walk, outer->source, 0, false};
        known->visit = outer->source->walks;
        known->lowest_visit = 0;
        visit_statement(&inner.walk, known->body);
        known->lowest_visit = inner.weight;
    }
    return known->body ? known->lowest_visit : 0;
}

static void weigh_expression(visitor *walk, expression *seen)
{
    survey *found = (survey *)walk;
    if (seen->kind == EXPRESSION_CALL && callee_of(seen) && found->weight <= MOST_WEIGHT) {
        found->weight += weight_of(found, callee_of(seen));
    }
}

static void find_greatest_weight(void *data)
{
    survey *found = data;
    found->source->walks++;
    for (size_t k = 0; k < found->source->functions.count && found->weight <= MOST_WEIGHT; k++) {
        const unsigned weight = weight_of(found, found->source->functions.items[k]);
        found->weight = weight > found->weight ? weight : found->weight;
    }
}

static unsigned greatest_weight(build *state)
{
    return survey_by(state, find_greatest_weight, weigh_expression).weight;
}

void limit_inlining(build *state)
{
    const symbol_list functions = greatest_weight(state) > MOST_WEIGHT ? state->source.functions : (symbol_list){0};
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
    const unsigned weight = state->options.fp == FP_STRICT ? 0 : greatest_weight(state);
    if (weight == 0 || weight > MOST_WEIGHT) {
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
