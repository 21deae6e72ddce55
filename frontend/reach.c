/*
 * Finds what the kernels use. Only that is embedded and held to the kernel language, so a header that kernels share
 * with the host may also declare things for the host alone.
 */
#include "parser.h"

typedef LIST(declaration *) declaration_list;

/* The declarations that one walk has come to. */
typedef struct walk {
    unit *source;
    unsigned number;
    declaration_list found;
    string_list names; /* By which it came to them. */
} walk;

static walk new_walk(unit *source)
{
    return (walk){.source = source, .number = ++source->walks};
}

static void visit(walk *state, const symbol *used)
{
    for (size_t k = 0; used && k < used->declarations.count; k++) {
        declaration *next = used->declarations.items[k];
        if (next->visit != state->number) {
            if (used->name) {
                APPEND(state->source->run, state->names, used->name->text);
            }
            next->visit = state->number;
            APPEND(state->source->run, state->found, next);
        }
    }
}

/* Visits all that the declarations so far lead to. A walk for types alone passes over functions and variables. */
static void complete(walk *state, bool types_alone)
{
    for (size_t k = 0; k < state->found.count; k++) {
        const span tokens = state->found.items[k]->tokens;
        for (const token *at = tokens.first; at < tokens.end; at++) {
            if (at->symbol && !(types_alone && at->symbol->kind == SYMBOL_OBJECT)) {
                visit(state, at->symbol);
            }
        }
    }
}

static void embed(unit *source, declaration *reached)
{
    reached->is_embedded = true;
    if (reached->refusal) {
        source->may_be_invalid_c = !reached->refused_at->symbol && is_identifier(reached->refused_at);
        fail(source->run, place_of(source, reached->refused_at), "%s", reached->refusal);
    }
    for (const token *at = reached->tokens.first; at < reached->tokens.end; at++) {
        const symbol *used = at->symbol;
        reached->uses_grid_barrier |= is(at, "rq_grid_barrier");
        if (used && used->kind == SYMBOL_OBJECT && used->scope == 0 && !used->is_defined && !used->is_built_in &&
            !used->is_kernel) {
            fail(source->run, place_of(source, at),
                 "'%s' is not defined in this file or its headers, and a device sees nothing else", at->word->text);
        }
    }
}

/* Devices repeat a static assertion if they have all that it speaks of. */
static bool speaks_of_embedded_names(const declaration *assertion)
{
    for (const token *at = assertion->tokens.first; at < assertion->tokens.end; at++) {
        if (at->symbol && at->symbol->declarations.count > 0 && !at->symbol->declarations.items[0]->is_embedded) {
            return false;
        }
    }
    return !assertion->refusal;
}

void reach_from_kernels(unit *source)
{
    for (size_t k = 0; k < source->kernels.count; k++) {
        kernel *root = &source->kernels.items[k];
        walk state = new_walk(source);
        visit(&state, root->function);
        complete(&state, false);
        root->reached = state.names;
        for (size_t d = 0; d < state.found.count; d++) {
            if (!state.found.items[d]->is_embedded) {
                embed(source, state.found.items[d]);
            }
            root->uses_grid_barrier |= state.found.items[d]->uses_grid_barrier;
        }
    }
    for (size_t k = 0; k < source->declarations.count; k++) {
        declaration *next = source->declarations.items[k];
        next->is_embedded |= next->is_assertion && speaks_of_embedded_names(next);
    }
}

void reach_from_launchers(unit *source)
{
    walk state = new_walk(source);
    for (size_t k = 0; k < source->kernels.count; k++) {
        const kernel *root = &source->kernels.items[k];
        for (size_t a = 0; a < root->arguments.count; a++) {
            if (root->arguments.items[a].kind != RQ_PARAMETER_LOCAL) {
                visit(&state, launcher_base(source, root->arguments.items[a].type)->symbol);
            }
        }
    }
    complete(&state, true);
    for (size_t k = 0; k < state.found.count; k++) {
        declaration *next = state.found.items[k];
        next->is_exported = !is(next->tokens.first, "RQ_HOOKS");
    }
}
