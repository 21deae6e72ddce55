/* Writes the source dialect and the table of kernels, as docs/modules.md describes them. */
#include "build.h"

#include <inttypes.h>
#include <string.h>

/* A gap of more lines than this is crossed by a #line. */
#define MAX_BLANK_LINES 8

/* The integer type that gcc and clang give an enum in C. The source defines this itself, and only if it has an enum. */
static const char integer_of_enum[] =
    "#ifdef __cplusplus\n"
    "template <int rq_size> struct rq_integer;\n"
    "#define RQ_INTEGER(size, type) \\\n"
    "    template <> struct rq_integer<-size> { typedef signed type rq_type; }; \\\n"
    "    template <> struct rq_integer<size> { typedef unsigned type rq_type; };\n"
    "RQ_INTEGER(1, char) RQ_INTEGER(2, short) RQ_INTEGER(4, int) RQ_INTEGER(8, long)\n"
    "#define RQ_INTEGER_OF(tag, is_signed) rq_integer<((is_signed) ? -1 : 1) * (int)sizeof(tag)>::rq_type\n"
    "#else\n"
    "#define RQ_INTEGER_OF(tag, is_signed) enum tag\n"
    "#endif";

/* Text that keeps each token on its own line of its own file. */
typedef struct printer {
    text out;
    const source_file *file; /* NULL if the next token needs a #line. */
    uint32_t line;
    size_t open_parentheses; /* Inside any, this might be a macro's argument, where no directive may stand. */
} printer;

static void put_line_directive(text *out, const token *at, audience reader)
{
    const char *name = reader == FOR_DEVICE ? at->file->label : at->file->path;
    put(out, "#line %" PRIu32 " %s\n", at->line ? at->line : 1, quoted(out->run, name));
}

static void move_to(printer *page, const token *at)
{
    const bool is_ahead = page->file && at->file == page->file && at->line >= page->line;
    if (page->open_parentheses == 0 && (!is_ahead || at->line - page->line > MAX_BLANK_LINES)) {
        put(&page->out, "\n");
        put_line_directive(&page->out, at, FOR_DEVICE);
        page->file = at->file;
        page->line = at->line;
    } else if (is_ahead && at->line - page->line <= MAX_NESTING) {
        for (; page->line < at->line; page->line++) {
            put(&page->out, "\n");
        }
    } else {
        put(&page->out, " ");
    }
}

static void print_token(printer *page, const token *at, bool is_embedded)
{
    /* A #pragma pack outlasts the declaration that it comes before. */
    if (at->pragmas && page->open_parentheses == 0 && (is_embedded || strstr(at->pragmas, "pack"))) {
        put(&page->out, "\n%s", at->pragmas);
        page->file = NULL;
    }
    if (is_embedded) {
        move_to(page, at);
        put(&page->out, "%*s%s%s", (int)at->spaces, "", at->before, at->spelling);
        page->open_parentheses += same(at->word->text, "(");
        page->open_parentheses -= same(at->word->text, ")");
    }
}

const char *embedded_source(const build *state)
{
    const unit *source = &state->source;
    printer page = {.out = new_text(state->run)};

    for (size_t k = 0; k < source->declarations.count; k++) {
        const declaration *next = source->declarations.items[k];
        for (const token *at = next->tokens.first; at < next->tokens.end; at++) {
            print_token(&page, at, next->is_embedded);
        }
    }
    print_token(&page, &source->tokens.items[source->tokens.count - 1], false);
    return format(state->run, "%s%s\n%s", strstr(page.out.bytes, "RQ_INTEGER_OF") ? integer_of_enum : "",
                  page.out.bytes, kernel_table(state, FOR_DEVICE));
}

static const char *kind_name(rq_parameter_kind kind)
{
    switch (kind) {
    case RQ_PARAMETER_REDUCER:
        return "REDUCER";
    case RQ_PARAMETER_LOCAL:
        return "LOCAL";
    case RQ_PARAMETER_HOOKS:
        return "HOOKS";
    default:
        return "VALUE";
    }
}

static void put_kernel(text *out, const unit *source, size_t index, audience reader)
{
    const kernel *listed = &source->kernels.items[index];
    text parameters = new_text(source->run);
    put(out, "\n");
    put_line_directive(out, listed->function->place, reader);
    for (size_t k = 0; k < listed->arguments.count; k++) {
        const argument *next = &listed->arguments.items[k];
        const char *type_name = format(source->run, "rq_type_%zu_%zu", index, k);
        if (next->mechanism) {
            type_name = spell_word(next->mechanism->name, reader);
        } else {
            put(out, "typedef %s;\n", spell(source, next->type, type_name, reader));
        }
        put(&parameters, " \\\n    %s(%s, rq_argument_%s, %" PRIu64 ", %" PRIu64 ")", kind_name(next->kind), type_name,
            next->name, next->size, next->alignment);
    }
    put(out, "#define RQ_PARAMETERS_%zu(VALUE, LOCAL, REDUCER, HOOKS)%s\n", index, parameters.bytes);

    const word *name = listed->function->name;
    put_line_directive(out, listed->function->place, reader);
    if (listed->rank > 0) {
        put(out, "RQ_LOOP_KERNEL(%s, %s, %" PRId32 ", RQ_PARAMETERS_%zu)\n", name->text, spell_word(name, reader),
            listed->rank, index);
    } else {
        put(out, "RQ_BLOCK_KERNEL(%s, %s, RQ_PARAMETERS_%zu)\n", name->text, spell_word(name, reader), index);
    }
}

const char *kernel_table(const build *state, audience reader)
{
    text out = new_text(state->run);
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        put_kernel(&out, &state->source, k, reader);
    }
    return out.bytes;
}
