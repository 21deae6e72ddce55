/* Calls the user's C compiler. It reads all code on its standard input, so no scratch path ends up in an object. */
#include "build.h"
#include "files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Before the user's flags, which may override them. */
static const char default_flags[] = "-std=c11 -O3";

/* A compiler's wrapper, or its own default, may name a newer processor where runq-cc cannot see it. */
static const char baseline_x86[] = "-march=x86-64 -mno-sse3 -mno-popcnt -mno-lzcnt -mno-movbe -mno-bmi -mno-bmi2";

/* After them. */
static const char required_flags[] =
    "-DRQ_HOST_CODE -fPIC -fvisibility=hidden -fno-common -fno-lto -fopenmp-simd -fno-fast-math "
    "-fno-math-errno -fno-trapping-math -Werror=implicit-int "
    "-Werror=int-conversion -Wreturn-type -Wno-unknown-pragmas -Wno-missing-prototypes -Wno-missing-declarations "
    "-Wno-psabi";

/* A header that picks intrinsics by these macros must take its portable branch, and the C library's its plain one. */
static const char portable_macros[] =
    "-D__RUNQ__ -U_FORTIFY_SOURCE -U__MMX__ -U__MMX_WITH_SSE__ -U__SSE__ -U__SSE2__ -U__SSE_MATH__ -U__SSE2_MATH__ "
    "-U__ARM_NEON -U__ARM_NEON__ -U__ARM_FEATURE_SVE -U__ALTIVEC__ -U__VSX__";

static const char *installed_folder(build *state, const char *from_program, const char *landmark)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program)) {
        fail(state->run, TOOL_NAME, "cannot find its own path in /proc/self/exe: %s", strerror(errno));
    }
    const char *folder = format(state->run, "%s/%s/", real_folder_of(state->run, program), from_program);
    if (access(format(state->run, "%s%s", folder, landmark), R_OK) != 0) {
        fail(state->run, TOOL_NAME, "cannot read '%s%s': %s (runq-cc must stay in its installation)", folder, landmark,
             strerror(errno));
    }
    return real_folder_of(state->run, folder);
}

void find_installation(build *state)
{
    state->include_folder = installed_folder(state, BIN_TO_INCLUDE, "runq/kernel.h");
    state->source.stub_folder = format(state->run, "%s/", installed_folder(state, BIN_TO_STUBS, "runq/kernel.h"));
}

/* Keeps the kernel file's folder out of __FILE__, so that a module does not change when its tree moves. */
static void hide_folder(context *run, string_list *command, const char *input)
{
    const char *folder = format(run, "%.*s", (int)(base_name(input) - input), input);
    if (strchr(folder, '=')) {
        return;
    }
    if (*folder) {
        APPEND(run, *command, format(run, "-fmacro-prefix-map=%s=", folder));
    }
    APPEND(run, *command, format(run, "-fmacro-prefix-map=./%s=", folder)); /* As clang spells a relative path. */
}

static job unforced_job(const build *state, const char *first_folder, const char *extra_flags, const char *output)
{
    context *run = state->run;
    string_list command = {0};
    append_all(run, &command, state->options.compiler);
    append_all(run, &command, split(run, default_flags, " "));
    APPEND(run, command, format(run, "-I%s", first_folder));
    /* Only the first file can be a precompiled header, so none that is out of date stands in for a forced include. */
    APPEND(run, command, "-include");
    APPEND(run, command, format(run, "%srunq/math_constants.h", state->source.stub_folder));
    hide_folder(run, &command, state->options.input);
    append_all(run, &command, state->options.flags);
    append_all(run, &command, split(run, required_flags, " "));
    append_all(run, &command, split(run, state->is_for_x86 ? baseline_x86 : "", " "));
    APPEND(run, command, state->options.fp == FP_STRICT ? "-ffp-contract=off" : "-ffp-contract=fast");
    append_all(run, &command, split(run, format(run, "%s -x c - -o", extra_flags), " "));
    APPEND(run, command, output);
    return (job){.command = command};
}

job compiler_job(const build *state, const char *first_folder, const char *extra_flags, const char *output)
{
    job whole = unforced_job(state, first_folder, extra_flags, output);
    append_all(state->run, &whole.command, split(state->run, portable_macros, " "));
    append_all(state->run, &whole.command, state->options.c.forced);
    return whole;
}

job compile_job(const build *state, const char *code, const char *extra_flags, const char *object)
{
    job compile = unforced_job(state, state->include_folder, format(state->run, "-w %s -c", extra_flags), object);
    compile.input = code;
    return compile;
}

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

/* Runs one job, which must succeed, and returns what it prints. */
static const char *answer_of(build *state, job question)
{
    job *asked = allocate(state->run, sizeof *asked);
    *asked = question;
    if (run_jobs(&state->jobs, asked, 1)) {
        fail_with_tool(state, asked);
    }
    return job_output(&state->jobs, asked);
}

const char *find_tool(build *state, const char *name)
{
    job question = {0};
    append_all(state->run, &question.command, state->options.compiler);
    APPEND(state->run, question.command, format(state->run, "-print-prog-name=%s", name));
    const string_list lines = split(state->run, answer_of(state, question), "\n");
    return lines.count > 0 ? lines.items[lines.count - 1] : name;
}

void find_processor(build *state)
{
    job question = {.input = ""};
    append_all(state->run, &question.command, state->options.compiler);
    append_all(state->run, &question.command, split(state->run, "-w -E -dM -x c -", " "));
    state->is_for_x86 = strstr(answer_of(state, question), "#define __x86_64__ ") != NULL;
}

void drop_foreign_flags(build *state)
{
    context *run = state->run;
    if (!state->options.follows_command) {
        return;
    }
    /* gcc quotes each of them in a warning, which -Werror would make fatal. clang says nothing. */
    job question = compiler_job(state, state->include_folder, "-Wno-error -E", scratch_path(&state->jobs, ".i"));
    const char *said = answer_of(state, question);
    string_list kept = {0};
    for (size_t k = 0; k < state->options.flags.count; k++) {
        const char *flag = state->options.flags.items[k];
        if (!is_one_of(flag, "-f... -W... -cpp -nocpp -nostdinc++") ||
            !(strstr(said, format(run, "'%s'", flag)) || strstr(said, format(run, "\u2018%s\u2019", flag)))) {
            APPEND(run, kept, flag);
        }
    }
    state->options.flags = kept;
}
