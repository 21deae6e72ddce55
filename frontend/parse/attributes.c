/* Attributes and _Alignas. One that is not named here changes no meaning, and is dropped. */
#include "parser.h"

#define LARGEST_ALIGNMENT (1 << 28)

static const char *const role_names[] = {
    [ROLE_PLAIN] = "plain",       [ROLE_TEST] = "test",         [ROLE_CLASSIFY] = "classify",
    [ROLE_INFINITY] = "infinity", [ROLE_NAN] = "nan",           [ROLE_COMPLEX] = "complex",
    [ROLE_OVERFLOW] = "overflow", [ROLE_IS_CONSTANT] = "known", [ROLE_HINT] = "hint",
    [ROLE_ON_DEVICE] = "place",   [ROLE_ATOMIC] = "atomic",     [ROLE_FENCE] = "fence",
    [ROLE_FEED] = "feed",         [ROLE_COMBINE] = "combine",   [ROLE_FOLD] = "fold",
    [ROLE_BARRIER] = "barrier",   [ROLE_GRID_BARRIER] = "grid", [ROLE_PRINT] = "print",
    [ROLE_PRINT_TO] = "print_to", [ROLE_STOP] = "stop",         [ROLE_ABORT] = "abort",
    [ROLE_ASSERT] = "assert",     [ROLE_CHECK_STACK] = "stack",
};

/* A name without the underscores that may surround it. */
static const char *bare_name(parser *reader, const token *name)
{
    const char *spelling = name->word->text;
    const size_t length = strlen(spelling);
    const bool is_wrapped = length > 4 && starts_with(spelling, "__") && ends_with(spelling, "__");
    return is_wrapped ? format(reader->run, "%.*s", (int)length - 4, spelling + 2) : spelling;
}

static void read_alignment(parser *reader, attributes *into)
{
    const token *place = expect(reader, "(");
    const wide asked = starts_type(reader->at) ? alignment_of(read_type_name(reader)) : read_constant(reader)->bits;
    expect(reader, ")");
    if (asked > LARGEST_ALIGNMENT || (asked & (asked - 1))) {
        reject(reader->source, place, "an alignment must be a power of two, up to %d", LARGEST_ALIGNMENT);
    }
    into->alignment = asked > into->alignment ? (uint32_t)asked : into->alignment;
}

/* Notes what an attribute says, given its name and the tokens between its parentheses. */
static void follow_attribute(parser *reader, attributes *into, const token *place, span arguments)
{
    const char *name = bare_name(reader, place);
    into->is_packed |= same(name, "packed");
    into->may_alias |= same(name, "may_alias");
    into->is_always_inline |= same(name, "always_inline");
    into->is_never_inline |= same(name, "noinline");
    if (same(name, "aligned") && into->alignment < 16) {
        into->alignment = 16;
    } else if (is_one_of(name, "cleanup alias ifunc transparent_union overloadable scalar_storage_order ms_struct "
                               "address_space matrix_type")) {
        into->objection = new_failure(reader->source, place,
                                      "devices would not follow the attribute '%s': write out what it does", name);
    }
    for (const token *at = arguments.first; at < arguments.end; at++) {
        if (same(name, "mode")) {
            into->mode = at;
        } else if (same(name, "optimize")) {
            pragma_state asked = {0};
            follow_optimize_options(reader->source, &asked, at->word->text);
            into->is_unfused |= asked.is_unfused;
            into->objection =
                asked.objection ? new_failure(reader->source, at, "%s", asked.objection) : into->objection;
        }
        for (role next = 0; same(name, "rq_role") && reader->scope == BUILT_IN_SCOPE && next <= ROLE_CHECK_STACK;
             next++) {
            into->role = is(at, role_names[next]) ? next : into->role;
        }
        for (unsigned bit = 0; same(name, "rq_feature") && reader->scope == BUILT_IN_SCOPE && feature_names[bit];
             bit++) {
            into->features |= (unsigned)is(at, feature_names[bit]) << bit;
        }
    }
}

static void read_attribute(parser *reader, attributes *into)
{
    const token *place = advance(reader);
    const char *name = bare_name(reader, place);
    if (!is(reader->at, "(")) {
        follow_attribute(reader, into, place, (span){reader->at, reader->at});
    } else if (same(name, "aligned")) {
        read_alignment(reader, into);
    } else if (is_one_of(name, "vector_size ext_vector_type")) {
        advance(reader);
        into->vector_size = (uint16_t)read_constant(reader)->bits;
        expect(reader, ")");
    } else {
        token *first = reader->at + 1;
        skip_brackets(reader);
        follow_attribute(reader, into, place, (span){first, reader->at - 1});
    }
}

static void read_attribute_list(parser *reader, attributes *into, const char *closing)
{
    while (!accept(reader, closing)) {
        if (reader->at->kind == TOKEN_NAME) {
            read_attribute(reader, into);
        } else if (!accept(reader, ",") && !accept(reader, ":")) {
            reject_token(reader, "an attribute");
        }
    }
    expect(reader, closing);
}

void read_attributes(parser *reader, attributes *into)
{
    for (;;) {
        if (accept(reader, "_Alignas")) {
            read_alignment(reader, into);
        } else if (accept(reader, "__attribute__")) {
            expect(reader, "(");
            expect(reader, "(");
            read_attribute_list(reader, into, ")");
        } else if (is(reader->at, "[") && is(reader->at + 1, "[")) {
            reader->at += 2;
            read_attribute_list(reader, into, "]");
        } else {
            return;
        }
    }
}

const type *with_mode(parser *reader, const type *of, const attributes *given)
{
    static const char *const integer_modes[] = {"QI byte", "HI", "SI", "DI word pointer unwind_word", "TI"};
    if (given->vector_size && is_arithmetic(of)) {
        return foreign_type(reader->run, "vector types", given->vector_size, (uint32_t)given->vector_size);
    }
    if (!given->mode || !is_arithmetic(of)) {
        return of;
    }
    const char *mode = bare_name(reader, given->mode);
    for (unsigned k = 0; k < sizeof integer_modes / sizeof *integer_modes; k++) {
        if (is_one_of(mode, integer_modes[k])) {
            return qualified(reader->run, integer_of_size(1U << k, is_signed(of)), of->qualifiers);
        }
    }
    if (is_one_of(mode, "SF DF")) {
        return qualified(reader->run, basic_type(same(mode, "SF") ? TYPE_FLOAT : TYPE_DOUBLE), of->qualifiers);
    }
    return foreign_type(reader->run, format(reader->run, "numbers of the mode %s", mode), 16, 16);
}
