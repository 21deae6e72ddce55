/* Writes what an object depends on: every file that the preprocessor opened, and the plugins that made its images. */
#include "build.h"

text dependency_rule(const build *state)
{
    const options *asked = &state->options;
    string_list others = {0};
    for (size_t k = 0; k < state->source.files.count; k++) {
        const source_file *file = state->source.files.items[k];
        if (file->was_opened && file != state->source.main_file) {
            APPEND(state->run, others, spell_for_make(state->run, file->path));
        }
    }
    for (size_t k = 0; k < state->plugin_paths.count; k++) {
        APPEND(state->run, others, spell_for_make(state->run, state->plugin_paths.items[k]));
    }

    text out = new_text(state->run);
    for (size_t k = 0; k < asked->depfile_targets.count; k++) {
        put(&out, "%s%s", k > 0 ? " " : "", asked->depfile_targets.items[k]);
    }
    put(&out, ": %s", spell_for_make(state->run, asked->input));
    for (size_t k = 0; k < others.count; k++) {
        put(&out, " \\\n %s", others.items[k]);
    }
    put(&out, "\n");
    for (size_t k = 0; asked->phony_dependencies && k < others.count; k++) {
        put(&out, "%s:\n", others.items[k]);
    }
    return out;
}
