/* Reads what comes before a declarator: storage classes, qualifiers, attributes and the base type. */
#include "parser.h"

/* The words of an arithmetic type, which come in any order. */
typedef struct arithmetic_words {
    const char *base; /* Such as "char" or "double". */
    unsigned longs;
    bool any, is_signed, is_unsigned;
} arithmetic_words;

bool starts_type(const token *at)
{
    if (is_identifier(at)) {
        return at->word->ordinary && at->word->ordinary->kind == SYMBOL_TYPEDEF;
    }
    return at->kind == TOKEN_NAME && at->word->keyword != KEYWORD_OTHER;
}

static void read_attribute(parser *reader)
{
    token *first = advance(reader);
    if (is(first, "_Alignas")) { /* C++ takes its own only at the start of a declaration. */
        const bool is_of_type = is(reader->at, "(") && starts_type(reader->at + 1);
        read_parenthesized(reader);
        first->spelling = is_of_type ? "_Alignof" : "";
        wrap(reader, (span){first, reader->at}, "__attribute__((aligned(", ")))");
        return;
    }
    skip_parentheses(reader);
    for (token *at = first; at < reader->at; at++) {
        at->symbol = at->word->ordinary; /* Such as the constant in aligned(WIDTH). */
        if (at->word->tag && at[-1].word->keyword == KEYWORD_TAG) {
            at->symbol = at->word->tag;
            at->spelling = spell_tag(reader->run, at->symbol, FOR_DEVICE);
        }
        if (is_one_of(at->word->text, "vector_size __vector_size__ ext_vector_type mode __mode__ cleanup __cleanup__ "
                                      "scalar_storage_order")) {
            refuse(reader, at, format(reader->run, "devices lack the attribute '%s'", at->word->text));
        }
    }
}

unsigned read_qualifiers(parser *reader)
{
    unsigned qualifiers = 0;
    for (;;) {
        if (reader->at->word->keyword == KEYWORD_ATTRIBUTE) {
            read_attribute(reader);
        } else if (accept(reader, "const")) {
            qualifiers |= QUALIFIER_CONST;
        } else if (accept(reader, "volatile")) {
            qualifiers |= QUALIFIER_VOLATILE;
        } else if (accept(reader, "restrict")) {
            qualifiers |= QUALIFIER_RESTRICT;
        } else {
            return qualifiers;
        }
    }
}

/* ---- Structs, unions and enums ---- */

static bool holds_function_pointer(const type *of)
{
    if (innermost(of)->kind == TYPE_FUNCTION) {
        return true;
    }
    while (of->kind == TYPE_TYPEDEF || of->kind == TYPE_ARRAY) {
        of = of->target;
    }
    return of->kind == TYPE_TAGGED && of->symbol->holds_function_pointer;
}

static void add_member(context *run, symbol *tag, declarator declared, span width)
{
    tag->holds_function_pointer |= holds_function_pointer(declared.type);
    if (declared.name) {
        APPEND(run, tag->members, ((member){.name = declared.name->word, .type = declared.type, .width = width}));
    } else if (declared.type->kind == TYPE_TAGGED && !declared.type->symbol->name) {
        const symbol *inner = declared.type->symbol;
        for (size_t k = 0; k < inner->members.count; k++) {
            member lifted = inner->members.items[k];
            lifted.is_indirect = true;
            APPEND(run, tag->members, lifted);
        }
    }
}

static void read_members(parser *reader, symbol *tag)
{
    expect(reader, "{");
    if (is(reader->at, "}")) {
        refuse(reader, reader->at, "a struct with no members has another size on a device: give it one");
    }
    while (!accept(reader, "}")) {
        if (accept(reader, ";") || accept_assertion(reader)) {
            continue;
        }
        const specifiers common = read_specifiers(reader);
        do {
            const declarator declared = read_declarator(reader, common.type);
            span width = {0};
            if (accept(reader, ":")) {
                width = read_expression(reader);
            }
            add_member(reader->run, tag, declared, width);
        } while (accept(reader, ","));
        expect(reader, ";");
    }
}

/* Reads a tag, if there is one, and finds or makes its symbol. */
static symbol *read_tag(parser *reader)
{
    if (!is_identifier(reader->at)) {
        return allocate(reader->run, sizeof(symbol));
    }
    token *name = advance(reader);
    const bool is_known = name->word->tag && !is_one_of(reader->at->word->text, "{ ;");
    name->symbol = is_known ? name->word->tag : declare(reader, name, SYMBOL_TAG, NULL);
    name->spelling = spell_tag(reader->run, name->symbol, FOR_DEVICE);
    return name->symbol;
}

/* Returns an expression for whether any of the constants is negative. */
static const char *read_enumerators(parser *reader, symbol *tag)
{
    text any_negative = new_text(reader->run);
    put(&any_negative, "0");
    long long value = 0;
    bool has_value = true;
    expect(reader, "{");
    for (bool more = true; more && !is(reader->at, "}"); more = accept(reader, ",")) {
        token *name = expect_identifier(reader);
        read_qualifiers(reader);
        if (accept(reader, "=")) {
            has_value = is_plain_constant(read_expression(reader), &value);
            put(&any_negative, " || (%s < 0)", name->spelling);
        }
        symbol *constant = declare(reader, name, SYMBOL_CONSTANT, NULL);
        constant->is_defined = true;
        constant->has_value = has_value;
        constant->value = value++;
        APPEND(reader->run, tag->constants, constant);
    }
    expect(reader, "}");
    return any_negative.bytes;
}

/*
 * In C an enum is an integer type, and in C++ it has rules of its own. So the embedded source defines each enum ahead
 * of the statement that holds it, for its constants alone, and writes the integer type wherever the enum is used.
 */
static void read_enum_definition(parser *reader, symbol *tag, token *first)
{
    context *run = reader->run;
    token *brace = reader->at;
    const char *any_negative = read_enumerators(reader, tag);
    while (is(reader->at, "__attribute__")) {
        read_attribute(reader);
    }

    const unsigned number = ++reader->enums;
    const char *attributes = spell_tokens(run, (span){first + 1, tag->name ? brace - 1 : brace}, FOR_DEVICE);
    const char *body = spell_tokens(run, (span){brace, reader->at}, FOR_DEVICE);
    tag->integer_spelling = format(run, "rq_integer_%u", number);
    reader->statement->before =
        format(run, "%senum %s rq_enum_%u %s; typedef RQ_INTEGER_OF(rq_enum_%u, %s) %s; ", reader->statement->before,
               attributes, number, body, number, any_negative, tag->integer_spelling);
    respell((span){first, reader->at}, first == reader->statement && is(reader->at, ";") ? "" : tag->integer_spelling);
}

static type *read_tagged_type(parser *reader)
{
    token *first = advance(reader);
    type *tagged = derive(reader->run, TYPE_TAGGED, NULL);
    tagged->spelling = first->word->text;
    read_qualifiers(reader);
    tagged->symbol = read_tag(reader);
    if (!tagged->symbol->name && !is(reader->at, "{")) {
        fail_to_parse(reader, "a tag or '{'");
    }
    if (is(reader->at, "{")) {
        tagged->symbol->place = first;
        tagged->symbol->is_defined = true;
        tagged->symbol->body.first = reader->at;
        if (is(first, "enum")) {
            read_enum_definition(reader, tagged->symbol, first);
        } else {
            read_members(reader, tagged->symbol);
        }
        tagged->symbol->body.end = reader->at;
    } else if (tagged->symbol->integer_spelling) {
        respell((span){first, reader->at}, tagged->symbol->integer_spelling);
    }
    return tagged;
}

/* ---- Other base types ---- */

static void read_arithmetic_word(parser *reader, arithmetic_words *words)
{
    const token *at = advance(reader);
    words->any = true;
    words->longs += is(at, "long");
    words->is_signed |= is(at, "signed");
    words->is_unsigned |= is(at, "unsigned");
    if (!is_one_of(at->word->text, "long signed unsigned int")) {
        words->base = at->word->text;
    }
    if (words->longs > 0 && words->base && same(words->base, "double")) {
        refuse(reader, at, "devices have no long double: use double");
    }
}

static type *arithmetic_type(context *run, const arithmetic_words *words)
{
    static const char *const integers[] = {"int", "long", "long long"};
    const char *base = words->base ? words->base : integers[words->longs < 2 ? words->longs : 2];
    type *arithmetic = derive(run, TYPE_ARITHMETIC, NULL);
    if (words->is_unsigned) {
        arithmetic->spelling = format(run, "unsigned %s", base);
    } else {
        arithmetic->spelling = words->is_signed && same(base, "char") ? "signed char" : base;
    }
    return arithmetic;
}

/* Reads __typeof__(...), or a word such as _Complex or _Atomic(int). */
static type *read_opaque_type(parser *reader)
{
    token *first = advance(reader);
    if (first->word->keyword == KEYWORD_FOREIGN_TYPE) {
        refuse(reader, first, format(reader->run, "'%s' is not part of the kernel language", first->word->text));
    } else {
        first->spelling = "__typeof__";
    }
    if (is(reader->at, "(")) {
        read_parenthesized(reader);
    }
    return derive(reader->run, TYPE_OPAQUE, NULL);
}

/* A name that nothing declares is taken for a type of the host's, such as FILE. */
static type *read_named_type(parser *reader)
{
    token *name = advance(reader);
    if (!starts_type(name)) {
        refuse_unknown(reader, name);
        return derive(reader->run, TYPE_OPAQUE, NULL);
    }
    name->symbol = name->word->ordinary;
    type *alias = derive(reader->run, TYPE_TYPEDEF, name->symbol->type);
    alias->symbol = name->symbol;
    return alias;
}

static void read_storage_class(parser *reader, specifiers *found)
{
    token *at = advance(reader);
    found->is_typedef |= is(at, "typedef");
    found->is_extern |= is(at, "extern");
    found->is_static |= is(at, "static");
    found->is_kernel |= is(at, "RQ_KERNEL");
    found->is_local |= is(at, "RQ_LOCAL");
    if (is(at, "auto")) {
        at->spelling = "";
    } else if (is(at, "_Thread_local")) {
        refuse(reader, at, "devices have no thread-local variables: use RQ_HOOKS for each worker's own state");
    }
}

specifiers read_specifiers(parser *reader)
{
    specifiers found = {0};
    arithmetic_words words = {0};
    unsigned qualifiers = 0;
    nest(reader);
    for (;;) {
        qualifiers |= read_qualifiers(reader);
        const keyword role = reader->at->word->keyword;
        const bool has_type = found.type || words.any;
        if (role == KEYWORD_STORAGE) {
            read_storage_class(reader, &found);
        } else if (role == KEYWORD_ARITHMETIC) {
            read_arithmetic_word(reader, &words);
        } else if (role == KEYWORD_TAG) {
            found.type = read_tagged_type(reader);
        } else if (role == KEYWORD_TYPEOF || role == KEYWORD_FOREIGN_TYPE) {
            found.type = read_opaque_type(reader);
        } else if (has_type) {
            break;
        } else if (is_identifier(reader->at)) {
            found.type = read_named_type(reader);
        } else {
            fail_to_parse(reader, "a type");
        }
    }
    reader->nesting--;
    found.type = found.type ? found.type : arithmetic_type(reader->run, &words);
    found.type->qualifiers = qualifiers;
    return found;
}
