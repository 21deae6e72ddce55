#include "hints.h"

static void look_in_functions(void *data)
{
    hinter *state = data;
    for (size_t k = 0; k < state->functions.count; k++) {
        state->current = state->functions.items[k]->function;
        visit_statement(&state->walk, state->current->body);
    }
}

void look_at_each_statement(unit *source, symbol_list functions, void (*look)(visitor *walk, statement *seen))
{
    hinter state = {{.on_statement = look}, source, functions, NULL};
    run_on_tree(source->run, look_in_functions, &state);
}

int side_of(const statement *loop)
{
    const expression *test = counter_of(loop) ? loop->value : NULL;
    const bool is_side = test && test->operation == OPERATION_LESS && test->right->kind == EXPRESSION_CONSTANT &&
                         is_integer(test->right->type) && test->right->bits <= MOST_ITEMS;
    return is_side ? (int)test->right->bits : 0;
}

void unroll(context *run, statement *loop, int times)
{
    pragma_state hints = *loop->place->pragmas;
    if (hints.next.unroll <= 0 && !hints.next.is_independent) {
        token *place = duplicate(run, loop->place, sizeof *place);
        hints.next.unroll = times;
        place->pragmas = duplicate(run, &hints, sizeof hints);
        loop->place = place;
    }
}
