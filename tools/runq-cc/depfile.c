/* Writes what an object depends on: every file that the preprocessor opened, and the plugins that made its images. */
#include "build.h"
#include "files.h"

#include <string.h>

/* To make, a line is an assignment if its first name, or a rule's first prerequisite, holds an equals sign. */
static bool could_assign(const char *name)
{
    return strchr(name, '=');
}

static void put_prerequisites(text *out, string_list names, bool that_could_assign)
{
    for (size_t k = 0; k < names.count; k++) {
        if (could_assign(names.items[k]) == that_could_assign) {
            put(out, "%s %s", out->bytes[out->size - 1] == ':' ? "" : " \\\n", names.items[k]);
        }
    }
}

/* A build system that hands over its compiler's command may read the rule from another folder than it ran that in. */
static void add_prerequisite(const build *state, string_list *names, const char *path)
{
    if (state->options.follows_command && path[0] != '/') {
        path = resolved_path(state->run, path);
    }
    APPEND(state->run, *names, spell_for_make(state->run, path));
}

text dependency_rule(const build *state)
{
    const options *asked = &state->options;
    string_list names = {0};
    add_prerequisite(state, &names, asked->input);
    for (size_t k = 0; k < state->source.files.count; k++) {
        const source_file *file = state->source.files.items[k];
        if (file->was_opened && file != state->source.main_file && !starts_with(file->path, state->jobs.folder)) {
            add_prerequisite(state, &names, file->path);
        }
    }
    for (size_t k = 0; k < asked->response_files.count; k++) {
        add_prerequisite(state, &names, asked->response_files.items[k]);
    }
    for (size_t k = 0; k < state->plugin_paths.count; k++) {
        add_prerequisite(state, &names, state->plugin_paths.items[k]);
    }

    text out = new_text(state->run);
    for (size_t k = 0; k < asked->depfile_targets.count; k++) {
        put(&out, "%s%s", k > 0 ? " " : "", asked->depfile_targets.items[k]);
    }
    put(&out, ":");
    put_prerequisites(&out, names, false);
    put_prerequisites(&out, names, true);
    put(&out, "\n");
    for (size_t k = 1; asked->phony_dependencies && k < names.count; k++) {
        if (!could_assign(names.items[k])) {
            put(&out, "%s:\n", names.items[k]);
        }
    }
    return out;
}
