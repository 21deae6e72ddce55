/*
 * Cuts text into tokens. It follows the line markers, macros and pragmas in a preprocessor's output, and the few
 * directives that a module's source holds.
 */
#include "library.h"
#include "unit.h"

#include <ctype.h>
#include <stdlib.h>

#define MAX_LINE 2147483647UL

typedef struct lexer {
    unit *source;
    source_file *file;
    uint32_t line;
    pragma_reader pragmas;
    bool is_skipping;  /* A module's source has a part for C++ alone. */
    bool is_continued; /* The line before was a directive that ended in a backslash. */
} lexer;

static const char *lexer_place(const lexer *state)
{
    return place_of(state->source, &(token){.file = state->file, .line = state->line});
}

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte == '\\' || (unsigned char)byte > 127;
}

static size_t name_length(const char *start)
{
    size_t length = 0;
    while (is_name_byte(start[length])) {
        length++;
    }
    return length;
}

/* ---- Directives ---- */

static source_file *find_file(unit *source, const char *path)
{
    while (starts_with(path, "./")) {
        path += 1 + strspn(path + 1, "/");
    }
    word *name = word_for(source, path);
    if (!name->file) {
        name->file = allocate(source->run, sizeof *name->file);
        name->file->path = name->text;
        name->file->is_stub = source->stub_folder && starts_with(path, source->stub_folder);
        name->file->is_skipped = name->file->is_stub && is_one_of(base_name(path), "types.h exact.h");
        APPEND(source->run, source->files, name->file);
    }
    return name->file;
}

/* Decodes what follows a backslash in a line marker, and moves past it. */
static char read_escape(const char **at)
{
    unsigned code = 0, digits = 0;
    for (; digits < 3 && **at >= '0' && **at <= '7'; digits++) {
        code = 8 * code + (unsigned)(*(*at)++ - '0');
    }
    if (digits == 0) {
        code = (unsigned char)*(*at)++;
        if (code == 't' || code == 'n') {
            return code == 't' ? '\t' : '\n';
        }
    }
    return (char)code;
}

/* Follows `12 "path" 1 3`, where 1 says that the file is being opened, and 3 that it is the system's. */
static void read_line_marker(lexer *state, const char *marker)
{
    unit *source = state->source;
    const unsigned long line = strtoul(marker, NULL, 10);
    state->line = (uint32_t)(line < MAX_LINE ? line : MAX_LINE) - 1;
    const char *at = strchr(marker, '"');
    if (!at) {
        return;
    }

    text path = new_text(source->run);
    for (at++; *at && *at != '"';) {
        char byte = *at++;
        if (byte == '\\' && *at) {
            byte = read_escape(&at);
        }
        put_bytes(&path, &byte, 1);
    }
    source_file *before = state->file;
    state->file = find_file(source, path.bytes);
    if (!starts_with(at, "\" 1") || is_one_of(path.bytes, "<built-in> <command...")) {
        return;
    }
    if (!state->file->was_opened) {
        state->file->was_opened = true;
        state->file->includer = before == state->file ? NULL : before;
        state->file->is_system = starts_with(at, "\" 1 3");
    }
    if (same(before->path, "<stdin>") && !state->file->is_stub) {
        source->main_file = state->file;
    }
}

static void read_definition(lexer *state, const char *definition)
{
    const size_t length = name_length(definition);
    word *name = intern(state->source, definition, length);
    if (state->file->path[0] == '<' && !name->macro && length > 0 && !is_one_of(name->text, "_... RQ_...")) {
        APPEND(state->source->run, state->source->given_macros, name->text);
    }
    name->macro = definition + length + strspn(definition + length, " ");
}

static void read_directive(lexer *state, const char *directive)
{
    directive += strspn(directive, " \t");
    if (is_one_of(directive, "else... endif...")) {
        state->is_skipping = false;
    } else if (state->is_skipping || starts_with(directive, "ifdef __cplusplus")) {
        state->is_skipping = true;
    } else if (isdigit((unsigned char)*directive)) {
        read_line_marker(state, directive);
    } else if (starts_with(directive, "line ")) {
        read_line_marker(state, directive + strlen("line "));
    } else if (starts_with(directive, "define ")) {
        read_definition(state, directive + strlen("define "));
    } else if (starts_with(directive, "pragma ")) {
        read_pragma(&state->pragmas, directive + strlen("pragma "));
    }
}

/* ---- Tokens ---- */

static size_t number_length(const char *start)
{
    size_t length = 1;
    while (is_name_byte(start[length]) || start[length] == '.' ||
           ((start[length] == '+' || start[length] == '-') && strchr("eEpP", start[length - 1]))) {
        length++;
    }
    return length;
}

static size_t literal_length(const lexer *state, const char *start)
{
    size_t length = 1;
    while (start[length] != start[0]) {
        length += start[length] == '\\';
        if (start[length] == '\0' || start[length] == '\n') {
            fail(state->source->run, lexer_place(state), "a %c is not closed on its line", start[0]);
        }
        length++;
    }
    return length + 1;
}

static size_t punctuator_length(const char *start)
{
    if (starts_with(start, "...") || starts_with(start, "<<=") || starts_with(start, ">>=")) {
        return 3;
    }
    if (!start[1] || !strchr("=>+-<&|:%", start[1])) {
        return 1;
    }
    const char pair[] = {start[0], start[1], '\0'};
    return is_one_of(pair, "-> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= <: :> <% %>") ? 2 : 1;
}

/* Finds the class and length of the token at `start`. */
static size_t measure_token(const lexer *state, const char *start, token_kind *kind)
{
    if (isdigit((unsigned char)start[0]) || (start[0] == '.' && isdigit((unsigned char)start[1]))) {
        *kind = TOKEN_NUMBER;
        return number_length(start);
    }
    const size_t length = name_length(start);
    if (start[length] == '"' || start[length] == '\'') {
        if (length == 0 || (length == 1 && strchr("LuU", start[0])) || (length == 2 && starts_with(start, "u8"))) {
            *kind = start[length] == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
            return length + literal_length(state, start + length);
        }
    }
    if (length > MAX_NAME_BYTES) {
        fail(state->source->run, lexer_place(state), "a name is longer than %d bytes", MAX_NAME_BYTES);
    }
    *kind = length ? TOKEN_NAME : TOKEN_PUNCTUATOR;
    return length ? length : punctuator_length(start);
}

static void add_token(lexer *state, token_kind kind, word *spelling)
{
    unit *source = state->source;
    if (source->tokens.count == source->portable_end) {
        define_optional_keywords(source);
    }
    if (!source->stub_folder && same(spelling->text, "RQ_DATA")) { /* It only says where a device keeps a variable. */
        return;
    }
    if (spelling->synonym) {
        spelling = spelling->synonym;
    }
    const token added = {kind, state->line, spelling, state->file, pragmas_at(&state->pragmas, spelling), NULL};
    APPEND(source->run, source->tokens, added);
}

/* Reads up to the next line break or zero byte, and returns its address. */
static const char *read_line(lexer *state, const char *at)
{
    const char *const end = at + strcspn(at, "\n");
    if (*at == '#' || state->is_continued) {
        if (!state->is_continued) {
            read_directive(state, format(state->source->run, "%.*s", (int)(end - at - 1), at + 1));
        }
        state->is_continued = !state->source->stub_folder && end > at && end[-1] == '\\';
        return end;
    }
    while (!state->is_skipping && !state->file->is_skipped && (at += strspn(at, " \t\r\f\v")) < end) {
        token_kind kind;
        const size_t length = measure_token(state, at, &kind);
        add_token(state, kind, intern(state->source, at, length));
        at += length;
    }
    return end;
}

static void read_text(lexer *state, const char *name, const char *bytes, size_t size)
{
    state->file = find_file(state->source, name);
    state->line = 1;
    for (const char *at = bytes; at < bytes + size; at++, state->line++) {
        at = read_line(state, at);
        if (at < bytes + size && *at == '\0') {
            fail(state->source->run, lexer_place(state), "there is a zero byte in the text");
        }
    }
}

void read_tokens(unit *source)
{
    lexer state = {.source = source, .pragmas.source = source};
    define_keywords(source);
    source->portable_end = SIZE_MAX;
    read_text(&state, "runq-built-ins", built_ins_text, strlen(built_ins_text));
    source->provided_end = source->tokens.count;
    read_text(&state, "runq-library", portable_text, strlen(portable_text));
    if (source->is_unfused) {
        read_text(&state, "runq-elementary", elementary_text, strlen(elementary_text));
    }
    source->portable_end = source->tokens.count;
    read_text(&state, "<stdin>", source->text, source->size);

    const token last = source->tokens.items[source->tokens.count - 1];
    state.file = last.file;
    state.line = last.line;
    add_token(&state, TOKEN_END, word_for(source, ""));
    add_token(&state, TOKEN_END, word_for(source, ""));
    if (!source->main_file) {
        source->main_file = last.file;
    }
}
