/* Structs, unions and enums. */
#include "parser.h"

/* The bytes of the largest type, whose bits can still be counted. */
#define MAX_RECORD_BYTES ((uint64_t)1 << 46)

type *new_tagged_type(parser *reader, record_kind kind, const token *place, word *name)
{
    const record made = {.kind = kind,
                         .name = name,
                         .place = place,
                         .alignment = 1,
                         .is_provided = place < reader->source->tokens.items + reader->source->provided_end};
    record *kept = duplicate(reader->run, &made, sizeof made);
    kept->own_type = copy_type(
        reader->run, &(type){.kind = kind == RECORD_ENUM ? TYPE_UNSIGNED : TYPE_RECORD, .weight = 1, .record = kept});
    return kept->own_type;
}

/* ---- Structs and unions ---- */

static void read_width(parser *reader, member *field)
{
    const expression *width = read_constant(reader);
    if (!is_integer(field->type) || width->bits > (wide)8 * size_of(field->type) || (field->name && !width->bits)) {
        reject(reader->source, width->place, "this is no width for a bit-field of this type");
    }
    field->is_bit_field = true;
    field->width = (unsigned)width->bits;
}

static void add_member(parser *reader, record *holder, member added, const attributes *given)
{
    unit *source = reader->source;
    if (given->objection) {
        raise_failure(source, given->objection);
    }
    if (is_variably_modified(added.type)) {
        refuse(source, added.place,
               "a member cannot have a length that is known only at run time: keep a plain pointer");
    }
    require_complete(source, added.place, added.type->kind == TYPE_ARRAY ? added.type->target : added.type);
    if (holder->members.count == MAX_MEMBERS) {
        refuse(source, added.place, "a struct may have at most %d members", MAX_MEMBERS);
    }
    added.alignment = given->alignment;
    added.is_packed = given->is_packed;
    APPEND(reader->run, holder->members, added);
}

static void read_member_declaration(parser *reader, record *holder)
{
    const token *place = reader->at;
    const specifiers start = read_specifiers(reader);
    refuse_marks(reader, &start, place);
    if (accept(reader, ";")) {
        if (start.type && start.type->kind == TYPE_RECORD && !start.type->record->name && !start.type->alias) {
            add_member(reader, holder, (member){.place = place, .type = start.type}, &start.attributes);
        }
        return;
    }
    do {
        declarator next = read_declarator(reader, &start);
        member added = {next.name ? next.name->word : NULL, next.name ? next.name : place, .type = next.type};
        if (accept(reader, ":")) {
            read_width(reader, &added);
            read_attributes(reader, &next.attributes);
        } else if (!next.name) {
            reject_token(reader, "a member's name");
        }
        add_member(reader, holder, added, &next.attributes);
    } while (accept(reader, ","));
    if (!is(reader->at, "}")) {
        expect(reader, ";");
    }
}

static void finish_record(parser *reader, record *finished, const attributes *given)
{
    const pragma_state *pragmas = finished->body.end[-1].pragmas;
    if (pragmas->objection && strstr(pragmas->objection, "structs")) {
        refuse(reader->source, finished->place, "%s", pragmas->objection);
    }
    for (size_t k = 0; k < finished->members.count; k++) {
        finished->members.items[k].is_packed |= given->is_packed;
    }
    finished->alignment = given->alignment ? given->alignment : 1;
    finished->may_alias = given->may_alias;
    lay_out_record(finished, pragmas->pack, reader->source->is_for_arm);
    if (finished->size > MAX_RECORD_BYTES || finished->depth > MAX_NESTING) {
        finished->is_complete = false;
        refuse(reader->source, finished->place, "this struct is too large, or nested more than %d levels deep",
               MAX_NESTING);
    }
}

/* ---- Enums ---- */

static bool fits(wide value, const type *of)
{
    const signed_wide range = (signed_wide)1 << (8 * size_of(of) - is_signed(of));
    return (signed_wide)value < range && (signed_wide)value >= (is_signed(of) ? -range : 0);
}

static void read_enumerators(parser *reader, record *holder)
{
    wide value = 0;
    const type *of = basic_type(TYPE_INT);
    for (; !is(reader->at, "}"); value++) {
        token *name = expect_name(reader);
        read_attributes(reader, &(attributes){0});
        if (accept(reader, "=")) {
            const expression *given = read_constant(reader);
            value = given->bits;
            of = promoted(given->type);
        }
        if (size_of(of) > 8 || !fits(value, of)) {
            of = basic_type(fits(value, basic_type(TYPE_LONG)) ? TYPE_LONG : TYPE_UNSIGNED_LONG);
        }
        name->symbol =
            declare(reader, SYMBOL_CONSTANT, name, fits(value, basic_type(TYPE_INT)) ? basic_type(TYPE_INT) : of);
        name->symbol->value = value;
        APPEND(reader->run, holder->constants, name->symbol);
        if (!accept(reader, ",")) {
            break;
        }
    }
}

/* An enum is unsigned unless a constant is negative, and as wide as an int unless it is packed or needs more. */
static void finish_enum(parser *reader, type *finished, const attributes *given)
{
    record *holder = finished->record;
    bool has_negative = false;
    for (size_t k = 0; k < holder->constants.count; k++) {
        has_negative |= (signed_wide)holder->constants.items[k]->value < 0;
    }
    const type *integer = integer_of_size(given->is_packed ? 1 : 4, has_negative);
    for (size_t k = 0; k < holder->constants.count; k++) {
        while (size_of(integer) < 8 && !fits(holder->constants.items[k]->value, integer)) {
            integer = integer_of_size(2 * size_of(integer), has_negative);
        }
    }
    for (size_t k = 0; k < holder->constants.count; k++) {
        if (holder->constants.items[k]->type->kind != TYPE_INT) {
            holder->constants.items[k]->type = integer;
        }
    }
    integer = with_mode(reader, integer, given);
    finished->kind = is_integer(integer) ? integer->kind : TYPE_INT;
    holder->size = size_of(finished);
    holder->alignment = alignment_of(finished);
    holder->is_complete = true;
}

/* ---- Tags ---- */

static void read_definition(parser *reader, type *defined, attributes *given)
{
    record *holder = defined->record;
    if (holder->is_being_defined || holder->mechanism) {
        reject(reader->source, reader->at, "this type is defined twice");
    }
    holder->is_being_defined = true;
    enter(reader);
    holder->body.first = advance(reader);
    if (holder->kind == RECORD_ENUM) {
        read_enumerators(reader, holder);
    }
    while (holder->kind != RECORD_ENUM && !is(reader->at, "}")) {
        if (!accept(reader, ";") && !read_assertion(reader)) {
            read_member_declaration(reader, holder);
        }
    }
    holder->body.end = expect(reader, "}") + 1;
    leave(reader);
    while (is(reader->at, "__attribute__")) {
        read_attributes(reader, given);
    }
    if (given->objection) {
        raise_failure(reader->source, given->objection);
    }
    if (holder->kind == RECORD_ENUM) {
        finish_enum(reader, defined, given);
    } else {
        finish_record(reader, holder, given);
    }
}

const type *read_tagged_type(parser *reader)
{
    const token *place = advance(reader);
    const record_kind kind = is(place, "struct") ? RECORD_STRUCT : is(place, "union") ? RECORD_UNION : RECORD_ENUM;
    attributes given = {0};
    read_attributes(reader, &given);
    token *name = is(reader->at, "{") ? NULL : expect_name(reader);
    const bool defines = is(reader->at, "{");

    symbol *tag = name ? look_up_tag(name) : NULL;
    if (tag && tag->scope != reader->scope && (defines || (is(reader->at, ";") && !tag->is_provided))) {
        tag = NULL;
    }
    if (tag && tag->type->record->kind != kind) {
        reject(reader->source, name, "'%s' is the tag of another kind of type", name->word->text);
    }
    if (tag && !defines) {
        name->symbol = tag;
        return tag->type;
    }

    /* Completed in place, so that an earlier `typedef enum e e` gets the integer type that its constants need. */
    type *found = tag ? tag->type->record->own_type : new_tagged_type(reader, kind, place, name ? name->word : NULL);
    if (name) {
        name->symbol = tag ? tag : declare(reader, SYMBOL_TAG, name, found);
        name->symbol->type = found;
    }
    if (defines) {
        found->record->place = place;
        if (tag && is_outermost(reader)) {
            APPEND(reader->run, reader->declared, tag);
        }
        read_definition(reader, found, &given);
    }
    return found;
}
