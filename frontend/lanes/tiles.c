/*
 * Has a compiler keep the rows of a small matrix product in vectors, where lanes across iterations would not pay. The
 * heart of one that was written for a GPU adds to a tile:
 *
 *     for (k ...) for (i < 8) for (j < 8) tile[i][j] += a[k][i] * b[k][j];
 *
 * A compiler unrolls the innermost loop, and then vectorises one around it by shuffles. It does far better with the
 * tile's loops unrolled and the one around them not, which are only hints. It does best if it is given the vectors.
 */
#include "check.h"
#include "hints.h"
#include "outline.h"

#define LEAST_SIDE 2
#define MOST_UNROLLED_DEPTH 16
#define NARROW_ROW_BYTES 32

typedef struct search {
    visitor walk;
    const symbol *sought;
    bool is_found;
} search;

static void search_expression(visitor *walk, expression *seen)
{
    search *state = (search *)walk;
    state->is_found |= seen->kind == EXPRESSION_NAME && seen->symbol == state->sought;
}

static bool moves_with(expression *place, const statement *loop)
{
    search state = {{.on_expression = search_expression}, counter_of(loop), false};
    visit_expression(&state.walk, place);
    return state.is_found;
}

/* Whether a loop inside `outer` ends in one that only updates each item of a tile, the same in each pass of `outer`. */
static bool is_tile(const statement *outer, const statement *rows)
{
    const statement *columns = side_of(rows) >= LEAST_SIDE ? rows->body->inner.last : NULL;
    if (!columns || side_of(columns) < LEAST_ROW || side_of(rows) * side_of(columns) > MOST_ITEMS) {
        return false;
    }
    const statement *update = columns->body->inner.first;
    if (!update || update->next || update->kind != STATEMENT_EXPRESSION || update->value->kind != EXPRESSION_ASSIGN) {
        return false;
    }
    expression *item = update->value->left;
    return moves_with(item, rows) && moves_with(item, columns) && !moves_with(item, outer);
}

static void look_for_tile(visitor *walk, statement *seen)
{
    const hinter *state = (hinter *)walk;
    context *run = state->source->run;
    for (statement *rows = counter_of(seen) ? seen->body->inner.first : NULL; rows; rows = rows->next) {
        if (is_tile(seen, rows)) {
            statement *columns = rows->body->inner.last;
            const uint64_t row_bytes = size_of(columns->body->inner.first->value->type) * (uint64_t)side_of(columns);
            const bool has_vectors =
                write_row_in_vectors(state->source, columns, counter_of(columns), side_of(columns));
            unroll(run, seen,
                   has_vectors && side_of(seen) > 0 && side_of(seen) <= MOST_UNROLLED_DEPTH ? side_of(seen) : 1);
            unroll(run, rows, side_of(rows));
            unroll(run, columns, side_of(columns));
            state->current->has_narrow_tile |= !has_vectors && row_bytes <= NARROW_ROW_BYTES;
        }
    }
}

void unroll_tiles(unit *source)
{
    look_at_each_statement(source, source->functions, look_for_tile);
}

bool has_narrow_tile(unit *source, const kernel *asked)
{
    const symbol_list functions = functions_under(source, asked);
    bool has = false;
    for (size_t k = 0; k < functions.count; k++) {
        has |= functions.items[k]->function->has_narrow_tile;
    }
    return has;
}
