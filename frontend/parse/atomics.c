/* Turns the statement after `#pragma omp atomic` into runq's own atomics. */
#include "parser.h"

/* What the statement does to its place. */
typedef struct atomic_update {
    expression *place, *operand;
    operation applied;    /* OPERATION_NONE for a write. */
    bool is_reversed;     /* As in `x = operand - x`. */
    bool gives_old_value; /* To a capture. */
} atomic_update;

static bool are_written_alike(const expression *left, const expression *right)
{
    if (!left || !right || left->kind != right->kind || left->operation != right->operation ||
        !are_written_alike(left->left, right->left) || !are_written_alike(left->right, right->right)) {
        return left == right;
    }
    switch (left->kind) {
    case EXPRESSION_CONSTANT:
        return is_floating(left->type) ? left->real == right->real : left->bits == right->bits;
    case EXPRESSION_NAME:
    case EXPRESSION_MINE:
        return left->symbol == right->symbol;
    case EXPRESSION_MEMBER:
        return left->member->name == right->member->name && left->member->offset == right->member->offset;
    case EXPRESSION_CONDITIONAL:
        return are_written_alike(left->condition, right->condition);
    case EXPRESSION_CALL:
        for (size_t k = 0; k < left->arguments->count; k++) {
            if (left->arguments->count != right->arguments->count ||
                !are_written_alike(left->arguments->items[k], right->arguments->items[k])) {
                return false;
            }
        }
        return true;
    default:
        return left->left != NULL;
    }
}

static _Noreturn void refuse_form(parser *reader, const token *place)
{
    refuse(reader->source, place,
           "'#pragma omp atomic' needs one of OpenMP's forms, such as 'x += value', 'x = x * value' or 'old = x++'");
}

static atomic_update read_update(parser *reader, const token *place, const expression *written, bool may_write)
{
    if (written->kind != EXPRESSION_ASSIGN) {
        refuse_form(reader, place);
    }
    atomic_update found = {written->left, written->right, written->operation, false, written->gives_old_value};
    const expression *value = without_casts(written->right);
    if (!found.applied && value->kind == EXPRESSION_BINARY && value->operation <= OPERATION_BIT_OR) {
        found.is_reversed = !are_written_alike(without_casts(value->left), found.place);
        if (!found.is_reversed || are_written_alike(without_casts(value->right), found.place)) {
            found.applied = value->operation;
            found.operand = found.is_reversed ? value->left : value->right;
        }
    }
    if (!found.applied && !may_write) {
        refuse_form(reader, place);
    }
    return found;
}

/* ---- Writing it out ---- */

static expression *call_atomic(parser *reader, const token *place, const char *name, expression *address,
                               expression *first, expression *second)
{
    expression *arguments[] = {address, first, second};
    return call_function(reader, place, name_of(reader->source, place, word_for(reader->source, name)->built_in),
                         (expression_list){arguments, second ? 3 : 2, 0});
}

static expression *read_afresh(unit *source, expression *address)
{
    const type *fresh =
        derive(source->run, TYPE_POINTER, qualified(source->run, address->type->target, QUALIFIER_VOLATILE));
    expression *read = indirect(source, address->place, cast(source, address->place, fresh, address));
    read->is_atomic_read = true;
    return read;
}

static expression *updated(unit *source, const atomic_update *update, expression *old)
{
    expression *value = update->operand;
    if (update->applied) {
        value = binary(source, old->place, update->applied, update->is_reversed ? value : old,
                       update->is_reversed ? old : value);
    }
    return convert(source, value, update->place->type);
}

/* do { old = seen; seen = compare_exchange(address, old, updated(old)); } while (their bits differ); */
static expression *retry_until_alone(parser *reader, const atomic_update *update, expression *address, expression *old)
{
    unit *source = reader->source;
    const token *place = address->place;
    expression *seen = new_temporary(reader, place, old->type);
    expression *attempt =
        call_atomic(reader, place, "rq_atomic_compare_exchange", address, old, updated(source, update, old));
    statement *loop = new_statement(source, STATEMENT_DO, place, NULL);
    loop->value = is_floating(old->type) ? call_built_in(source, place, "rq_bits_differ", seen, old, NULL)
                                         : binary(source, place, OPERATION_UNEQUAL, seen, old);
    loop->body = new_block(source, place, (statement_list){0});
    add_statement(&loop->body->inner, new_statement(source, STATEMENT_EXPRESSION, place,
                                                    comma(source, assign(source, place, OPERATION_NONE, old, seen),
                                                          assign(source, place, OPERATION_NONE, seen, attempt))));
    expression *whole = new_expression(source, EXPRESSION_STATEMENTS, place, basic_type(TYPE_VOID), NULL, NULL);
    whole->body = new_block(source, place, (statement_list){loop, loop});
    return comma(source, assign(source, place, OPERATION_NONE, seen, read_afresh(source, address)), whole);
}

/* Makes the update, and gives the value that a capture takes. */
static expression *apply_update(parser *reader, atomic_update *update)
{
    unit *source = reader->source;
    const token *place = update->place->place;
    const type *of = update->place->type;
    expression *steps = NULL, *old = new_temporary(reader, place, of), *exchange = NULL;
    update->operand = hold(reader, &steps, update->operand);
    expression *address = hold(reader, &steps, address_of(source, place, update->place));

    const bool adds =
        update->applied == OPERATION_ADD || (update->applied == OPERATION_SUBTRACT && !update->is_reversed);
    if (!update->applied) {
        exchange = call_atomic(reader, place, "rq_atomic_exchange", address, update->operand, NULL);
    } else if (adds && (is_integer(update->operand->type) || update->operand->type->kind == of->kind)) {
        const type *wrapping = is_integer(of) ? integer_of_size(size_of(of), false) : of;
        expression *term = convert(source, update->operand, wrapping);
        term = update->applied == OPERATION_ADD ? term : unary(source, place, OPERATION_NEGATE, term);
        exchange = call_atomic(reader, place, "rq_atomic_add", address, term, NULL);
    }
    steps = comma(source, steps,
                  exchange ? assign(source, place, OPERATION_NONE, old, exchange)
                           : retry_until_alone(reader, update, address, old));
    return comma(source, steps, update->gives_old_value ? old : updated(source, update, old));
}

/* ---- The forms ---- */

/* `{v = x; x += 1;}` or `{x += 1; v = x;}`. Returns the assignment to v. */
static expression *read_capture_block(parser *reader, const statement *block, atomic_update *update)
{
    const statement *first = block->inner.first, *second = first ? first->next : NULL;
    if (!second || second->next || first->kind != STATEMENT_EXPRESSION || second->kind != STATEMENT_EXPRESSION ||
        first->value->kind != EXPRESSION_ASSIGN || second->value->kind != EXPRESSION_ASSIGN) {
        refuse_form(reader, block->place);
    }
    const bool reads_first =
        !first->value->operation && are_written_alike(without_casts(first->value->right), second->value->left);
    expression *capture = (reads_first ? first : second)->value;
    *update = read_update(reader, block->place, (reads_first ? second : first)->value, reads_first);
    update->gives_old_value = reads_first;
    if (capture->operation || !are_written_alike(without_casts(capture->right), update->place)) {
        refuse_form(reader, block->place);
    }
    return capture;
}

statement *make_atomic(parser *reader, const token *place, statement_list read)
{
    unit *source = reader->source;
    const atomic_form form = place->pragmas->next.atomic;
    statement *given = read.first;
    atomic_update update = {0};
    expression *capture = NULL;
    if (given && given->kind == STATEMENT_BLOCK && form == ATOMIC_CAPTURE) {
        capture = read_capture_block(reader, given, &update);
    } else if (!given || given->kind != STATEMENT_EXPRESSION || given->value->kind != EXPRESSION_ASSIGN) {
        refuse_form(reader, place);
    } else if (form == ATOMIC_READ) {
        capture = given->value;
        update.place = without_casts(capture->right);
    } else if (form == ATOMIC_CAPTURE) {
        capture = given->value;
        update = read_update(reader, place, without_casts(capture->right), false);
    } else {
        update = read_update(reader, place, given->value, form == ATOMIC_WRITE);
    }

    const symbol *variable = variable_under(update.place);
    if (variable && !variable->is_static) {
        return given; /* No other thread has it. */
    }
    const type *of = update.place->type;
    if (!(is_integer(of) || is_floating(of)) || size_of(of) < 4 || size_of(of) > 8 || is_bit_field(update.place)) {
        refuse(source, place, "in a kernel, '#pragma omp atomic' works on 32- and 64-bit integers, float and double");
    }
    expression *value = form == ATOMIC_READ ? read_afresh(source, address_of(source, place, update.place))
                                            : apply_update(reader, &update);
    return new_statement(source, STATEMENT_EXPRESSION, place,
                         capture ? assign(source, place, capture->operation, capture->left, value) : value);
}
