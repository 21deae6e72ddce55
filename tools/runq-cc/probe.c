/*
 * Measures the signatures. The numbers come from an array that the user's compiler compiles and nobody runs.
 *
 * A struct may have no name, so each shared type gets a typedef, from an expression that leads to it from an argument.
 */
#include "build.h"
#include "files.h"

#include <inttypes.h>
#include <string.h>

/* The array starts with this, by which it is found in the object. */
static const uint64_t marker[] = {0x72756e712d636320, 0x70726f6265a5c3e1};

typedef struct probe {
    build *state;
    text typedefs, numbers;
    LIST(void *) answers; /* Each has 64 bits. */
} probe;

static void ask(probe *questions, const token *place, const char *expression, void *answer)
{
    context *run = questions->state->run;
    put(&questions->numbers, "#line %" PRIu32 " %s\n(%s),\n", place->line, quoted(run, place->file->path), expression);
    APPEND(run, questions->answers, answer);
}

/* Follows a type through its arrays and pointers, asking for lengths and noting the shared type at the end. */
static void follow_type(probe *questions, const token *place, type *of, const char *object)
{
    build *state = questions->state;
    for (; of->target && of->kind != TYPE_FUNCTION; of = of->target) {
        if (of->kind == TYPE_ARRAY && of->bounds.first != of->bounds.end) {
            ask(questions, place, spell_tokens(state->run, of->bounds, FOR_HOST), &of->length);
        }
        if (of->kind != TYPE_TYPEDEF) {
            object = format(state->run, "*%s", object);
        }
    }
    if (of->kind == TYPE_TAGGED && of->symbol->is_defined && !of->symbol->shared_number) {
        APPEND(state->run, state->shared, (shared_type){.type = of});
        of->symbol->shared_number = state->shared.count;
        put(&questions->typedefs, "typedef __typeof__(%s) rq_shared_%zu;\n", object, state->shared.count);
    }
}

static void ask_about_member(probe *questions, const symbol *tag, member *asked)
{
    context *run = questions->state->run;
    const char *owner = format(run, "rq_shared_%zu", tag->shared_number);
    const char *object = format(run, "((%s *)0)->%s", owner, asked->name->text);
    if (asked->width.first) {
        ask(questions, tag->place, spell_tokens(run, asked->width, FOR_HOST), &asked->bits);
        return;
    }
    ask(questions, tag->place, format(run, "__builtin_offsetof(%s, %s)", owner, asked->name->text), &asked->offset);
    const type *meaning = underlying(asked->type);
    if (meaning->kind != TYPE_ARRAY || meaning->bounds.first != meaning->bounds.end) {
        ask(questions, tag->place, format(run, "sizeof(%s)", object), &asked->size);
    }
    follow_type(questions, tag->place, asked->type, object);
}

static void ask_about_shared_type(probe *questions, symbol *tag)
{
    context *run = questions->state->run;
    ask(questions, tag->place, format(run, "sizeof(rq_shared_%zu)", tag->shared_number), &tag->size);
    ask(questions, tag->place, format(run, "_Alignof(rq_shared_%zu)", tag->shared_number), &tag->alignment);
    for (size_t k = 0; k < tag->members.count; k++) {
        ask_about_member(questions, tag, &tag->members.items[k]);
    }
    for (size_t k = 0; k < tag->constants.count; k++) {
        ask(questions, tag->place, tag->constants.items[k]->name->text, &tag->constants.items[k]->value);
    }
}

static void ask_about_argument(probe *questions, argument *asked)
{
    context *run = questions->state->run;
    const char *name = spell(&questions->state->source, asked->type, "", FOR_HOST);
    ask(questions, asked->place, format(run, "sizeof(%s)", name), &asked->size);
    ask(questions, asked->place, format(run, "_Alignof(%s)", name), &asked->alignment);
    if (asked->kind == RQ_PARAMETER_HOOKS) {
        ask(questions, asked->place, format(run, "rq_needs_barrier_%s", asked->mechanism->name->text),
            &asked->needs_barrier);
    }
    follow_type(questions, asked->place, asked->type, format(run, "*(__typeof__(%s) *)0", name));
}

static void collect_answers(const probe *questions)
{
    build *state = questions->state;
    text code = host_preamble(state);
    put(&code, "%s", include_line(state->run, format(state->run, "%srunq/assumptions.h", state->source.stub_folder)));
    put(&code, "%sconst unsigned long long rq_probe[] = {%#" PRIx64 ", %#" PRIx64 ",\n%s};\n",
        questions->typedefs.bytes, marker[0], marker[1], questions->numbers.bytes);

    const char *path = scratch_path(&state->jobs, ".o");
    run_tool(state, compile_job(state, code.bytes, "-O0 -g0", path));
    const text object = read_whole_file(state->run, path, SIZE_MAX);
    const char *found = memmem(object.bytes, object.size, marker, sizeof marker);
    const size_t needed = sizeof marker + questions->answers.count * sizeof(uint64_t);
    if (!found || needed > object.size - (size_t)(found - object.bytes)) {
        fail(state->run, TOOL_NAME, "'%s' did not make an ordinary object for this machine",
             state->options.compiler.items[0]);
    }
    for (size_t k = 0; k < questions->answers.count; k++) {
        memcpy(questions->answers.items[k], found + sizeof marker + k * sizeof(uint64_t), sizeof(uint64_t));
    }
}

void measure_signatures(build *state)
{
    probe questions = {.state = state, .typedefs = new_text(state->run), .numbers = new_text(state->run)};
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        const kernel *next = &state->source.kernels.items[k];
        for (size_t a = 0; a < next->arguments.count; a++) {
            ask_about_argument(&questions, &next->arguments.items[a]);
        }
    }
    for (size_t k = 0; k < state->shared.count; k++) { /* The list grows on the way. */
        ask_about_shared_type(&questions, state->shared.items[k].type->symbol);
    }
    collect_answers(&questions);
}
