/* Preprocesses the kernel file against the system's own headers, and has the front end read it. */
#include "arithmetic.h"
#include "build.h"
#include "files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void check_encoding(const build *state)
{
    const text original = read_whole_file(state->run, state->options.input, MAX_SOURCE_BYTES);
    if (strlen(original.bytes) < original.size) {
        fail(state->run, format(state->run, "%s:1", state->options.input),
             "the file holds zero bytes, as UTF-16 text does: save it as UTF-8");
    }
}

static text preprocess(build *state)
{
    context *run = state->run;
    const char *output = scratch_path(&state->jobs, ".i");
    job preprocessor = compiler_job(state, state->source.stub_folder, "-E -dD -w", output);
    APPEND(run, preprocessor.command, format(run, "-idirafter%s", state->include_folder));
    preprocessor.input = include_line(run, state->options.input);
    run_tool(state, preprocessor);

    struct stat status;
    if (stat(output, &status) == 0 && (size_t)status.st_size > MAX_SOURCE_BYTES) {
        fail(run, format(run, "%s:1", state->options.input), "the file is larger than %zu MiB after preprocessing",
             MAX_SOURCE_BYTES >> 20);
    }
    return read_whole_file(run, output, MAX_SOURCE_BYTES);
}

/* A line as the user wrote it, for a message. */
static const char *written_line(context *run, const char *path, uint32_t number)
{
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t room = 0;
    while (file && number > 0 && getline(&line, &room, file) >= 0) {
        number--;
    }
    const char *found = line && number == 0 ? format(run, "%.*s", (int)strcspn(line, "\r\n"), line) : NULL;
    free(line);
    if (file) {
        fclose(file);
    }
    return found;
}

static void read_preprocessed(build *state, text preprocessed)
{
    unit *source = &state->source;
    *source = (unit){.run = state->run,
                     .text = preprocessed.bytes,
                     .size = preprocessed.size,
                     .stub_folder = source->stub_folder,
                     .read_line = written_line,
                     .is_unfused = state->options.fp == FP_STRICT,
                     .is_fast = state->options.fp == FP_FAST};
    if (!read_unit(source)) {
        if (source->failure && source->failure->is_mistake) {
            check_syntax(state); /* Replaces the message only if the compiler objects too. */
        }
        fail_again(state->run);
    }
}

void read_kernel_file(build *state)
{
    check_encoding(state);
    const text preprocessed = preprocess(state);
    read_preprocessed(state, preprocessed);

    /* A pragma makes the whole file strict, and so changes what the calls that were read before it mean. */
    if (state->source.is_unfused && state->options.fp != FP_STRICT) {
        state->options.fp = FP_STRICT;
        read_preprocessed(state, preprocessed);
    }
    limit_inlining(state);
}

long predefined_number(build *state, const char *name)
{
    const char *value = word_for(&state->source, name)->macro;
    return value ? strtol(value, NULL, 10) : 0;
}
