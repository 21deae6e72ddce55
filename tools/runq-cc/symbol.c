/*
 * Names the module's symbol, by a digest of two things and of no kernel's body.
 *
 * One is all that a caller relies on, so a caller that was compiled against other signatures does not link. The other
 * is which file this is and how it was configured, so modules that look alike each keep their own code in one program.
 * Nothing less than the absolute path tells a file from its namesake in a folder that is built with the same command.
 */
#include "build.h"
#include "files.h"
#include "sha256.h"

#include <inttypes.h>
#include <string.h>

/* How much of the module's name and of a digest's spelling a symbol takes. */
#define NAME_LENGTH 32
#define DIGEST_LENGTH 24

const char *short_digest(context *run, const char *string)
{
    sha256 hash;
    uint8_t digest[SHA256_SIZE];
    char spelled[2 * SHA256_SIZE + 1];
    sha256_begin(&hash);
    sha256_add(&hash, string, strlen(string));
    sha256_end(&hash, digest);
    sha256_spell(digest, spelled);
    return format(run, "%.*s", DIGEST_LENGTH, spelled);
}

static void describe_type(text *out, const type *of)
{
    for (; of; of = of->target) {
        put(out, " %u %d %" PRIu64, of->qualifiers & ~(unsigned)QUALIFIER_RESTRICT, of->kind, of->length);
        if (of->record) {
            put(out, " %d %s %zu", of->record->kind, of->record->name ? of->record->name->text : "",
                of->record->shared_number);
        }
    }
    put(out, "\n");
}

static void describe_shared_type(text *out, const record *described)
{
    const member_list members = named_members(out->run, described);
    put(out, "%" PRIu64 " %" PRIu32 "\n", described->size, described->alignment);
    for (size_t k = 0; k < members.count; k++) {
        const member *next = &members.items[k];
        put(out, "%s %" PRIu64 " %u %u", next->name->text, next->offset, next->first_bit, next->width);
        describe_type(out, next->type);
    }
    for (size_t k = 0; k < described->constants.count; k++) {
        put(out, "%s %" PRIu64 "\n", described->constants.items[k]->name->text,
            (uint64_t)described->constants.items[k]->value);
    }
}

static void describe_signature(text *out, const kernel *described)
{
    put(out, "%s %" PRId32 "\n", described->function->name->text, described->rank);
    for (size_t k = 0; k < described->arguments.count; k++) {
        const argument *next = &described->arguments.items[k];
        put(out, "%s %d %s", next->name, next->kind, next->mechanism ? next->mechanism->name->name->text : "");
        describe_type(out, next->type);
    }
}

/* Applies -ffile-prefix-map, with which a distribution gets the same bytes in any folder. The last that fits wins. */
static const char *mapped_path(const build *state, const char *path)
{
    const string_list maps = state->options.c.prefix_maps;
    for (size_t k = maps.count; k-- > 0;) {
        const int length = (int)strcspn(maps.items[k], "=");
        const char *old = resolved_path(state->run, format(state->run, "%.*s", length, maps.items[k]));
        if (maps.items[k][length] && starts_with(path, old)) {
            return format(state->run, "%s%s", maps.items[k] + length + 1, path + strlen(old));
        }
    }
    return path;
}

static void describe_origin(text *out, const build *state)
{
    const options *asked = &state->options;
    put(out, "%s\n%s %" PRIu32 "\n", mapped_path(state, resolved_path(state->run, asked->input)), asked->prefix,
        compile_flags(state));
    for (size_t k = 0; k < asked->c.shaping.count; k++) {
        put(out, "%s\n", mapped_path(state, asked->c.shaping.items[k]));
    }
    for (size_t k = 0; k < state->targets.count; k++) {
        put(out, "%s:%s\n", state->targets.items[k].runtime->name, state->targets.items[k].name);
    }
}

const char *name_symbol(const build *state)
{
    context *run = state->run;
    text facts = new_text(run);
    describe_origin(&facts, state);
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        describe_signature(&facts, &state->source.kernels.items[k]);
    }
    for (size_t k = 0; k < state->shared.count; k++) {
        describe_shared_type(&facts, state->shared.items[k].type->record);
    }
    return format(run, "rq_module_%.*s_%s", NAME_LENGTH, plain_name(run, state->options.name),
                  short_digest(run, facts.bytes));
}
