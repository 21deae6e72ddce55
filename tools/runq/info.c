#include "commands.h"
#include "json.h"
#include "text.h"

#include <runq/backend.h>

#include <string.h>

/* What a plugin says of this machine. */
typedef struct survey {
    const char *state; /* "available", "unavailable", "broken" or "refused". */
    rq_error reason;   /* For all but the first. */
    const char *library;
    int32_t device_count;
    rq_text targets; /* That runq-cc embeds by default. Empty with no compiler. */
} survey;

static survey survey_backend(const rq_backend *backend)
{
    survey found = {.state = "refused"};
    const IRunnerRuntime *runtime = backend->runtime;
    if (!runtime) {
        rq_describe(&found.reason, "%s", backend->refusal);
        return found;
    }
    const rq_status status = runtime->count_devices(&found.device_count, &found.reason);
    found.state = status == RQ_OK ? "available" : status == RQ_ERROR_UNAVAILABLE ? "unavailable" : "broken";
    if (status == RQ_OK) {
        found.reason.message[0] = '\0';
    } else {
        found.device_count = 0;
    }
    found.library = runtime->vendor_library ? runtime->vendor_library() : NULL;
    rq_error no_compiler;
    if (!runtime->targets || runtime->targets(&found.targets, &no_compiler) != RQ_OK) {
        found.targets.text[0] = '\0';
    }
    return found;
}

static void print_device(const IRunnerRuntime *runtime, int32_t index)
{
    rq_device_info device = {0};
    rq_error error = {""};
    if (runtime->describe_device(index, &device, &error) != RQ_OK) {
        print_safely(stdout, "  device %d: cannot be described: %s\n", index, error.message);
        return;
    }
    print_safely(stdout, "  device %d: %s (%s), %d %s%s, %.1f GiB%s%s\n", index, device.name, device.target,
                 device.multiprocessors, device.wave_size > 1 ? "multiprocessor" : "thread",
                 device.multiprocessors == 1 ? "" : "s", (double)device.total_memory / (1 << 30),
                 device.uuid[0] ? ", " : "", device.uuid);
}

static void print_backend(const rq_backend *backend)
{
    const survey found = survey_backend(backend);
    print_safely(stdout, "%s: %s\n  plugin: %s\n", backend->name, found.state, backend->path);
    if (found.library) {
        print_safely(stdout, "  library: %s\n", found.library);
    }
    if (found.targets.text[0]) {
        print_safely(stdout, "  compiles for: %s\n", found.targets.text);
    }
    if (found.reason.message[0]) {
        print_safely(stdout, "  reason: %s\n", found.reason.message);
    }
    for (int32_t index = 0; index < found.device_count; index++) {
        print_device(backend->runtime, index);
    }
    putchar('\n');
}

static void write_device(json *out, const IRunnerRuntime *runtime, int32_t index)
{
    rq_device_info device = {0};
    rq_error error = {""};
    json_open(out, NULL, '{');
    json_integer(out, "index", index);
    if (runtime->describe_device(index, &device, &error) == RQ_OK) {
        json_string(out, "name", device.name);
        json_string(out, "uuid", device.uuid[0] ? device.uuid : NULL);
        json_string(out, "target", device.target);
        json_integer(out, "total_memory", (int64_t)device.total_memory);
        json_integer(out, "multiprocessors", device.multiprocessors);
        json_integer(out, "wave_size", device.wave_size);
        json_integer(out, "max_threads_per_block", device.max_threads_per_block);
        json_integer(out, "max_shared_memory", device.max_shared_memory);
        json_boolean(out, "cooperative", device.cooperative);
    } else {
        json_string(out, "error", error.message);
    }
    json_close(out, '}');
}

static void write_backend(json *out, const rq_backend *backend)
{
    survey found = survey_backend(backend);
    json_open(out, NULL, '{');
    json_string(out, "name", backend->name);
    json_string(out, "path", backend->path);
    json_string(out, "state", found.state);
    json_string(out, "reason", found.reason.message[0] ? found.reason.message : NULL);
    json_integer(out, "score", backend->runtime ? backend->runtime->score : 0);
    json_string(out, "library", found.library);
    json_open(out, "targets", '[');
    char *rest = NULL;
    for (const char *target = strtok_r(found.targets.text, ",", &rest); target; target = strtok_r(NULL, ",", &rest)) {
        json_string(out, NULL, target);
    }
    json_close(out, ']');
    json_open(out, "devices", '[');
    for (int32_t index = 0; index < found.device_count; index++) {
        write_device(out, backend->runtime, index);
    }
    json_close(out, ']');
    json_close(out, '}');
}

/* Lists the plugins as JSON, or as text if `out` is NULL. */
static rq_status list_backends(json *out)
{
    for (size_t index = 0;; index++) {
        const rq_backend *backend = NULL;
        RQ_TRY(rq_backend_at(index, &backend));
        if (!backend) {
            return RQ_OK;
        }
        if (out) {
            write_backend(out, backend);
        } else {
            print_backend(backend);
        }
    }
}

static rq_status print_info(void)
{
    printf("runq %s\n\n", rq_version());
    rq_backend_choice choice = {0};
    RQ_TRY(list_backends(NULL));
    RQ_TRY(rq_backend_choose(NULL, &choice));
    print_safely(stdout, "chosen: %s:%d\n  reason: %s\n", choice.backend->name, choice.device, choice.reason.text);
    return RQ_OK;
}

static rq_status write_info(void)
{
    json out = {0};
    json_open(&out, NULL, '{');
    json_string(&out, "version", rq_version());
    json_open(&out, "plugins", '[');
    rq_status status = list_backends(&out);
    json_close(&out, ']');

    rq_backend_choice choice = {0};
    if (status == RQ_OK) {
        status = rq_backend_choose(NULL, &choice);
    }
    if (status == RQ_OK) {
        json_open(&out, "chosen", '{');
        json_string(&out, "backend", choice.backend->name);
        json_integer(&out, "device", choice.device);
        json_string(&out, "reason", choice.reason.text);
        json_close(&out, '}');
    } else {
        json_string(&out, "chosen", NULL);
        json_string(&out, "error", rq_last_error());
    }
    json_close(&out, '}');
    return status;
}

int command_info(bool as_json)
{
    if ((as_json ? write_info() : print_info()) != RQ_OK) {
        fflush(stdout);
        print_safely(stderr, "runq: %s\n", rq_last_error());
        return 1;
    }
    return 0;
}
