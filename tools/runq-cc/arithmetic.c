#include "arithmetic.h"

#include "check.h"
#include "library.h"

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
    return format(state->run, "#include <runq/kernel/vector_math.h>\n#line 1 \"runq-elementary\"\n%s", elementary_text);
}

/*
 * With -ffinite-math-only gcc would also estimate roots and quotients. But it would drop every test for a NaN, and its
 * estimates give 0 for a quotient of large numbers and -inf for the root of a denormal.
 */
const char *fast_math_flags(const build *state)
{
    return state->options.fp == FP_FAST ? "-DRQ_FAST -funsafe-math-optimizations" : "";
}
