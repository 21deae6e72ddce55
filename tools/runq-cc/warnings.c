/*
 * The user's compiler sees the kernel file as it was written, for its warnings and to say whether it is valid C.
 *
 * A header that kernels share with the program may hold code for the program alone, which perhaps needs other flags or
 * the intrinsics that kernels are not offered. Errors there are no concern of the kernels'.
 */
#include "build.h"
#include "files.h"

#include <stdlib.h>

/* What clang says of runq-cc's own flags, and of each call of a function that runq's macros define. */
static const char clang_flags[] = "-Wno-unused-command-line-argument -Wno-used-but-marked-unused -ferror-limit=0";

static job job_on_original(build *state, const char *flags)
{
    const char *all = format(state->run, "%s %s -fgnu89-inline -g0 -c",
                             predefined_number(state, "__clang__") ? clang_flags : "", flags);
    job check = compiler_job(state, state->include_folder, all, scratch_path(&state->jobs, ".o"));
    APPEND(state->run, check.command, "-isystem");
    APPEND(state->run, check.command, state->include_folder);
    check.input = include_line(state->run, state->options.input);
    check.may_fail = true;
    return check;
}

static bool shares_between_threads(const unit *source)
{
    bool found = false;
    for (size_t k = 0; k < source->kernels.count; k++) {
        const kernel *next = &source->kernels.items[k];
        found |= source->entry_points.items[k].arguments.count > next->arguments.count ||
                 (next->features & FEATURE_COLLECTIVES);
    }
    return found;
}

/* The compiler cannot tell that a thread loop fills an RQ_LOCAL variable, or the item that a broadcast takes. */
job warning_job(build *state)
{
    const char *doubts = predefined_number(state, "__clang__")
                             ? "-Wno-sometimes-uninitialized -Wno-conditional-uninitialized"
                             : "-Wno-maybe-uninitialized";
    return job_on_original(state, shares_between_threads(&state->source) ? doubts : "");
}

/* A line of output without the escapes that colour it. */
static const char *uncoloured(context *run, const char *line)
{
    text plain = new_text(run);
    for (const char *escape; (escape = strchr(line, '\033')); line += *line != '\0') {
        put_bytes(&plain, line, (size_t)(escape - line));
        line = escape + 1 + strspn(escape + 1, "[0123456789;");
    }
    put(&plain, "%s", line);
    return plain.bytes;
}

/* The header that a message's PATH:LINE: names, with that line. NULL if it names none. */
static const source_file *header_of_message(const unit *source, const char *message, unsigned long *line)
{
    while (starts_with(message, "./")) {
        message += 2;
    }
    for (size_t k = 0; k < source->files.count; k++) {
        const source_file *file = source->files.items[k];
        if (file != source->main_file && !file->has_kernels && starts_with(message, file->path) &&
            message[strlen(file->path)] == ':') {
            *line = strtoul(message + strlen(file->path) + 1, NULL, 10);
            return file;
        }
    }
    return NULL;
}

static bool is_in_reached_code(const unit *source, const char *message)
{
    unsigned long line = 0;
    const source_file *header = header_of_message(source, message, &line);
    for (size_t k = 0; header && k < source->declarations.count; k++) {
        const declaration *next = &source->declarations.items[k];
        const token *first = next->tokens.first, *last = next->tokens.end - 1;
        const bool matters = next->declared ? next->declared->is_reached : is(first, "_Static_assert");
        if (matters && first->file == header && first->line <= line && line <= last->line) {
            return true;
        }
    }
    const token *failed = source->failure ? source->failure->place : NULL;
    return !header || (failed && failed->file == header && failed->line == line);
}

static bool concerns_kernels(const build *state, const job *check)
{
    const string_list lines = split(state->run, job_output(&state->jobs, check), "\n");
    bool has_error = false, is_in_error = false;
    for (size_t k = 0; k < lines.count; k++) {
        const char *next = uncoloured(state->run, lines.items[k]);
        const bool starts_error = next[0] != ' ' && strstr(next, "error: ");
        is_in_error = starts_error || (is_in_error && !strstr(next, ": warning: "));
        has_error |= starts_error;
        if (is_in_error && (starts_error || strstr(next, ": note: in expansion of")) &&
            (strstr(next, "fatal error: ") || is_in_reached_code(&state->source, next))) {
            return true;
        }
    }
    return !has_error;
}

void heed_warning_job(const build *state, const job *check)
{
    if (!check->has_failed) {
        show_output(state, check);
    } else if (concerns_kernels(state, check)) {
        fail_with_tool(state, check);
    }
}

void check_syntax(build *state)
{
    job *check = duplicate(state->run, (job[]){job_on_original(state, "-w -O0")}, sizeof *check);
    run_jobs(&state->jobs, check, 1);
    heed_warning_job(state, check);
}
