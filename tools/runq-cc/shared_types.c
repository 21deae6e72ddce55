/* The types in the kernels' signatures, as a launcher can name them. It sees only what headers with no kernels declare.
 */
#include "build.h"

static bool is_in_header(const unit *source, const token *at)
{
    return at->file != source->main_file && at->file->was_opened && !at->file->has_kernels;
}

static bool can_see(const unit *source, const record *named)
{
    return named->is_provided || !named->is_complete || is_in_header(source, named->place);
}

/* The typedef by which a launcher names a type, or NULL if it writes the type out. */
static symbol *launcher_typedef(const unit *source, const type *of)
{
    for (symbol *alias = of->alias; alias; alias = alias->type->alias) {
        if (alias->is_provided ? (is_integer(of) || of->record) && alias->name->text[0] != '_'
                               : of->record && !alias->type->alias && alias->scope == FILE_SCOPE &&
                                     is_in_header(source, alias->place) && can_see(source, of->record)) {
            return alias;
        }
    }
    return NULL;
}

bool is_named_by_launcher(const unit *source, const type *of)
{
    return launcher_typedef(source, of) || (of->record && of->record->name && can_see(source, of->record));
}

typedef struct launcher_speller {
    speller base;
    const unit *source;
} launcher_speller;

static const char *name_for_launcher(speller *self, const type *of)
{
    static const char *const keywords[] = {
        [RECORD_STRUCT] = "struct", [RECORD_UNION] = "union", [RECORD_ENUM] = "enum"};
    const unit *source = ((launcher_speller *)self)->source;
    if (launcher_typedef(source, of)) {
        return launcher_typedef(source, of)->name->text;
    }
    if (is_named_by_launcher(source, of) || of->kind == TYPE_RECORD) {
        const word *tag = of->record->name ? of->record->name : of->record->typedef_name;
        return format(self->run, "%s %s", keywords[of->record->kind], tag ? tag->text : "{...}");
    }
    if (of->kind == TYPE_COMPLEX) {
        return format(self->run, "%s _Complex", basic_name(of->target->kind));
    }
    if (of->kind == TYPE_BOOL || (is_enum(of) && size_of(of) == sizeof(int))) {
        return of->kind == TYPE_BOOL ? "bool" : "int";
    }
    return of->kind < TYPE_COMPLEX ? basic_name(of->kind) : of->foreign_name;
}

const char *spell_for_launcher(const unit *source, const type *of, const char *name, const char *restrict_word)
{
    launcher_speller how = {{source->run, name_for_launcher, restrict_word, NULL}, source};
    return spell_type(&how.base, of, name);
}

static void share(build *state, const type *of)
{
    of = innermost(of);
    if (of->record && of->record->is_complete && !of->record->shared_number) {
        APPEND(state->run, state->shared, (shared_type){.type = of});
        of->record->shared_number = state->shared.count;
    }
}

void list_shared_types(build *state)
{
    unit *source = &state->source;
    for (size_t k = 0; k < source->kernels.count; k++) {
        const kernel *listed = &source->kernels.items[k];
        for (size_t a = 0; a < listed->arguments.count; a++) {
            const argument *next = &listed->arguments.items[a];
            const type *heart = innermost(next->type);
            if (state->options.header && next->kind != RQ_PARAMETER_LOCAL && heart->kind == TYPE_RECORD &&
                !is_named_by_launcher(source, heart)) {
                refuse_now(source, next->parameter->place,
                           format(state->run,
                                  "parameter '%s' of kernel '%s' has a struct type that its launcher cannot see: "
                                  "define the struct in a header with no kernels",
                                  next->name, listed->function->name->text));
            }
            if (!is_array_sum(next)) {
                share(state, next->type);
            }
        }
    }
    for (size_t k = 0; k < state->shared.count; k++) { /* The list grows on the way. */
        const member_list members = named_members(state->run, state->shared.items[k].type->record);
        for (size_t m = 0; m < members.count; m++) {
            share(state, members.items[m].type);
        }
    }
}

static void add_named_members(context *run, member_list *found, const record *holder, uint64_t offset)
{
    for (size_t k = 0; k < holder->members.count; k++) {
        member next = holder->members.items[k];
        next.offset += offset;
        if (next.name) {
            APPEND(run, *found, next);
        } else if (!next.is_bit_field) {
            add_named_members(run, found, next.type->record, next.offset);
        }
    }
}

member_list named_members(context *run, const record *holder)
{
    member_list found = {0};
    add_named_members(run, &found, holder, 0);
    return found;
}

/* ---- The headers that declare them ---- */

typedef LIST(size_t) index_list;

static void need_declaration(const unit *source, bool *is_needed, index_list *found, const symbol *used)
{
    if (used && used->scope == FILE_SCOPE && !is_needed[used->declaration]) {
        is_needed[used->declaration] = true;
        APPEND(source->run, *found, used->declaration);
    }
}

/* The system's headers may be made of parts that cannot be included alone. */
static const source_file *outermost_system_header(const source_file *file)
{
    while (file->is_system && file->includer && file->includer->is_system) {
        file = file->includer;
    }
    return file;
}

file_list launcher_includes(const unit *source)
{
    bool *is_needed = allocate(source->run, source->declarations.count);
    index_list found = {0};
    for (size_t k = 0; k < source->kernels.count; k++) {
        for (size_t a = 0; a < source->kernels.items[k].arguments.count; a++) {
            const argument *next = &source->kernels.items[k].arguments.items[a];
            const type *heart = innermost(next->type);
            if (next->kind != RQ_PARAMETER_LOCAL && is_named_by_launcher(source, heart)) {
                need_declaration(source, is_needed, &found,
                                 launcher_typedef(source, heart) ? launcher_typedef(source, heart)
                                                                 : heart->record->name->tag);
            }
        }
    }
    for (size_t k = 0; k < found.count; k++) { /* The list grows on the way. */
        const span tokens = source->declarations.items[found.items[k]].tokens;
        for (const token *at = tokens.first; at < tokens.end; at++) {
            need_declaration(source, is_needed, &found, at->symbol);
        }
    }

    file_list files = {0};
    for (size_t k = 0; k < source->declarations.count; k++) {
        const token *first = source->declarations.items[k].tokens.first;
        if (is_needed[k] && is_in_header(source, first) && !first->file->is_stub) {
            APPEND(source->run, files, outermost_system_header(first->file));
        }
    }
    return files;
}
