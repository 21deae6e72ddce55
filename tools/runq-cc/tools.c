/* Runs compilers and other tools, and reports what they say. */
#include "build.h"

#include <stdio.h>
#include <string.h>

void show_output(const build *state, const job *tool)
{
    const string_list lines = split(state->run, job_output(&state->jobs, tool), "\n");
    for (size_t k = 0; k < lines.count; k++) {
        if (!strstr(lines.items[k], " from <stdin>:")) {
            fprintf(stderr, "%s\n", lines.items[k]);
        }
    }
}

void fail_with_tool(const build *state, const job *tool)
{
    const device_target *target = tool->data;
    const char *what = target ? format(state->run, "the compiler for %s:%s", target->runtime->name, target->name)
                              : format(state->run, "'%s'", tool->command.items[0]);
    show_output(state, tool);
    if (tool->fatal_signal) {
        fail(state->run, TOOL_NAME, "%s crashed on '%s': %s", what, state->options.input,
             strsignal(tool->fatal_signal));
    }
    fail(state->run, TOOL_NAME, "%s failed on '%s'", what, state->options.input);
}

void run_tools(build *state, job_list tools)
{
    const job *failed = run_jobs(&state->jobs, tools.items, tools.count);
    if (failed) {
        fail_with_tool(state, failed);
    }
    for (size_t k = 0; k < tools.count; k++) {
        show_output(state, &tools.items[k]);
    }
}

void run_tool(build *state, job tool)
{
    job_list tools = {0};
    APPEND(state->run, tools, tool);
    run_tools(state, tools);
}

const char *answer_of(build *state, job question)
{
    job *asked = allocate(state->run, sizeof *asked);
    *asked = question;
    if (run_jobs(&state->jobs, asked, 1)) {
        fail_with_tool(state, asked);
    }
    return job_output(&state->jobs, asked);
}
