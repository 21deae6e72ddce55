/* runq-cc: turns a kernel file into an object that holds a module, and a header of launchers. */
#include "build.h"
#include "files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The whole program's state. */
typedef struct program {
    int argument_count;
    char **arguments;
    build build;
    string_list outputs; /* The files to remove after a failure, so that none is left stale. */
} program;

static void claim_output(program *self, const char *path)
{
    context *run = self->build.run;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        fail(run, TOOL_NAME, "cannot write '%s': it is not a regular file", path);
    }
    if (is_same_file(path, self->build.options.input) || ends_with(path, ".c")) {
        fail(run, TOOL_NAME, "the output '%s' would replace a source file", path);
    }
    const char *full_path = format(run, "%s/%s", real_folder_of(run, path), base_name(path));
    for (size_t k = 0; k < self->outputs.count; k++) {
        if (same(self->outputs.items[k], full_path)) {
            fail(run, TOOL_NAME, "two of the outputs would both be '%s'", path);
        }
    }
    APPEND(run, self->outputs, full_path);
}

static void claim_outputs(program *self)
{
    const options *asked = &self->build.options;
    const char *const paths[] = {asked->object, asked->header, asked->fortran_module, asked->depfile};
    for (size_t k = 0; k < sizeof paths / sizeof *paths; k++) {
        if (paths[k]) {
            claim_output(self, paths[k]);
        }
    }
    /* Not even SIGKILL can then leave an old object beside a new header. */
    unlink(asked->object);
}

static void read_source(build *state)
{
    preprocess(state);
    state->source.run = state->run;
    if (!read_unit(&state->source)) {
        if (state->source.may_be_invalid_c) {
            check_syntax(state); /* Replaces the message only if the compiler objects too. */
        }
        fail_again(state->run);
    }
    if (state->source.kernels.count == 0) {
        fprintf(stderr, "%s:1: warning: no function is marked RQ_KERNEL\n", state->options.input);
    }
}

static text make_object(build *state)
{
    lay_out_kernels(state);
    state->embedded_source = embedded_source(state);
    choose_targets(state);

    job_list compiles = {0};
    add_host_jobs(state, &compiles);
    add_device_jobs(state, &compiles);
    run_tools(state, compiles);
    collect_device_images(state);
    return link_object(state);
}

static void write_output(const build *state, const char *path, text (*generate)(const build *state))
{
    if (path) {
        const text contents = generate(state);
        update_file(state->run, path, &contents);
    }
}

static void compile(void *data)
{
    program *self = data;
    build *state = &self->build;
    state->options = read_options(state->run, self->argument_count, self->arguments);
    if (state->options.wants_help) {
        fputs(usage, stdout);
        return;
    }
    if (state->options.wants_version) {
        printf(TOOL_NAME " %s\n", rq_version());
        return;
    }

    jobs_open(&state->jobs, state->run);
    claim_outputs(self);
    find_installation(state);
    read_source(state);
    const text object = make_object(state);
    write_output(state, state->options.header, launcher_header);
    write_output(state, state->options.fortran_module, fortran_module);
    write_output(state, state->options.depfile, dependency_rule);
    replace_file(state->run, state->options.object, &object);
}

int main(int argument_count, char **arguments)
{
    context run = {0};
    program self = {.argument_count = argument_count, .arguments = arguments, .build.run = &run};
    const bool succeeded = attempt(&run, compile, &self);
    if (!succeeded) {
        fprintf(stderr, "%s\n", run.message);
        for (size_t k = 0; k < self.outputs.count; k++) {
            unlink(self.outputs.items[k]);
        }
    }
    jobs_abandon(&self.build.jobs);
    context_release(&run);
    jobs_close(&self.build.jobs);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
