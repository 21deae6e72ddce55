/* C's rules for the expressions that stand for an object, and for sizes. */
#include "unit.h"

bool is_fed_with_index(const mechanism *fed)
{
    return fed->sums || (fed->name->is_provided && strstr(fed->name->name->text, "loc_"));
}

const char *feeder_of(context *run, const mechanism *fed)
{
    if (fed->name->scope != BUILT_IN_SCOPE) {
        return format(run, "%s_combine", fed->name->name->text); /* `combine` may not be declared yet. */
    }
    return is_fed_with_index(fed) ? "rq_combine_at" : "rq_combine";
}

void require_complete(unit *source, const token *place, const type *of)
{
    if (is_complete(of)) {
        return;
    }
    const word *tag = of->kind == TYPE_RECORD ? of->record->name : NULL;
    const mechanism *reducer = tag ? of->record->mechanism : NULL;
    if (reducer) {
        refuse(source, place,
               "the reducer '%s' cannot be read, assigned or copied: feed it through its pointer, with "
               "%s(reducer, value%s)",
               tag->text, feeder_of(source->run, reducer), is_fed_with_index(reducer) ? ", index" : "");
    }
    if (tag && tag->failure) {
        raise_for_use(source, tag->failure, place, tag->text);
    }
    reject(source, place, "this needs a type whose size is known");
}

/* What to write in place of a type that devices lack, by a word of its description. */
static const char *instead_of(const char *missing)
{
    static const char *const advice[][2] = {
        {"_Atomic", "use a plain integer, float or double, with rq_atomic_add and its kin"},
        {"vector", "use an array in a struct, or the library's switch for portable code"},
        {"arguments", "a variadic function cannot read them, so pass an array and its length"},
        {"complex", "use float _Complex, double _Complex or a struct"},
        {"16-bit", "keep the bits in a uint16_t, and compute in float"},
    };
    for (size_t k = 0; k < sizeof advice / sizeof *advice; k++) {
        if (strstr(missing, advice[k][0])) {
            return advice[k][1];
        }
    }
    return "use double, and write constants with no suffix";
}

void require_device_type(unit *source, const token *place, const type *of)
{
    const char *missing = missing_on_devices(of);
    if (missing) {
        refuse(source, place, "devices have no %s: %s", missing, instead_of(missing));
    }
}

expression *size_expression(unit *source, const token *place, const type *of)
{
    const type *size_type = basic_type(TYPE_UNSIGNED_LONG);
    if (!has_run_time_size(of)) {
        if (of->kind != TYPE_VOID && of->kind != TYPE_FUNCTION) {
            require_complete(source, place, of);
        }
        return integer_constant(source, place, size_type, size_of(of));
    }
    expression *length = of->length_variable ? name_of(source, place, of->length_variable)
                                             : integer_constant(source, place, size_type, of->length);
    return binary(source, place, OPERATION_MULTIPLY, length, size_expression(source, place, of->target));
}

expression *indirect(unit *source, const token *place, expression *pointer)
{
    pointer = value_of(source, pointer);
    if (pointer->type->kind != TYPE_POINTER) {
        reject(source, place, "'%s' needs a pointer", place->word->text);
    }
    if (pointer->kind == EXPRESSION_ADDRESS && pointer->type->target->kind == TYPE_FUNCTION) {
        return pointer->left;
    }
    return new_expression(source, EXPRESSION_INDIRECT, place, pointer->type->target, pointer, NULL);
}

expression *address_of(unit *source, const token *place, expression *operand)
{
    if (!is_lvalue(operand) || is_bit_field(operand)) {
        reject(source, place, "this has no address");
    }
    const type *pointer = derive(source->run, TYPE_POINTER, operand->type);
    if (operand->kind == EXPRESSION_INDIRECT) {
        return cast(source, place, pointer, operand->left);
    }
    if (variable_under(operand)) {
        variable_under(operand)->may_change = true;
    }
    return new_expression(source, EXPRESSION_ADDRESS, place, pointer, operand, NULL);
}

/* A type whose items promise no more than that alignment. */
static const type *aligned_at_most(context *run, const type *of, uint32_t alignment)
{
    if (natural_alignment(of) <= alignment) {
        return of;
    }
    type *loose = copy_type(run, of);
    loose->alignment = alignment;
    if (of->kind == TYPE_ARRAY) {
        loose->target = aligned_at_most(run, of->target, alignment);
    }
    return loose;
}

expression *member_of(unit *source, const token *place, expression *whole, const member *chosen)
{
    const type *of = qualified(source->run, chosen->type, whole->type->qualifiers & ~(unsigned)QUALIFIER_RESTRICT);
    if (!chosen->is_bit_field) {
        const uint32_t outer = alignment_of(whole->type);
        of = aligned_at_most(source->run, of, chosen->alignment < outer ? chosen->alignment : outer);
    }
    expression *made = new_expression(source, EXPRESSION_MEMBER, place, of, whole, NULL);
    made->member = chosen;
    return made;
}

expression *part_of(unit *source, expression *whole, size_t index)
{
    const token *place = whole->place;
    if (whole->type->kind == TYPE_RECORD) {
        return member_of(source, place, whole, &whole->type->record->members.items[index]);
    }
    expression *number = integer_constant(source, place, basic_type(index > INT32_MAX ? TYPE_LONG : TYPE_INT), index);
    return indirect(source, place, binary(source, place, OPERATION_ADD, whole, number));
}

expression *complex_part(unit *source, const token *place, expression *whole, bool is_imaginary)
{
    const type *part = whole->type->target;
    const member chosen = {.name = word_for(source, is_imaginary ? "imaginary" : "real"),
                           .type = part,
                           .offset = is_imaginary ? size_of(part) : 0,
                           .alignment = natural_alignment(part)};
    return fold(source, member_of(source, place, whole, duplicate(source->run, &chosen, sizeof chosen)));
}

const member *find_member(const record *holder, const word *name)
{
    for (size_t k = 0; k < holder->members.count; k++) {
        const member *next = &holder->members.items[k];
        if (next->name ? next->name == name : !next->is_bit_field && find_member(next->type->record, name)) {
            return next;
        }
    }
    return NULL;
}
