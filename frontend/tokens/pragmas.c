/*
 * What pragmas mean for a kernel. One that changes meaning is honoured on every backend, or refused where a kernel
 * reaches it. One that only allows something, such as `omp parallel for` or `GCC optimize("fast-math")`, is dropped:
 * the code as it is written is among the meanings that it allows.
 */
#include "unit.h"

#include <ctype.h>
#include <stdlib.h>

#define MAX_UNROLL 65534

/* The number that a word is, or that it stands for as a macro. Otherwise 0. */
static long number_in(pragma_reader *reader, const char *spelling)
{
    const char *macro = word_for(reader->source, spelling)->macro;
    const char *digits = macro ? macro + strspn(macro, "(") : spelling;
    return isdigit((unsigned char)*digits) ? strtol(digits, NULL, 0) : 0;
}

static void read_pack(pragma_reader *reader, string_list words)
{
    const char *action = words.count > 1 ? words.items[1] : "0";
    if (same(action, "push")) {
        APPEND(reader->source->run, reader->packs, reader->now.pack);
    } else if (same(action, "pop") && reader->packs.count > 0) {
        reader->now.pack = reader->packs.items[--reader->packs.count];
    }
    const long number = number_in(reader, words.items[words.count - 1]);
    if (same(action, "0") || (number > 0 && number <= 16 && (number & (number - 1)) == 0)) {
        reader->now.pack = (unsigned)number;
    }
}

static void read_unroll(pragma_reader *reader, const char *count)
{
    const long number = count ? number_in(reader, count) : UNROLL_FULLY;
    reader->now.next.unroll = number <= MAX_UNROLL ? (int)number : 0;
}

static void read_atomic(pragma_reader *reader, string_list words)
{
    static const char *const forms[] = {
        [ATOMIC_READ] = "read", [ATOMIC_WRITE] = "write", [ATOMIC_UPDATE] = "update", [ATOMIC_CAPTURE] = "capture"};
    statement_hints *next = &reader->now.next;
    next->atomic = ATOMIC_UPDATE;
    for (size_t k = 2; k < words.count; k++) {
        for (atomic_form form = ATOMIC_READ; form <= ATOMIC_CAPTURE; form++) {
            if (same(words.items[k], forms[form]) && next->atomic != ATOMIC_CAPTURE) {
                next->atomic = form;
            }
        }
        if (is_one_of(words.items[k], "seq_cst acq_rel acquire release compare")) {
            next->objection =
                format(reader->source->run,
                       "the clause '%s' of '#pragma omp atomic' is not available in a kernel, whose "
                       "atomics are relaxed: leave it out, or use rq_atomic_compare_exchange, _min or _max",
                       words.items[k]);
        }
    }
}

static void read_openmp(pragma_reader *reader, string_list words, const char *pragma)
{
    const char *directive = words.items[1];
    if (same(directive, "atomic")) {
        read_atomic(reader, words);
    } else if (is_one_of(directive, "critical barrier flush single master masked cancel... scan")) {
        reader->now.next.objection = format(
            reader->source->run,
            "'#pragma omp %s' would not hold between a kernel's iterations or threads: use '#pragma omp atomic', "
            "a reducer or a block kernel",
            directive);
    } else if (same(directive, "simd")) {
        reader->now.next.is_independent = !strstr(pragma, "(");
    }
}

/* Whether a pragma or an attribute takes back something that --fp=fast allows. */
static bool forbids_fast_math(const unit *source, const char *words)
{
    static const char *const forbidding[] = {"no-fast-math",       "no-unsafe-math", "no-associative-math",
                                             "no-reciprocal-math", "no-finite-math", "float_control precise on",
                                             "reassociate off",    "reciprocal off"};
    for (size_t k = 0; source->is_fast && k < sizeof forbidding / sizeof *forbidding; k++) {
        if (strstr(words, forbidding[k])) {
            return true;
        }
    }
    return false;
}

void follow_optimize_options(const unit *source, pragma_state *state, const char *options)
{
    static const char *const changing[] = {
        "wrapv",         "trapv",          "no-strict-aliasing",       "no-strict-overflow",
        "rounding-math", "signaling-nans", "single-precision-constant"};
    state->is_unfused |= strstr(options, "fp-contract=o") || forbids_fast_math(source, options);
    for (size_t k = 0; k < sizeof changing / sizeof *changing; k++) {
        const char *found = strstr(options, changing[k]);
        if (found && !(found - options >= 3 && starts_with(found - 3, "no-"))) {
            state->objection = "an 'optimize' pragma or attribute changes what this code means, and devices would not "
                               "follow: wrap in unsigned types, and read one type as another with memcpy";
        }
    }
}

/* Takes back all but `pack`, which no scope ends. */
static void restore_state(pragma_reader *reader, const pragma_state *earlier)
{
    if (reader->now.is_unfused != earlier->is_unfused || reader->now.objection != earlier->objection) {
        reader->now.is_unfused = earlier->is_unfused;
        reader->now.objection = earlier->objection;
        reader->shared = NULL;
    }
}

static void read_gcc_pragma(pragma_reader *reader, string_list words, const char *pragma)
{
    const char *subject = words.items[1];
    if (same(subject, "unroll") && words.count > 2) {
        read_unroll(reader, words.items[2]);
    } else if (same(subject, "ivdep")) {
        reader->now.next.is_independent = true;
    } else if (same(subject, "optimize")) {
        follow_optimize_options(reader->source, &reader->now, pragma);
    } else if (same(subject, "push_options")) {
        APPEND(reader->source->run, reader->saved_options, reader->now);
    } else if (same(subject, "pop_options") && reader->saved_options.count > 0) {
        restore_state(reader, &reader->saved_options.items[--reader->saved_options.count]);
    } else if (same(subject, "reset_options")) {
        restore_state(reader, &(pragma_state){0});
    }
}

/* `words` has one space between each two. */
static void read_arithmetic_pragma(pragma_state *now, const char *words)
{
    if (same(words, "STDC FP_CONTRACT OFF") || same(words, "fp_contract off") ||
        (starts_with(words, "clang fp") && strstr(words, "contract o"))) {
        now->is_unfused = true;
    } else if (starts_with(words, "STDC FP_CONTRACT")) {
        now->is_unfused = false;
    } else if (is_one_of(words, "scalar_storage_order... ms_struct...")) {
        now->objection = ends_with(words, "default") || ends_with(words, "off")
                             ? NULL
                             : "a pragma changes how structs are stored here, and devices would not follow: remove it";
    } else if (same(words, "STDC FENV_ACCESS ON") || starts_with(words, "STDC FENV_ROUND") ||
               starts_with(words, "float_control except on") ||
               (starts_with(words, "clang fp") &&
                (strstr(words, "exceptions strict") || strstr(words, "eval_method")))) {
        now->objection = "a pragma such as FENV_ACCESS asks for a floating-point environment here, and devices have "
                         "none: remove it, and test results with isfinite";
    } else if (starts_with(words, "STDC FENV_ACCESS")) {
        now->objection = NULL;
    }
}

void read_pragma(pragma_reader *reader, const char *pragma)
{
    const string_list words = split(reader->source->run, pragma, " \t\r(),");
    if (words.count == 0) {
        return;
    }
    reader->shared = NULL;
    if (same(words.items[0], "pack")) {
        read_pack(reader, words);
    } else if (is_one_of(words.items[0], "unroll nounroll")) {
        read_unroll(reader, same(words.items[0], "nounroll") ? "1" : words.items[1]);
    } else if (words.count > 1 && is_one_of(words.items[0], "omp acc")) {
        read_openmp(reader, words, pragma);
    } else if (words.count > 1 && same(words.items[0], "GCC")) {
        read_gcc_pragma(reader, words, pragma);
    } else {
        text joined = new_text(reader->source->run);
        for (size_t k = 0; k < words.count; k++) {
            put(&joined, "%s%s", k > 0 ? " " : "", words.items[k]);
        }
        read_arithmetic_pragma(&reader->now, joined.bytes);
        reader->now.is_unfused |= forbids_fast_math(reader->source, joined.bytes);
    }
}

const pragma_state *pragmas_at(pragma_reader *reader, const word *spelling)
{
    if (!reader->shared) {
        reader->shared = duplicate(reader->source->run, &reader->now, sizeof reader->now);
    }
    const pragma_state *found = reader->shared;
    const statement_hints *next = &found->next;
    if (next->atomic || next->unroll || next->is_independent || next->objection) {
        reader->now.next = (statement_hints){0};
        reader->shared = NULL;
    }
    if (spelling->text[0] == '{') {
        APPEND(reader->source->run, reader->outer_blocks, reader->now);
    } else if (spelling->text[0] == '}' && reader->outer_blocks.count > 0) {
        restore_state(reader, &reader->outer_blocks.items[--reader->outer_blocks.count]);
    }
    return found;
}
