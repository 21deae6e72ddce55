/*
 * Writes the Fortran module of the structs and enums in the signatures.
 *
 * To Fortran, bind(C) types with the same name and components are one type. So a struct gets its name from C alone, and
 * is the same in every kernel file's module and in a program that spells it out itself.
 *
 * Each member is put at the offset that C gives it. Where Fortran has no way to, as in a union, the type
 * holds plain storage of the right size: it is still a type of its own, and transfer() fills it.
 */
#include "build.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define MAX_FORTRAN_RANK 15

static const char runq_module_types[] = "rq_loc_... rq_exact rq_range rq_launch_args";

/* Names that a type or constant cannot have, or that would hide one that the module uses. */
static const char reserved_names[] = "integer real complex logical character doubleprecision doublecomplex byte not "
                                     "iso_c_binding runq c_... rq_...";

typedef struct type_writer {
    build *state;
    text out;
    string_list names;    /* Those that the module has so far. */
    uint64_t *alignments; /* Of each shared type in Fortran. 0 until it is written. */
} type_writer;

/* A struct's member as Fortran declares it. */
typedef struct component {
    const char *type; /* NULL if Fortran has none. */
    const char *shape;
    uint64_t alignment;
} component;

/* ---- Names ---- */

static bool is_among(string_list names, const char *name)
{
    for (size_t k = 0; k < names.count; k++) {
        if (strcasecmp(names.items[k], name) == 0) {
            return true;
        }
    }
    return false;
}

/* Takes C's name if Fortran can, or else KIND_NAME, cut short and numbered as far as it must be. */
static const char *take_name(context *run, string_list *taken, const char *wanted, const char *kind, bool is_reserved)
{
    const int room = MAX_FORTRAN_NAME - 8;
    const char *name = wanted, *other = format(run, "%s_%s", kind, plain_name(run, wanted));
    if (is_reserved || !is_fortran_name(name) || is_among(*taken, name)) {
        name = format(run, "%.*s", room, other);
    }
    for (unsigned number = 2; is_among(*taken, name); number++) {
        name = format(run, "%.*s_%u", room, other, number);
    }
    APPEND(run, *taken, name);
    return name;
}

static const char *take_module_name(type_writer *writer, const char *wanted, const char *kind)
{
    context *run = writer->state->run;
    return take_name(run, &writer->names, wanted, kind, is_one_of(in_lower_case(run, wanted), reserved_names));
}

/* ---- Structs ---- */

static void write_struct(type_writer *writer, const record *tag, const char *fallback_name);

static component component_of(type_writer *writer, const member *of, const char *owner)
{
    context *run = writer->state->run;
    const type *item = of->type;
    const char *lengths = "";
    unsigned rank = 0;
    for (; item->kind == TYPE_ARRAY; item = item->target, rank++) { /* Fortran's first is the fastest. */
        lengths = format(run, "%" PRIu64 "%s%s", item->length, rank > 0 ? ", " : "", lengths);
    }

    component found = {fortran_scalar(run, item), rank > 0 ? format(run, "(%s)", lengths) : "",
                       natural_alignment(item)};
    if (rank > MAX_FORTRAN_RANK) {
        found.type = NULL;
    } else if (rank > 0 && item->kind == TYPE_CHAR) {
        found.type = "character(kind=c_char)";
    } else if (item->kind == TYPE_RECORD) {
        const size_t index = item->record->shared_number - 1;
        write_struct(writer, item->record, format(run, "%s_%s", owner, of->name->text));
        found.type = format(run, "type(%s)", writer->state->shared.items[index].fortran_name);
        found.alignment = writer->alignments[index];
    }
    return found;
}

/* Fills the gap from `end` to `offset`, unless Fortran leaves the same one by itself. */
static void put_padding(text *out, uint64_t end, uint64_t offset, uint64_t alignment)
{
    if (offset - end >= alignment) {
        put(out, "    integer(c_int8_t) :: rq_padding_%" PRIu64 "(%" PRIu64 ") = 0\n", end, offset - end);
    }
}

/* Returns the alignment that Fortran gives these components, or 0 if it cannot lay them out as C has. */
static uint64_t put_components(type_writer *writer, text *out, const record *tag, const char *owner)
{
    string_list names = {0};
    uint64_t end = 0, alignment = 1;
    bool fits = true;
    const member_list members = named_members(out->run, tag);
    for (size_t k = 0; k < members.count; k++) {
        const member *next = &members.items[k];
        fits &= !next->is_bit_field;
        if (next->is_bit_field || size_of(next->type) == 0) { /* Such as a flexible array. */
            continue;
        }
        const component found = component_of(writer, next, owner);
        fits = fits && found.type && next->offset >= end && next->offset % found.alignment == 0;
        if (fits) {
            const char *name = next->name->text;
            name = take_name(out->run, &names, name, "member", strncasecmp(name, "rq_", 3) == 0);
            put_padding(out, end, next->offset, found.alignment);
            const bool is_long = strlen(found.type) + strlen(name) + strlen(found.shape) > 110;
            put(out, is_long ? "    %s :: &\n      %s &\n      %s\n" : "    %s :: %s%s\n", found.type, name,
                found.shape);
            end = next->offset + size_of(next->type);
            alignment = found.alignment > alignment ? found.alignment : alignment;
        }
    }
    if (!fits || tag->size % alignment != 0) {
        return 0;
    }
    put_padding(out, end, tag->size, alignment);
    return alignment;
}

/* Writes a struct or union, after those that it holds. */
static void write_struct(type_writer *writer, const record *tag, const char *fallback_name)
{
    context *run = writer->state->run;
    shared_type *written = &writer->state->shared.items[tag->shared_number - 1];
    uint64_t *alignment = &writer->alignments[tag->shared_number - 1];
    if (*alignment) {
        return;
    }
    const char *name = tag->typedef_name ? tag->typedef_name->text : tag->name ? tag->name->text : NULL;
    if (name && (tag->is_provided || tag->place->file->is_stub) && is_one_of(name, runq_module_types)) {
        *written = (shared_type){written->type, name, .is_in_runq_module = true};
        *alignment = tag->alignment;
        return;
    }

    written->fortran_name = take_module_name(writer, name ? name : fallback_name, "struct");
    text components = new_text(run);
    *alignment = put_components(writer, &components, tag, written->fortran_name);
    if (!*alignment) {
        for (*alignment = sizeof(int64_t); tag->alignment % *alignment || tag->size % *alignment;) {
            *alignment /= 2;
        }
        components = new_text(run);
        put(&components, "    integer(c_int%" PRIu64 "_t) :: storage(%" PRIu64 ")\n", 8 * *alignment,
            tag->size / *alignment);
    }
    put(&writer->out, "\n  type, bind(C), public :: %s\n%s  end type\n", written->fortran_name, components.bytes);
}

/* ---- Enums ---- */

static void write_constants(type_writer *writer, const record *tag)
{
    const unsigned bits = 8 * (unsigned)tag->size;
    put(&writer->out, "\n");
    for (size_t k = 0; k < tag->constants.count; k++) {
        const symbol *constant = tag->constants.items[k];
        const int64_t value = (int64_t)((uint64_t)constant->value << (64 - bits)) >> (64 - bits);
        put(&writer->out, "  integer(c_int%u_t), parameter, public :: %s = &\n", bits,
            take_module_name(writer, constant->name->text, "enum"));
        /* Fortran has no literal for the lowest integer. */
        put(&writer->out, value < 0 ? "      not(%" PRId64 "_c_int%u_t)\n" : "      %" PRId64 "_c_int%u_t\n",
            value < 0 ? ~value : value, bits);
    }
}

text fortran_types_module(build *state)
{
    context *run = state->run;
    type_writer writer = {state, new_text(run), {0}, allocate(run, state->shared.count * sizeof(uint64_t))};
    APPEND(run, writer.names, fortran_types_module_name(state));
    for (size_t k = 0; k < state->shared.count; k++) {
        if (!is_enum(state->shared.items[k].type)) {
            write_struct(&writer, state->shared.items[k].type->record, "unnamed");
        }
    }
    for (size_t k = 0; k < state->shared.count; k++) {
        if (is_enum(state->shared.items[k].type)) {
            write_constants(&writer, state->shared.items[k].type->record);
        }
    }

    text out = new_text(run);
    if (writer.out.size > 0) {
        put(&out,
            "module %s\n  use, intrinsic :: iso_c_binding\n  use runq\n  implicit none\n  private\n%send module\n\n",
            fortran_types_module_name(state), writer.out.bytes);
    }
    return out;
}
