#include "check.h"
#include "lower.h"
#include "parser.h"

#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>

/* Room for walks down a tree that is MAX_CHAIN deep, also under the sanitizers. Few of its pages are ever touched. */
#define TREE_STACK_BYTES ((size_t)128 << 20)

#ifdef __aarch64__
#define RUNS_ON_ARM true
#else
#define RUNS_ON_ARM false
#endif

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

bool attempt_with_default_arithmetic(context *run, void (*step)(void *data), void *data)
{
    fenv_t programs;
    fegetenv(&programs);
    fesetenv(FE_DFL_ENV);
    const bool succeeded = attempt(run, step, data);
    fesetenv(&programs);
    return succeeded;
}

/* A module's source has no macros. It is read on the kind of processor that it was built for. */
static void find_target(unit *source)
{
    type *plain_char = copy_type(source->run, basic_type(TYPE_CHAR));
    plain_char->is_unsigned =
        source->stub_folder ? word_for(source, "__CHAR_UNSIGNED__")->macro != NULL : CHAR_MIN == 0;
    source->plain_char = plain_char;
    source->is_for_arm = source->stub_folder ? word_for(source, "__aarch64__")->macro != NULL : RUNS_ON_ARM;
}

static void run_passes(void *data)
{
    unit *source = data;
    read_tokens(source);
    source->run->allowance = MAX_READING_BYTES;
    source->run->limited_place = format(source->run, "%s:1", source->main_file->path);
    find_target(source);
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
