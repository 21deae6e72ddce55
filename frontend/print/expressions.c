/* Prints lowered expressions, with each conversion written out. */
#include "lower.h"
#include "print.h"

#include <math.h>

/* Whether a cast of a pointer adds only const or restrict, which neither C nor C++ needs written. */
static bool is_needless(printer *out, const expression *conversion)
{
    context *run = out->source->run;
    const type *from = conversion->left->type, *to = conversion->type;
    if (from->kind != TYPE_POINTER || to->kind != TYPE_POINTER) {
        return false;
    }
    const unsigned added = to->target->qualifiers & ~(unsigned)QUALIFIER_VOLATILE;
    const type *target = from->target->kind == TYPE_ARRAY ? from->target : qualified(run, from->target, added);
    return from->target == to->target || same(spell_cast(out, derive(run, TYPE_POINTER, target)), spell_cast(out, to));
}

/* What is left to print of an expression: an array stands for its first item's address. */
static const expression *visible(printer *out, const expression *printed)
{
    while (printed->kind == EXPRESSION_DECAY || (printed->kind == EXPRESSION_CAST && is_needless(out, printed))) {
        printed = printed->left;
    }
    return printed;
}

static bool is_subscript(const expression *printed)
{
    return printed->kind == EXPRESSION_INDIRECT && printed->left->kind == EXPRESSION_BINARY &&
           printed->left->operation == OPERATION_ADD;
}

static precedence precedence_of(const expression *printed)
{
    switch (printed->kind) {
    case EXPRESSION_CONSTANT: {
        const bool is_word = printed->type->kind != TYPE_POINTER && !is_negative(printed) &&
                             (!is_floating(printed->type) || isfinite(printed->real));
        return is_word ? PRECEDENCE_POSTFIX : PRECEDENCE_PREFIX;
    }
    case EXPRESSION_INDIRECT:
        return is_subscript(printed) ? PRECEDENCE_POSTFIX : PRECEDENCE_PREFIX;
    case EXPRESSION_ADDRESS:
    case EXPRESSION_CAST:
        return PRECEDENCE_PREFIX;
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
        return operators[printed->operation].precedence;
    case EXPRESSION_ASSIGN:
        return printed->gives_old_value ? PRECEDENCE_POSTFIX : PRECEDENCE_ASSIGN;
    case EXPRESSION_CONDITIONAL:
        return PRECEDENCE_CONDITIONAL;
    case EXPRESSION_COMMA:
        return PRECEDENCE_COMMA;
    default:
        return PRECEDENCE_POSTFIX;
    }
}

/* An operand that starts with a minus gets parentheses, so that no reader takes it for a subtraction or a decrement. */
static void print_prefixed(printer *out, const char *prefix, const expression *operand)
{
    operand = visible(out, operand);
    const bool has_minus =
        operand->kind == EXPRESSION_CONSTANT ? is_negative(operand) : operand->operation == OPERATION_NEGATE;
    put(&out->page, "%s", prefix);
    print_expression(out, operand, has_minus ? PRECEDENCE_POSTFIX : PRECEDENCE_PREFIX);
}

/* A device's `char` may not be the host's, so a conversion in which its sign counts names that. */
static void print_cast(printer *out, const expression *conversion)
{
    const type *from = conversion->left->type, *to = conversion->type;
    const bool widens = from->kind == TYPE_CHAR && is_scalar(to) && size_of(to) > 1;
    const char *sign = "";
    if (out->reader != FOR_HOST && (widens || (to->kind == TYPE_CHAR && is_floating(from)))) {
        sign = is_signed(widens ? from : to) ? "(signed char)" : "(unsigned char)";
    }
    print_prefixed(out, format(out->source->run, "(%s)%s", spell_cast(out, to), sign), conversion->left);
}

static void print_infix(printer *out, const expression *printed, precedence left, const char *between, precedence right)
{
    print_expression(out, printed->left, left);
    put(&out->page, "%s", between);
    print_expression(out, printed->right, right);
}

/* In parentheses, since it may hold commas and be a macro's argument. */
static void print_literal(printer *out, const type *of, const initializer *given)
{
    put(&out->page, out->reader == FOR_DEVICE ? "(RQ_LITERAL(%s)" : "((%s)", spell_cast(out, of));
    print_initializer(out, of, given);
    put(&out->page, ")");
}

static void print_name(printer *out, const expression *printed)
{
    put(&out->page, printed->left ? "RQ_MINE(%s, " : "%s", spell_symbol(out, printed->symbol));
    if (printed->left) {
        print_expression(out, printed->left, PRECEDENCE_ASSIGN);
        put(&out->page, ")");
    }
}

static void print_member(printer *out, const expression *printed)
{
    const expression *whole = printed->left;
    const bool has_arrow = whole->kind == EXPRESSION_INDIRECT && !is_subscript(whole);
    print_expression(out, has_arrow ? whole->left : whole, PRECEDENCE_POSTFIX);
    put(&out->page, "%s%s", has_arrow ? "->" : ".", spell_member(out, whole->type->record, printed->member));
}

static void print_indirection(printer *out, const expression *printed)
{
    if (printed->is_atomic_read && out->reader == FOR_HOST) {
        put(&out->page, "rq_atomic_read(");
        print_expression(out, printed->left, PRECEDENCE_ASSIGN);
        put(&out->page, ")");
    } else if (is_subscript(printed)) {
        print_infix(out, printed->left, PRECEDENCE_POSTFIX, "[", PRECEDENCE_ASSIGN);
        put(&out->page, "]");
    } else {
        print_prefixed(out, "*", printed->left);
    }
}

static void print_address(printer *out, const expression *printed)
{
    const symbol *named = printed->left->kind == EXPRESSION_NAME ? printed->left->symbol : NULL;
    if (named && named->is_provided && out->reader == FOR_HOST) {
        put(&out->page, "&rq_host_%s", named->name->text);
    } else {
        print_prefixed(out, "&", printed->left);
    }
}

static void print_call(printer *out, const expression *call)
{
    const symbol *callee = callee_of(call);
    const role played = callee ? callee->function->role : ROLE_PLAIN;
    if (played == ROLE_ON_DEVICE && out->reader == FOR_HOST) {
        put(&out->page, "RQ_ON_DEVICE");
        return;
    }
    out->has_stack_checks |= played == ROLE_CHECK_STACK;
    print_expression(out, call->left, PRECEDENCE_POSTFIX);
    put(&out->page, call->left->needs_no_lock && out->reader == FOR_HOST ? "_unlocked(" : "(");
    const bool has_thread = out->reader == FOR_OPENCL && callee && takes_thread(callee);
    put(&out->page, has_thread ? "rq_self" : "");
    for (size_t k = 0; k < call->arguments->count; k++) {
        put_bytes(&out->page, ", ", k > 0 || has_thread ? 2 : 0);
        print_expression(out, call->arguments->items[k], PRECEDENCE_ASSIGN);
    }
    put(&out->page, ")");
}

static bool is_product(const expression *asked)
{
    return asked->kind == EXPRESSION_BINARY && asked->operation == OPERATION_MULTIPLY;
}

static void print_argument(printer *out, const expression *passed, bool is_negated, const char *after)
{
    if (is_negated) {
        print_prefixed(out, "-", passed);
    } else {
        print_expression(out, passed, PRECEDENCE_ASSIGN);
    }
    put(&out->page, "%s", after);
}

/* A sum is fused with a product that is written in it, and with no other. Of two, it takes the first. */
static void print_sum_with_fusing_spelled(printer *out, const expression *sum)
{
    const char *suffix = sum->type->kind == TYPE_FLOAT ? "f" : "";
    const bool subtracts = sum->operation == OPERATION_SUBTRACT, is_left = is_product(sum->left);
    if (is_left || is_product(sum->right)) {
        const expression *product = is_left ? sum->left : sum->right;
        put(&out->page, "rq_multiply_add%s(", suffix);
        print_argument(out, product->left, subtracts && !is_left, ", ");
        print_argument(out, product->right, false, ", ");
        print_argument(out, is_left ? sum->right : sum->left, subtracts && is_left, ")");
    } else {
        put(&out->page, "rq_rounded_sum%s(", suffix);
        print_argument(out, sum->left, false, ", ");
        print_argument(out, sum->right, subtracts, ")");
    }
}

static void print_product_with_zero(printer *out, const expression *product)
{
    put(&out->page, "__extension__({ __auto_type rq_factor = ");
    print_argument(out, product->left->kind == EXPRESSION_CONSTANT ? product->right : product->left, false,
                   "; RQ_TIMES_ZERO(rq_factor); })");
}

static void print_operation(printer *out, const expression *printed)
{
    context *run = out->source->run;
    const operator_syntax *syntax = &operators[printed->operation];
    if (out->reader == FOR_DEVICE && out->function && out->function->spells_fusing &&
        printed->kind == EXPRESSION_BINARY && adds_or_subtracts(printed) && is_floating(printed->type)) {
        print_sum_with_fusing_spelled(out, printed);
    } else if (out->reader == FOR_HOST && out->source->is_fast && printed->kind == EXPRESSION_BINARY &&
               multiplies_by_zero(printed)) {
        print_product_with_zero(out, printed);
    } else if (printed->kind == EXPRESSION_UNARY) {
        print_prefixed(out, syntax->spelling, printed->left);
    } else if (printed->kind == EXPRESSION_BINARY) {
        const bool may_chain = syntax->precedence != PRECEDENCE_ORDER; /* clang 21 takes `a < b < c` for a mistake. */
        print_infix(out, printed, syntax->precedence + !may_chain, format(run, " %s ", syntax->spelling),
                    syntax->precedence + 1);
    } else if (printed->gives_old_value) {
        print_expression(out, printed->left, PRECEDENCE_POSTFIX);
        put(&out->page, printed->operation == OPERATION_ADD ? "++" : "--");
    } else {
        print_infix(out, printed, PRECEDENCE_PREFIX, format(run, " %s= ", syntax->spelling), PRECEDENCE_ASSIGN);
    }
}

static void print_bare(printer *out, const expression *printed)
{
    switch (printed->kind) {
    case EXPRESSION_CONSTANT:
    case EXPRESSION_STRING:
        print_constant(out, printed);
        break;
    case EXPRESSION_NAME:
    case EXPRESSION_MINE:
        print_name(out, printed);
        break;
    case EXPRESSION_LITERAL:
        print_literal(out, printed->type, printed->symbol->initial);
        break;
    case EXPRESSION_COMPLEX:
        print_literal(out, printed->type, single_value(out->source, copy_expression(out->source, printed)));
        break;
    case EXPRESSION_MEMBER:
        print_member(out, printed);
        break;
    case EXPRESSION_INDIRECT:
        print_indirection(out, printed);
        break;
    case EXPRESSION_ADDRESS:
        print_address(out, printed);
        break;
    case EXPRESSION_CAST:
        print_cast(out, printed);
        break;
    case EXPRESSION_CONDITIONAL:
        print_expression(out, printed->condition, PRECEDENCE_OR);
        put(&out->page, " ? ");
        print_infix(out, printed, PRECEDENCE_ASSIGN, " : ", PRECEDENCE_CONDITIONAL);
        break;
    case EXPRESSION_COMMA:
        print_infix(out, printed, PRECEDENCE_COMMA, ", ", PRECEDENCE_ASSIGN);
        break;
    case EXPRESSION_CALL:
        print_call(out, printed);
        break;
    default:
        print_operation(out, printed);
    }
}

void print_expression(printer *out, const expression *printed, precedence least)
{
    printed = visible(out, printed);
    const bool needs_parentheses = precedence_of(printed) < least;
    if (printed->kind <= EXPRESSION_MINE) {
        continue_line(out, printed->place);
    }
    put_bytes(&out->page, "(", needs_parentheses);
    print_bare(out, printed);
    put_bytes(&out->page, ")", needs_parentheses);
}
