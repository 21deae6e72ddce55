/* How much code the elementary functions would add to their callers, if they were inlined. */
#include "check.h"

typedef struct scale {
    visitor walk;
    unit *source;
    unsigned weight; /* Of the function that is being walked, or of the heaviest. */
} scale;

bool is_elementary(const symbol *asked)
{
    return asked->scope == BUILT_IN_SCOPE && starts_with(asked->name->text, "rq_own_");
}

/* It keeps the answer in `lowest_visit`. */
static unsigned weight_of(const scale *outer, const symbol *weighed)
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
        scale inner = {outer->walk, outer->source, 0};
        known->visit = outer->source->walks;
        known->lowest_visit = 0;
        visit_statement(&inner.walk, known->body);
        known->lowest_visit = inner.weight;
    }
    return known->body ? known->lowest_visit : 0;
}

static void weigh_expression(visitor *walk, expression *seen)
{
    scale *found = (scale *)walk;
    if (seen->kind == EXPRESSION_CALL && callee_of(seen) && found->weight <= MOST_WEIGHT) {
        found->weight += weight_of(found, callee_of(seen));
    }
}

static void find_greatest_weight(void *data)
{
    scale *found = data;
    found->source->walks++;
    for (size_t k = 0; k < found->source->functions.count && found->weight <= MOST_WEIGHT; k++) {
        const unsigned weight = weight_of(found, found->source->functions.items[k]);
        found->weight = weight > found->weight ? weight : found->weight;
    }
}

unsigned greatest_weight(unit *source)
{
    scale found = {.walk.on_expression = weigh_expression, .source = source};
    run_on_tree(source->run, find_greatest_weight, &found);
    return found.weight;
}

bool takes_vector_math(unit *source)
{
    const unsigned weight = greatest_weight(source);
    return weight > 0 && weight <= MOST_WEIGHT;
}
