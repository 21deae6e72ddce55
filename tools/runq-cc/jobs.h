/*
 * Child processes: compilers, started with no shell, and functions that might crash.
 *
 * Signals that ask runq-cc to end are held back from jobs_open to jobs_close, and looked for while it waits. So it
 * always gets to clean up, and then ends by the same signal.
 */
#ifndef RUNQ_CC_JOBS_H
#define RUNQ_CC_JOBS_H

#include "context.h"

#include <signal.h>
#include <sys/types.h>

/* One child. Fill `command` or `function`. */
typedef struct job {
    string_list command;
    const char *input; /* The text that the command reads on its standard input, or NULL. */
    void (*function)(void *data);
    void *data;
    bool may_fail; /* Its caller looks at how it ended, and the other jobs go on. */

    pid_t process;        /* While it runs. */
    const char *log_path; /* Of its standard output and error. */
    bool has_failed;
    int fatal_signal; /* 0 if it exited. */
} job;

/* Where a run's children work. */
typedef struct job_pool {
    context *run;
    const char *folder; /* For scratch files, the children's own included. */
    LIST(job *) started;
    size_t running, limit, scratch_files;
    sigset_t awaited, original_mask;
    int ending_signal;
} job_pool;

/* Holds the signals back and makes the scratch folder. */
void jobs_open(job_pool *pool, context *run);

/* Ends the children that still run, and removes the folder. */
void jobs_abandon(job_pool *pool);

/* Lets the signals through, which ends the process if one came. */
void jobs_close(const job_pool *pool);

/* A new path in the scratch folder. */
const char *scratch_path(job_pool *pool, const char *ending);

/* Runs jobs in order, as many at once as there are CPUs. Returns the first that fails, or NULL if none does. */
const job *run_jobs(job_pool *pool, job *jobs, size_t count);

/* What a finished job printed. */
const char *job_output(const job_pool *pool, const job *finished);

#endif
