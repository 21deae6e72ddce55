/*
 * Respells C's designated initialisers as C++20 has them: members in order and one level at a time, and an array's
 * items by position. What cannot be followed with certainty is left as it is, for the device's compiler to judge.
 */
#include "parser.h"

#include <stdlib.h>

/* An array with a designator past this is left alone, since each item before it would be written out. */
#define MAX_DESIGNATED_INDEX 4095

/* What an initialiser says of an object: its whole value, or something of its members or items. */
typedef struct part {
    const type *of;
    span value;
    LIST(struct part *) parts; /* By position, with NULL for those that it does not mention. */
} part;

bool is_plain_constant(span tokens, long long *value)
{
    while (tokens.end - tokens.first > 2 && is(tokens.first, "(") && is(tokens.end - 1, ")")) {
        tokens = (span){tokens.first + 1, tokens.end - 1};
    }
    const bool is_negative = is(tokens.first, "-");
    const token *at = tokens.first + is_negative;
    if (at + 1 != tokens.end) {
        return false;
    }
    const char *letters = at->word->text;
    long long number = 0;
    if (at->kind == TOKEN_NUMBER) {
        char *suffix = NULL;
        number = strtoll(letters, &suffix, 0);
        if (number > INT32_MAX || (*suffix && (is_negative || !is_one_of(suffix, "u U l L ul UL")))) {
            return false;
        }
    } else if (letters[0] == '\'' && letters[1] >= ' ' && letters[1] <= '~' && letters[1] != '\\' &&
               letters[2] == '\'') {
        number = (unsigned char)letters[1];
    } else if (at->symbol && at->symbol->has_value) {
        number = at->symbol->value;
    } else {
        return false;
    }
    *value = is_negative ? -number : number;
    return true;
}

/* The first token from `at` that is outside all brackets, and is a comma or closes one. */
static token *end_of_value(token *at)
{
    for (size_t open = 0; at->kind != TOKEN_END && (open > 0 || !is_one_of(at->word->text, ", ) ] }")); at++) {
        open += is_one_of(at->word->text, "( [ {");
        open -= is_one_of(at->word->text, ") ] }");
    }
    return at;
}

static bool is_array(const type *of)
{
    return underlying(of)->kind == TYPE_ARRAY;
}

static bool is_scalar(const type *of)
{
    return is_enum(of) || underlying(of)->kind == TYPE_ARITHMETIC || underlying(of)->kind == TYPE_POINTER;
}

/* The struct or union, or NULL. */
static const symbol *tag_of(const type *of)
{
    return underlying(of)->kind == TYPE_TAGGED ? underlying(of)->symbol : NULL;
}

static bool is_indirect(const symbol *tag, size_t position)
{
    return tag && position < tag->members.count && tag->members.items[position].is_indirect;
}

/* The member or item at a position, or NULL if there is none or the whole has a value already. */
static part *part_at(context *run, part *whole, size_t position)
{
    const symbol *tag = tag_of(whole->of);
    if (whole->value.first || !(is_array(whole->of) || (tag && position < tag->members.count))) {
        return NULL;
    }
    while (whole->parts.count <= position) {
        APPEND(run, whole->parts, NULL);
    }
    if (!whole->parts.items[position]) {
        whole->parts.items[position] = allocate(run, sizeof(part));
        whole->parts.items[position]->of = tag ? tag->members.items[position].type : underlying(whole->of)->target;
    }
    return whole->parts.items[position];
}

static bool starts_designator(const token *at)
{
    return is(at, "[") || (is(at, ".") && is_identifier(at + 1));
}

/* Moves past one designator, and finds the position that it names. */
static bool read_designator(token **at, const type *of, size_t *position)
{
    token *first = *at;
    if (is(first, "[")) {
        long long index = 0;
        token *close = end_of_value(first + 1);
        *at = close + is(close, "]");
        const bool is_known = is_array(of) && is_plain_constant((span){first + 1, close}, &index);
        *position = (size_t)index;
        return is_known && *position <= MAX_DESIGNATED_INDEX;
    }
    *at += 2;
    const symbol *tag = tag_of(of);
    for (*position = 0; tag && *position < tag->members.count; ++*position) {
        if (tag->members.items[*position].name == first[1].word) {
            return true;
        }
    }
    return false;
}

/* A walk through the entries between two braces. */
typedef struct entries {
    context *run;
    token *at;
    part whole;
    size_t next;       /* The position of an entry with no designator ... */
    bool next_is_lost; /* ... unless that is inside a member, or may be. */
    bool has_designator;
} entries;

/* Moves past an entry's designators, and returns what they name, or NULL. */
static part *read_designators(entries *list, bool *is_member)
{
    part *target = &list->whole;
    list->has_designator = true;
    for (unsigned depth = 0; target && starts_designator(list->at); depth++) {
        size_t position = 0;
        *is_member = is(list->at, ".");
        const bool is_known = depth < MAX_NESTING && read_designator(&list->at, target->of, &position);
        target = is_known ? part_at(list->run, target, position) : NULL;
        list->next = position + 1;
        list->next_is_lost = depth > 0 || is_indirect(tag_of(list->whole.of), position);
    }
    return is(list->at++, "=") ? target : NULL;
}

static bool read_entry(parser *reader, entries *list)
{
    const symbol *tag = tag_of(list->whole.of);
    bool is_member = tag != NULL;
    part *target = NULL;
    if (starts_designator(list->at)) {
        target = read_designators(list, &is_member);
    } else if (!list->next_is_lost && !is_indirect(tag, list->next)) {
        target = part_at(list->run, &list->whole, list->next++);
    }
    if (!target || target->parts.count > 0) {
        return false;
    }
    target->value = (span){list->at, end_of_value(list->at)};
    list->at = target->value.end + is(target->value.end, ",");
    respell_initializer(reader, target->value, target->of);

    /* With its braces left out, a struct or an array also takes the values that follow. */
    const bool is_whole = is_scalar(target->of) || is(target->value.first, "{");
    list->next_is_lost |= !is_whole;
    return target->value.first < target->value.end && (is_whole || is_member);
}

static void put_part(text *out, const part *written)
{
    if (written->value.first) {
        put(out, "%s", spell_tokens(out->run, written->value, FOR_DEVICE));
        return;
    }
    const symbol *tag = tag_of(written->of);
    put(out, "{");
    for (size_t k = 0; k < written->parts.count; k++) {
        if (written->parts.items[k]) {
            put(out, "%s", tag ? format(out->run, ".%s = ", tag->members.items[k].name->portable) : "");
            put_part(out, written->parts.items[k]);
            put(out, ", ");
        } else if (!tag) {
            put(out, "%s, ", is_scalar(underlying(written->of)->target) ? "0" : "{0}");
        }
    }
    put(out, "}");
}

void respell_initializer(parser *reader, span value, const type *of)
{
    if (!is(value.first, "{")) {
        convert(reader, value, of);
        return;
    }
    entries list = {.run = reader->run, .at = value.first + 1, .whole = {.of = of}};
    while (list.at < value.end - 1) {
        if (!read_entry(reader, &list)) {
            return;
        }
    }
    if (list.has_designator) {
        text out = new_text(reader->run);
        put_part(&out, &list.whole);
        respell(value, out.bytes);
    }
}
