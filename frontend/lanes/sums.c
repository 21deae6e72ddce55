/* Hints to gcc for loops of inner products that have no round. clang does as well without them. */
#include "check.h"
#include "hints.h"

#define SPARSE_UNROLLING 4

/* for (j < m) { sum = 0; for (k ...) sum += ...; c[i * m + j] = sum; } */
static void look_for_row_of_sums(visitor *walk, statement *seen)
{
    const statement *store = counter_of(seen) && side_of(seen) == 0 ? seen->body->inner.last : NULL;
    if (!store || store->kind != STATEMENT_EXPRESSION || store->value->kind != EXPRESSION_ASSIGN) {
        return;
    }
    const expression *index = store->value->left->kind == EXPRESSION_INDIRECT ? store->value->left->left : NULL;
    while (index && (index->kind == EXPRESSION_CAST || index->operation == OPERATION_ADD)) {
        index = index->right ? index->right : index->left;
    }
    bool has_loop = false;
    for (const statement *next = seen->body->inner.first; next; next = next->next) {
        has_loop |= next->kind == STATEMENT_FOR;
    }
    if (has_loop && index && index->kind == EXPRESSION_NAME && index->symbol == counter_of(seen)) {
        unroll(((hinter *)walk)->source->run, seen, LEAST_ROW - 1);
    }
}

void keep_rows_of_sums(unit *source, const kernel *asked)
{
    look_at_each_statement(source, functions_under(source, asked), look_for_row_of_sums);
}

/* Whether a value is a product with a factor like `x[columns[k]]`. */
static bool has_looked_up_factor(expression *value)
{
    value = without_casts(value);
    if (value->operation == OPERATION_MULTIPLY) {
        return has_looked_up_factor(value->left) || has_looked_up_factor(value->right);
    }
    const expression *address = value->kind == EXPRESSION_INDIRECT ? value->left : NULL;
    return address && address->operation == OPERATION_ADD && without_casts(address->right)->kind == EXPRESSION_INDIRECT;
}

/* for (k ...) sum += values[k] * x[columns[k]]; */
static void look_for_sparse_row(visitor *walk, statement *seen)
{
    const statement *only = counter_of(seen) && side_of(seen) == 0 ? seen->body->inner.first : NULL;
    const expression *sum = only && !only->next && only->kind == STATEMENT_EXPRESSION ? only->value : NULL;
    if (sum && sum->kind == EXPRESSION_ASSIGN && sum->left->kind == EXPRESSION_NAME && is_floating(sum->type) &&
        has_looked_up_factor(sum->right)) {
        unroll(((hinter *)walk)->source->run, seen, SPARSE_UNROLLING);
    }
}

void unroll_sparse_rows(unit *source)
{
    look_at_each_statement(source, source->functions, look_for_sparse_row);
}
