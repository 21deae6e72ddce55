#include "check.h"
#include "lower.h"
#include "parser.h"

#include <locale.h>
#include <pthread.h>

/* Room for walks down a tree that is MAX_CHAIN deep, also under the sanitizers. Few of its pages are ever touched. */
#define TREE_STACK_BYTES ((size_t)128 << 20)

typedef struct tree_attempt {
    context *run;
    void (*step)(void *data);
    void *data;
    locale_t locale;
    bool succeeded;
} tree_attempt;

static void *run_tree_attempt(void *data)
{
    tree_attempt *job = data;
    uselocale(job->locale);
    job->succeeded = attempt(job->run, job->step, job->data);
    return NULL;
}

bool attempt_on_tree(context *run, void (*step)(void *data), void *data)
{
    tree_attempt job = {run, step, data, newlocale(LC_ALL_MASK, "C", (locale_t)0), false};
    pthread_attr_t wishes;
    pthread_t thread;
    pthread_attr_init(&wishes);
    pthread_attr_setstacksize(&wishes, TREE_STACK_BYTES);
    const int error = pthread_create(&thread, &wishes, run_tree_attempt, &job);
    if (error == 0) {
        pthread_join(thread, NULL);
    }
    pthread_attr_destroy(&wishes);
    freelocale(job.locale);
    if (error != 0) {
        fail(run, TOOL_NAME, "cannot start a thread with %zu MiB of stack: %s", TREE_STACK_BYTES >> 20,
             strerror(error));
    }
    return job.succeeded;
}

void run_on_tree(context *run, void (*step)(void *data), void *data)
{
    if (!attempt_on_tree(run, step, data)) {
        fail_again(run);
    }
}

static void run_passes(void *data)
{
    unit *source = data;
    read_tokens(source);
    source->run->allowance = MAX_READING_BYTES;
    source->run->limited_place = format(source->run, "%s:1", source->main_file->path);
    read_declarations(source);
    read_signatures(source);
    reach_from_kernels(source);
    find_effects(source);
    list_entry_points(source);
    lower_unit(source);
}

bool read_unit(unit *source)
{
    const bool succeeded = attempt_on_tree(source->run, run_passes, source);
    source->run->limited_place = NULL;
    if (!succeeded && source->failure) {
        describe_failure(source);
    }
    return succeeded;
}
