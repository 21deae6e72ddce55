#include "jobs.h"

#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void jobs_open(job_pool *pool, context *run)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXFSZ};
    sigemptyset(&pool->awaited);
    sigaddset(&pool->awaited, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* If it is ignored, exit statuses are lost. */
    for (size_t k = 0; k < sizeof endings / sizeof *endings; k++) {
        struct sigaction action;
        if (sigaction(endings[k], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&pool->awaited, endings[k]);
        }
    }
    sigprocmask(SIG_BLOCK, &pool->awaited, &pool->original_mask);

    cpu_set_t allowed;
    pool->run = run;
    pool->limit = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
    pool->folder = make_scratch_folder(run);
    if (setenv("TMPDIR", pool->folder, 1) != 0) {
        fail(run, TOOL_NAME, "out of memory");
    }
}

void jobs_abandon(job_pool *pool)
{
    for (size_t k = 0; k < pool->started.count; k++) {
        job *child = pool->started.items[k];
        if (child->process) {
            kill(-child->process, SIGKILL);
            waitpid(child->process, NULL, 0);
            child->process = 0;
        }
    }
    if (pool->folder) {
        remove_folder(pool->folder);
    }
}

void jobs_close(const job_pool *pool)
{
    if (pool->ending_signal) {
        raise(pool->ending_signal);
    }
    if (pool->run) {
        sigprocmask(SIG_SETMASK, &pool->original_mask, NULL);
    }
}

const char *scratch_path(job_pool *pool, const char *ending)
{
    return format(pool->run, "%s/%zu%s", pool->folder, ++pool->scratch_files, ending);
}

static bool redirect(int stream, const char *path, int mode)
{
    const int file = open(path, mode);
    return file == stream || (file >= 0 && dup2(file, stream) == stream && close(file) == 0);
}

static _Noreturn void be_child(const job_pool *pool, const job *child, const char *input_path)
{
    setpgid(0, 0); /* So that a compiler's own children can be ended with it. */
    sigprocmask(SIG_SETMASK, &pool->original_mask, NULL);
    if (!redirect(STDERR_FILENO, child->log_path, O_WRONLY) || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ||
        !redirect(STDIN_FILENO, input_path, O_RDONLY)) {
        perror(TOOL_NAME ": error: cannot redirect a child's input and output");
    } else if (child->command.items) {
        char *const *words; /* execvp changes nothing, but its signature is older than const. */
        memcpy(&words, &child->command.items, sizeof words);
        execvp(words[0], words);
        fprintf(stderr, TOOL_NAME ": error: cannot run '%s': %s (CC and OBJCOPY name the tools)\n", words[0],
                strerror(errno));
    } else if (attempt(pool->run, child->function, child->data)) {
        _exit(EXIT_SUCCESS);
    } else {
        fprintf(stderr, "%s\n", pool->run->message);
    }
    _exit(EXIT_FAILURE);
}

static void start_job(job_pool *pool, job *child)
{
    const char *input_path = scratch_path(pool, ".input"), *input = child->input ? child->input : "";
    write_whole_file(pool->run, input_path, input, strlen(input));
    child->log_path = scratch_path(pool, ".log");
    write_whole_file(pool->run, child->log_path, "", 0);
    APPEND(pool->run, pool->started, child);

    const pid_t process = fork();
    if (process < 0) {
        fail(pool->run, TOOL_NAME, "cannot start a process: %s", strerror(errno));
    }
    if (process == 0) {
        be_child(pool, child, input_path);
    }
    setpgid(process, process);
    child->process = process;
    pool->running++;
}

/* Waits until a child ends, and returns it. */
static job *await_any(job_pool *pool)
{
    for (;;) {
        for (size_t k = 0; k < pool->started.count; k++) {
            job *child = pool->started.items[k];
            int status = 0;
            if (child->process && waitpid(child->process, &status, WNOHANG) == child->process) {
                child->process = 0;
                child->has_failed = status != 0;
                child->fatal_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
                pool->running--;
                return child;
            }
        }
        const int received = sigwaitinfo(&pool->awaited, NULL);
        if (received > 0 && received != SIGCHLD) {
            pool->ending_signal = received;
            fail(pool->run, TOOL_NAME, "stopped by a signal: %s", strsignal(received));
        }
    }
}

const job *run_jobs(job_pool *pool, job *jobs, size_t count)
{
    /* After a failure, those that run are left to finish. So the first in order is reported, whatever the timing. */
    const job *failed = NULL;
    for (size_t next = 0; pool->running > 0 || (next < count && !failed);) {
        if (next < count && !failed && pool->running < pool->limit) {
            start_job(pool, &jobs[next++]);
            continue;
        }
        const job *finished = await_any(pool);
        if (finished->has_failed && !finished->may_fail && (!failed || finished < failed)) {
            failed = finished;
        }
    }
    return failed;
}

const char *job_output(const job_pool *pool, const job *finished)
{
    return read_whole_file(pool->run, finished->log_path, SIZE_MAX).bytes;
}
