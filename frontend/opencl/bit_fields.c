/* Bit-fields. Each becomes an array of the bytes that no earlier one reaches into, and is read and written by address.
 */
#include "opencl.h"

expression *access_bit_field(unit *source, const expression *field, expression *value)
{
    const token *at = field->place;
    const member *chosen = field->member;
    const type *held_in = is_wide(field->type) ? field->type : basic_type(TYPE_UNSIGNED_LONG);
    expression *whole = new_expression(source, EXPRESSION_ADDRESS, at,
                                       derive(source->run, TYPE_POINTER, field->left->type), field->left, NULL);
    expression *described = call_provided(
        source, at, held_in, "rq_field_at", whole,
        integer_constant(source, at, basic_type(TYPE_UNSIGNED_LONG), 8 * chosen->offset + chosen->first_bit),
        small_constant(source, at, (int)chosen->width), small_constant(source, at, is_signed(field->type)),
        small_constant(source, at, (field->type->qualifiers & QUALIFIER_VOLATILE) != 0), NULL);
    const char *name = format(source->run, "rq_%s_%sfield", value ? "write" : "read", is_wide(held_in) ? "wide_" : "");
    return converted_to(
        source, field->type,
        call_provided(source, at, held_in, name, described, value ? converted_to(source, held_in, value) : NULL, NULL));
}

/* ---- As bytes ---- */

static bool holds_bits(const member *asked)
{
    return asked->is_bit_field && asked->name;
}

/* The offset after the last byte that a bit-field reaches into. */
static uint64_t end_of(const member *field)
{
    return field->offset + (field->first_bit + field->width + 7) / 8;
}

/* The offset of the first byte that a bit-field does not share with one before it. */
static uint64_t start_of(const record *holder, size_t index)
{
    const uint64_t own = holder->members.items[index].offset;
    while (holder->kind == RECORD_STRUCT && index-- > 0) {
        if (holds_bits(&holder->members.items[index])) {
            const uint64_t taken = end_of(&holder->members.items[index]);
            return taken > own ? taken : own;
        }
    }
    return own;
}

static initializer *part_at(const initializer *given, size_t index)
{
    return index < given->parts.count ? given->parts.items[index] : NULL;
}

/* The byte at an offset, of which the bit-field of that index is the first to have a part. */
static unsigned byte_at(const record *holder, const initializer *given, size_t index, uint64_t offset)
{
    unsigned byte = 0;
    for (size_t k = index; k < holder->members.count && holder->members.items[k].offset <= offset; k++) {
        const member *field = &holder->members.items[k];
        for (unsigned bit = 0; holds_bits(field) && part_at(given, k) && bit < 8; bit++) {
            const uint64_t place = 8 * (offset - field->offset) + bit - field->first_bit;
            byte |= place < field->width ? (unsigned)(part_at(given, k)->value->bits >> place & 1) << bit : 0;
        }
    }
    return byte;
}

static initializer *bytes_of_field(unit *source, const record *holder, const initializer *given, size_t index)
{
    const member *field = &holder->members.items[index];
    initializer *made = allocate(source->run, sizeof *made);
    for (uint64_t offset = start_of(holder, index); offset < end_of(field); offset++) {
        APPEND(source->run, made->parts,
               single_value(source, small_constant(source, field->place, (int)byte_at(holder, given, index, offset))));
    }
    return made;
}

initializer *with_fields_as_bytes(unit *source, const type *of, initializer *given)
{
    if (!given || given->value || !holds_bit_field(of)) {
        return given;
    }
    const record *holder = of->kind == TYPE_RECORD ? of->record : NULL;
    initializer *made = allocate(source->run, sizeof *made);
    for (size_t k = 0; k < given->parts.count; k++) {
        initializer *part = given->parts.items[k];
        const bool is_field = holder && holds_bits(&holder->members.items[k]) && (part || !is_union(of));
        part =
            is_field ? bytes_of_field(source, holder, given, k) : with_fields_as_bytes(source, part_type(of, k), part);
        APPEND(source->run, made->parts, part);
    }
    return made;
}

void turn_fields_into_bytes(unit *source, record *holder)
{
    for (size_t k = holder->members.count; holder->holds_bit_field && k-- > 0;) {
        member *next = &holder->members.items[k];
        holder->is_irregular |= next->is_bit_field;
        if (holds_bits(next)) {
            const uint64_t start = start_of(holder, k);
            next->type = array_of(source->run, basic_type(TYPE_UNSIGNED_CHAR), end_of(next) - start);
            next->offset = start;
            next->is_bit_field = false;
        }
    }
}
