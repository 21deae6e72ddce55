/* Fuzzes runq-cc's reader of kernel files, and the writers that follow it. The input is preprocessed text. */
#include "build.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static const char stubs[] = "# 1 \"stubs/kernel.h\" 1\n#define rq_combine rq_combine\n#define offsetof offsetof\n"
                            "typedef long int64_t; typedef int64_t rq_index; typedef struct rq_block rq_block;\n"
                            "RQ_REDUCER(rq_sum_f64, double); double sqrt(); void rq_grid_barrier();\n"
                            "# 2 \"<stdin>\" 2\n# 1 \"k.rq.c\" 1\n";

/* The files that an input names do not exist, so every one is taken to lie beside the header. */
const char *__wrap_relative_path(context *run, const char *folder, const char *path)
{
    (void)run, (void)folder;
    return path;
}

static bool read_text(unit *source, context *run, const text *whole)
{
    *source =
        (unit){.run = run, .preprocessed = whole->bytes, .preprocessed_size = whole->size, .stub_folder = "stubs/"};
    return read_unit(source);
}

static bool is_a_token(const unit *source, const token *at)
{
    return at > source->tokens.items && at < source->tokens.items + source->tokens.count - 1;
}

static void check_declarations(const unit *source)
{
    const token *end = source->tokens.items;
    for (size_t k = 0; k < source->declarations.count; k++) {
        const declaration *next = source->declarations.items[k];
        REQUIRE(next->tokens.first >= end && next->tokens.end > next->tokens.first);
        REQUIRE(is_a_token(source, next->tokens.first) && is_a_token(source, next->tokens.end - 1));
        REQUIRE(!next->is_embedded || !next->refusal);
        end = next->tokens.end;
    }
}

static void check_name(const unit *source, const char *name, const token *place)
{
    REQUIRE(is_a_token(source, place) && strstr(source->preprocessed, name));
    REQUIRE(name[0] && strlen(name) <= MAX_NAME_BYTES && !strpbrk(name, " \t\n\"'(){}[],;#/*"));
}

/* Checks the kernels, and spells out all that was understood of them. */
static const char *signatures_of(const unit *source)
{
    text out = new_text(source->run);
    for (size_t k = 0; k < source->kernels.count; k++) {
        const kernel *read = &source->kernels.items[k];
        check_name(source, read->function->name->text, read->function->place);
        REQUIRE(read->rank >= 0 && read->rank <= RQ_MAX_RANK);
        put(&out, "%s %d %d\n", read->function->name->text, read->rank, read->uses_grid_barrier);
        for (size_t a = 0; a < read->arguments.count; a++) {
            const argument *next = &read->arguments.items[a];
            const char *declared = spell(source, next->type, next->name, FOR_HOST);
            check_name(source, next->name, next->place);
            REQUIRE(strstr(declared, next->name) && (next->kind != RQ_PARAMETER_LOCAL || read->rank == 0));
            put(&out, "%d %s\n", next->kind, declared);
        }
    }
    return out.bytes;
}

/* The same file in another layout: all its directives, and then each token on a line of its own. */
static text laid_out_again(const unit *source)
{
    text out = new_text(source->run);
    const string_list lines = split(source->run, source->preprocessed, "\n");
    for (size_t k = 0; k < lines.count; k++) {
        if (lines.items[k][0] == '#') {
            put(&out, "%s\n", lines.items[k]);
        }
    }
    for (const token *at = source->tokens.items + 1; at->kind != TOKEN_END; at++) {
        if (at[-1].kind == TOKEN_END || at->file != at[-1].file) {
            put(&out, "# 1 %s\n", quoted(source->run, at->file->path));
        }
        put(&out, "\t%s\r\n", at->word->text);
    }
    return out;
}

/* The sizes would come from the C compiler, and stay 0. */
static void write_outputs(build *state)
{
    const unit *source = &state->source;
    state->options = (options){.input = "k.rq.c", .name = "k", .prefix = "", .header = "/k.rq.h"};
    state->symbol = "rq_module_k";
    state->kernels = allocate(state->run, source->kernels.count * sizeof *state->kernels);
    for (size_t k = 0; k < source->kernels.count; k++) {
        state->kernels[k].name = source->kernels.items[k].function->name->text;
    }
    const char *embedded = embedded_source(state), *header = launcher_header(state).bytes;
    for (size_t k = 0; k < source->kernels.count; k++) {
        REQUIRE(strstr(embedded, format(state->run, "_KERNEL(%s, ", state->kernels[k].name)));
        REQUIRE(strstr(header, format(state->run, " %s_launch(", state->kernels[k].name)));
    }
    const text fortran = fortran_module(state);
    REQUIRE(strspn(fortran.bytes, NAME_CHARACTERS " \n!\"&()*,-.:=") == fortran.size);
}

static void compile(void *data)
{
    build *state = data;
    text whole = new_text(state->run);
    put(&whole, "%s", stubs);
    put_bytes(&whole, state->source.preprocessed, state->source.preprocessed_size);
    if (!read_text(&state->source, state->run, &whole)) {
        fail_again(state->run);
    }
    check_declarations(&state->source);

    unit again;
    const text other = laid_out_again(&state->source);
    REQUIRE(read_text(&again, state->run, &other) && again.tokens.count == state->source.tokens.count);
    REQUIRE(same(signatures_of(&state->source), signatures_of(&again)));
    write_outputs(state);
}

size_t LLVMFuzzerMutate(uint8_t *input, size_t size, size_t room);

/* Where the next piece of the input starts, at or after `at`: that is after one of the `marks`. */
static size_t piece_start(const uint8_t *input, size_t size, size_t at, const char *marks)
{
    while (at < size && at > 0 && !strchr(marks, input[at - 1])) {
        at++;
    }
    return at < size ? at : size;
}

/* Few changes of single bytes leave C that parses. So half the time, words or statements take the place of others. */
size_t LLVMFuzzerCustomMutator(uint8_t *input, size_t size, size_t room, unsigned seed)
{
    if (size == 0 || rand_r(&seed) % 2) {
        return LLVMFuzzerMutate(input, size, room);
    }
    static const char *const kinds[] = {" \n", " \n()[]*", ",(", ";{}"};
    const char *marks = kinds[rand_r(&seed) % 4];
    const size_t from = piece_start(input, size, rand_r(&seed) % size, marks);
    const size_t to = piece_start(input, size, rand_r(&seed) % size, marks);
    const size_t added = piece_start(input, size, from + rand_r(&seed) % 4, marks) - from;
    const size_t removed = piece_start(input, size, to + rand_r(&seed) % 2, marks) - to;
    if (size + added - removed > room) {
        return size;
    }
    uint8_t *piece = exact_copy(input + from, added);
    memmove(input + to + added, input + to + removed, size - to - removed);
    memcpy(input + to, piece, added);
    free(piece);
    return size + added - removed;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    context run = {0};
    build state = {.run = &run, .source = {.preprocessed = (const char *)input, .preprocessed_size = size}};
    if (!attempt(&run, compile, &state)) {
        const char *reason = strstr(run.message, ": error: ");
        REQUIRE(reason && reason[strlen(": error: ")]);
    }
    context_release(&run);
    return 0;
}
