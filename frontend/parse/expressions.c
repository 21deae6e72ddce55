/* The grammar of operators. tree/operators.c has their meaning. */
#include "parser.h"

static expression *read_cast(parser *reader);

/* Shows an expression that was read from `first` on to whoever asked to see them. */
static expression *observed(parser *reader, token *first, expression *read)
{
    if (reader->source->observe && reader->body.function) {
        reader->source->observe(reader->source, (span){first, reader->at}, read);
    }
    return read;
}

/* The binary operator that a token spells, before `ending`. */
static operation operation_at(const token *at, const char *ending)
{
    const char *spelling = at->word->text;
    for (operation next = OPERATION_MULTIPLY; at->kind == TOKEN_PUNCTUATOR && next <= OPERATION_OR; next++) {
        const char *known = operators[next].spelling;
        if (*spelling == *known && starts_with(spelling, known) && same(spelling + strlen(known), ending)) {
            return next;
        }
    }
    return OPERATION_NONE;
}

/* ---- Postfix ---- */

expression *read_member(parser *reader, expression *whole)
{
    unit *source = reader->source;
    const token *name = expect_name(reader);
    if (whole->type->kind != TYPE_RECORD) {
        reject(source, name, "'%s' is asked of what is no struct or union", name->word->text);
    }
    require_complete(source, name, whole->type);
    for (const member *found = NULL; !found || !found->name; whole = member_of(source, name, whole, found)) {
        found = find_member(whole->type->record, name->word);
        if (!found) {
            reject(source, name, "there is no member '%s' here", name->word->text);
        }
    }
    return whole;
}

static expression *increment(parser *reader, const token *place, expression *operand)
{
    return assign(reader->source, place, is(place, "++") ? OPERATION_ADD : OPERATION_SUBTRACT, operand,
                  small_constant(reader->source, place, 1));
}

static expression *read_postfixes(parser *reader, token *first, expression *operand)
{
    unit *source = reader->source;
    for (;;) {
        observed(reader, first, operand);
        const token *place = reader->at;
        if (accept(reader, "[")) {
            expression *index = read_expression(reader);
            expect(reader, "]");
            operand = indirect(source, place, binary(source, place, OPERATION_ADD, operand, index));
        } else if (accept(reader, "(")) {
            operand = read_call(reader, operand->place, operand);
        } else if (accept(reader, ".")) {
            operand = read_member(reader, operand);
        } else if (accept(reader, "->")) {
            operand = read_member(reader, indirect(source, place, operand));
        } else if (accept(reader, "++") || accept(reader, "--")) {
            operand = increment(reader, place, operand);
            operand->gives_old_value = true;
        } else {
            return operand;
        }
    }
}

/* ---- Prefix ---- */

static bool is_type_next(const parser *reader)
{
    return is(reader->at, "(") && starts_type(reader->at + 1);
}

/* Reads `(type)`. What sets its run-time lengths goes in `lengths`. */
static const type *read_parenthesized_type(parser *reader, expression **lengths)
{
    expression *outer = swap_lengths(reader, NULL);
    advance(reader);
    const type *of = read_type_name(reader);
    expect(reader, ")");
    *lengths = swap_lengths(reader, outer);
    return of;
}

/* The variable that an expression is, though it be RQ_LOCAL. Otherwise NULL. */
static const symbol *whole_variable(const expression *asked)
{
    const expression *pointer = asked->kind == EXPRESSION_INDIRECT ? without_casts(asked->left) : NULL;
    if (pointer) {
        return pointer->kind == EXPRESSION_NAME ? pointer->symbol->local_variable : NULL;
    }
    return asked->kind == EXPRESSION_NAME ? asked->symbol : NULL;
}

static expression *read_measure(parser *reader, const token *place)
{
    unit *source = reader->source;
    expression *lengths = NULL, *operand = NULL;
    const type *of = NULL;
    token *first = reader->at;
    if (is_type_next(reader)) {
        of = read_parenthesized_type(reader, &lengths);
        operand = is(reader->at, "{") ? read_postfixes(reader, first, read_compound_literal(reader, first, of)) : NULL;
    } else {
        operand = read_cast(reader);
    }
    of = operand ? operand->type : of;
    if (is(place, "sizeof") && has_run_time_size(of)) {
        /* C evaluates such an operand, and it may hold the cast that sets a length. */
        lengths = operand ? cast(source, place, basic_type(TYPE_VOID), operand) : lengths;
        return comma(source, lengths, size_expression(source, place, of));
    }
    if (is(place, "sizeof")) {
        return size_expression(source, place, of);
    }
    uint32_t alignment = alignment_of(of);
    if (operand && whole_variable(operand) && whole_variable(operand)->alignment) {
        alignment = whole_variable(operand)->alignment;
    } else if (operand && operand->kind == EXPRESSION_MEMBER) {
        alignment = operand->member->alignment;
    }
    return integer_constant(source, place, basic_type(TYPE_UNSIGNED_LONG), alignment);
}

static expression *read_part(parser *reader, const token *place)
{
    unit *source = reader->source;
    expression *operand = read_cast(reader);
    if (operand->type->kind == TYPE_COMPLEX) {
        return complex_part(source, place, operand, is(place, "__imag__"));
    }
    return is(place, "__real__")
               ? operand
               : comma(source, operand, cast(source, place, operand->type, small_constant(source, place, 0)));
}

static expression *read_prefixed(parser *reader)
{
    unit *source = reader->source;
    const token *place = advance(reader);
    if (is(place, "sizeof") || is(place, "_Alignof")) {
        return read_measure(reader, place);
    }
    if (is(place, "__real__") || is(place, "__imag__")) {
        return read_part(reader, place);
    }
    if (is(place, "&&")) {
        refuse(source, place, "devices cannot take the address of a label: use a switch");
    }
    expression *operand = read_cast(reader);
    switch (place->word->text[1] ? 0 : place->word->text[0]) {
    case '&':
        return address_of(source, place, operand);
    case '*':
        return indirect(source, place, operand);
    case '+':
        return cast(source, place, unary(source, place, OPERATION_NEGATE, operand)->type, operand);
    case '-':
        return unary(source, place, OPERATION_NEGATE, operand);
    case '~':
        return unary(source, place, OPERATION_COMPLEMENT, operand);
    case '!':
        return unary(source, place, OPERATION_NOT, operand);
    default:
        return is(place, "__extension__") ? operand : increment(reader, place, operand);
    }
}

/* GNU C's cast to a union, which makes one from a value of a member's type. */
static expression *as_union(parser *reader, const token *place, const type *of, expression *value)
{
    unit *source = reader->source;
    for (size_t k = 0; k < of->record->members.count; k++) {
        if (are_compatible(of->record->members.items[k].type, value->type)) {
            expression *whole = new_temporary(reader, place, of);
            return comma(source, assign(source, place, OPERATION_NONE, part_of(source, whole, k), value), whole);
        }
    }
    reject(source, place, "this union has no member of that type");
}

static expression *read_after_type(parser *reader)
{
    unit *source = reader->source;
    token *place = reader->at;
    expression *lengths = NULL;
    const type *of = read_parenthesized_type(reader, &lengths);
    if (is(reader->at, "{")) {
        expression *literal = read_postfixes(reader, place, read_compound_literal(reader, place, of));
        return comma(source, lengths, literal);
    }
    expression *operand = value_of(source, read_cast(reader));
    if (is_union(of) && !are_compatible(of, operand->type)) {
        return as_union(reader, place, of, operand);
    }
    return comma(source, lengths, cast(source, place, of, of->kind == TYPE_VOID ? discard(operand) : operand));
}

static expression *read_cast(parser *reader)
{
    token *first = reader->at;
    const bool may_be_prefix = first->kind == TOKEN_PUNCTUATOR || first->word->keyword == KEYWORD_OTHER;
    expression *read = NULL;
    enter(reader);
    if (may_be_prefix &&
        is_one_of(first->word->text, "++ -- & * + - ~ ! && sizeof _Alignof __extension__ __real__ __imag__")) {
        read = observed(reader, first, read_prefixed(reader));
    } else if (is_type_next(reader)) {
        read = observed(reader, first, read_after_type(reader));
    } else {
        read = read_postfixes(reader, first, read_primary(reader));
    }
    leave(reader);
    return read;
}

/* ---- Infix ---- */

static expression *read_binary(parser *reader, precedence lowest)
{
    token *first = reader->at;
    expression *left = read_cast(reader);
    for (operation next; (next = operation_at(reader->at, "")) && operators[next].precedence >= lowest;) {
        const token *place = advance(reader);
        expression *right = read_binary(reader, operators[next].precedence + 1);
        left = observed(reader, first, binary(reader->source, place, next, left, right));
    }
    return left;
}

/* Counts the links of `a ? b : c ? d : ...` and of `a = b = ...`, which are read by recursion but do not nest. */
static void count_link(parser *reader)
{
    if (++reader->links > MAX_CHAIN) {
        refuse(reader->source, reader->at, "this expression chains more than %d operations: split it into statements",
               MAX_CHAIN);
    }
}

static expression *read_conditional(parser *reader)
{
    unit *source = reader->source;
    token *first = reader->at;
    expression *condition = read_binary(reader, PRECEDENCE_OR), *steps = NULL, *left = NULL;
    const token *place = reader->at;
    if (!accept(reader, "?")) {
        return condition;
    }
    count_link(reader);
    if (is(reader->at, ":")) {
        left = condition = hold(reader, &steps, condition);
    } else {
        enter(reader);
        left = read_expression(reader);
        leave(reader);
    }
    expect(reader, ":");
    expression *right = read_conditional(reader);
    reader->links--;
    return observed(reader, first, comma(source, steps, conditional(source, place, condition, left, right)));
}

expression *read_assignment(parser *reader)
{
    token *first = reader->at;
    expression *left = read_conditional(reader);
    const token *place = reader->at;
    const operation applied = operation_at(place, "=");
    if (!is(place, "=") && (!applied || applied > OPERATION_BIT_OR)) {
        return left;
    }
    advance(reader);
    count_link(reader);
    expression *right = read_assignment(reader);
    reader->links--;
    return observed(reader, first, assign(reader->source, place, applied, left, right));
}

expression *read_expression(parser *reader)
{
    token *first = reader->at;
    expression *read = read_assignment(reader);
    while (accept(reader, ",")) {
        expression *right = read_assignment(reader);
        read = observed(reader, first, comma(reader->source, discard(read), right));
    }
    return read;
}

expression *read_constant(parser *reader)
{
    const token *place = reader->at;
    expression *value = fold_fully(reader->source, value_of(reader->source, read_conditional(reader)));
    if (value->kind != EXPRESSION_CONSTANT || !is_integer(value->type)) {
        reject(reader->source, place, "expected an integer constant");
    }
    return value;
}
