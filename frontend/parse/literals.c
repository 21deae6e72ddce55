/* Numbers, characters and strings. */
#include "parser.h"

#include <ctype.h>
#include <stdlib.h>

typedef LIST(uint32_t) unit_list;

/* ---- Numbers ---- */

static _Noreturn void reject_number(parser *reader, const token *number)
{
    reject(reader->source, number, "'%.100s' is not a number that kernels have", number->word->text);
}

static expression *read_real(parser *reader, const token *number)
{
    unit *source = reader->source;
    const char *digits = number->word->text;
    char *end = NULL;
    const long double widest = strtold(digits, &end);
    const char *suffix = in_lower_case(reader->run, end);
    const bool is_imaginary = strpbrk(suffix, "ij");
    if (is_imaginary) {
        const int before = (int)strcspn(suffix, "ij");
        suffix = format(reader->run, "%.*s%s", before, suffix, suffix + before + 1);
    }

    expression *value = NULL;
    if (is_one_of(suffix, "f f32")) {
        value = real_constant(source, number, basic_type(TYPE_FLOAT), strtof(digits, NULL));
    } else if (!*suffix || is_one_of(suffix, "f64 f32x d")) {
        value = real_constant(source, number, basic_type(TYPE_DOUBLE), strtod(digits, NULL));
    } else if (is_one_of(suffix, "l f64x f128 q w")) {
        value = real_constant(source, number, basic_type(TYPE_LONG_DOUBLE), widest);
    } else {
        reject_number(reader, number);
    }
    return is_imaginary ? complex_of(source, number, value->type, small_constant(source, number, 0), value) : value;
}

static expression *read_integer(parser *reader, const token *number, const char *digits, unsigned base)
{
    wide value = 0;
    for (; isxdigit((unsigned char)*digits) && value <= UINT64_MAX; digits++) {
        const unsigned digit =
            (unsigned)(isdigit((unsigned char)*digits) ? *digits - '0' : tolower(*digits) - 'a' + 10);
        if (digit >= base) {
            reject_number(reader, number);
        }
        value = value * base + digit;
    }
    const char *suffix = in_lower_case(reader->run, digits);
    if (value > UINT64_MAX || (*suffix && !is_one_of(suffix, "u l ul lu ll ull llu"))) {
        reject_number(reader, number);
    }
    const bool is_unsigned = strchr(suffix, 'u');
    type_kind kind = strstr(suffix, "ll") ? TYPE_LONG_LONG : strchr(suffix, 'l') ? TYPE_LONG : TYPE_INT;
    for (; kind < TYPE_UNSIGNED_LONG_LONG; kind++) {
        const type *of = basic_type(kind);
        const bool may_be = is_signed(of) ? !is_unsigned : is_unsigned || base != 10;
        if (may_be && value >> (8 * size_of(of) - is_signed(of)) == 0) {
            break;
        }
    }
    return integer_constant(reader->source, number, basic_type(kind), value);
}

expression *read_number(parser *reader)
{
    const token *number = advance(reader);
    const char *digits = number->word->text;
    const int mark = digits[0] == '0' ? tolower((unsigned char)digits[1]) : 0;
    if (strpbrk(digits, mark == 'x' ? ".pP" : ".eE")) {
        return read_real(reader, number);
    }
    if (mark == 'x' || mark == 'b') {
        return read_integer(reader, number, digits + 2, mark == 'x' ? 16 : 2);
    }
    return read_integer(reader, number, digits, digits[0] == '0' ? 8 : 10);
}

/* ---- Characters and strings ---- */

/* The type of the units that a literal's prefix asks for. */
static const type *unit_type(const unit *source, const char *literal)
{
    if (literal[0] == 'u' && literal[1] != '8') {
        return basic_type(TYPE_UNSIGNED_SHORT);
    }
    if (literal[0] == 'L' || literal[0] == 'U') {
        return basic_type(literal[0] == 'U' || source->is_for_arm ? TYPE_UNSIGNED : TYPE_INT);
    }
    return source->plain_char;
}

/* Adds a character as UTF-8, UTF-16 or UTF-32. */
static void add_code_point(context *run, unit_list *units, uint32_t code, uint64_t unit_size)
{
    if (unit_size == 1 && code >= 0x80) {
        const unsigned more = 1U + (code >= 0x800) + (code >= 0x10000);
        APPEND(run, *units, (0xff80U >> more | code >> 6 * more) & 0xff);
        for (unsigned k = more; k-- > 0;) {
            APPEND(run, *units, 0x80 | (code >> 6 * k & 0x3f));
        }
    } else if (unit_size == 2 && code >= 0x10000) {
        APPEND(run, *units, 0xd800 | (code - 0x10000) >> 10);
        APPEND(run, *units, 0xdc00 | (code & 0x3ff));
    } else {
        APPEND(run, *units, code);
    }
}

static uint32_t read_digits(const char **at, unsigned base, size_t most)
{
    uint32_t value = 0;
    for (; most > 0 && (base == 16 ? isxdigit((unsigned char)**at) : **at >= '0' && **at <= '7'); most--, ++*at) {
        value = value * base + (uint32_t)(isdigit((unsigned char)**at) ? **at - '0' : tolower(**at) - 'a' + 10);
    }
    return value;
}

static uint32_t read_utf8(const char **at)
{
    uint32_t code = (unsigned char)*(*at)++;
    unsigned more = code < 0xc0 ? 0 : 1U + (code >= 0xe0) + (code >= 0xf0);
    code &= more ? 0x3fU >> more : 0xff;
    for (; more > 0 && ((unsigned char)**at & 0xc0) == 0x80; more--) {
        code = code << 6 | ((unsigned char)*(*at)++ & 0x3f);
    }
    return code;
}

static void add_units(context *run, unit_list *units, const char *literal, uint64_t unit_size)
{
    static const char letters[] = "abefnrtvE", meanings[] = "\a\b\033\f\n\r\t\v\033";
    const char *at = strpbrk(literal, "\"'") + 1, *const end = literal + strlen(literal) - 1;
    while (at < end) {
        if (*at != '\\' && unit_size > 1) {
            add_code_point(run, units, read_utf8(&at), unit_size);
        } else if (*at != '\\') {
            APPEND(run, *units, (unsigned char)*at++);
        } else if (*++at >= '0' && *at <= '7') {
            APPEND(run, *units, read_digits(&at, 8, 3));
        } else if (*at++ == 'x') {
            APPEND(run, *units, read_digits(&at, 16, SIZE_MAX));
        } else if (at[-1] == 'u' || at[-1] == 'U') {
            add_code_point(run, units, read_digits(&at, 16, at[-1] == 'u' ? 4 : 8), unit_size);
        } else {
            const char *letter = strchr(letters, at[-1]);
            APPEND(run, *units, (unsigned char)(letter ? meanings[letter - letters] : at[-1]));
        }
    }
}

expression *read_character(parser *reader)
{
    unit *source = reader->source;
    const token *literal = advance(reader);
    const type *of = unit_type(source, literal->word->text);
    unit_list units = {0};
    add_units(reader->run, &units, literal->word->text, size_of(of));
    if (units.count == 0) {
        reject(source, literal, "this character is empty");
    }
    if (of->kind != TYPE_CHAR || units.count == 1) {
        expression *value = integer_constant(source, literal, of, units.items[units.count - 1]);
        return of->kind == TYPE_CHAR ? convert(source, value, basic_type(TYPE_INT)) : value;
    }
    wide joined = 0;
    for (size_t k = 0; k < units.count; k++) {
        joined = joined << 8 | (units.items[k] & 0xff);
    }
    return integer_constant(source, literal, basic_type(TYPE_INT), joined);
}

static expression *new_string(unit *source, const token *place, const type *item, unit_list units)
{
    APPEND(source->run, units, 0);
    expression *made =
        new_expression(source, EXPRESSION_STRING, place, array_of(source->run, item, units.count), NULL, NULL);
    made->units = units.items;
    return made;
}

expression *read_string(parser *reader)
{
    const token *first = reader->at;
    const type *item = reader->source->plain_char;
    if (first->kind != TOKEN_STRING) {
        reject_token(reader, "a string");
    }
    for (const token *piece = first; piece->kind == TOKEN_STRING; piece++) {
        item = item->kind == TYPE_CHAR ? unit_type(reader->source, piece->word->text) : item;
    }
    unit_list units = {0};
    while (reader->at->kind == TOKEN_STRING) {
        add_units(reader->run, &units, advance(reader)->word->text, size_of(item));
    }
    return new_string(reader->source, first, item, units);
}

expression *string_of(unit *source, const token *place, const char *bytes)
{
    unit_list units = {0};
    for (; *bytes; bytes++) {
        APPEND(source->run, units, (unsigned char)*bytes);
    }
    return new_string(source, place, source->plain_char, units);
}

expression *constant_string(unit *source, const token *place, const char *bytes)
{
    expression *string = string_of(source, place, bytes);
    string->type = qualified(source->run, string->type, QUALIFIER_CONST);
    return string;
}

const char *bytes_of(unit *source, const expression *string)
{
    string = string_under(string);
    if (!string || string->type->target->kind != TYPE_CHAR) {
        return NULL;
    }
    char *bytes = allocate(source->run, string->type->length);
    for (size_t k = 0; k < string->type->length; k++) {
        bytes[k] = (char)string->units[k];
    }
    return bytes;
}
