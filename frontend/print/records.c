/*
 * Prints structs and unions. Compilers agree on a plain one's layout, but not on what packing does to it. So an
 * irregular one is packed tight, with all its padding written out.
 */
#include "opencl/opencl.h"
#include "print.h"

#include <inttypes.h>

const record *as_printed(printer *out, record *holder)
{
    if (out->reader == FOR_OPENCL) {
        turn_fields_into_bytes(out->source, holder);
    }
    return holder;
}

/* The bit after the last printed member before that index. In a union all start at 0. */
static uint64_t end_before(const record *holder, size_t index)
{
    while (holder->kind == RECORD_STRUCT && index-- > 0) {
        const member *last = &holder->members.items[index];
        if (is_printed_member(last) && !only_pads(last)) {
            return 8 * last->offset + (last->is_bit_field ? last->first_bit + last->width : 8 * size_of(last->type));
        }
    }
    return 0;
}

uint64_t padding_before(const record *holder, size_t index)
{
    const uint64_t start = index < holder->members.count ? holder->members.items[index].offset : holder->size;
    const uint64_t end = holder->is_irregular ? (end_before(holder, index) + 7) / 8 : start;
    return start > end ? start - end : 0;
}

static void put_padding(text *page, const record *holder, size_t index)
{
    const member *next = index < holder->members.count ? &holder->members.items[index] : NULL;
    const uint64_t bytes = padding_before(holder, index);
    if (bytes > 0) {
        put(page, "    char rq_padding_%zu[%" PRIu64 "];\n", index, bytes);
    }
    if (holder->is_irregular && next && next->is_bit_field) {
        const uint64_t bits =
            bytes > 0 ? next->first_bit : 8 * next->offset + next->first_bit - end_before(holder, index);
        if (bits > 0) {
            put(page, "    unsigned : %" PRIu64 ";\n", bits);
        }
    }
}

static void put_member(printer *out, text *page, const record *holder, const member *printed)
{
    const type *item = item_type(printed->type);
    const bool is_struct = item->kind == TYPE_RECORD || item->kind == TYPE_COMPLEX;
    /* C++ cannot assign a struct with a const member, or copy one with a volatile struct in it. */
    const type *of =
        without(page->run, declared_type(out, printed->type), QUALIFIER_CONST | (is_struct ? QUALIFIER_VOLATILE : 0U));
    put(page, "    ");
    if (printed->is_bit_field) {
        if (of->kind == TYPE_CHAR) {
            of = qualified(page->run, integer_of_size(1, is_signed(of)), of->qualifiers);
        }
        if (printed->first_bit + printed->width > 8 * size_of(of) &&
            size_of(of) < 16) { /* NVRTC would move it to the next byte. */
            of = qualified(page->run, integer_of_size(2 * size_of(of), is_signed(of)), of->qualifiers);
        }
        put(page, "%s : %u;\n",
            printed->name ? spell_declaration(out, of, spell_word(out, printed->name)) : spell_cast(out, of),
            printed->width);
        return;
    }
    if (!holder->is_irregular && printed->alignment > natural_alignment(of)) {
        put(page, "_Alignas(%" PRIu32 ") ", printed->alignment);
    }
    put(page, "%s;\n", spell_declaration(out, of, spell_member(out, holder, printed)));
}

static const char *record_name(printer *out, record *named)
{
    return spell_cast(out, &(type){.kind = TYPE_RECORD, .record = named});
}

/* Defines a record, after those that it holds. */
static void put_record(printer *out, text *page, record *printed)
{
    if (printed->defined_by == out->number || printed->is_provided || !printed->is_complete || printed->size == 0) {
        return;
    }
    printed->defined_by = out->number;
    as_printed(out, printed);
    text members = new_text(page->run);
    uint32_t alignment = 1;
    bool has_bit_field = false;
    for (size_t k = 0; k < printed->members.count; k++) {
        const member *next = &printed->members.items[k];
        if (!is_printed_member(next) || (only_pads(next) && printed->is_irregular)) {
            continue;
        }
        if (item_type(next->type)->kind == TYPE_RECORD) {
            put_record(out, page, item_type(next->type)->record);
        }
        put_padding(&members, printed, k);
        put_member(out, &members, printed, next);
        alignment =
            !printed->is_irregular && !only_pads(next) && next->alignment > alignment ? next->alignment : alignment;
        has_bit_field |= next->is_bit_field;
    }
    put_padding(&members, printed, printed->members.count);

    const char *name = record_name(out, printed), *tag = strchr(name, ' ');
    put(page, "%s%.*s", printed->is_irregular ? "#pragma pack(push, 1)\n" : "", (int)(tag - name), name);
    if (printed->alignment > alignment) {
        put(page, " __attribute__((aligned(%" PRIu32 ")))", printed->alignment);
    }
    put(page, "%s%s {\n%s};\n%s", printed->may_alias ? " __attribute__((may_alias))" : "", tag, members.bytes,
        printed->is_irregular ? "#pragma pack(pop)\n" : "");
    if (printed->is_irregular || has_bit_field) {
        put(page, "_Static_assert(sizeof(%s) == %" PRIu64 ", \"this compiler lays a struct out otherwise\");\n", name,
            printed->size);
    }
}

const char *define_records(printer *out)
{
    context *run = out->source->run;
    text declarations = new_text(run), definitions = new_text(run);
    for (size_t k = 0; k < out->records.count; k++) { /* The list grows on the way. */
        put_record(out, &definitions, out->records.items[k]);
        put(&declarations, "%s;\n", record_name(out, out->records.items[k]));
    }
    for (type_kind part = TYPE_FLOAT; part <= TYPE_DOUBLE; part++) {
        if (out->has_complex[part]) {
            put(&declarations, "struct rq_complex_%s {\n    %s real, imaginary;\n};\n", basic_name(part),
                basic_name(part));
        }
    }
    return format(run, "%s%s", declarations.bytes, definitions.bytes);
}
