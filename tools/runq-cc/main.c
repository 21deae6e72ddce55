/* runq-cc: turns a kernel file into an object that holds a module, and a header of launchers. */
#include "build.h"
#include "outputs.h"

#include <stdio.h>
#include <stdlib.h>

/* The whole program's state. */
typedef struct program {
    int argument_count;
    char **arguments;
    build build;
    output_set outputs;
} program;

static void read_source(build *state)
{
    drop_foreign_flags(state);
    find_processor(state);
    read_kernel_file(state);
    if (state->source.kernels.count == 0) {
        fprintf(stderr, "%s:1: warning: no function is marked RQ_KERNEL\n", state->options.input);
    }
}

static text make_object(build *state)
{
    state->embedded_source = print_unit(&state->source, FOR_DEVICE);
    lay_out_kernels(state);
    choose_targets(state);
    state->symbol = name_symbol(state);

    job_list compiles = {0};
    APPEND(state->run, compiles, warning_job(state));
    add_host_jobs(state, &compiles);
    add_device_jobs(state, &compiles);
    const job *failed = run_jobs(&state->jobs, compiles.items, compiles.count);
    heed_warning_job(state, &compiles.items[0]); /* Its errors are in the user's own terms, so they come first. */
    if (failed) {
        fail_with_tool(state, failed);
    }
    for (size_t k = 1; k < compiles.count; k++) {
        show_output(state, &compiles.items[k]);
    }
    measure_stacks(state);
    collect_device_images(state);
    return link_object(state);
}

static void make_outputs(program *self)
{
    build *state = &self->build;
    text contents[OUTPUT_KINDS] = {0};
    contents[OUTPUT_OBJECT] = make_object(state);
    if (state->options.header) {
        contents[OUTPUT_HEADER] = launcher_header(state);
    }
    if (state->options.fortran_module) {
        contents[OUTPUT_FORTRAN] = fortran_types_module(state);
        put(&contents[OUTPUT_FORTRAN], "%s", fortran_module(state).bytes);
    }
    if (state->options.depfile) {
        contents[OUTPUT_DEPFILE] = dependency_rule(state);
    }
    if (state->options.wants_report) {
        print_report(state);
    }
    write_outputs(&self->outputs, contents);
}

static void compile_kernel_file(void *data)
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
    claim_outputs(&self->outputs, state->run, &state->options);
    find_installation(state);
    read_source(state);
    make_outputs(self);
}

int main(int argument_count, char **arguments)
{
    context run = {0};
    program self = {.argument_count = argument_count, .arguments = arguments, .build.run = &run};
    const bool succeeded = attempt(&run, compile_kernel_file, &self);
    if (!succeeded) {
        fprintf(stderr, "%s\n", run.message);
        discard_outputs(&self.outputs);
    }
    jobs_abandon(&self.build.jobs);
    context_release(&run);
    jobs_close(&self.build.jobs);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
