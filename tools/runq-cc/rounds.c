/* Chooses the kernels whose host code runs in vector rounds. */
#include "build.h"

/*
 * With less optimisation, or with a sanitizer's checks, no loop over lanes would be vectorised. And -g alone is for a
 * debugger, which finds few of the user's variables in a round.
 */
static bool is_built_for_speed(const build *state)
{
    bool optimizes = state->options.c.asks_for_speed || !state->options.c.debug, sanitizes = false;
    const string_list words[] = {state->options.compiler, state->options.flags};
    for (size_t list = 0; list < 2; list++) {
        for (size_t k = 0; k < words[list].count; k++) {
            const char *flag = words[list].items[k];
            optimizes = starts_with(flag, "-O") ? !is_one_of(flag, "-O -O0 -O1 -Og -Os -Oz") : optimizes;
            sanitizes = starts_with(flag, "-fsanitize=") || (sanitizes && !same(flag, "-fno-sanitize=all"));
        }
    }
    return optimizes && !sanitizes;
}

void add_vector_rounds(build *state, bool is_clang)
{
    unit *source = &state->source;
    const bool is_wanted = is_built_for_speed(state);
    state->thread_loops = spread_thread_loops(source, is_wanted);
    state->spreadings = allocate(state->run, source->entry_points.count * sizeof *state->spreadings);
    for (size_t k = 0; is_wanted && k < source->entry_points.count; k++) {
        const entry_point *next = &source->entry_points.items[k];
        if (next->kernel->rank > 0) {
            state->spreadings[k] = spread_iterations(source, next);
        }
        const bool is_variant = k >= source->kernels.count;
        if (is_variant && state->spreadings[k].obstacle.place && !is_clang) {
            keep_rows_of_sums(source, next->kernel);
        }
    }
    if (is_wanted) {
        unroll_tiles(source);
    }
    if (is_wanted && !is_clang && !source->is_fast) {
        unroll_sparse_rows(source);
    }
}

const char *round_macros(build *state)
{
    text macros = new_text(state->run);
    put(&macros, "#define RQ_HAS_VECTORS 1\n");
    static const char *const extremes[] = {"fmin", "fminf", "fmax", "fmaxf"};
    for (size_t k = 0; is_built_for_speed(state) && !state->source.is_unfused && k < sizeof extremes / sizeof *extremes;
         k++) {
        put(&macros, "#define __builtin_%s rq_host_vector_%s\n", extremes[k], extremes[k]);
    }
    for (size_t k = 0; k < state->source.entry_points.count; k++) {
        const entry_point *next = &state->source.entry_points.items[k];
        if (state->spreadings[k].has_round) {
            put(&macros, "#define RQ_IS_SPREAD_%s 1\n", next->name);
        } else if (has_narrow_tile(&state->source, next->kernel)) {
            put(&macros, "RQ_KEEP_VECTORS_NARROW(%s)\n", next->name);
        }
    }
    return macros.bytes;
}
