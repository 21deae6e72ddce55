/*
 * How much stack each kernel's host code needs, from the frames that the C compiler reports with -fstack-usage.
 *
 * With no recursion, a call chain holds each function at most once. So the sum over the functions that a kernel can
 * reach is enough, whoever calls whom.
 */
#include "build.h"
#include "check.h"
#include "files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* runq's macros define functions such as rq_run_of_KERNEL and rq_merge_REDUCER. */
static bool is_made_for(const char *called, const char *name)
{
    const size_t length = strlen(called), name_length = strlen(name);
    return starts_with(called, "rq_") && length > name_length && called[length - name_length - 1] == '_' &&
           same(called + length - name_length, name);
}

/* The names in host code of the functions that a kernel can call, and of its reducers and hooks. */
static string_list names_under(unit *source, const entry_point *entry)
{
    const kernel *root = entry->kernel;
    const symbol_list functions = functions_under(source, root);
    string_list names = {0};
    for (size_t k = 0; k < functions.count; k++) {
        if (!functions.items[k]->function->is_dispatcher) {
            APPEND(source->run, names, k == 0 ? entry->name : host_name(source, functions.items[k]));
        }
    }
    for (size_t k = 0; k < root->arguments.count; k++) {
        mechanism *used = root->arguments.items[k].mechanism;
        if (used) {
            APPEND(source->run, names, host_name(source, used->name));
        }
    }
    return names;
}

/* A kernel's own function, whose name is first, is always inlined. So its frame is part of its entry point's. */
static bool can_call(string_list names, const char *called)
{
    for (size_t k = 0; k < names.count; k++) {
        if (is_made_for(called, names.items[k]) || same(called, names.items[k])) {
            return !same(called, names.items[0]);
        }
    }
    return false;
}

/* Adds a function's frame to the bytes of each kernel that can call it. Any kernel can call the rest of runq's. */
static void add_frame(const build *state, const string_list *reached, const char *called, uint64_t frame,
                      uint64_t *bytes)
{
    bool has_caller = false;
    for (size_t k = 0; k < state->source.entry_points.count; k++) {
        if (can_call(reached[k], called)) {
            bytes[k] += frame;
            has_caller = true;
        }
    }
    for (size_t k = 0; !has_caller && starts_with(called, "rq_") && !starts_with(called, "rq_variant_") &&
                       k < state->source.entry_points.count;
         k++) {
        bytes[k] += frame;
    }
}

/* A line is FILE:LINE:FUNCTION, a tab, the bytes, a tab and a word. A function's clones have suffixes after a dot. */
static void add_frames(const build *state, const string_list *reached, const char *report, uint64_t *bytes)
{
    const string_list lines = split(state->run, read_whole_file(state->run, report, SIZE_MAX).bytes, "\n");
    for (size_t k = 0; k < lines.count; k++) {
        const char *place_end = strrchr(lines.items[k], ':');
        const string_list fields = split(state->run, place_end ? place_end + 1 : "", "\t");
        if (fields.count == 3) {
            const char *called = format(state->run, "%.*s", (int)strcspn(fields.items[0], "."), fields.items[0]);
            add_frame(state, reached, called, strtoull(fields.items[1], NULL, 10), bytes);
        }
    }
}

void measure_stacks(build *state)
{
    const size_t count = state->source.entry_points.count;
    uint64_t *most = allocate(state->run, count * sizeof *most);
    string_list *reached = allocate(state->run, count * sizeof *reached);
    for (size_t k = 0; k < count; k++) {
        reached[k] = names_under(&state->source, &state->source.entry_points.items[k]);
    }
    for (size_t set = 0; set < state->host_objects.count; set++) {
        const char *object = state->host_objects.items[set];
        const char *report = format(state->run, "%.*s.su", (int)(strlen(object) - strlen(".o")), object);
        if (access(report, F_OK) != 0) {
            continue; /* The compiler is older than the flag. */
        }
        uint64_t *bytes = allocate(state->run, count * sizeof *bytes);
        add_frames(state, reached, report, bytes);
        for (size_t k = 0; k < count; k++) {
            const uint64_t pages = bytes[k] / RQ_KERNEL_STACK_PAGE + 1;
            most[k] = pages > most[k] ? pages : most[k];
        }
    }
    for (size_t k = 0; k < count; k++) {
        const entry_point *entry = &state->source.entry_points.items[k];
        for (size_t v = entry->first_variant; v < entry->first_variant + entry->variant_count; v++) {
            most[k] = most[v] > most[k] ? most[v] : most[k]; /* A variant is launched with its kernel's description. */
        }
        if (most[k] > UINT32_MAX >> RQ_KERNEL_STACK_SHIFT) {
            fail(state->run, state->options.input,
                 "the kernel %s needs over %d GiB of stack on a CPU: make its arrays and private variables smaller",
                 state->kernels[k].name, (RQ_KERNEL_STACK_PAGE * 4) >> RQ_KERNEL_STACK_SHIFT);
        }
        state->kernels[k].flags |= (uint32_t)most[k] << RQ_KERNEL_STACK_SHIFT;
    }
}
