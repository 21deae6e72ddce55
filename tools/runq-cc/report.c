/*
 * --report. Only the C compiler knows what it vectorised, so it builds the host's code once more and is asked. To tell
 * the loops apart, each is moved to a line of its own, which changes no instruction.
 */
#include "build.h"
#include "check.h"
#include "remarks.h"

#include <stdio.h>

/* A loop kernel's entry point, or a thread loop. */
typedef struct subject {
    const spreading *spread;
    const token *place;
    size_t first, end; /* The numbers of the loops that must be vectorised. */
} subject;

typedef struct report {
    build *state;
    source_file numbered;
    string_list places;              /* Where each numbered loop was, after one for 0. */
    subject *kernels, *thread_loops; /* One for each entry point, and for each of the build's. */
    LIST(const verdict *) verdicts;  /* For each instruction set that has vectors. */
} report;

/* ---- Numbering the loops ---- */

static const token *give_number(report *made, token *place)
{
    APPEND(made->state->run, made->places, place_of(&made->state->source, place));
    place->file = &made->numbered;
    place->line = (uint32_t)made->places.count - 1;
    return place;
}

/* `own_place` is that of the loop that runs the iterations if there is no round. */
static subject number_loops(report *made, const spreading *spread, const token **own_place)
{
    subject found = {spread, *own_place, made->places.count, 0};
    if (!spread->has_round) {
        *own_place = give_number(made, duplicate(made->state->run, *own_place, sizeof(token)));
    }
    for (size_t k = 0; spread->has_round && k < spread->inner_lanes.count; k++) {
        give_number(made, spread->inner_lanes.items[k]);
    }
    found.end = made->places.count;
    return found;
}

/* An entry point's loop stands where its kernel does, so each gets a kernel of its own. */
static subject number_entry_point(report *made, size_t index)
{
    build *state = made->state;
    entry_point *entry = &state->source.entry_points.items[index];
    kernel *own = duplicate(state->run, entry->kernel, sizeof *own);
    own->function = duplicate(state->run, own->function, sizeof *own->function);
    entry->kernel = own;
    return number_loops(made, &state->spreadings[index], &own->function->place);
}

static void ask_compiler(report *made)
{
    build *state = made->state;
    job_list jobs = vector_jobs(state, remark_flags(predefined_number(state, "__clang_major__") > 0));
    const job *failed = run_jobs(&state->jobs, jobs.items, jobs.count);
    if (failed) {
        fail_with_tool(state, failed);
    }
    for (size_t k = 0; k < jobs.count; k++) {
        const verdict *read =
            read_remarks(&state->source, job_output(&state->jobs, &jobs.items[k]), made->places.count);
        APPEND(state->run, made->verdicts, read);
    }
}

/* ---- Saying it ---- */

/*
 * Why a subject is not vectorised, or NULL if it is. A kernel's own line also has the loops over its rows, which stay
 * scalar. And it may have a vectorised copy for the case that its inner loop has no pass, which does not count.
 */
static const char *explain(const report *made, const subject *asked, const verdict *verdicts)
{
    unit *source = &made->state->source;
    const spreading *spread = asked->spread;
    const verdict *scalar = NULL;
    bool has_vectors = false;
    for (size_t k = asked->first; k < asked->end; k++) {
        has_vectors |= verdicts[k].some_are_vectorised;
        scalar = verdicts[k].some_are_scalar && !(scalar && scalar->place) ? &verdicts[k] : scalar;
    }
    const bool has_other_loops = !spread->has_round && !spread->thread_loop;
    if (has_vectors && (has_other_loops ? !spread->has_open_loop : !scalar)) {
        return NULL;
    }
    const char *own = spread->obstacle.place ? place_of(source, spread->obstacle.place) : NULL;
    if (own && (spread->has_open_loop || !scalar || !scalar->place || same(scalar->place, own))) {
        return format(source->run, "%s: %s", own, spread->obstacle.text);
    }
    if (!scalar) {
        return format(source->run, "%s: the C compiler unrolled the loop, or did not try",
                      place_of(source, asked->place));
    }
    return format(source->run, "%s: the C compiler says: %s",
                  scalar->place ? scalar->place : made->places.items[scalar - verdicts],
                  scalar->reason ? scalar->reason : "it cannot");
}

static void print_verdict(const report *made, const subject *asked, const char *name, const char *set, const char *why)
{
    printf("%s: %s is %svectorised%s%s%s%s\n", place_of(&made->state->source, asked->place), name, why ? "not " : "",
           set ? " for " : "", set ? set : "", why ? ": " : "", why ? why : "");
}

/* One line if all instruction sets agree, and otherwise one for each. */
static void print_subject(const report *made, const subject *asked, const char *name)
{
    const char *first = explain(made, asked, made->verdicts.items[0]);
    bool all_agree = true;
    for (size_t k = 1; k < made->verdicts.count; k++) {
        all_agree &= !explain(made, asked, made->verdicts.items[k]) == !first;
    }
    for (size_t k = 0; k < (all_agree ? 1 : made->verdicts.count); k++) {
        print_verdict(made, asked, name, all_agree ? NULL : vector_set_name(made->state, k),
                      explain(made, asked, made->verdicts.items[k]));
    }
}

static void print_block_kernel(const report *made, const kernel *root)
{
    build *state = made->state;
    const symbol_list functions = functions_under(&state->source, root);
    const char *name = root->function->name->text;
    bool has_loop = false;
    for (size_t k = 0; k < state->thread_loops.count; k++) {
        for (size_t f = 0; f < functions.count; f++) {
            if (functions.items[f] == state->thread_loops.items[k].function) {
                print_subject(made, &made->thread_loops[k], format(state->run, "a thread loop of %s", name));
                has_loop = true;
            }
        }
    }
    if (!has_loop) {
        printf("%s: %s has no thread loop\n", place_of(&state->source, root->function->place), name);
    }
}

void print_report(build *state)
{
    const unit *source = &state->source;
    report made = {state,
                   {.path = NUMBERED_LOOPS},
                   .kernels = allocate(state->run, source->entry_points.count * sizeof(subject)),
                   .thread_loops = allocate(state->run, state->thread_loops.count * sizeof(subject))};
    APPEND(state->run, made.places, "");
    for (size_t k = 0; k < source->entry_points.count; k++) {
        made.kernels[k] = number_entry_point(&made, k);
    }
    for (size_t k = 0; k < state->thread_loops.count; k++) {
        const spreading *next = &state->thread_loops.items[k];
        made.thread_loops[k] = number_loops(&made, next, &next->thread_loop->place);
    }
    ask_compiler(&made);

    for (size_t k = 0; k < source->kernels.count; k++) {
        const entry_point *general = &source->entry_points.items[k];
        if (general->kernel->rank == 0) {
            print_block_kernel(&made, &source->kernels.items[k]);
            continue;
        }
        print_subject(&made, &made.kernels[k], general->name);
        for (size_t v = general->first_variant; v < general->first_variant + general->variant_count; v++) {
            print_subject(&made, &made.kernels[v], source->entry_points.items[v].name);
        }
    }
}
