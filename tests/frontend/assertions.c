/* Each part of a type gets a typedef by way of __typeof__, so nothing is spelled by the front end's own printer. */
#include "assertions.h"

#include <inttypes.h>

/* What __builtin_classify_type gives. */
enum {
    CLASS_OF_STRUCTS = 12,
    CLASS_OF_UNIONS = 13
};

const char bit_field_checker[] = "static int rq_misplaced;\n"
                                 "static void rq_check_bits(const unsigned char *bytes, unsigned long size,\n"
                                 "                          unsigned long first, unsigned width, const char *name)\n"
                                 "{\n"
                                 "    for (unsigned long bit = 0; bit < 8 * size; bit++)\n"
                                 "        if ((bytes[bit / 8] >> bit % 8 & 1) != (bit - first < width))\n"
                                 "            rq_misplaced++, __builtin_printf(\"bit %lu for %s\\n\", bit, name);\n"
                                 "}\n";

void assert_that(asserter *writer, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    put(&writer->out, "\n_Static_assert(");
    put_values(&writer->out, pattern, values);
    put(&writer->out, ", %s);", writer->subject);
    va_end(values);
    writer->assertion_count++;
}

void assert_value(asserter *writer, const char *operand, wide bits)
{
    assert_that(writer,
                "__builtin_constant_p(%s) ? (unsigned __int128)(%s) == "
                "((unsigned __int128)%" PRIu64 "U << 64 | %" PRIu64 "U) : 1",
                operand, operand, (uint64_t)(bits >> 64), (uint64_t)bits);
}

static const char *name_type_of(asserter *writer, const char *operand)
{
    const char *name = format(writer->out.run, "rq_judged_%zu", writer->name_count++);
    put(&writer->out, "\ntypedef __typeof__(%s) %s;", operand, name);
    return name;
}

static void assert_compatible(asserter *writer, const char *name, const char *other, const char *declarator)
{
    assert_that(writer, "__builtin_types_compatible_p(%s, %s %s)", name, other, declarator);
}

static void assert_qualifiers(asserter *writer, const char *name, const type *of)
{
    assert_that(writer,
                "__builtin_types_compatible_p(%s *, const %s *) == %d && "
                "__builtin_types_compatible_p(%s *, volatile %s *) == %d",
                name, name, (of->qualifiers & QUALIFIER_CONST) != 0, name, name,
                (of->qualifiers & QUALIFIER_VOLATILE) != 0);
}

/* Fills the field with ones in an object that is otherwise zero. */
static void check_bit_field(asserter *writer, const char *holder, const member *field, uint64_t offset)
{
    put(&writer->out,
        "\n{ static const union { %s whole; unsigned char bytes[sizeof(%s)]; } filled = {.whole.%s = -1};"
        "\nrq_check_bits(filled.bytes, sizeof filled.bytes, %" PRIu64 ", %u, %s \" %s\"); }",
        holder, holder, field->name->text, 8 * offset + field->first_bit, field->width, writer->subject,
        field->name->text);
    writer->bit_field_count++;
}

static void assert_members(asserter *writer, const char *holder, const record *layout, uint64_t start)
{
    for (const member *next = layout->members.items; next && next->type; next++) {
        if (!next->name && !next->is_bit_field) {
            assert_members(writer, holder, next->type->record, start + next->offset);
        } else if (!next->is_bit_field) {
            assert_that(writer, "__builtin_offsetof(%s, %s) == %" PRIu64, holder, next->name->text,
                        start + next->offset);
            assert_type(writer, format(writer->out.run, "((%s *)0)->%s", holder, next->name->text), next->type, false);
        } else if (next->name && writer->will_run) {
            check_bit_field(writer, holder, next, start + next->offset);
        }
    }
}

static void assert_record(asserter *writer, const char *name, const type *of)
{
    assert_that(writer, "__builtin_classify_type(*(%s *)0) == %d", name,
                is_union(of) ? CLASS_OF_UNIONS : CLASS_OF_STRUCTS);
    for (size_t k = 0; k < writer->records.count; k++) {
        if (writer->records.items[k] == of->record) {
            return;
        }
    }
    APPEND(writer->out.run, writer->records, of->record);
    assert_members(writer, name, of->record, 0);
}

/* An array that is compatible with two lengths has none that is fixed. */
static void assert_length(asserter *writer, const char *name, const char *item, const type *of)
{
    if (!is_complete(of)) {
        assert_compatible(writer, name, item, "[]");
    } else if (of->length_variable) {
        assert_compatible(writer, name, item, "[1]");
        assert_compatible(writer, name, item, "[2]");
    } else {
        assert_compatible(writer, name, item, format(writer->out.run, "[%" PRIu64 "]", of->length));
    }
}

/* Returns the typedef that it gives the type. */
static const char *assert_parts(asserter *writer, const char *operand, const type *of, bool with_qualifiers)
{
    context *run = writer->out.run;
    const char *name = name_type_of(writer, operand), *object = format(run, "*(%s *)0", name);
    if (of->kind == TYPE_POINTER) {
        assert_compatible(writer, name, assert_parts(writer, format(run, "*%s", object), of->target, true), "*");
    } else if (of->kind == TYPE_ARRAY) {
        assert_length(writer, name, assert_parts(writer, format(run, "*%s", object), of->target, with_qualifiers), of);
    } else if (of->kind == TYPE_FUNCTION) {
        assert_compatible(writer, name, name_type_of(writer, format(run, "*%s", object)), "");
    } else if (of->kind == TYPE_RECORD && is_complete(of)) {
        assert_record(writer, name, of);
    } else if (of->kind <= TYPE_COMPLEX) {
        assert_compatible(writer, name, basic_name(real_type(of)->kind), of->kind == TYPE_COMPLEX ? "_Complex" : "");
    }
    if (with_qualifiers && of->kind != TYPE_ARRAY && of->kind != TYPE_FUNCTION) {
        assert_qualifiers(writer, name, of);
    }
    if (is_complete(of) && of->kind != TYPE_ARRAY) {
        assert_that(writer, "sizeof(%s) == %" PRIu64, name, size_of(of));
    }
    return name;
}

void assert_type(asserter *writer, const char *operand, const type *of, bool with_qualifiers)
{
    assert_parts(writer, operand, of, with_qualifiers);
}
