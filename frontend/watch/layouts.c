/* Which bytes an access takes, and which of them hold its value. */
#include "watch.h"

/* Each store spells out its type's mask, so a larger type goes without. */
#define MAX_MASK_BYTES 1024

static bool joins_neighbours(const member *asked)
{
    return asked->is_bit_field && asked->width > 0;
}

/* To C, bit-fields that follow each other are one place: a store to one may rewrite them all. */
static byte_range bytes_of_bit_field(const record *holder, const member *field)
{
    const member *first = field, *last = field, *const members = holder->members.items;
    if (holder->kind == RECORD_STRUCT) {
        while (first > members && joins_neighbours(first - 1)) {
            first--;
        }
        while (last + 1 < members + holder->members.count && joins_neighbours(last + 1)) {
            last++;
        }
    }
    const uint64_t start = first->offset + first->first_bit / 8;
    return (byte_range){start, last->offset + (last->first_bit + last->width + 7) / 8 - start};
}

byte_range bytes_of_place(const expression *place)
{
    byte_range taken = {0, size_of(place->type)};
    if (is_bit_field(place)) {
        taken = bytes_of_bit_field(place->left->type->record, place->member);
        place = place->left;
    }
    for (; place->kind == EXPRESSION_MEMBER; place = place->left) {
        taken.offset += place->member->offset;
    }
    return taken;
}

/* `mask` has a unit for each byte. */
static void set_significant_bits(uint32_t *mask, const type *of)
{
    if (of->kind == TYPE_ARRAY) {
        for (uint64_t at = 0; at < size_of(of); at += size_of(of->target)) {
            set_significant_bits(mask + at, of->target);
        }
        return;
    }
    if (of->kind != TYPE_RECORD || of->record->is_provided) {
        for (uint64_t at = 0; at < size_of(of); at++) {
            mask[at] = UINT8_MAX;
        }
        return;
    }
    for (size_t k = 0; k < of->record->members.count; k++) {
        const member *next = &of->record->members.items[k];
        if (!next->is_bit_field) {
            set_significant_bits(mask + next->offset, next->type);
        } else if (!only_pads(next)) {
            for (unsigned bit = next->first_bit; bit < next->first_bit + next->width; bit++) {
                mask[next->offset + bit / 8] |= 1U << bit % 8;
            }
        }
    }
}

expression *significant_bits(unit *source, const token *at, const type *of)
{
    const uint64_t size = size_of(of);
    if (of->kind != TYPE_RECORD || size > MAX_MASK_BYTES) {
        return NULL;
    }
    uint32_t *mask = allocate(source->run, (size + 1) * sizeof *mask);
    set_significant_bits(mask, of);
    for (uint64_t k = 0; k < size; k++) {
        if (mask[k] != UINT8_MAX) {
            const type *string = array_of(source->run, basic_type(TYPE_CHAR), size + 1);
            expression *made = new_expression(source, EXPRESSION_STRING, at, string, NULL, NULL);
            made->units = mask;
            return made;
        }
    }
    return NULL;
}
