/* Errors. Most of those in system headers never matter, so a failure is only written out once it ends the run. */
#include "unit.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* How much of a line, and how many of the calls that lead to it, a message shows. */
#define MAX_SHOWN_BYTES 200
#define MAX_SHOWN_NOTES 12

const char *place_of(const unit *source, const token *at)
{
    return format(source->run, "%s:%" PRIu32, at->file->path, at->line);
}

failure *new_failure(unit *source, const token *at, const char *pattern, ...)
{
    text reason = new_text(source->run);
    va_list values;
    va_start(values, pattern);
    put_values(&reason, pattern, values);
    va_end(values);
    return duplicate(source->run, &(failure){.place = at, .reason = reason.bytes}, sizeof(failure));
}

failure *as_mistake(failure *found)
{
    found->is_mistake = true;
    return found;
}

void add_note(unit *source, failure *explained, const token *at, const char *remark)
{
    APPEND(source->run, explained->notes, ((note){at, remark}));
}

void raise_failure(unit *source, const failure *raised)
{
    source->failure = duplicate(source->run, raised, sizeof *raised);
    source->failure->notes.capacity = 0; /* So more notes go to a list of its own. */
    fail_again(source->run);
}

void raise_for_use(unit *source, const failure *cause, const token *use, const char *name)
{
    failure *explained = new_failure(source, cause->place, "%s", cause->reason);
    explained->is_mistake = cause->is_mistake;
    add_note(source, explained, use, format(source->run, "'%s' is needed here", name));
    raise_failure(source, explained);
}

/* ---- Writing one out ---- */

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* The next place in a line, from `at` on, where a token stands whole. */
static const char *find_token(const char *line, const char *at, const token *sought)
{
    const char *spelling = sought->word->text;
    const size_t length = strlen(spelling);
    while (length > 0 && (at = strstr(at, spelling))) {
        if (!is_name_byte(*spelling) || ((at == line || !is_name_byte(at[-1])) && !is_name_byte(at[length]))) {
            return at;
        }
        at++;
    }
    return NULL;
}

static const token *first_on_line(const unit *source, const token *at)
{
    const token *first = at;
    while (first > source->tokens.items && first[-1].file == at->file && first[-1].line == at->line) {
        first--;
    }
    return first;
}

/* Where a token stands in the line as it was written. One that a macro made gets the last place that is known. */
static size_t column_of(const unit *source, const char *line, const token *at)
{
    const char *known = line + strspn(line, " \t");
    for (const token *next = first_on_line(source, at); next <= at; next++) {
        const char *found = find_token(line, known, next);
        if (!found || next == at) {
            return (size_t)((found ? found : known) - line);
        }
        known = found + strlen(next->word->text);
        known += strspn(known, " \t");
    }
    return 0;
}

static const char *line_from_tokens(const unit *source, const token *at)
{
    text line = new_text(source->run);
    for (const token *next = first_on_line(source, at);
         next->kind != TOKEN_END && next->file == at->file && next->line == at->line; next++) {
        put(&line, "%s%s", line.size > 0 ? " " : "", next->word->text);
    }
    return line.bytes;
}

static void put_excerpt(text *out, const unit *source, const token *at)
{
    const char *line = NULL;
    if (source->read_line && at->file->was_opened) {
        line = source->read_line(source->run, at->file->path, at->line);
    }
    if (!line) {
        line = line_from_tokens(source, at);
    }
    size_t column = column_of(source, line, at);
    if (column > MAX_SHOWN_BYTES / 2) {
        line += column - MAX_SHOWN_BYTES / 2;
        column = MAX_SHOWN_BYTES / 2;
    }
    put(out, "\n%5" PRIu32 " | %.*s\n      | ", at->line, MAX_SHOWN_BYTES, line);
    for (size_t k = 0; k < column; k++) {
        if (((unsigned char)line[k] & 0xc0) != 0x80) { /* A character of UTF-8 takes one column. */
            put(out, line[k] == '\t' ? "\t" : " ");
        }
    }
    put(out, "^");
}

void describe_failure(unit *source)
{
    context *run = source->run;
    failure *found = source->failure;
    for (const symbol *used = source->current; used && used->reached_from; used = used->reached_from) {
        const symbol *user = used->reached_from;
        add_note(source, found, used->reached_at,
                 format(run, "%s'%s' uses '%s' here", user->function && user->function->is_kernel ? "kernel " : "",
                        user->name->text, used->name->text));
    }

    text out = new_text(run);
    put(&out, "%s: error: %s", place_of(source, found->place), found->reason);
    put_excerpt(&out, source, found->place);
    for (size_t k = 0; k < found->notes.count; k++) {
        if (k < MAX_SHOWN_NOTES || k + 1 == found->notes.count) {
            put(&out, "\n%s: note: %s", place_of(source, found->notes.items[k].place), found->notes.items[k].text);
        }
    }
    snprintf(run->message, sizeof run->message, "%s", out.bytes);
}

void refuse_now(unit *source, const token *at, const char *reason)
{
    source->failure = new_failure(source, at, "%s", reason);
    describe_failure(source);
    fail_again(source->run);
}
