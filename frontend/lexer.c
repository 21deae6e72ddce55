/* Cuts the preprocessor's output into tokens, and follows its line markers, macros and pragmas. */
#include "parser.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LINE 2147483647UL

typedef struct lexer {
    unit *source;
    source_file *file;
    uint32_t line;
    text pragmas; /* Those since the last token. */
} lexer;

/* Other spellings, GNU C's and the digraphs, each beside the one that the parser knows. */
static const char *const synonyms[][2] = {
    {"__restrict__ __restrict", "restrict"},
    {"__inline__ __inline", "inline"},
    {"__const__ __const", "const"},
    {"__volatile__ __volatile", "volatile"},
    {"__signed__ __signed", "signed"},
    {"__alignof__ __alignof", "_Alignof"},
    {"__typeof", "__typeof__"},
    {"__attribute", "__attribute__"},
    {"__asm", "__asm__"},
    {"__thread", "_Thread_local"},
    {"<:", "["},
    {":>", "]"},
    {"<%", "{"},
    {"%>", "}"},
};

static word *intern_string(unit *source, const char *string)
{
    return intern(source, string, strlen(string));
}

static const char *place(const lexer *state)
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
    word *name = intern_string(source, path);
    if (!name->file) {
        source_file *file = allocate(source->run, sizeof *file);
        file->path = name->text;

        file->is_stub = starts_with(path, source->stub_folder);
        file->is_built_in = file->is_stub && !ends_with(path, "/runq.h");
        word *base = intern_string(source, base_name(path));
        base->namesakes += !file->is_built_in;
        file->label = base->namesakes > 1 ? format(source->run, "%u-%s", base->namesakes, base->text) : base->text;
        name->file = file;
        APPEND(source->run, source->files, file);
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

/* Follows `12 "path" 1`, where the last number says that the file is being opened. */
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
    const bool is_from_input = same(state->file->path, "<stdin>");
    state->file = find_file(source, path.bytes);
    if (starts_with(at, "\" 1") && !is_one_of(path.bytes, "<built-in> <command...")) {
        state->file->was_opened = true;
        if (is_from_input && !state->file->is_stub) {
            source->main_file = state->file;
        }
    }
}

static void read_definition(lexer *state, const char *definition)
{
    const size_t length = name_length(definition);
    word *name = intern(state->source, definition, length);
    if (state->file->is_stub) {
        name->is_stub_macro = true;
    } else if (!name->macro && length > 0 && !is_one_of(name->text, "_... RQ_... rq_...")) {
        APPEND(state->source->run, state->source->macros, name);
    }
    name->macro = definition + length + strspn(definition + length, " ");
}

/* Keeps `pack` and `unroll`. The others speak to the host's compiler alone. */
static void read_pragma(lexer *state, const char *pragma)
{
    const string_list parts = split(state->source->run, pragma, " \t()");
    const size_t first = parts.count > 1 && same(parts.items[0], "GCC");
    if (parts.count == 0) {
        return;
    }
    if (same(parts.items[0], "pack")) {
        put(&state->pragmas, "#pragma %s\n", pragma);
    } else if (same(parts.items[first], "unroll") && parts.count <= first + 2) {
        const word *count = intern_string(state->source, parts.count == first + 2 ? parts.items[first + 1] : "");
        const char *number = count->macro ? count->macro : count->text;
        if (number[strspn(number, "0123456789")] == '\0' && number[0] != '0') {
            put(&state->pragmas, "#pragma unroll %s\n", number);
        }
    }
}

static void read_directive(lexer *state, const char *directive)
{
    directive += strspn(directive, " \t");
    if (isdigit((unsigned char)*directive)) {
        read_line_marker(state, directive);
    } else if (starts_with(directive, "define ")) {
        read_definition(state, directive + strlen("define "));
    } else if (starts_with(directive, "pragma ")) {
        read_pragma(state, directive + strlen("pragma "));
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
            fail(state->source->run, place(state), "a %c is not closed on its line", start[0]);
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
    const char pair[] = {start[0], start[1], '\0'};
    return start[1] && is_one_of(pair, "-> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= <: :> <% %>") ? 2 : 1;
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
        fail(state->source->run, place(state), "a name is longer than %d bytes", MAX_NAME_BYTES);
    }
    *kind = length ? TOKEN_NAME : TOKEN_PUNCTUATOR;
    return length ? length : punctuator_length(start);
}

static void add_token(lexer *state, token_kind kind, word *spelling, size_t spaces)
{
    for (size_t k = 0; k < sizeof synonyms / sizeof *synonyms; k++) {
        if (spelling->text[0] == synonyms[k][0][0] && is_one_of(spelling->text, synonyms[k][0])) {
            spelling = intern_string(state->source, synonyms[k][1]);
        }
    }
    token added = {kind, state->line, (uint32_t)spaces, spelling, state->file, NULL, spelling->portable, "", NULL};
    if (state->pragmas.size > 0) {
        added.pragmas = state->pragmas.bytes;
        state->pragmas = new_text(state->source->run);
    }
    APPEND(state->source->run, state->source->tokens, added);
}

/* Reads up to the next line break or zero byte, and returns its address. */
static const char *read_line(lexer *state, const char *at)
{
    if (*at == '#') {
        const size_t length = strcspn(at, "\n");
        read_directive(state, memcpy(allocate(state->source->run, length), at + 1, length - 1));
        return at + length;
    }
    for (;;) {
        const size_t spaces = strspn(at, " \t\r\f\v");
        at += spaces;
        if (*at == '\0' || *at == '\n') {
            return at;
        }
        token_kind kind;
        const size_t length = measure_token(state, at, &kind);
        word *spelling = intern(state->source, at, length);
        if (!same(spelling->text, "__extension__")) {
            add_token(state, kind, spelling, spaces);
        }
        at += length;
    }
}

void read_tokens(unit *source)
{
    lexer state = {source, find_file(source, "<stdin>"), 1, new_text(source->run)};
    const char *const end = source->preprocessed + source->preprocessed_size;
    add_token(&state, TOKEN_END, intern_string(source, ""), 0);
    for (const char *at = source->preprocessed; at < end; at++, state.line++) {
        at = read_line(&state, at);
        if (at < end && *at == '\0') {
            fail(source->run, place(&state), "there is a zero byte in the text");
        }
    }

    const token last = source->tokens.items[source->tokens.count - 1];
    state.file = last.file;
    state.line = last.line;
    add_token(&state, TOKEN_END, intern_string(source, ""), 0);
    if (!source->main_file) {
        source->main_file = last.file;
    }
}
