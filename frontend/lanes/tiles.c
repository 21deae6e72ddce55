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
#include "outline.h"

#define LEAST_SIDE 2
#define LEAST_ROW 4
#define MOST_ITEMS 128
#define MOST_UNROLLED_DEPTH 16
#define NARROW_ROW_BYTES 32

/* The variable that a `for` steps. */
static const symbol *counter_of(const statement *loop)
{
    const bool steps = loop->kind == STATEMENT_FOR && loop->step && loop->step->kind == EXPRESSION_ASSIGN;
    return steps && loop->step->left->kind == EXPRESSION_NAME ? loop->step->left->symbol : NULL;
}

/* The constant below which it counts, if a tile's side could be that. Otherwise 0. */
static int side_of(const statement *loop)
{
    const expression *test = counter_of(loop) ? loop->value : NULL;
    const bool is_side = test && test->operation == OPERATION_LESS && test->right->kind == EXPRESSION_CONSTANT &&
                         is_integer(test->right->type) && test->right->bits <= MOST_ITEMS;
    return is_side ? (int)test->right->bits : 0;
}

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

/* As a pragma would, unless the user's gives a number or asks for vectors. */
static void unroll(context *run, statement *loop, int times)
{
    pragma_state hints = *loop->place->pragmas;
    if (hints.next.unroll <= 0 && !hints.next.is_independent) {
        token *place = duplicate(run, loop->place, sizeof *place);
        hints.next.unroll = times;
        place->pragmas = duplicate(run, &hints, sizeof hints);
        loop->place = place;
    }
}

typedef struct tiler {
    visitor walk;
    unit *source;
    symbol_list functions;
    function *current;
} tiler;

static void look_in_functions(void *data)
{
    tiler *state = data;
    for (size_t k = 0; k < state->functions.count; k++) {
        state->current = state->functions.items[k]->function;
        visit_statement(&state->walk, state->current->body);
    }
}

static void look_at_each_statement(unit *source, symbol_list functions, void (*look)(visitor *walk, statement *seen))
{
    tiler state = {{.on_statement = look}, source, functions, NULL};
    run_on_tree(source->run, look_in_functions, &state);
}

static void look_for_tile(visitor *walk, statement *seen)
{
    const tiler *state = (tiler *)walk;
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
        unroll(((tiler *)walk)->source->run, seen, LEAST_ROW - 1);
    }
}

void keep_rows_of_sums(unit *source, const kernel *asked)
{
    look_at_each_statement(source, functions_under(source, asked), look_for_row_of_sums);
}
