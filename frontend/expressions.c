/* Passes over expressions: finds what each name refers to, and respells or refuses what C++ would read otherwise. */
#include "parser.h"

#include <string.h>

/* Those of gcc's and clang's built-in functions that every device has. */
static const char built_ins[] = "__builtin_expect __builtin_unreachable __builtin_assume_aligned "
                                "__builtin_popcount __builtin_popcountl __builtin_popcountll "
                                "__builtin_clz __builtin_clzl __builtin_clzll "
                                "__builtin_ctz __builtin_ctzl __builtin_ctzll";

static bool mentions_void_pointer(span value)
{
    for (const token *at = value.first; at < value.end; at++) {
        if (at->word->names_void_pointer || is_one_of(at->word->text, "void __builtin_assume_aligned")) {
            return true;
        }
    }
    return false;
}

void convert(parser *reader, span value, const type *to)
{
    if (!to || value.first == value.end || is(value.first, "{") || !can_be_spelled(to)) {
        return;
    }
    if (underlying(to)->kind == TYPE_POINTER && mentions_void_pointer(value)) {
        const char *name = spell(reader->source, without(reader->run, to, ~0U), "", FOR_DEVICE);
        wrap(reader, value, format(reader->run, " (%s)(", name), ")");
    }
}

static void read_arguments(parser *reader, const type *function)
{
    expect(reader, "(");
    size_t index = 0;
    do {
        const span value = read_expression(reader);
        if (index < function->parameters.count) {
            convert(reader, value, function->parameters.items[index++].type);
        }
    } while (accept(reader, ","));
    expect(reader, ")");
}

static void read_object(parser *reader, const token *name, const token *first)
{
    const symbol *object = name->symbol;
    if (object->type->kind == TYPE_FUNCTION && is(reader->at, "(")) {
        read_arguments(reader, object->type);
    } else if (stands_alone(name, first) && accept(reader, "=")) {
        convert(reader, read_expression(reader), object->type);
    }
}

/* offsetof(type, member), whose member is in no scope. */
static void read_offsetof(parser *reader)
{
    expect(reader, "(");
    read_type_name(reader);
    expect(reader, ",");
    expect_identifier(reader);
    read_expression(reader);
    expect(reader, ")");
}

/* Reads an identifier in the expression that starts at `first`. */
static void read_name(parser *reader, const token *first)
{
    token *name = advance(reader);
    name->symbol = name->word->ordinary;
    check_block_rules(reader, name, first);
    if (is_one_of(name->word->text, "offsetof __builtin_offsetof") && is(reader->at, "(")) {
        name->spelling = "offsetof";
        read_offsetof(reader);
    } else if (name->symbol && name->symbol->kind == SYMBOL_OBJECT) {
        read_object(reader, name, first);
    } else if (starts_with(name->word->text, "__builtin_")) {
        if (!is_one_of(name->word->text, built_ins)) {
            refuse(reader, name, format(reader->run, "devices lack '%s'. They have: %s", name->word->text, built_ins));
        }
    } else if (!name->symbol && !is_one_of(name->word->text, "rq_... RQ_... __func__ __FUNCTION__")) {
        refuse_unknown(reader, name);
    }
}

static void read_braces(parser *reader)
{
    expect(reader, "{");
    read_expressions(reader);
    expect(reader, "}");
}

/* Reads the braces after `(type)`, which is at `open`. */
static void read_compound_literal(parser *reader, token *open, const type *of)
{
    const bool follows_operand =
        open[-2].kind != TOKEN_PUNCTUATOR ? !is(open - 2, "return") : is_one_of(open[-2].word->text, ") ]");
    if (underlying(of)->kind == TYPE_ARRAY || (is(open - 1, "&") && !follows_operand)) {
        refuse(reader, open,
               "on a device a compound literal does not outlive its expression, so it cannot be an array or have its "
               "address taken: give it a name");
    }
    token *brace = reader->at;
    read_braces(reader);
    respell_initializer(reader, (span){brace, reader->at}, of);
    wrap(reader, (span){open, reader->at}, "(RQ_LITERAL", ")");
}

/* Reads a cast, a compound literal, a statement expression or anything else that starts with a parenthesis. */
static void read_group(parser *reader)
{
    token *open = advance(reader);
    const type *named = starts_type(reader->at) ? read_type_name(reader) : NULL;
    if (!named && is(reader->at, "{")) {
        refuse(reader, open, "not every device's compiler has statement expressions: write a function");
        read_block(reader);
    }
    read_expressions(reader);
    expect(reader, ")");
    if (named && is(reader->at, "{")) {
        read_compound_literal(reader, open, named);
    }
}

/* A comparison is an int in C and a bool in C++. Only its size or type shows the difference. */
static void refuse_size_of_comparison(parser *reader, const token *open)
{
    const token *comparison = NULL;
    size_t depth = 1;
    for (const token *at = open + 1; depth > 0 && at->kind != TOKEN_END; at++) {
        depth += is_one_of(at->word->text, "( [ {");
        depth -= is_one_of(at->word->text, ") ] }");
        if (depth == 1 && is(at, "?")) {
            return;
        }
        if (depth == 1 && is_one_of(at->word->text, "< > <= >= == != && || !")) {
            comparison = at;
        }
    }
    if (comparison) {
        refuse(reader, comparison, "a comparison has another size on a device: write sizeof(int)");
    }
}

static void read_keyword(parser *reader)
{
    const token *at = advance(reader);
    if (is(at, "_Generic")) {
        refuse(reader, at, "devices' compilers have no _Generic: call the function for the type by name");
        skip_parentheses(reader);
    } else if (is(at, "__asm__")) {
        refuse(reader, at, "inline assembly is not part of the kernel language");
        read_qualifiers(reader);
        skip_parentheses(reader);
    } else if (is(at, "sizeof") && is(reader->at, "(")) {
        refuse_size_of_comparison(reader, reader->at);
    }
}

static void check_number(parser *reader, const token *number)
{
    const char *digits = number->word->text;
    const bool is_hexadecimal = is_one_of(digits, "0x... 0X...");
    if (strpbrk(digits, is_hexadecimal ? "pP" : ".eE") && strchr("lL", digits[strlen(digits) - 1])) {
        refuse(reader, number, format(reader->run, "%s is a long double, and devices have none: drop the L", digits));
    }
}

static void read_plain_token(parser *reader)
{
    token *at = advance(reader);
    if (at->kind == TOKEN_NUMBER) {
        check_number(reader, at);
    } else if (at->word->text[0] == '\'') {
        wrap(reader, (span){at, at + 1}, "((int)", ")");
    } else if (is_one_of(at->word->text, ". ->") && is_identifier(reader->at)) {
        advance(reader);
    }
}

/* Reads one token, or all that belongs to it, of the expression that starts at `first`. */
static void read_piece(parser *reader, const token *first)
{
    if (starts_type(reader->at)) {
        read_type_name(reader);
    } else if (is_identifier(reader->at)) {
        read_name(reader, first);
    } else if (reader->at->kind == TOKEN_NAME) {
        read_keyword(reader);
    } else if (is(reader->at, "(")) {
        read_group(reader);
    } else if (is(reader->at, "{")) {
        read_braces(reader);
    } else if (accept(reader, "[")) {
        read_expressions(reader);
        expect(reader, "]");
    } else if (accept(reader, "?")) {
        read_expressions(reader);
        expect(reader, ":");
    } else {
        read_plain_token(reader);
    }
}

span read_expression(parser *reader)
{
    token *first = reader->at;
    nest(reader);
    while (reader->at->kind != TOKEN_END && !is_one_of(reader->at->word->text, ", ; : ) ] }")) {
        read_piece(reader, first);
    }
    reader->nesting--;
    return (span){first, reader->at};
}

span read_expressions(parser *reader)
{
    token *first = reader->at;
    do {
        read_expression(reader);
    } while (accept(reader, ","));
    return (span){first, reader->at};
}

void read_parenthesized(parser *reader)
{
    expect(reader, "(");
    read_expressions(reader);
    expect(reader, ")");
}
