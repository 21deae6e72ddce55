/*
 * Finds a source's subtractions in one pass over its tokens, which needs no types but the names of them. A minus is a
 * subtraction if an operand comes before it, and a group in brackets ends an operand unless it is a cast or
 * the head of a statement.
 *
 * Initialisers of static objects are left alone, since a compiler may not fold them through a call. So is the
 * subtraction of a plain number, which the optimiser turns into an addition before it can go wrong.
 */
#include "subtraction.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Lists of words, each between spaces. These can start the name of a type in any source. */
static const char known_types[] =
    " void char short int long float double signed unsigned _Bool __int128 const volatile struct union enum"
    " __typeof__ RQ_INTEGER_OF rq_index size_t ptrdiff_t float_t double_t intptr_t uintptr_t intmax_t uintmax_t"
    " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t"
    " int_least8_t int_least16_t int_least32_t int_least64_t uint_least8_t uint_least16_t uint_least32_t uint_least64_t"
    " int_fast8_t int_fast16_t int_fast32_t int_fast64_t uint_fast8_t uint_fast16_t uint_fast32_t uint_fast64_t ";
static const char words_before_operands[] = " return case sizeof else do __extension__ ";
static const char statement_heads[] =
    " if for while switch RQ_EACH_THREAD RQ_EACH_THREAD_NOWAIT RQ_EACH_INDEX RQ_ONCE _Pragma ";

typedef struct token {
    const char *start;
    size_t length; /* 0 at the end of the source. */
} token;

typedef struct marker {
    token last;         /* The last that was read. */
    const char *copied; /* How much of the source is in `out`. */
    FILE *out;
    char *types; /* The known ones, and the words of each typedef so far. It has room for all of the source's. */
} marker;

/* ---- Tokens ---- */

static bool is_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter == '\\' || (letter & 0x80);
}

static bool is_number(token next)
{
    return isdigit((unsigned char)next.start[next.start[0] == '.']);
}

static bool is_word(token next)
{
    return is_letter(next.start[0]) && !is_number(next);
}

static bool is_spelled(token next, const char *spelling)
{
    return next.length == strlen(spelling) && memcmp(next.start, spelling, next.length) == 0;
}

static bool is_one_of(token next, const char *signs)
{
    return next.length == 1 && strchr(signs, next.start[0]);
}

static bool is_listed(token word, const char *list)
{
    const char *end = list + strlen(list);
    for (const char *at = list; (at = memmem(at, (size_t)(end - at), word.start, word.length)); at++) {
        if (at[-1] == ' ' && at[word.length] == ' ') {
            return true;
        }
    }
    return false;
}

/* The first `closer` that no backslash escapes, or the end of the source. */
static const char *find_unescaped(const char *at, char closer)
{
    while (*at && *at != closer) {
        at += at[0] == '\\' && at[1] ? 2 : 1;
    }
    return at;
}

/* Of the operators that have several signs, it knows those that matter here. */
static const char *end_of_token(const char *at)
{
    if (*at == '"' || *at == '\'') {
        const char *closer = find_unescaped(at + 1, *at);
        return closer + (*closer != '\0');
    }
    if (is_number((token){at, 1})) {
        do {
            at++;
        } while (is_letter(*at) || *at == '.' || ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])));
        return at;
    }
    if (is_letter(*at)) {
        while (is_letter(*at)) {
            at++;
        }
        return at;
    }
    if ((at[0] == '-' && at[1] && strchr("->=", at[1])) || (at[0] == '+' && at[1] == '+')) {
        return at + 2;
    }
    return at + (*at != '\0');
}

/* Passes over spaces and directives. The source has no comments. */
static token token_after(token before)
{
    const char *at = before.start + before.length;
    while (isspace((unsigned char)*at) || *at == '#') {
        at = *at == '#' ? find_unescaped(at, '\n') : at + 1;
    }
    return (token){at, (size_t)(end_of_token(at) - at)};
}

/* ---- Marking ---- */

/* Where a group in brackets is. */
typedef enum place {
    AT_FILE_SCOPE,
    IN_CONSTANT,
    IN_CODE
} place;

/* What is known of a group's tokens since the last declaration or statement ended. */
typedef struct statement {
    bool says_static, says_typedef, has_equals;
    bool after_operand; /* The last token ended an operand. */
    token before_left;  /* If an assignment comes next, the token before its left operand. */
} statement;

static void replace_last(marker *state, const char *replacement)
{
    fwrite(state->copied, 1, (size_t)(state->last.start - state->copied), state->out);
    fputs(replacement, state->out);
    state->copied = state->last.start + state->last.length;
}

static bool is_followed_by_plain_number(token minus)
{
    const token right = token_after(minus);
    return is_number(right) && !is_one_of(token_after(right), "*/%");
}

/* Writes the tokens between two others on one line. */
static void copy_between(token before, token end, FILE *out)
{
    for (token next = token_after(before); next.start < end.start; before = next, next = token_after(next)) {
        const bool has_space = next.start > before.start + before.length;
        fprintf(out, "%s%.*s", has_space ? " " : "", (int)next.length, next.start);
    }
}

static void mark_if_subtraction(marker *state, const statement *here)
{
    if (is_spelled(state->last, "-") && here->after_operand && !is_followed_by_plain_number(state->last)) {
        replace_last(state, " RQ_MINUS ");
    } else if (is_spelled(state->last, "-=")) {
        replace_last(state, " RQ_MINUS_ASSIGN(");
        copy_between(here->before_left, state->last, state->out);
        fputs(") ", state->out);
    }
}

/* Whether a parenthesis starts the name of a type. A variable may hide a typedef, so the second token counts too. */
static bool opens_type_name(const marker *state, token parenthesis)
{
    const token first = token_after(parenthesis), second = token_after(first);
    return is_word(first) && (is_word(second) || is_one_of(second, ")*(")) && is_listed(first, state->types);
}

static bool ends_operand(token last)
{
    if (is_word(last)) {
        return !is_listed(last, words_before_operands);
    }
    return is_number(last) || strchr("\"'", last.start[0]) || is_spelled(last, "++") || is_spelled(last, "--");
}

static void note_token(marker *state, statement *here)
{
    const token last = state->last;
    if (here->says_typedef && is_word(last)) {
        sprintf(strchr(state->types, '\0'), "%.*s ", (int)last.length, last.start);
    }
    here->says_static |= is_spelled(last, "static");
    here->says_typedef |= is_spelled(last, "typedef");
    here->has_equals |= is_spelled(last, "=");
    here->after_operand = ends_operand(last);
    if (is_one_of(last, ",?:=") || is_spelled(last, "-=") || (is_word(last) && !here->after_operand)) {
        here->before_left = last;
    }
}

/* Reads up to the bracket that closes a group, or to the end. */
static void mark_group(marker *state, place where)
{
    statement here = {.before_left = state->last};
    for (;;) {
        const token before = state->last, next = token_after(before);
        state->last = next;
        if (next.length == 0 || is_one_of(next, ")]}")) {
            return;
        }
        const bool is_code = where == IN_CODE && !here.says_static;
        const bool may_open_function = where == AT_FILE_SCOPE && !here.has_equals && !here.says_typedef;
        if (may_open_function && is_spelled(before, ")") && is_spelled(next, "{")) {
            mark_group(state, IN_CODE);
            here = (statement){.before_left = state->last};
        } else if (is_one_of(next, "([{")) {
            const bool is_head = is_word(before) && is_listed(before, statement_heads);
            here.after_operand = !is_head && !(is_spelled(next, "(") && opens_type_name(state, next));
            mark_group(state, is_code ? IN_CODE : IN_CONSTANT);
            if (is_head || is_spelled(next, "{")) {
                here.before_left = state->last;
            }
        } else if (is_spelled(next, ";")) {
            here = (statement){.before_left = next};
        } else {
            if (is_code) {
                mark_if_subtraction(state, &here);
            }
            note_token(state, &here);
        }
    }
}

char *gpu_mark_subtractions(const char *source)
{
    char *copy = NULL;
    size_t size = 0;
    marker state = {.last = {source, 0}, .copied = source, .types = malloc(sizeof known_types + strlen(source) + 1)};
    state.out = state.types ? open_memstream(&copy, &size) : NULL;
    if (state.out) {
        memcpy(state.types, known_types, sizeof known_types);
        mark_group(&state, AT_FILE_SCOPE);
        const bool is_whole = fputs(state.copied, state.out) >= 0 && !ferror(state.out);
        if (fclose(state.out) != 0 || !is_whole) {
            free(copy);
            copy = NULL;
        }
    }
    free(state.types);
    return copy;
}
