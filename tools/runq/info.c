/*
 * `runq info`. Vendors' libraries can clash, and the first to load decides what the next one gets. So each plugin is
 * asked in a child of its own, and this process opens none until it makes the choice, as a program would.
 */
#include "commands.h"
#include "json.h"
#include "text.h"

#include <runq/backend.h>

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The most devices that are listed for one plugin. */
#define MAX_DEVICES 4096

typedef struct surveyed_device {
    rq_status status;
    rq_error error;
    rq_device_info info;
} surveyed_device;

/* What a plugin says of this machine, in memory that the child shares. A text that does not apply is empty. */
typedef struct survey {
    bool is_complete; /* The child lived to the end. */
    rq_status status; /* Of listing the plugins, with `reason` for a failure. */
    char name[NAME_MAX + 1], path[PATH_MAX];
    const char *state; /* "available", "unavailable", "broken" or "refused". */
    rq_error reason;   /* For all but the first. */
    int32_t score;
    rq_text library;
    rq_text targets; /* That runq-cc embeds by default. */
    rq_text features;
    int32_t device_count;
    surveyed_device devices[MAX_DEVICES];
} survey;

/* ---- Asking ---- */

static void survey_devices(const IRunnerRuntime *runtime, survey *found)
{
    int32_t count = 0;
    const rq_status status = runtime->count_devices(&count, &found->reason);
    if (status != RQ_OK) {
        found->state = status == RQ_ERROR_UNAVAILABLE ? "unavailable" : "broken";
        return;
    }
    found->state = "available";
    found->reason.message[0] = '\0';
    for (int32_t index = 0; index < count && index < MAX_DEVICES; index++) {
        surveyed_device *device = &found->devices[index];
        device->status = runtime->describe_device(index, &device->info, &device->error);
        found->device_count++;
    }
}

/* Leaves the name empty past the last plugin. */
static void survey_plugin(size_t index, survey *found)
{
    const rq_backend *backend = NULL;
    found->status = rq_backend_at(index, &backend);
    if (found->status != RQ_OK) {
        rq_describe(&found->reason, "%s", rq_last_error());
    }
    if (!backend) {
        return;
    }
    snprintf(found->name, sizeof found->name, "%s", backend->name);
    snprintf(found->path, sizeof found->path, "%s", backend->path);
    const IRunnerRuntime *runtime = backend->runtime;
    if (!runtime) {
        found->state = "refused";
        rq_describe(&found->reason, "%s", backend->refusal);
        return;
    }
    found->score = runtime->score;
    snprintf(found->features.text, sizeof found->features.text, "%s", runtime->features ? runtime->features : "");
    survey_devices(runtime, found);
    const char *library = runtime->vendor_library ? runtime->vendor_library() : NULL;
    snprintf(found->library.text, sizeof found->library.text, "%s", library ? library : "");

    rq_text targets = {""};
    rq_error no_compiler;
    if (runtime->targets && runtime->targets(&targets, &no_compiler) == RQ_OK) {
        found->targets = targets;
    }
}

static rq_status survey_in_child(size_t index, survey *found)
{
    fflush(stdout);
    const pid_t child = fork();
    if (child < 0) {
        return rq_set_last_error(RQ_ERROR_OUT_OF_MEMORY, "cannot start a process: %s", strerror(errno));
    }
    if (child == 0) {
        survey_plugin(index, found);
        found->is_complete = true;
        _exit(0);
    }
    int ending = 0;
    waitpid(child, &ending, 0);
    if (!found->is_complete) {
        const char *cause = WIFSIGNALED(ending) ? strsignal(WTERMSIG(ending)) : "it called exit";
        if (!found->name[0]) {
            return rq_set_last_error(RQ_ERROR_DEVICE, "opening the next plugin ended the process: %s", cause);
        }
        found->state = "broken";
        rq_describe(&found->reason, "the plugin or one of its libraries ended the process: %s", cause);
    }
    if (found->status != RQ_OK) {
        return rq_set_last_error(found->status, "%s", found->reason.message);
    }
    return RQ_OK;
}

/* ---- Telling ---- */

static void print_device(const surveyed_device *found, int32_t index)
{
    if (found->status != RQ_OK) {
        print_safely(stdout, "  device %d: cannot be described: %s\n", index, found->error.message);
        return;
    }
    const rq_device_info *device = &found->info;
    print_safely(stdout, "  device %d: %s (%s), %d %s%s, %.1f GiB%s%s\n", index, device->name, device->target,
                 device->multiprocessors, device->wave_size > 1 ? "multiprocessor" : "thread",
                 device->multiprocessors == 1 ? "" : "s", (double)device->total_memory / (1 << 30),
                 device->uuid[0] ? ", " : "", device->uuid);
}

static void print_plugin(const survey *found)
{
    print_safely(stdout, "%s: %s\n  plugin: %s\n", found->name, found->state, found->path);
    if (found->library.text[0]) {
        print_safely(stdout, "  library: %s\n", found->library.text);
    }
    if (found->targets.text[0]) {
        print_safely(stdout, "  compiles for: %s\n", found->targets.text);
    }
    if (found->features.text[0]) {
        print_safely(stdout, "  features: %s\n", found->features.text);
    }
    if (found->reason.message[0]) {
        print_safely(stdout, "  reason: %s\n", found->reason.message);
    }
    for (int32_t index = 0; index < found->device_count; index++) {
        print_device(&found->devices[index], index);
    }
    putchar('\n');
}

static const char *unless_empty(const char *text)
{
    return text[0] ? text : NULL;
}

static void write_device(json *out, const surveyed_device *found, int32_t index)
{
    const rq_device_info *device = &found->info;
    json_open(out, NULL, '{');
    json_integer(out, "index", index);
    if (found->status == RQ_OK) {
        json_string(out, "name", device->name);
        json_string(out, "uuid", unless_empty(device->uuid));
        json_string(out, "target", device->target);
        json_integer(out, "total_memory", (int64_t)device->total_memory);
        json_integer(out, "max_allocation",
                     (int64_t)(device->max_allocation ? device->max_allocation : device->total_memory));
        json_integer(out, "multiprocessors", device->multiprocessors);
        json_integer(out, "wave_size", device->wave_size);
        json_integer(out, "max_threads_per_block", device->max_threads_per_block);
        json_integer(out, "max_shared_memory", device->max_shared_memory);
        json_boolean(out, "cooperative", device->cooperative);
    } else {
        json_string(out, "error", found->error.message);
    }
    json_close(out, '}');
}

static void write_plugin(json *out, survey *found)
{
    json_open(out, NULL, '{');
    json_string(out, "name", found->name);
    json_string(out, "path", found->path);
    json_string(out, "state", found->state);
    json_string(out, "reason", unless_empty(found->reason.message));
    json_integer(out, "score", found->score);
    json_string(out, "library", unless_empty(found->library.text));
    json_list(out, "targets", found->targets.text, ",");
    json_list(out, "features", found->features.text, " ");
    json_open(out, "devices", '[');
    for (int32_t index = 0; index < found->device_count; index++) {
        write_device(out, &found->devices[index], index);
    }
    json_close(out, ']');
    json_close(out, '}');
}

/* Lists the plugins as JSON, or as text if `out` is NULL. */
static rq_status list_backends(json *out)
{
    for (size_t index = 0;; index++) {
        survey *found = mmap(NULL, sizeof *found, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (found == MAP_FAILED) {
            return rq_set_last_error(RQ_ERROR_OUT_OF_MEMORY, "cannot list the plugins: %s", strerror(errno));
        }
        const rq_status status = survey_in_child(index, found);
        const bool has_plugin = status == RQ_OK && found->name[0];
        if (has_plugin && out) {
            write_plugin(out, found);
        } else if (has_plugin) {
            print_plugin(found);
        }
        munmap(found, sizeof *found);
        if (!has_plugin) {
            return status;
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
    const rq_status status = as_json ? write_info() : print_info();
    if (status != RQ_OK) {
        fflush(stdout);
        print_safely(stderr, "runq: %s\n", rq_last_error());
        return 1;
    }
    return 0;
}
