#include "plugin_tables.h"

#include "support/text.h"

#include <string.h>

/* An entry of a table, and whether the plugin filled it. */
struct entry {
    const char *name;
    bool present;
};

/* A list of the entries of the caller's `table`. */
#define ENTRY(member) ((struct entry){#member, table->member != NULL})
#define ENTRIES(...) ((const struct entry[]){__VA_ARGS__, {NULL, false}})

static rq_status require_all(const char *table, const struct entry *entries, rq_error *error)
{
    for (; entries->name; entries++) {
        if (!entries->present) {
            return rq_fail(error, RQ_ERROR_UNAVAILABLE, "its %s lacks the required entry `%s`", table, entries->name);
        }
    }
    return RQ_OK;
}

static rq_status require_all_or_none(const char *table, const struct entry *entries, rq_error *error)
{
    for (const struct entry *other = entries + 1; other->name; other++) {
        if (other->present != entries->present) {
            return rq_fail(error, RQ_ERROR_UNAVAILABLE, "its %s has `%s` but lacks `%s`, which goes with it", table,
                           other->present ? other->name : entries->name, other->present ? entries->name : other->name);
        }
    }
    return RQ_OK;
}

/* Copies the whole entries that both sides know. */
static void copy_table(void *to, size_t size, const void *from, size_t given_size)
{
    memset(to, 0, size);
    memcpy(to, from, given_size < size ? given_size / sizeof(void *) * sizeof(void *) : size);
}

static rq_status check_runtime(const IRunnerRuntime *table, rq_error *error)
{
    const char *name = "IRunnerRuntime";
    RQ_TRY(require_all(name,
                       ENTRIES(ENTRY(name), ENTRY(stream), ENTRY(count_devices), ENTRY(describe_device),
                               ENTRY(open_device), ENTRY(allocate), ENTRY(deallocate), ENTRY(rank_image),
                               ENTRY(load_module), ENTRY(find_kernel), ENTRY(plan_launch), ENTRY(create_stream)),
                       error));
    RQ_TRY(require_all_or_none(name, ENTRIES(ENTRY(event), ENTRY(create_event)), error));
    RQ_TRY(require_all_or_none(name, ENTRIES(ENTRY(reduce_memory), ENTRY(create_reduce_memory)), error));
    return require_all_or_none(name, ENTRIES(ENTRY(push_range), ENTRY(pop_range)), error);
}

static rq_status copy_stream(struct plugin_tables *tables, rq_error *error)
{
    const char *name = "IRunQueueStream";
    IRunQueueStream *table = &tables->stream;
    copy_table(table, sizeof *table, tables->runtime.stream, tables->runtime.stream->size);
    table->size = sizeof *table;
    tables->runtime.stream = table;
    RQ_TRY(require_all(name, ENTRIES(ENTRY(launch), ENTRY(barrier), ENTRY(copy_memory), ENTRY(destroy)), error));
    RQ_TRY(require_all_or_none(
        name, ENTRIES(ENTRY(find_capture), ENTRY(call_after_capture), ENTRY(barrier_beside_capture)), error));
    return require_all_or_none(
        name, ENTRIES(ENTRY(begin_graph), ENTRY(end_graph), ENTRY(launch_graph), ENTRY(destroy_graph)), error);
}

static rq_status copy_event(struct plugin_tables *tables, rq_error *error)
{
    IRunQueueEvent *table = &tables->event;
    copy_table(table, sizeof *table, tables->runtime.event, tables->runtime.event->size);
    table->size = sizeof *table;
    tables->runtime.event = table;
    return require_all(
        "IRunQueueEvent",
        ENTRIES(ENTRY(record), ENTRY(wait), ENTRY(make_stream_wait), ENTRY(query), ENTRY(elapsed), ENTRY(destroy)),
        error);
}

static rq_status copy_reduce_memory(struct plugin_tables *tables, rq_error *error)
{
    IReduceMemory *table = &tables->reduce_memory;
    copy_table(table, sizeof *table, tables->runtime.reduce_memory, tables->runtime.reduce_memory->size);
    table->size = sizeof *table;
    tables->runtime.reduce_memory = table;
    return require_all("IReduceMemory",
                       ENTRIES(ENTRY(allocate_data), ENTRY(set_grid_size_and_allocate), ENTRY(grid_size),
                               ENTRY(grid_memory_info), ENTRY(copy_value_from_device), ENTRY(release)),
                       error);
}

rq_status plugin_tables_copy(const IRunnerRuntime *given, const char *name, struct plugin_tables *out, rq_error *error)
{
    if (!given) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "its rq_plugin_create returned NULL");
    }
    if (given->abi_version != RQ_PLUGIN_ABI_VERSION) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE,
                       "it was built for plugin ABI version %u, and this runq has version %d: rebuild it",
                       given->abi_version, RQ_PLUGIN_ABI_VERSION);
    }
    IRunnerRuntime *runtime = &out->runtime;
    copy_table(runtime, sizeof *runtime, given, given->size);
    runtime->size = sizeof *runtime;
    RQ_TRY(check_runtime(runtime, error));
    if (!text_matches(runtime->name, name)) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "its table has the name \"%s\", so the file must be librunq_%s.so",
                       runtime->name, runtime->name);
    }
    RQ_TRY(copy_stream(out, error));
    if (runtime->event) {
        RQ_TRY(copy_event(out, error));
    }
    return runtime->reduce_memory ? copy_reduce_memory(out, error) : RQ_OK;
}
