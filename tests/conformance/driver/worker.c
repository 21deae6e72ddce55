/* Running one test, and the ways in which it can end. */
#include "driver.h"

#include <math.h>
#include <string.h>

static jmp_buf skip_point;
static const char *skip_reason;

void fail_at(const char *file, int line, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

void check_fails(rq_status got, rq_status wanted, const char *call, const char *file, int line)
{
    if (got != wanted) {
        fail_at(file, line, "%s gave status %d, not %d%s%s", call, got, wanted, got ? ": " : "",
                got ? rq_last_error() : "");
    }
    if (rq_last_status() != wanted || rq_last_error()[0] == '\0') {
        fail_at(file, line, "%s left status %d and the message \"%s\"", call, rq_last_status(), rq_last_error());
    }
}

bool same_number(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

void check_same(double got, double wanted, const char *expression, const char *file, int line)
{
    if (!same_number(got, wanted)) {
        fail_at(file, line, "%s is %.17g (%a), not %.17g (%a)", expression, got, got, wanted, wanted);
    }
}

void skip_because(const char *reason)
{
    skip_reason = reason;
    longjmp(skip_point, 1);
}

static report open_backend(void)
{
    report result = {.verdict = PASSED};
    rq_runner *opened = NULL;
    result.status = rq_runner_create(backend, &opened);
    if (result.status != RQ_OK) {
        result.verdict = FAILED;
        snprintf(result.detail, sizeof result.detail, "%s", rq_last_error());
        return result;
    }
    const rq_device_info *info = rq_runner_device(opened);
    snprintf(result.detail, sizeof result.detail, "%s, device %d: %s (%s)", rq_runner_backend(opened), info->index,
             info->name, info->target);
    rq_runner_destroy(opened);
    return result;
}

report run_here(const test_case *test)
{
    if (!test) {
        return open_backend();
    }
    if (!(test->flags & TEST_OWN_PROCESS)) {
        set_up();
    }
    skip_reason = NULL;
    if (setjmp(skip_point) == 0) {
        test->body();
    }
    tear_down(test->flags & TEST_FAULTS);

    report result = {.verdict = skip_reason ? SKIPPED : PASSED};
    snprintf(result.detail, sizeof result.detail, "%s", skip_reason ? skip_reason : "");
    return result;
}
