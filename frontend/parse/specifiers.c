/* The words that begin a declaration: storage, qualifiers and the type. */
#include "parser.h"

/* The keywords of a basic type, which may come in any order. */
typedef struct basic_words {
    const token *main; /* Such as `int` or `double`. */
    unsigned longs;
    bool is_short, is_signed, is_unsigned, is_complex, has_any;
} basic_words;

static bool is_typedef_name(const token *at)
{
    return is_identifier(at) && look_up(at) && look_up(at)->kind == SYMBOL_TYPEDEF;
}

bool starts_type(const token *at)
{
    return (at->word->keyword >= KEYWORD_QUALIFIER && at->word->keyword <= KEYWORD_ATTRIBUTE) || is_typedef_name(at);
}

bool starts_declaration(const parser *reader)
{
    const token *at = reader->at;
    while (is(at, "__extension__")) {
        at++;
    }
    if (is_identifier(at) && !look_up(at)) {
        return is_identifier(at + 1); /* Its type is not known, which read_specifiers will say. */
    }
    return at->word->keyword == KEYWORD_STORAGE || starts_type(at) || is(at, "_Static_assert") || is(at, "[");
}

static void note_basic_word(basic_words *words, const token *next)
{
    words->has_any = true;
    if (is(next, "long")) {
        words->longs++;
    } else if (is(next, "short")) {
        words->is_short = true;
    } else if (is(next, "signed")) {
        words->is_signed = true;
    } else if (is(next, "unsigned")) {
        words->is_unsigned = true;
    } else if (is(next, "_Complex")) {
        words->is_complex = true;
    } else {
        words->main = next;
    }
}

static type_kind kind_of_words(const basic_words *words)
{
    const bool is_bare_complex = words->is_complex && !words->is_short && !words->is_signed && !words->is_unsigned;
    const char *name = words->main ? words->main->word->text : is_bare_complex ? "double" : "int";
    type_kind kind = TYPE_VOID;
    while (!same(basic_name(kind), name)) {
        kind++;
    }
    if (kind == TYPE_DOUBLE && words->longs) {
        return TYPE_LONG_DOUBLE;
    }
    if (kind == TYPE_CHAR && (words->is_signed || words->is_unsigned)) {
        kind = TYPE_SIGNED_CHAR;
    } else if (kind == TYPE_INT && words->is_short) {
        kind = TYPE_SHORT;
    } else if (kind == TYPE_INT && words->longs) {
        kind = words->longs > 1 ? TYPE_LONG_LONG : TYPE_LONG;
    }
    return words->is_unsigned && is_signed(basic_type(kind)) ? kind + 1 : kind;
}

static const type *type_of_words(const parser *reader, const basic_words *words)
{
    const type_kind kind = kind_of_words(words);
    return kind == TYPE_CHAR ? reader->source->plain_char : basic_type(kind);
}

static const type *complex_type(parser *reader, const type *part)
{
    if (!is_floating(part)) {
        return foreign_type(reader->run, "complex numbers of this type", 2 * size_of(part), alignment_of(part));
    }
    return derive(reader->run, TYPE_COMPLEX, basic_type(part->kind));
}

static const type *atomic_type(parser *reader, const type *of)
{
    const uint64_t size = size_of(of);
    const bool is_one_word = size > 0 && size <= 16 && (size & (size - 1)) == 0;
    return foreign_type(reader->run, "_Atomic types", size, is_one_word ? (uint32_t)size : alignment_of(of));
}

static unsigned qualifier_bit(const token *written)
{
    return (is(written, "const") ? QUALIFIER_CONST : 0U) | (is(written, "volatile") ? QUALIFIER_VOLATILE : 0U) |
           (is(written, "restrict") ? QUALIFIER_RESTRICT : 0U);
}

const type *read_qualifier(parser *reader, const type *of)
{
    const token *next = advance(reader);
    return is(next, "_Atomic") ? atomic_type(reader, of) : qualified(reader->run, of, qualifier_bit(next));
}

static const type *read_typeof(parser *reader)
{
    enter(reader);
    expect(reader, "(");
    const type *found = starts_type(reader->at) ? read_type_name(reader) : read_expression(reader)->type;
    expect(reader, ")");
    leave(reader);
    return found;
}

/* How the source of runq 0.1 writes an enum's type: RQ_INTEGER_OF(tag, is_signed). */
static const type *read_integer_of(parser *reader)
{
    const token *tag = reader->at + 1;
    if (!is(reader->at, "(") || !look_up_tag(tag)) {
        reject_token(reader, "an enum's tag");
    }
    skip_brackets(reader);
    return look_up_tag(tag)->type;
}

static const type *read_typedef_name(parser *reader)
{
    token *name = advance(reader);
    name->symbol = look_up(name);
    if (name->symbol->failure) {
        raise_for_use(reader->source, name->symbol->failure, name, name->word->text);
    }
    if (is_enum(name->symbol->type) && !name->symbol->type->record->is_complete) {
        return name->symbol->type; /* A copy would miss its definition. */
    }
    type *written = copy_type(reader->run, name->symbol->type);
    written->alias = name->symbol;
    return written;
}

static void note_storage(specifiers *found, const token *next)
{
    found->is_typedef |= is(next, "typedef");
    found->is_extern |= is(next, "extern");
    found->is_static |= is(next, "static") || is(next, "_Thread_local");
    found->is_inline |= is(next, "inline");
    found->is_kernel |= is(next, "RQ_KERNEL");
    found->is_local_memory |= is(next, "RQ_LOCAL");
}

/* With no type, old C means `int`. But a name that another name or a star follows was meant for one. */
static const type *implicit_type(parser *reader, bool has_other_words)
{
    const token *next = reader->at;
    if (is_identifier(next) && !look_up(next) && (next[1].kind == TOKEN_NAME || is(next + 1, "*"))) {
        reject_name(reader, next);
    }
    if (!has_other_words && !(is_outermost(reader) && is_identifier(next))) {
        if (is_identifier(next) && !look_up(next)) {
            reject_name(reader, next);
        }
        reject_token(reader, "a declaration");
    }
    return basic_type(TYPE_INT);
}

specifiers read_specifiers(parser *reader)
{
    const token *first = reader->at;
    specifiers found = {0};
    basic_words words = {0};
    bool is_atomic = false, is_inferred = false;
    for (;;) {
        read_attributes(reader, &found.attributes);
        const token *next = reader->at;
        if (next->word->keyword == KEYWORD_STORAGE || is(next, "__extension__")) {
            note_storage(&found, advance(reader));
            read_mark(reader, next, &found);
        } else if (next->word->keyword == KEYWORD_QUALIFIER) {
            found.qualifiers |= qualifier_bit(advance(reader));
            is_atomic |= is(next, "_Atomic");
            found.type = is(next, "_Atomic") && is(reader->at, "(") ? read_typeof(reader) : found.type;
        } else if (next->word->keyword == KEYWORD_BASIC_TYPE) {
            note_basic_word(&words, advance(reader));
        } else if (accept(reader, "__typeof__")) {
            found.type = read_typeof(reader);
        } else if (accept(reader, "RQ_INTEGER_OF")) {
            found.type = read_integer_of(reader);
        } else if (accept(reader, "__auto_type")) {
            is_inferred = true;
        } else if (next->word->keyword == KEYWORD_OTHER_TYPE) {
            found.type = read_tagged_type(reader);
        } else if (!found.type && !is_inferred && is_typedef_name(next) &&
                   (!words.has_any || (words.is_complex && !words.main && starts_with(next->word->text, "_Float")))) {
            found.type = read_typedef_name(reader);
        } else {
            break;
        }
    }
    if (is_inferred) {
        found.type = NULL;
        return found;
    }
    if (!found.type) {
        found.type = words.has_any ? type_of_words(reader, &words) : implicit_type(reader, reader->at > first);
    }
    found.type = words.is_complex ? complex_type(reader, found.type) : found.type;
    found.type = is_atomic ? atomic_type(reader, found.type) : found.type;
    found.type = qualified(reader->run, with_mode(reader, found.type, &found.attributes), found.qualifiers);
    return found;
}
