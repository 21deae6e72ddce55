/* C's rules for conversions and operators. Each function checks its operands, converts them, and folds its result. */
#include "unit.h"

#include <stdarg.h>

static const type *plain(unit *source, const type *of)
{
    return without(source->run, of, ALL_QUALIFIERS);
}

static expression *converted(unit *source, const token *place, const type *to, expression *operand)
{
    return fold(source, new_expression(source, EXPRESSION_CAST, place, plain(source, to), operand, NULL));
}

/* ---- Conversions ---- */

/* The bit-field whose value an expression has, or NULL. */
static const member *bit_field_of(const expression *asked)
{
    while (asked->kind == EXPRESSION_COMMA) {
        asked = asked->right;
    }
    if (asked->kind == EXPRESSION_ASSIGN) {
        asked = asked->left;
    }
    return is_bit_field(asked) ? asked->member : NULL;
}

expression *value_of(unit *source, expression *operand)
{
    const type *of = operand->type;
    if (of->kind == TYPE_FUNCTION) {
        return address_of(source, operand->place, operand);
    }
    if (of->kind == TYPE_ARRAY) {
        if (variable_under(operand)) {
            variable_under(operand)->may_change = true;
        }
        const type *pointer = derive(source->run, TYPE_POINTER, of->target);
        return new_expression(source, EXPRESSION_DECAY, operand->place, pointer, operand, NULL);
    }
    const member *field = bit_field_of(operand);
    if (!field) {
        return operand;
    }
    /* gcc would compute a field that is wider than int in its own width. Every other compiler takes its type. */
    const type *computed = field->width < 32 ? basic_type(TYPE_INT) : promoted(of);
    return converted(source, operand->place, field->width == 32 ? integer_of_size(4, is_signed(of)) : computed,
                     operand);
}

/* `long double` passes here, since constants of it are folded. */
static void require_known_type(unit *source, const expression *operand)
{
    if (operand->type->kind == TYPE_FOREIGN) {
        require_device_type(source, operand->place, operand->type);
    }
}

static bool can_cast(const type *from, const type *to)
{
    if (from->kind == TYPE_POINTER || to->kind == TYPE_POINTER) {
        return (from->kind == TYPE_POINTER || is_integer(from)) && (to->kind == TYPE_POINTER || is_integer(to));
    }
    if (from->kind == TYPE_RECORD || to->kind == TYPE_RECORD) {
        return are_compatible(from, to);
    }
    return (is_arithmetic(from) || from->kind == TYPE_FOREIGN) && (is_arithmetic(to) || to->kind == TYPE_FOREIGN);
}

expression *cast(unit *source, const token *place, const type *to, expression *operand)
{
    operand = value_of(source, operand);
    if (to->kind != TYPE_VOID && !can_cast(operand->type, to)) {
        reject(source, place, "this value cannot be converted to the type that is needed here");
    }
    return converted(source, place, to, operand);
}

expression *convert(unit *source, expression *operand, const type *to)
{
    operand = value_of(source, operand);
    if (to->kind == TYPE_RECORD) {
        require_complete(source, operand->place, to);
    }
    if (to->kind != TYPE_POINTER && are_compatible(operand->type, to)) {
        return operand;
    }
    return cast(source, operand->place, to, operand);
}

expression *condition_of(unit *source, expression *operand)
{
    operand = value_of(source, operand);
    require_known_type(source, operand);
    if (!is_scalar(operand->type)) {
        reject(source, operand->place, "a condition must be a number or a pointer");
    }
    return operand->type->kind == TYPE_COMPLEX ? convert(source, operand, basic_type(TYPE_BOOL)) : operand;
}

/* A number in that real type, which stays complex if it is. */
static expression *with_precision(unit *source, expression *operand, const type *real)
{
    const bool is_complex = operand->type->kind == TYPE_COMPLEX;
    return convert(source, operand, is_complex ? derive(source->run, TYPE_COMPLEX, real) : real);
}

static const type *common_type(unit *source, const type *left, const type *right)
{
    const type *real = common_real_type(left, right);
    return left->kind == TYPE_COMPLEX || right->kind == TYPE_COMPLEX ? derive(source->run, TYPE_COMPLEX, real) : real;
}

/* The type in which two pointers, or a pointer and an integer, meet. */
static const type *common_pointer(unit *source, const expression *left, const expression *right)
{
    if (left->type->kind != TYPE_POINTER || (right->type->kind == TYPE_POINTER && is_null_constant(left))) {
        return plain(source, right->type);
    }
    if (right->type->kind != TYPE_POINTER || is_null_constant(right)) {
        return plain(source, left->type);
    }
    const type *one = left->type->target, *other = right->type->target;
    const type *target = is_complete(one) && !(has_run_time_size(one) && is_complete(other)) ? one : other;
    if (!are_compatible(one, other)) {
        target = basic_type(TYPE_VOID);
    }
    const unsigned qualifiers = item_type(one)->qualifiers | item_type(other)->qualifiers;
    return derive(source->run, TYPE_POINTER, qualified(source->run, target, qualifiers));
}

/* ---- Operators ---- */

static expression *operated(unit *source, const token *place, operation applied, const type *of, expression *left,
                            expression *right)
{
    expression *made = new_expression(source, right ? EXPRESSION_BINARY : EXPRESSION_UNARY, place, of, left, right);
    made->operation = applied;
    return fold(source, made);
}

static _Noreturn void reject_operands(unit *source, const token *place, operation applied)
{
    reject(source, place, "'%s' cannot take operands of these types", operators[applied].spelling);
}

expression *unary(unit *source, const token *place, operation applied, expression *operand)
{
    if (applied == OPERATION_NOT) {
        return operated(source, place, applied, basic_type(TYPE_INT), condition_of(source, operand), NULL);
    }
    operand = value_of(source, operand);
    require_known_type(source, operand);
    if (!is_arithmetic(operand->type) || (applied == OPERATION_COMPLEMENT && is_floating(operand->type))) {
        reject_operands(source, place, applied);
    }
    const type *of = plain(source, promoted(operand->type));
    return operated(source, place, applied, of, convert(source, operand, of), NULL);
}

static expression *with_pointer(unit *source, const token *place, operation applied, expression *left,
                                expression *right)
{
    if (applied == OPERATION_ADD && is_integer(left->type)) {
        expression *sum = with_pointer(source, place, applied, right, left);
        sum->is_swapped = true;
        return sum;
    }
    const bool moves = applied == OPERATION_ADD || applied == OPERATION_SUBTRACT;
    if (moves && left->type->kind == TYPE_POINTER) {
        size_expression(source, place, left->type->target);
        if (is_integer(right->type)) {
            const type *count = size_of(right->type) > 8 ? basic_type(TYPE_LONG) : promoted(right->type);
            return operated(source, place, applied, plain(source, left->type), left, convert(source, right, count));
        }
    }
    const bool subtracts = applied == OPERATION_SUBTRACT && left->type->kind == right->type->kind &&
                           are_compatible(left->type->target, right->type->target);
    if (!subtracts && applied < OPERATION_LESS) {
        reject_operands(source, place, applied);
    }
    const type *common = common_pointer(source, left, right);
    return operated(source, place, applied, basic_type(subtracts ? TYPE_LONG : TYPE_INT), convert(source, left, common),
                    convert(source, right, common));
}

static bool takes_integers_alone(operation applied)
{
    return applied == OPERATION_REMAINDER || (applied >= OPERATION_SHIFT_LEFT && applied <= OPERATION_BIT_OR);
}

expression *binary(unit *source, const token *place, operation applied, expression *left, expression *right)
{
    if (applied == OPERATION_AND || applied == OPERATION_OR) {
        return operated(source, place, applied, basic_type(TYPE_INT), condition_of(source, left),
                        condition_of(source, right));
    }
    left = value_of(source, left);
    right = value_of(source, right);
    require_known_type(source, left);
    require_known_type(source, right);
    if (left->type->kind == TYPE_POINTER || right->type->kind == TYPE_POINTER) {
        return with_pointer(source, place, applied, left, right);
    }
    if (!is_arithmetic(left->type) || !is_arithmetic(right->type)) {
        reject_operands(source, place, applied);
    }

    const type *common = common_type(source, left->type, right->type);
    const bool orders = applied >= OPERATION_LESS && applied <= OPERATION_AT_LEAST;
    if ((takes_integers_alone(applied) && !is_integer(common)) || (orders && common->kind == TYPE_COMPLEX)) {
        reject_operands(source, place, applied);
    }
    if (applied == OPERATION_SHIFT_LEFT || applied == OPERATION_SHIFT_RIGHT) {
        return operated(source, place, applied, promoted(left->type), convert(source, left, promoted(left->type)),
                        convert(source, right, promoted(right->type)));
    }
    return operated(source, place, applied, applied >= OPERATION_LESS ? basic_type(TYPE_INT) : common,
                    with_precision(source, left, real_type(common)), with_precision(source, right, real_type(common)));
}

expression *assign(unit *source, const token *place, operation applied, expression *left, expression *right)
{
    if (!is_lvalue(left) || left->type->kind == TYPE_ARRAY || left->type->kind == TYPE_FUNCTION) {
        reject(source, place, "this cannot be assigned to");
    }
    require_complete(source, place, left->type);
    if (variable_under(left)) {
        variable_under(left)->may_change = true;
    }
    if (applied == OPERATION_NONE) {
        right = convert(source, right, left->type);
    } else {
        right = value_of(source, right);
        if (right->type->kind == TYPE_POINTER) {
            reject_operands(source, place, applied);
        }
        right = binary(source, place, applied, left, right)->right;
    }
    expression *made = new_expression(source, EXPRESSION_ASSIGN, place, plain(source, left->type), left, right);
    made->operation = applied;
    return made;
}

expression *conditional(unit *source, const token *place, expression *condition, expression *left, expression *right)
{
    left = value_of(source, left);
    right = value_of(source, right);
    const type *of = plain(source, left->type->kind == TYPE_VOID ? left->type : right->type);
    if (is_arithmetic(left->type) && is_arithmetic(right->type)) {
        of = common_type(source, left->type, right->type);
    } else if (of->kind != TYPE_VOID && (left->type->kind == TYPE_POINTER || right->type->kind == TYPE_POINTER)) {
        of = common_pointer(source, left, right);
    }
    expression *made = new_expression(source, EXPRESSION_CONDITIONAL, place, of, convert(source, left, of),
                                      convert(source, right, of));
    made->condition = condition_of(source, condition);
    adopt(source, made, made->condition);
    made = fold(source, made);
    return made->type->qualifiers ? converted(source, place, of, made) : made;
}

expression *comma(unit *source, expression *left, expression *right)
{
    if (!left) {
        return right;
    }
    right = bit_field_of(right) ? right : value_of(source, right); /* Whoever uses the comma's value promotes it. */
    return new_expression(source, EXPRESSION_COMMA, right->place, plain(source, right->type), value_of(source, left),
                          right);
}

expression *complex_of(unit *source, const token *place, const type *part, expression *real, expression *imaginary)
{
    return new_expression(source, EXPRESSION_COMPLEX, place, derive(source->run, TYPE_COMPLEX, basic_type(part->kind)),
                          convert(source, real, part), convert(source, imaginary, part));
}

/* ---- Calls ---- */

/* An argument that no parameter gives a type. */
static expression *promoted_argument(unit *source, expression *given)
{
    given = value_of(source, given);
    require_complete(source, given->place, given->type);
    return convert(source, given, given->type->kind == TYPE_FLOAT ? basic_type(TYPE_DOUBLE) : promoted(given->type));
}

expression *call(unit *source, const token *place, expression *callee, expression_list arguments)
{
    callee = value_of(source, callee);
    if (callee->type->kind != TYPE_POINTER || callee->type->target->kind != TYPE_FUNCTION) {
        reject(source, place, "this is not a function");
    }
    const type *called = callee->type->target;
    const signature *takes = called->signature;
    if (takes->is_prototype && (arguments.count < takes->parameters.count ||
                                (arguments.count > takes->parameters.count && !takes->is_variadic))) {
        reject(source, place, "this call has %zu arguments, and the function takes %zu", arguments.count,
               takes->parameters.count);
    }
    if (called->target->kind != TYPE_VOID) {
        require_complete(source, place, called->target);
    }
    if (callee->kind == EXPRESSION_ADDRESS) {
        callee = callee->left;
    }

    expression *made = new_expression(source, EXPRESSION_CALL, place, plain(source, called->target), callee, NULL);
    made->arguments = allocate(source->run, sizeof *made->arguments);
    for (size_t k = 0; k < arguments.count; k++) {
        expression *passed = takes->is_prototype && k < takes->parameters.count
                                 ? convert(source, arguments.items[k], takes->parameters.items[k]->type)
                                 : promoted_argument(source, arguments.items[k]);
        APPEND(source->run, *made->arguments, passed);
        adopt(source, made, passed);
    }
    return made;
}

expression *call_built_in(unit *source, const token *place, const char *name, ...)
{
    expression_list arguments = {0};
    va_list given;
    va_start(given, name);
    for (expression *next; (next = va_arg(given, expression *));) {
        APPEND(source->run, arguments, next);
    }
    va_end(given);
    return call(source, place, name_of(source, place, word_for(source, name)->built_in), arguments);
}
