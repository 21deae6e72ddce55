#include "campaign.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_WORDS 32

static const char *const kind_names[FAULT_KINDS] = {"allocation", "thread or process", "file operation"};

static trial run_trial(const campaign *plan, fault_kind kind, int number, const trial *clean)
{
    trial attempt = {.folder = scratch_folder(), .fault = {.kind = kind, .number = number}, .clean = clean};
    const char *order = text("%s.injection", attempt.folder);
    write_bytes(order, &attempt.fault, sizeof attempt.fault);

    const char *words[MOST_WORDS] = {text("LD_PRELOAD=%s", build_path("tests/faults/libfault_injector.so")),
                                     text(INJECTION_VARIABLE "=%s", order)};
    for (size_t k = 0; plan->words[k]; k++) {
        assert_in_range(k, 0, MOST_WORDS - 4);
        words[k + 2] = plan->words[k];
    }
    assert_int_equal(chdir(attempt.folder), 0);
    attempt.result = run_words(words);
    memcpy(&attempt.fault, read_file(order, NULL), sizeof attempt.fault);
    plan->judge(&attempt);
    return attempt;
}

void run_campaign(const campaign *plan)
{
    int counts[FAULT_KINDS] = {0};
    for (fault_kind kind = 0; kind < FAULT_KINDS; kind++) {
        const trial clean = run_trial(plan, kind, 0, NULL);
        assert_succeeds(clean.result);
        const bool is_sampled = kind == FAULT_ALLOCATION && plan->most_allocations > 0;
        const int step = is_sampled ? clean.fault.calls / plan->most_allocations + 1 : 1;
        for (int number = 1; number <= clean.fault.calls; number += step) {
            counts[kind] += run_trial(plan, kind, number, &clean).fault.function[0] != '\0';
        }
    }
    print_message("%s: failed %d allocations, %d threads or processes and %d file operations\n", plan->name,
                  counts[FAULT_ALLOCATION], counts[FAULT_THREAD], counts[FAULT_FILE]);
    assert_true(counts[FAULT_ALLOCATION] > 0 && counts[FAULT_FILE] > 0);
}

void check_trial(const trial *attempt, bool holds, const char *condition, const char *file, int line)
{
    if (!holds) {
        const injection *fault = &attempt->fault;
        fprintf(stderr, "%s does not hold after %s %d (%s) failed. The program ended with %d:\n%s%s\n", condition,
                kind_names[fault->kind], fault->number, fault->function, attempt->result.status, attempt->result.out,
                attempt->result.err);
        _fail(file, line);
    }
}

bool names_the_cause(const trial *attempt)
{
    const char *said = attempt->result.err, *function = attempt->fault.function;
    if (attempt->fault.kind == FAULT_ALLOCATION) {
        return strstr(said, "memory") || strstr(said, "cannot allocate");
    }
    if (strcmp(function, "dlopen") == 0) {
        return strstr(said, "does not load") != NULL;
    }
    const int file_cause = strcmp(function, "fwrite") == 0 ? ENOSPC : EIO;
    return strstr(said, strerror(attempt->fault.kind == FAULT_THREAD ? EAGAIN : file_cause)) != NULL;
}

static int files_seen;

static int count_file(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)path, (void)status, (void)place;
    files_seen += kind == FTW_F;
    return 0;
}

int count_files(const char *folder)
{
    files_seen = 0;
    nftw(folder, count_file, 8, FTW_PHYS);
    return files_seen;
}
