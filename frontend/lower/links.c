/*
 * Addresses in static data. A GPU's loader cannot fill in one that refers forwards, as in a cycle, or that takes much
 * of a cast. There such a slot starts as zero, and each function that could come to it first sees that it is set:
 *
 *     static void rq_link(void) { if (slot != address) { slot = address; } ... }
 *
 * Threads may do so together, since all store the same. The host's slots start with their values, and never change.
 */
#include "lower.h"

/* Compatible types differ in print where one leaves out a length, or a function's parameters. */
static bool are_printed_alike(const type *left, const type *right)
{
    return are_compatible(left, right) && left->weight == right->weight && is_flattened(left) == is_flattened(right);
}

/* Whether every loader can put this value in that variable. */
static bool is_plain(const symbol *holder, const expression *value)
{
    switch (value->kind) {
    case EXPRESSION_CONSTANT:
        return value->type->kind != TYPE_POINTER || value->bits == 0;
    case EXPRESSION_NAME:
        /* hipRTC takes the address of a function's own static for no constant. */
        return value->symbol->function ||
               (value->symbol->order < holder->order && !value->symbol->storage && value->symbol->scope <= FILE_SCOPE);
    case EXPRESSION_CAST:
        return is_plain(holder, value->left) &&
               (are_printed_alike(value->type->target, value->left->type->target) ||
                (value->type->target->kind == TYPE_VOID && value->left->kind != EXPRESSION_BINARY &&
                 value->left->kind != EXPRESSION_CAST && value->left->type->target->kind != TYPE_FUNCTION));
    case EXPRESSION_BINARY:
        return value->operation == OPERATION_ADD && !has_odd_stride(value->type) && is_plain(holder, value->left);
    case EXPRESSION_MEMBER:
        return is_printed_member(value->member) && is_plain(holder, value->left);
    default:
        return !value->left || is_plain(holder, value->left);
    }
}

/* The place of an initializer's part, which is only built if it is needed. */
typedef struct part_path {
    const struct part_path *outer;
    size_t index;
} part_path;

static expression *place_at(unit *source, symbol *variable, const part_path *way)
{
    return way ? part_of(source, place_at(source, variable, way->outer), way->index)
               : name_of(source, variable->place, variable);
}

static void link_parts(unit *source, symbol *variable, initializer *given, const part_path *way, statement_list *body)
{
    for (size_t k = 0; k < given->parts.count; k++) {
        if (given->parts.items[k]) {
            link_parts(source, variable, given->parts.items[k], &(part_path){way, k}, body);
        }
    }
    expression *value = given->value;
    if (!value || value->type->kind != TYPE_POINTER) {
        return;
    }
    /* PoCL fills in no address of data. */
    const bool may_be_plain =
        !source->is_for_opencl || value->kind == EXPRESSION_CONSTANT || value->type->target->kind == TYPE_FUNCTION;
    if (!given->is_linked && may_be_plain && is_plain(variable, value)) {
        return;
    }
    const token *at = value->place;
    given->is_linked = variable->is_linked = true;
    const type *pointer = derive(source->run, TYPE_POINTER, without(source->run, value->type, ALL_QUALIFIERS));
    expression *slot =
        indirect(source, at, cast(source, at, pointer, address_of(source, at, place_at(source, variable, way))));
    statement *set = new_statement(source, STATEMENT_EXPRESSION, at, assign(source, at, OPERATION_NONE, slot, value));
    statement *check = new_statement(source, STATEMENT_IF, at, binary(source, at, OPERATION_UNEQUAL, slot, value));
    check->body = new_block(source, at, (statement_list){set, set});
    add_statement(body, check);
}

static void link_all(unit *source, symbol_list statics, statement_list *body)
{
    for (size_t k = 0; k < statics.count; k++) {
        if (statics.items[k]->initial && holds_pointer(statics.items[k]->type)) {
            link_parts(source, statics.items[k], statics.items[k]->initial, NULL, body);
        }
    }
}

symbol *link_statics(unit *source)
{
    statement_list body = {0};
    link_all(source, source->statics, &body);
    link_all(source, source->inner_statics, &body);
    if (!body.first) {
        return NULL;
    }
    for (size_t k = 0; k < source->inner_statics.count; k++) { /* They move out, to where rq_link can name them. */
        symbol *moved = source->inner_statics.items[k];
        moved->name = fresh_word(source, moved->name->text);
        moved->scope = FILE_SCOPE;
        APPEND(source->run, source->statics, moved);
    }
    type *of = derive(source->run, TYPE_FUNCTION, basic_type(TYPE_VOID));
    of->signature = duplicate(source->run, &(signature){.is_prototype = true}, sizeof(signature));
    symbol *linker = new_variable(source, "rq_link", body.first->place, of);
    linker->kind = SYMBOL_FUNCTION;
    linker->function =
        duplicate(source->run, &(function){.body = new_block(source, linker->place, body)}, sizeof(function));
    APPEND(source->run, source->functions, linker);
    return linker;
}
