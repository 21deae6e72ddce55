/*
 * Keeps a worker process, so that a crash or a hang costs one test. Starting a GPU driver is slow, so a worker runs
 * many tests. This side never opens a backend, which is what makes it safe to fork.
 */
#include "driver.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The most bytes of one test's output that are shown. */
#define OUTPUT_LIMIT 8192

static pid_t worker;     /* 0 if there is none. */
static int channel = -1; /* Tests go down it, by their address, and reports come back. */
static int output = -1;  /* A file in memory that stands for the workers' stdout and stderr. */

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void must(bool succeeded, const char *what)
{
    if (!succeeded) {
        fprintf(stderr, "runq-conformance: cannot %s: %s\n", what, strerror(errno));
        exit(EXIT_FAILURE);
    }
}

__attribute__((noreturn)) static void serve(int requests)
{
    const struct rlimit no_core_files = {0, 0}; /* Each failed assertion would leave one. */
    must(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && setrlimit(RLIMIT_CORE, &no_core_files) == 0, "set a worker up");
    must(dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0, "redirect a worker's output");

    const test_case *test;
    while (recv(requests, &test, sizeof test, MSG_WAITALL) == sizeof test) {
        const report result = run_here(test);
        fflush(NULL);
        must(send(requests, &result, sizeof result, MSG_NOSIGNAL) == sizeof result, "report to the supervisor");
    }
    exit(EXIT_SUCCESS);
}

static void start_worker(void)
{
    if (output < 0) {
        output = memfd_create("output", 0);
        must(output >= 0 && fcntl(output, F_SETFL, O_APPEND) == 0, "make a file for the tests' output");
    }
    int ends[2];
    must(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0, "connect to a worker");
    fflush(NULL);
    worker = fork();
    must(worker >= 0, "start a worker");
    if (worker == 0) {
        close(ends[0]);
        serve(ends[1]);
    }
    close(ends[1]);
    channel = ends[0];
}

/* Gives the worker until the deadline to end, then kills it. Passes only if it exits with status 0. */
static report reap_worker(double deadline)
{
    report result = {.verdict = FAILED};
    int status = 0;
    pid_t ended;
    close(channel);
    while ((ended = waitpid(worker, &status, WNOHANG)) == 0 && seconds_now() < deadline) {
        poll(NULL, 0, 2);
    }
    must(ended >= 0, "wait for a worker");
    if (ended == 0) {
        kill(worker, SIGKILL);
        waitpid(worker, NULL, 0);
        snprintf(result.detail, sizeof result.detail, "timed out");
    } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT) {
        snprintf(result.detail, sizeof result.detail, "stopped at a failed check");
    } else if (WIFSIGNALED(status)) {
        snprintf(result.detail, sizeof result.detail, "crashed: %s", strsignal(WTERMSIG(status)));
    } else {
        result.verdict = WEXITSTATUS(status) == 0 ? PASSED : FAILED;
        snprintf(result.detail, sizeof result.detail, "its process exited with status %d", WEXITSTATUS(status));
    }
    worker = 0;
    return result;
}

report retire_worker(double timeout)
{
    return worker ? reap_worker(seconds_now() + timeout) : (report){.verdict = PASSED};
}

static bool receive_report(report *result, double deadline)
{
    struct pollfd waiting = {.fd = channel, .events = POLLIN};
    while (seconds_now() < deadline) {
        if (poll(&waiting, 1, 100) > 0) {
            return recv(channel, result, sizeof *result, MSG_WAITALL) == sizeof *result;
        }
    }
    return false;
}

static off_t output_size(void)
{
    return output < 0 ? 0 : lseek(output, 0, SEEK_END);
}

/* With no compiler, the check backend has to say that it finds no races. */
static bool made_noise(void)
{
    static const char allowed[] = "runq: warning: check: cannot look for races";
    char bytes[OUTPUT_LIMIT + 1] = "";
    must(output_size() <= 0 || pread(output, bytes, OUTPUT_LIMIT, 0) >= 0, "read a test's output");
    const char *line = bytes;
    while (strncmp(line, allowed, strlen(allowed)) == 0 && strchr(line, '\n')) {
        line = strchr(line, '\n') + 1;
    }
    return line - bytes < output_size();
}

/* The end of such a test's process is part of the test. */
static report finish_own_process(const test_case *test, report result, double timeout)
{
    const report ending = retire_worker(timeout);
    if (ending.verdict == FAILED) {
        return ending;
    }
    if (test->flags & TEST_OWN_PROCESS && made_noise() && !getenv("RUNQ_LOG") && !getenv("RUNQ_PROFILE")) {
        return (report){.verdict = FAILED, .detail = "its process was not silent"};
    }
    return result;
}

report run_in_worker(const test_case *test, double timeout)
{
    if (!worker) {
        start_worker();
    }
    const double deadline = seconds_now() + timeout;
    report result;
    if (send(channel, &test, sizeof test, MSG_NOSIGNAL) != sizeof test || !receive_report(&result, deadline)) {
        result = reap_worker(deadline);
        result.verdict = FAILED;
        return result;
    }
    const bool spent = test && test->flags & (TEST_OWN_PROCESS | TEST_FAULTS);
    return spent ? finish_own_process(test, result, timeout) : result;
}

void drain_worker_output(bool show)
{
    const off_t size = output_size();
    if (size <= 0) {
        return;
    }
    char bytes[OUTPUT_LIMIT + 1] = "";
    const off_t first = size > OUTPUT_LIMIT ? size - OUTPUT_LIMIT : 0;
    must(pread(output, bytes, OUTPUT_LIMIT, first) >= 0 && ftruncate(output, 0) == 0, "read a test's output");
    if (show && first > 0) {
        printf("      | (%lld earlier bytes)\n", (long long)first);
    }
    for (const char *line = strtok(bytes, "\n"); show && line; line = strtok(NULL, "\n")) {
        printf("      | %s\n", line);
    }
}
