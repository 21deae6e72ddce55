/* Calls the user's C compiler. It reads all code on its standard input, so no scratch path ends up in an object. */
#include "build.h"
#include "files.h"

#include <string.h>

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
