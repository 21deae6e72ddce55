/* What one iteration or block of a kernel costs, and whether every copy of its code can be made to round alike. */
#include "check.h"

/* In operations. A GPU gains from running a few iterations of so short a kernel together, and has the registers. */
#define MOST_LIGHT_COST 120U

/* Up to here it matters what a GPU's thread pays to find its iteration, or its block to fold. */
#define MOST_BRIEF_COST 2000U
#define LENGTHY (MOST_BRIEF_COST + 1)

#define QUOTIENT_COST 8U
#define FUNCTION_COST 40U

/* A body of more tokens is taken for lengthy without a look, so that many kernels can share it at no cost. */
#define MOST_BRIEF_TOKENS 4096

typedef struct tally {
    visitor walk;
    unit *source;
    uint64_t cost;
    bool has_loop;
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
    } else if (known->tokens.end - known->tokens.first > MOST_BRIEF_TOKENS || known->is_recursive) {
        sum->cost += LENGTHY;
    } else if (known->body && sum->cost++ < LENGTHY) {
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
        sum->cost += LENGTHY;
    } else if (seen->operation != OPERATION_NONE) {
        sum->cost += divides ? QUOTIENT_COST : 1;
        sum->rounds_freely |= (divides || seen->operation == OPERATION_MULTIPLY) &&
                              (seen->left->type->kind == TYPE_COMPLEX || seen->right->type->kind == TYPE_COMPLEX);
    }
}

/* A variable plus a constant. */
typedef struct offset {
    const symbol *from; /* NULL for the constant alone. */
    signed_wide by;
    bool is_known;
} offset;

static offset offset_of(expression *value)
{
    value = without_casts(value);
    if (value->kind == EXPRESSION_NAME) {
        return (offset){value->symbol, 0, true};
    }
    if (value->kind == EXPRESSION_CONSTANT) {
        return (offset){NULL, (signed_wide)value->bits, is_integer(value->type)};
    }
    if (value->kind != EXPRESSION_BINARY || !adds_or_subtracts(value)) {
        return (offset){0};
    }
    const offset left = offset_of(value->left), right = offset_of(value->right);
    return (offset){left.from, value->operation == OPERATION_ADD ? left.by + right.by : left.by - right.by,
                    left.is_known && right.is_known && !right.from};
}

/* What the first clause of a `for` gives its counter, or NULL. */
static expression *start_of(const statement *loop, const symbol *counter)
{
    const statement *first = loop->inner.first;
    if (first && first->kind == STATEMENT_DECLARATION) {
        return first->variable == counter && counter->initial ? counter->initial->value : NULL;
    }
    const expression *given = first ? first->value : NULL;
    const bool sets = given && given->kind == EXPRESSION_ASSIGN && given->operation == OPERATION_NONE &&
                      offset_of(given->left).from == counter;
    return sets ? given->right : NULL;
}

/* A guess at the passes of a loop like `for (j = i - 1; j <= i + 1; j++)`. For any other, very many. */
static uint64_t passes_of(const statement *loop)
{
    const symbol *counter = counter_of(loop);
    const expression *test = counter && start_of(loop, counter) ? loop->value : NULL;
    if (!test || (test->operation != OPERATION_LESS && test->operation != OPERATION_AT_MOST) ||
        offset_of(test->left).from != counter || loop->step->operation != OPERATION_ADD) {
        return LENGTHY;
    }
    const offset start = offset_of(start_of(loop, counter)), end = offset_of(test->right);
    const offset stride = offset_of(loop->step->right);
    const signed_wide length = end.by - start.by + (test->operation == OPERATION_AT_MOST);
    const bool is_known = start.is_known && end.is_known && start.from == end.from && stride.is_known && !stride.from;
    const signed_wide passes = is_known && length > 0 && stride.by > 0 ? (length - 1) / stride.by + 1 : LENGTHY;
    return passes < LENGTHY ? (uint64_t)passes : LENGTHY;
}

/* Counts all passes but one, which the walk goes on to count by itself. */
static void count_loop(tally *sum, statement *loop)
{
    const uint64_t before = sum->cost, more = passes_of(loop) - 1;
    sum->has_loop = true;
    sum->cost++;
    if (more > 0 && before + more < LENGTHY) {
        visit_statement(&sum->walk, loop->body);
    }
    const uint64_t after = before + 1 + more * (sum->cost - before);
    sum->cost = after < LENGTHY ? after : LENGTHY;
}

static void count_statement(visitor *walk, statement *seen)
{
    const bool is_macro = seen->kind == STATEMENT_DO && is_null_constant(seen->value);
    if (seen->kind == STATEMENT_FOR || (seen->kind == STATEMENT_DO && !is_macro) || seen->kind == STATEMENT_GOTO ||
        (seen->kind == STATEMENT_THREADS && seen->form == EACH_INDEX)) {
        count_loop((tally *)walk, seen);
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
    measured->is_heavy = sum.has_loop || sum.cost > MOST_LIGHT_COST;
    measured->is_brief = measured->is_heavy && measured->rank > 0 && sum.cost <= MOST_BRIEF_COST;
    measured->rounds_alike =
        !measured->is_heavy && measured->rank == 1 && !source->is_fast && (source->is_unfused || !sum.rounds_freely);
    for (size_t k = 0; measured->rounds_alike && !source->is_unfused && k < sum.functions.count; k++) {
        sum.functions.items[k]->function->spells_fusing = true;
    }
}
