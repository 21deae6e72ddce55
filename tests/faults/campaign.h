/* Running a program again and again, each time with the next of its calls made to fail. */
#ifndef RUNQ_TESTS_FAULTS_CAMPAIGN_H
#define RUNQ_TESTS_FAULTS_CAMPAIGN_H

#include "injector.h"

#include <support.h>

/* One run. */
typedef struct trial {
    const char *folder; /* New and empty at first. The program runs in it. */
    injection fault;
    outcome result;
    const struct trial *clean; /* The same with no fault. NULL if this is that run. */
} trial;

typedef struct campaign {
    const char *name;
    const char *const *words;     /* As `run` takes them, then NULL. */
    void (*judge)(const trial *); /* Fails the test if the run went wrong. */
    int most_allocations;         /* If not 0, only about so many are failed, evenly spread. */
} campaign;

/* Fails each allocation, thread creation and file operation in turn, and prints how many there were. */
void run_campaign(const campaign *plan);

/* Fails unless `condition` holds, and shows the fault and what the program said. */
#define assert_trial(attempt, condition) check_trial(attempt, condition, #condition, __FILE__, __LINE__)
void check_trial(const trial *attempt, bool holds, const char *condition, const char *file, int line);

/* Whether the program's stderr names the cause of the injected fault. */
bool names_the_cause(const trial *attempt);

/* How many files there are in a folder and below it. */
int count_files(const char *folder);

#endif
