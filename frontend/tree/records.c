/* Where the members of a struct or union lie, by the rules of x86-64 and 64-bit Arm that gcc and clang follow. */
#include "types.h"

static uint64_t round_up(uint64_t number, uint64_t step)
{
    return (number + step - 1) / step * step;
}

static uint32_t member_alignment(const member *placed, unsigned pack)
{
    uint32_t alignment = placed->is_packed ? 1 : alignment_of(placed->type);
    if (placed->alignment > alignment) {
        alignment = placed->alignment;
    }
    return pack && pack < alignment ? pack : alignment;
}

/* The first bit of a bit-field, at or after `free_bit`. Unless it is packed, it lies within one unit of its type. */
static uint64_t place_bit_field(const member *placed, uint64_t free_bit, unsigned pack)
{
    const uint64_t unit_bits = 8 * (uint64_t)alignment_of(placed->type);
    if (placed->alignment) {
        free_bit = round_up(free_bit, 8 * (uint64_t)(pack && pack < placed->alignment ? pack : placed->alignment));
    }
    const bool straddles = free_bit % unit_bits + placed->width > 8 * size_of(placed->type);
    return placed->width == 0 || (straddles && !placed->is_packed && !pack) ? round_up(free_bit, unit_bits) : free_bit;
}

static void note_contents(record *holder, const member *held)
{
    const type *item = item_type(held->type);
    holder->holds_pointer |= holds_pointer(item);
    holder->holds_union |= holds_union(item);
    holder->holds_bit_field |= held->is_bit_field || holds_bit_field(item);
    holder->holds_function_pointer |= innermost(item)->kind == TYPE_FUNCTION;
    if (innermost(item)->kind == TYPE_RECORD) {
        holder->holds_function_pointer |= innermost(item)->record->holds_function_pointer;
    }
    if (item->kind == TYPE_RECORD && item->record->depth >= holder->depth) {
        holder->depth = item->record->depth + 1;
    }
}

bool only_pads(const member *asked)
{
    return asked->is_bit_field && !asked->name;
}

bool is_printed_member(const member *asked)
{
    return size_of(asked->type) > 0 && !missing_on_devices(asked->type);
}

/* A bit-field with no name counts only on Arm. One with no bits does so there in spite of any packing. */
static uint32_t alignment_for_holder(const member *held, uint32_t own, bool is_arm)
{
    if (!only_pads(held)) {
        return own;
    }
    return !is_arm ? 1 : held->width == 0 ? alignment_of(held->type) : own;
}

/* Whether a member lies where it would in a struct with no attribute but `aligned` on its members. */
static bool is_regular(const record *holder, const member *placed, uint32_t alignment, unsigned pack)
{
    if (!is_printed_member(placed)) {
        return size_of(placed->type) == 0 && placed == &holder->members.items[holder->members.count - 1];
    }
    if (placed->is_bit_field) {
        return !placed->is_packed && !pack && !placed->alignment && !placed->type->alignment;
    }
    return alignment >= natural_alignment(placed->type);
}

void lay_out_record(record *laid_out, unsigned pack, bool is_arm)
{
    uint64_t end_bit = 0;
    laid_out->holds_union = laid_out->kind == RECORD_UNION;
    for (size_t k = 0; k < laid_out->members.count; k++) {
        member *next = &laid_out->members.items[k];
        const uint32_t alignment = member_alignment(next, pack);
        uint64_t bit = laid_out->kind == RECORD_UNION ? 0 : end_bit;
        bit = next->is_bit_field ? place_bit_field(next, bit, pack) : round_up(bit, 8 * (uint64_t)alignment);
        next->offset = bit / 8;
        next->first_bit = (unsigned)(bit % 8);
        bit += next->is_bit_field ? next->width : 8 * size_of(next->type);
        end_bit = bit > end_bit ? bit : end_bit;

        const uint32_t asked = alignment_for_holder(next, alignment, is_arm);
        laid_out->alignment = asked > laid_out->alignment ? asked : laid_out->alignment;
        laid_out->is_irregular |= !is_regular(laid_out, next, alignment, pack);
        next->alignment = alignment;
        note_contents(laid_out, next);
    }
    laid_out->size = round_up(round_up(end_bit, 8) / 8, laid_out->alignment);
    laid_out->is_complete = true;
}
