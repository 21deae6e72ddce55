/* The fake driver's books: its objects, its calls, and the failure that is due. */
#include "objects.h"

#include <pthread.h>

static long count_calls(const char *symbol);
static bool fails(const char *symbol);

fake_driver fake_cuda = {
    .version = 13000,
    .device_count = FAKE_DEVICES,
    .architectures = {90, 86, 120},
    .concurrent_unified = 1,
    .max_pitch = INT32_MAX,
    .stack_limit = 1024,
    .most_stack_limit = 64 << 10,
    .calls_before_failure = -1,
    .count = count_calls,
    .fails = fails,
};

CUresult faults[FAKE_DEVICES];

_Thread_local CUstreamCaptureMode capture_mode;

static pthread_mutex_t driver_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static object *objects;
static const char *present_call;
static struct {
    const char *symbol;
    long count;
} tallies[128];

bool begin_turn(void)
{
    return pthread_mutex_lock(&driver_lock) == 0;
}

void end_turn(const bool *turn)
{
    (void)turn;
    pthread_mutex_unlock(&driver_lock);
}

static long *tally_of(const char *symbol)
{
    size_t k = 0;
    while (tallies[k].symbol && strcmp(tallies[k].symbol, symbol) != 0) {
        k++;
    }
    tallies[k].symbol = symbol;
    return &tallies[k].count;
}

static long count_calls(const char *symbol)
{
    return *tally_of(symbol);
}

static bool is_due(const char *symbol, call_kind kind)
{
    const bool is_exempt = (fake_cuda.only_releases_fail && kind != RELEASE) ||
                           (fake_cuda.contexts_never_fail && strncmp(symbol, "cuCtx", strlen("cuCtx")) == 0);
    if (fake_cuda.calls_before_failure < 0 || is_exempt || fake_cuda.calls_before_failure-- > 0) {
        return false;
    }
    fake_cuda.failed_call = symbol;
    return true;
}

static bool fails(const char *symbol)
{
    ++*tally_of(symbol);
    return is_due(symbol, ANYWHERE);
}

void note_breach(void)
{
    fake_cuda.breach = fake_cuda.breach ? fake_cuda.breach : present_call;
}

CUresult begin_call(const char *symbol, call_kind kind)
{
    present_call = symbol;
    fake_cuda.calls++;
    ++*tally_of(symbol);
    if (fake_cuda.is_shut_down) {
        return CUDA_ERROR_DEINITIALIZED;
    }
    if (is_due(symbol, kind)) {
        return (CUresult)fake_cuda.failure;
    }
    if (kind != IN_CONTEXT) {
        return CUDA_SUCCESS;
    }
    REQUIRE(current_device() >= 0);
    return faults[current_device()];
}

object *create_object(object_kind kind)
{
    object *made = calloc(1, sizeof *made);
    if (!made) {
        abort();
    }
    *made = (object){.next = objects, .kind = kind, .device = current_device()};
    objects = made;
    fake_cuda.live_objects += kind < MODULE;
    return made;
}

void destroy_object(object *which)
{
    object **link = &objects;
    while (*link != which) {
        link = &(*link)->next;
    }
    *link = which->next;
    for (object **token = which->tokens; *token; token++) {
        if (--(*token)->references == 0) {
            (*token)->commands->function((*token)->commands->data);
            destroy_object(*token);
        }
    }
    while (which->commands) {
        command *next = which->commands->next;
        free(which->commands);
        which->commands = next;
    }
    fake_cuda.live_objects--;
    free(which->bytes);
    free(which);
}

bool is_live_anywhere(const void *handle, object_kind kind)
{
    for (const object *each = objects; each; each = each->next) {
        if (each == handle) {
            return each->kind == kind;
        }
    }
    return false;
}

bool is_live(const void *handle, object_kind kind)
{
    return is_live_anywhere(handle, kind) && (((const object *)handle)->device == current_device() || kind == GRAPH);
}

object *allocation_at(const void *address)
{
    for (object *each = objects; each; each = each->next) {
        if (each->bytes && (uintptr_t)address - (uintptr_t)each->bytes < each->size) {
            return each;
        }
    }
    return NULL;
}

bool may_wait(void)
{
    for (const object *each = objects; each && capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED; each = each->next) {
        if (each->capture && each->flags == CU_STREAM_CAPTURE_MODE_GLOBAL) {
            return false;
        }
    }
    return true;
}

void drain_device(void)
{
    fake_cuda.device_waits++;
    for (object *each = objects; each; each = each->next) {
        if (each->kind == STREAM && each->device == current_device()) {
            (void)drain(each);
        }
    }
}
