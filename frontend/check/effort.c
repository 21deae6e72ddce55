/* What one iteration or block of a kernel costs, and whether every copy of its code can be made to round alike. */
#include "check.h"

/* In operations. A GPU gains from running a few iterations of so short a kernel together, and has the registers. */
#define MOST_LIGHT_COST 120U
#define HEAVY (MOST_LIGHT_COST + 1)

#define QUOTIENT_COST 8U
#define FUNCTION_COST 40U

/* A body of more tokens is taken for heavy without a look, so that many kernels can share it at no cost. */
#define MOST_LIGHT_TOKENS 4096

typedef struct tally {
    visitor walk;
    unit *source;
    unsigned cost;
    bool rounds_freely; /* It calls code that the device's compiler may fuse with the caller's. */
    symbol_list functions;
} tally;

/* Whether a function of <math.h> is one instruction or a few, and ends in no multiplication. */
static bool is_simple(const symbol *called)
{
    return !is_floating(called->type->target) || called->function->role != ROLE_PLAIN ||
           is_one_of(called->name->text,
                     "sqrt sqrtf fabs fabsf fma fmaf fmin fminf fmax fmaxf copysign copysignf floor floorf ceil ceilf "
                     "trunc truncf rint rintf rq_rounded_sum rq_rounded_sumf rq_multiply_add rq_multiply_addf");
}

static void count_function(tally *sum, symbol *called)
{
    const function *known = called->function;
    if (is_elementary(called) || (!known->body && !is_simple(called))) {
        sum->cost += FUNCTION_COST;
        sum->rounds_freely = true;
    } else if (known->tokens.end - known->tokens.first > MOST_LIGHT_TOKENS || known->is_recursive) {
        sum->cost = HEAVY;
    } else if (known->body && sum->cost++ < HEAVY) {
        APPEND(sum->source->run, sum->functions, called);
        visit_statement(&sum->walk, known->body);
    }
}

static void count_expression(visitor *walk, expression *seen)
{
    tally *sum = (tally *)walk;
    const bool divides = seen->operation == OPERATION_DIVIDE || seen->operation == OPERATION_REMAINDER;
    if (seen->kind == EXPRESSION_CALL && callee_of(seen)) {
        count_function(sum, callee_of(seen));
    } else if (seen->kind == EXPRESSION_CALL) {
        sum->cost = HEAVY;
    } else if (seen->operation != OPERATION_NONE) {
        sum->cost += divides ? QUOTIENT_COST : 1;
        sum->rounds_freely |= (divides || seen->operation == OPERATION_MULTIPLY) &&
                              (seen->left->type->kind == TYPE_COMPLEX || seen->right->type->kind == TYPE_COMPLEX);
    }
}

static void count_statement(visitor *walk, statement *seen)
{
    const bool is_macro = seen->kind == STATEMENT_DO && is_null_constant(seen->value);
    if (seen->kind == STATEMENT_FOR || (seen->kind == STATEMENT_DO && !is_macro) || seen->kind == STATEMENT_GOTO ||
        (seen->kind == STATEMENT_THREADS && seen->form == EACH_INDEX)) {
        ((tally *)walk)->cost = HEAVY;
    }
}

void measure_effort(unit *source, kernel *measured)
{
    tally sum = {{count_expression, count_statement}, source, .cost = 0};
    count_function(&sum, measured->function);
    for (size_t k = 0; k < measured->arguments.count; k++) {
        const mechanism *next = measured->arguments.items[k].mechanism;
        if (next && next->second) {
            count_function(&sum, next->first);
            count_function(&sum, next->second);
        }
    }
    measured->is_heavy = sum.cost >= HEAVY;
    measured->rounds_alike =
        !measured->is_heavy && measured->rank == 1 && !source->is_fast && (source->is_unfused || !sum.rounds_freely);
    for (size_t k = 0; measured->rounds_alike && !source->is_unfused && k < sum.functions.count; k++) {
        sum.functions.items[k]->function->spells_fusing = true;
    }
}
