#include "arguments.h"

#include "files.h"

#include <string.h>

#define MAX_RESPONSE_BYTES ((size_t)16 << 20)
#define MAX_RESPONSE_DEPTH 16

static const char blanks[] = " \t\r\n\f\v";

/* Reads one word as gcc and clang do: quotes keep blanks, and a backslash keeps any character. */
static const char *read_response_word(context *run, const char **at)
{
    text word = new_text(run);
    for (char quote = '\0'; **at && (quote || !strchr(blanks, **at)); ++*at) {
        if (**at == '\\' && (*at)[1]) {
            put_bytes(&word, ++*at, 1);
        } else if (**at == quote) {
            quote = '\0';
        } else if (!quote && strchr("'\"", **at)) {
            quote = **at;
        } else {
            put_bytes(&word, *at, 1);
        }
    }
    return word.bytes;
}

static void add_unnested(context *run, string_list *words, const char *word, string_list *files, int depth)
{
    if (starts_with(word, "-Wp,")) {
        const string_list parts = split(run, word + strlen("-Wp,"), ",");
        for (size_t k = 0; k < parts.count; k++) {
            APPEND(run, *words, "-Xpreprocessor");
            add_unnested(run, words, parts.items[k], files, depth);
        }
        return;
    }
    if (starts_with(word, "-Xclang=")) {
        APPEND(run, *words, "-Xclang");
        word += strlen("-Xclang=");
    }
    const bool names_output = words->count > 0 && is_one_of(words->items[words->count - 1], "-o -MF -MT -MQ");
    if (word[0] != '@' || names_output) {
        APPEND(run, *words, word);
        return;
    }

    if (depth == MAX_RESPONSE_DEPTH) {
        fail(run, TOOL_NAME, "the response file '%s' includes itself, or is nested too deeply", word + 1);
    }
    const text contents = read_whole_file(run, word + 1, MAX_RESPONSE_BYTES);
    if (strlen(contents.bytes) < contents.size) {
        fail(run, TOOL_NAME, "the response file '%s' holds zero bytes, as UTF-16 text does: save it as UTF-8",
             word + 1);
    }
    APPEND(run, *files, word + 1);
    for (const char *at = contents.bytes; *(at += strspn(at, blanks));) {
        add_unnested(run, words, read_response_word(run, &at), files, depth + 1);
    }
}

argument_stream open_arguments(context *run, string_list typed, string_list *files)
{
    string_list words = {0};
    for (size_t k = 0; k < typed.count; k++) {
        add_unnested(run, &words, typed.items[k], files, 0);
    }
    argument_stream stream = {.run = run};
    for (size_t k = 0; k < words.count; k++) {
        command_word next = {words.items[k], NULL};
        if (is_one_of(next.text, "-Xpreprocessor -Xclang")) {
            if (++k == words.count) {
                fail(run, TOOL_NAME, "%s needs a value after it", next.text);
            }
            next = (command_word){words.items[k], next.text};
        }
        APPEND(run, stream.words, next);
    }
    return stream;
}

bool has_argument(const argument_stream *stream)
{
    return stream->next < stream->words.count;
}

command_word take_argument(argument_stream *stream)
{
    return stream->words.items[stream->next++];
}

command_word take_value(argument_stream *stream, const char *flag)
{
    if (!has_argument(stream)) {
        fail(stream->run, TOOL_NAME, "%s needs a value after it", flag);
    }
    return take_argument(stream);
}
