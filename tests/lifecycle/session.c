#include "session.h"

session open_session(const char *backend, double value)
{
    session opened = {0};
    assert_ok(rq_runner_create(backend, &opened.runner));
    assert_ok(rq_queue_create(opened.runner, RQ_PRIORITY_DEFAULT, &opened.queue));
    opened.x = rq_alloc(opened.runner, RQ_MEMORY_PINNED, SESSION_ITEMS * sizeof *opened.x);
    assert_non_null(opened.x);
    for (int i = 0; opened.x && i < SESSION_ITEMS; i++) {
        opened.x[i] = value;
    }
    return opened;
}

void close_session(session opened)
{
    rq_queue_destroy(opened.queue);
    rq_runner_destroy(opened.runner);
}
