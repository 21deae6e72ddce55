/* Device images, from the plugins' compilers. Each is made in a child, since a vendor's compiler may crash. */
#include "build.h"
#include "files.h"
#include "module_features.h"

#include <runq/backend.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

uint32_t compile_flags(const build *state)
{
    static const uint32_t of_fp_mode[] = {
        [FP_CONTRACT] = 0, [FP_STRICT] = RQ_COMPILE_STRICT, [FP_FAST] = RQ_COMPILE_FAST};
    return of_fp_mode[state->options.fp] | (state->options.c.debug ? RQ_COMPILE_DEBUG : 0U);
}

/* ---- Choosing targets ---- */

static void add_target(build *state, const rq_backend *backend, const char *name)
{
    bool is_new_plugin = true;
    for (size_t k = 0; k < state->targets.count; k++) {
        if (state->targets.items[k].runtime == backend->runtime) {
            is_new_plugin = false;
            if (same(state->targets.items[k].name, name)) {
                return;
            }
        }
    }
    if (is_new_plugin) {
        APPEND(state->run, state->plugin_paths, backend->path);
    }
    const device_target added = {state, backend->runtime, name, scratch_path(&state->jobs, ".image")};
    APPEND(state->run, state->targets, added);
}

/* Adds a plugin's usual targets. Unless it was asked for by name, it may have none, or no compiler. */
static void add_usual_targets(build *state, const rq_backend *backend, bool is_named)
{
    rq_text usual = {{0}};
    rq_error error = {"it has no usual targets: name one after a colon"};
    rq_status status = RQ_ERROR_UNAVAILABLE;
    if (backend->runtime->targets && backend->runtime->compile) {
        status = backend->runtime->targets(&usual, &error);
    }
    const string_list names = split(state->run, status == RQ_OK ? usual.text : "", ", ");
    if (is_named ? names.count == 0 : status != RQ_OK && status != RQ_ERROR_UNAVAILABLE) {
        fail(state->run, TOOL_NAME, "cannot build for %s: %s", backend->name, error.message);
    }
    for (size_t k = 0; k < names.count; k++) {
        add_target(state, backend, names.items[k]);
    }
}

/* A wrong setting may hide a plugin. Only the choice of a backend reports one, so ask for a backend that is not there.
 */
static void check_settings(const build *state)
{
    rq_backend_choice unused;
    const rq_status status = rq_backend_choose("none", &unused);
    if (status != RQ_OK && status != RQ_ERROR_UNAVAILABLE) {
        fail(state->run, TOOL_NAME, "cannot look for plugins: %s", rq_last_error());
    }
}

static void add_default_targets(build *state)
{
    for (size_t k = 0;; k++) {
        const rq_backend *backend = NULL;
        if (rq_backend_at(k, &backend) != RQ_OK) {
            fail(state->run, TOOL_NAME, "cannot list the plugins: %s", rq_last_error());
        }
        if (!backend) {
            return;
        }
        if (backend->runtime) {
            add_usual_targets(state, backend, false);
        } else {
            fprintf(stderr, TOOL_NAME ": warning: nothing is built for %s: %s\n", backend->name, backend->refusal);
        }
    }
}

/* `typed` is BACKEND or BACKEND:TARGET, and the target may hold more colons. */
static void add_named_target(build *state, const char *typed)
{
    const size_t length = strcspn(typed, ":");
    const rq_backend *backend = NULL;
    if (rq_backend_find(format(state->run, "%.*s", (int)length, typed), &backend) != RQ_OK) {
        fail(state->run, TOOL_NAME, "--target=%s: %s (a target is written as cuda:sm_90)", typed, rq_last_error());
    }
    if (!backend->runtime->compile) {
        fail(state->run, TOOL_NAME, "--target=%s: the %s plugin has no compiler", typed, backend->name);
    }
    if (!typed[length] || !typed[length + 1]) {
        add_usual_targets(state, backend, true);
    } else {
        add_target(state, backend, typed + length + 1);
    }
}

void choose_targets(build *state)
{
    const string_list typed = state->options.targets;
    string_list named = {0};
    for (size_t k = 0; k < typed.count; k++) {
        /* Host code is always there. */
        if (strcasecmp(typed.items[k], "none") != 0 && strcasecmp(typed.items[k], "host") != 0) {
            APPEND(state->run, named, typed.items[k]);
        }
    }
    if (typed.count > 0 && named.count == 0) {
        return;
    }
    check_settings(state);
    if (typed.count == 0) {
        add_default_targets(state);
    }
    for (size_t k = 0; k < named.count; k++) {
        add_named_target(state, named.items[k]);
    }
}

/* ---- Compiling ---- */

/* Prints a line of a compiler's log. "label(12):" or "label:12:" at its start becomes "the user's path:12:". */
static void show_log_line(const unit *source, const char *line)
{
    for (size_t k = 0; k < source->files.count; k++) {
        const source_file *file = source->files.items[k];
        const char *rest = file->label && starts_with(line, file->label) ? line + strlen(file->label) : "";
        if ((*rest == '(' || *rest == ':') && isdigit((unsigned char)rest[1])) {
            char *after = NULL;
            const unsigned long number = strtoul(rest + 1, &after, 10);
            fprintf(stderr, "%s:%lu%s\n", file->path, number, after + (*after == ')'));
            return;
        }
    }
    fprintf(stderr, "%s\n", line);
}

/* The line of the kernel that a plugin's message names, if it names one. */
static const char *place_of_complaint(const build *state, const char *message)
{
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        if (strstr(message, format(state->run, "the kernel %s ", state->kernels[k].name))) {
            return place_of(&state->source, state->source.kernels.items[k].function->place);
        }
    }
    return TOOL_NAME;
}

/* Runs in a child, which ends straight after. */
static void compile_image(void *data)
{
    const device_target *target = data;
    const build *state = target->build;
    const rq_compile_request request = {state->options.name, state->embedded_source, RQ_SOURCE_VERSION,
                                        compile_flags(state), target->name};
    rq_compile_result result = {0};
    rq_error error = {""};
    const rq_status status = target->runtime->compile(&request, &result, &error);
    if (status == RQ_ERROR_COMPILE) {
        const string_list lines = split(state->run, result.log && *result.log ? result.log : error.message, "\n");
        for (size_t k = 0; k < lines.count; k++) {
            show_log_line(&state->source, lines.items[k]);
        }
        fail(state->run, TOOL_NAME,
             "a device's compiler refused what runq-cc accepted, which is a fault in runq: please report it");
    }
    if (status != RQ_OK || !result.data) {
        fail(state->run, place_of_complaint(state, error.message), "%s: %s", target->runtime->name,
             status ? error.message : "it gave no image");
    }
    text image = new_text(state->run);
    put_bytes(&image, result.data, result.size);
    put_bytes(&image, (const char *)&result.layout_version, sizeof result.layout_version);
    write_whole_file(state->run, target->image_path, image.bytes, image.size);
}

static void require_features(build *state, const IRunnerRuntime *runtime)
{
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        rq_error error;
        if (module_require_features(&state->details[k], runtime, &error) != RQ_OK) {
            refuse_now(&state->source, state->source.kernels.items[k].function->place,
                       format(state->run, "cannot build the kernel %s for %s: %s", state->kernels[k].name,
                              runtime->name, error.message));
        }
    }
}

void add_device_jobs(build *state, job_list *jobs)
{
    for (size_t k = 0; k < state->targets.count; k++) {
        require_features(state, state->targets.items[k].runtime);
        const job compile = {.function = compile_image, .data = &state->targets.items[k]};
        APPEND(state->run, *jobs, compile);
    }
}

void collect_device_images(build *state)
{
    for (size_t k = 0; k < state->targets.count; k++) {
        const device_target *target = &state->targets.items[k];
        const text made = read_whole_file(state->run, target->image_path, UINT32_MAX);
        rq_image image = {.backend = target->runtime->name, .target = target->name, .data = made.bytes};
        image.size = made.size - sizeof image.layout_version;
        memcpy(&image.layout_version, made.bytes + image.size, sizeof image.layout_version);
        made.bytes[image.size] = '\0';
        APPEND(state->run, state->images, image);
    }
}
