/* Preprocesses the kernel file for the reader, against the stubs and with none of the system's headers. */
#include "build.h"
#include "files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void check_encoding(const build *state)
{
    const text original = read_whole_file(state->run, state->options.input, MAX_SOURCE_BYTES);
    if (strlen(original.bytes) < original.size) {
        fail(state->run, format(state->run, "%s:1", state->options.input),
             "the file holds zero bytes, as UTF-16 text does: save it as UTF-8");
    }
}

/* What a job wrote to its output file, or nothing if it failed. */
static string_list words_from(build *state, job question, const char *output, const char *separators)
{
    answer_of(state, question);
    if (access(output, R_OK) != 0) {
        return (string_list){0};
    }
    return split(state->run, read_whole_file(state->run, output, MAX_SOURCE_BYTES).bytes, separators);
}

/* A header with a system header's macros and none of its declarations. The stubs come first, and prevail. */
static void write_stand_in(build *state, const char *name, const char *folder)
{
    const char *output = scratch_path(&state->jobs, ".h");
    job question = unforced_job(state, state->include_folder, "-E -dM -w", output);
    question.input = format(state->run, "#include <%s>\n", name);
    const string_list definitions = words_from(state, question, output, "\n");

    text header = new_text(state->run);
    put(&header, "#include <runq/types.h>\n#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                 "#include <string.h>\n");
    for (size_t k = 0; k < definitions.count; k++) {
        if (starts_with(definitions.items[k], "#define ")) {
            const char *macro = definitions.items[k] + strlen("#define ");
            put(&header, "#ifndef %.*s\n%s\n#endif\n", (int)strcspn(macro, " ("), macro, definitions.items[k]);
        }
    }
    const char *path = format(state->run, "%s/%s", folder, name);
    make_folders_for(state->run, path);
    write_whole_file(state->run, path, header.bytes, header.size);
}

/*
 * A forced include, such as a precompiled header, is there for all of a program's files. So it may well include system
 * headers that no kernel needs. Each gets a stand-in, in the folder that this returns.
 */
static const char *stand_in_for_system_headers(build *state)
{
    const char *folder = scratch_path(&state->jobs, ".include"), *rule = scratch_path(&state->jobs, ".d");
    const job question = compiler_job(state, state->source.stub_folder, "-E -M -MG -nostdinc -w", rule);
    const string_list names = words_from(state, question, rule, " \n");
    for (size_t k = 1; k < names.count; k++) {
        const char *name = names.items[k];
        if (name[0] != '/' && !strstr(name, "..") && ends_with(name, ".h")) {
            write_stand_in(state, name, folder);
        }
    }
    return folder;
}

static _Noreturn void explain_failure(const build *state, const job *preprocessor)
{
    if (!strstr(job_output(&state->jobs, preprocessor), "fatal error")) {
        fail_with_tool(state, preprocessor);
    }
    show_output(state, preprocessor);
    fail(state->run, TOOL_NAME,
         "a kernel file can include your own headers, <runq/kernel.h>, <math.h>, <stdint.h>, <stdbool.h>, "
         "<stddef.h>, <float.h>, <limits.h>, <stdio.h> and a few more, but no other header of the system");
}

void preprocess(build *state)
{
    context *run = state->run;
    check_encoding(state);
    const char *output = scratch_path(&state->jobs, ".i");
    job *preprocessor = allocate(run, sizeof *preprocessor);
    *preprocessor = compiler_job(state, state->source.stub_folder, "-E -dD -nostdinc -w", output);
    if (state->options.c.forced.count > 0) {
        APPEND(run, preprocessor->command, format(run, "-idirafter%s", stand_in_for_system_headers(state)));
    }
    preprocessor->input = include_line(run, state->options.input);
    if (run_jobs(&state->jobs, preprocessor, 1)) {
        explain_failure(state, preprocessor);
    }

    struct stat status;
    if (stat(output, &status) == 0 && (size_t)status.st_size > MAX_SOURCE_BYTES) {
        fail(run, format(run, "%s:1", state->options.input), "the file is larger than %zu MiB after preprocessing",
             MAX_SOURCE_BYTES >> 20);
    }
    const text preprocessed = read_whole_file(run, output, MAX_SOURCE_BYTES);
    state->source.preprocessed = preprocessed.bytes;
    state->source.preprocessed_size = preprocessed.size;
}

long predefined_number(const build *state, const char *name)
{
    const char *start = format(state->run, "#define %s ", name),
               *definition = strstr(state->source.preprocessed, start);
    return definition ? strtol(definition + strlen(start), NULL, 10) : 0;
}
