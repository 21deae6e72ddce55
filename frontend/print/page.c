/* Keeps printed code on the lines that it came from, for debuggers, sanitizers and profilers. */
#include "print.h"

#include <inttypes.h>

/* A gap of more lines than this is crossed by a #line. */
#define MAX_BLANK_LINES 4
#define MAX_INDENTS 16

/* A module's source names no folder, so that it does not change when the tree moves. */
static const char *label_of(unit *source, source_file *file)
{
    if (!file->label) {
        word *base = word_for(source, base_name(file->path));
        file->label = ++base->namesakes > 1 ? format(source->run, "%u-%s", base->namesakes, base->text) : base->text;
    }
    return file->label;
}

static void break_lines(printer *out, uint32_t line, unsigned indents)
{
    while (out->page.size > 0 && out->page.bytes[out->page.size - 1] == ' ') {
        out->page.bytes[--out->page.size] = '\0';
    }
    for (; out->line < line; out->line++) {
        put_bytes(&out->page, "\n", 1);
    }
    put(&out->page, "%*s", 4 * (int)(indents < MAX_INDENTS ? indents : MAX_INDENTS), "");
}

void start_line(printer *out, const token *at)
{
    if (at->file == out->file && at->line == out->line) {
        put_bytes(&out->page, " ", 1);
        return;
    }
    if (at->file != out->file || at->line < out->line || at->line - out->line > MAX_BLANK_LINES) {
        put(&out->page, "\n#line %" PRIu32, at->line ? at->line : 1);
        if (at->file != out->file) {
            put(&out->page, " %s",
                quoted(out->source->run, out->reader == FOR_HOST ? at->file->path : label_of(out->source, at->file)));
        }
        put(&out->page, "\n");
        out->file = at->file;
        out->line = at->line;
    }
    break_lines(out, at->line, out->depth);
}

void continue_line(printer *out, const token *at)
{
    if (at->file == out->file && at->line > out->line && at->line - out->line <= MAX_NESTING) {
        break_lines(out, at->line, out->depth + 1);
    }
}

void start_own_line(printer *out, const char *start)
{
    put(&out->page, "\n%s", start);
    out->file = NULL;
}
