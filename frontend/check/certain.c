/*
 * Which pointers a loop of rank 1 touches as `x[i]` in every iteration. A binding that knows an array's length can then
 * refuse a range that passes it. This errs towards none: it looks at the kernel's own body, up to its first way out.
 */
#include "check.h"

typedef struct exit_search {
    visitor walk;
    bool has_found;
} exit_search;

static void note_exit(visitor *walk, statement *seen)
{
    ((exit_search *)walk)->has_found |= seen->kind == STATEMENT_RETURN || seen->kind == STATEMENT_GOTO;
}

/* The parameter that an expression names, if that keeps its value. */
static const symbol *steady_parameter(const expression *asked)
{
    const symbol *named = asked->kind == EXPRESSION_NAME ? asked->symbol : NULL;
    return named && named->is_parameter && !named->may_change ? named : NULL;
}

static void note_address(kernel *of, const expression *address)
{
    if (address->kind != EXPRESSION_BINARY || address->operation != OPERATION_ADD) {
        return;
    }
    const symbol *pointer = steady_parameter(address->left), *index = steady_parameter(address->right);
    for (size_t k = 0; pointer && index && index->position == 0 && k < of->arguments.count; k++) {
        of->arguments.items[k].touches_each_item |= of->arguments.items[k].parameter == pointer;
    }
}

/* The array of which an address is an item's, or NULL. */
static const expression *array_under(const expression *address)
{
    const expression *start = address->kind == EXPRESSION_BINARY ? address->left : address;
    return start->kind == EXPRESSION_DECAY ? start->left : NULL;
}

static void follow_value(kernel *of, const expression *value);

static void follow_initializer(kernel *of, const initializer *given)
{
    if (given) {
        follow_value(of, given->value);
    }
    for (size_t k = 0; given && k < given->parts.count; k++) {
        follow_initializer(of, given->parts.items[k]);
    }
}

/* Follows the operands that are always evaluated. */
static void follow_value(kernel *of, const expression *value)
{
    if (!value || value->kind == EXPRESSION_ADDRESS || value->kind == EXPRESSION_DECAY) {
        return;
    }
    if (value->kind == EXPRESSION_CONDITIONAL) {
        follow_value(of, value->condition);
        return;
    }
    if (value->kind == EXPRESSION_LITERAL) {
        follow_initializer(of, value->symbol->initial);
    }
    if (value->kind == EXPRESSION_INDIRECT) {
        note_address(of, value->left);
        follow_value(of, array_under(value->left));
    }
    follow_value(of, value->left);
    if (value->operation != OPERATION_AND && value->operation != OPERATION_OR) {
        follow_value(of, value->right);
    }
    for (size_t k = 0; value->kind == EXPRESSION_CALL && k < value->arguments->count; k++) {
        follow_value(of, value->arguments->items[k]);
    }
}

static void follow_block(kernel *of, const statement *block)
{
    for (statement *next = block->inner.first; next; next = next->next) {
        exit_search search = {.walk.on_statement = note_exit};
        visit_statement(&search.walk, next);
        if (search.has_found) {
            return;
        }
        if (next->kind == STATEMENT_BLOCK) {
            follow_block(of, next);
        } else if (next->kind == STATEMENT_DECLARATION) {
            follow_initializer(of, next->variable->initial);
        } else if (next->kind == STATEMENT_EXPRESSION || next->kind == STATEMENT_IF) {
            follow_value(of, next->value);
        }
    }
}

void find_certain_accesses(kernel *of)
{
    if (of->rank == 1 && !can_stop(of)) {
        follow_block(of, of->function->function->body);
    }
}
