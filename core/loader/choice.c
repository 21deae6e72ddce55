#include "choice.h"

#include "loader.h"
#include "ranks.h"
#include "support/errors.h"
#include "support/log.h"
#include "support/text.h"

#include <string.h>
#include <unistd.h>

#define MAX_WISHES 32
#define MAX_REQUEST_BYTES 1024
#define ANY_DEVICE (-1)

/* One item of a request, such as "NAME:1". */
struct wish {
    const char *name;
    int32_t device;
};

/* A choice in the making. */
struct search {
    struct catalog catalog;
    int32_t local_rank; /* Negative unless the program gave it. */
    const char *origin;
    char request[MAX_REQUEST_BYTES], words[MAX_REQUEST_BYTES]; /* As typed, and cut up for `wishes`. */
    struct wish wishes[MAX_WISHES];
    size_t wish_count;

    rq_error passed_over; /* Why the backends that were tried so far will not do. */
    rq_error doubts;      /* Those of the reasons that look like a mistake rather than like this node. */
    struct choice choice;
};

static void add_reason(rq_error *list, const rq_error *reason)
{
    text_append(list->message, sizeof list->message, "%s%s", list->message[0] ? "; " : "", reason->message);
}

static rq_status add_wish(struct search *search, char *item, rq_error *error)
{
    const char *name = text_unquote(strsep(&item, ":"));
    if (!*name && !item) {
        return RQ_OK;
    }
    RQ_TRY(catalog_check_name(&search->catalog, name, error));
    uint64_t device = 0;
    if (item && !text_to_number(item, INT32_MAX, &device)) {
        return invalid_argument(error, "\"%.200s\" is not a device: use a whole number from 0, as in %.200s:0", item,
                                name);
    }
    if (search->wish_count == MAX_WISHES) {
        return invalid_argument(error, "a list may name at most %d backends", MAX_WISHES);
    }
    search->wishes[search->wish_count++] = (struct wish){name, item ? (int32_t)device : ANY_DEVICE};
    return RQ_OK;
}

/* Adds the wishes of a request, which may have none. */
static rq_status read_request(struct search *search, const char *request, const char *origin, rq_error *error)
{
    search->origin = origin;
    if (snprintf(search->request, sizeof search->request, "%s", request) >= MAX_REQUEST_BYTES) {
        return invalid_argument(error, "a list of backends must be under %d bytes", MAX_REQUEST_BYTES);
    }
    memcpy(search->words, search->request, sizeof search->words);
    for (char *rest = search->words; rest;) {
        RQ_TRY(add_wish(search, strsep(&rest, ","), error));
    }
    return RQ_OK;
}

/* The masks that hide devices have names that end alike, whatever the vendor. */
static void name_device_masks(rq_error *error)
{
    for (char **variable = environ; variable && *variable; variable++) {
        const char *ending = strstr(*variable, "_VISIBLE_DEVICES=");
        if (ending && ending < strchr(*variable, '=')) {
            text_append(error->message, sizeof error->message, " (%s)", *variable);
        }
    }
}

static rq_status choose_device(struct choice *choice, int32_t wanted, int32_t local_rank, rq_error *error)
{
    if (wanted >= choice->device_count) {
        rq_describe(error, "no device %d: this process sees %d", wanted, choice->device_count);
        name_device_masks(error);
        text_append(error->message, sizeof error->message, ", so use a device from 0 to %d", choice->device_count - 1);
        return RQ_ERROR_UNAVAILABLE;
    }
    if (wanted != ANY_DEVICE) {
        choice->device = wanted;
        choice->names_device = true;
        return RQ_OK;
    }
    int32_t rank = local_rank;
    const char *variable = "the local rank";
    if (rank < 0) {
        RQ_TRY(ranks_place_on_node(&rank, &variable, error));
    }
    choice->device = rank % choice->device_count;
    if (variable) {
        text_append(choice->reason.text, sizeof choice->reason.text, "; device %d is %s=%d modulo %d", choice->device,
                    variable, rank, choice->device_count);
    }
    return RQ_OK;
}

/* RQ_ERROR_UNAVAILABLE lets the search go on. */
static rq_status try_plugin(struct search *search, struct plugin *plugin, const struct wish *wish, rq_error *error)
{
    const IRunnerRuntime *runtime = &plugin->tables.runtime;
    const bool counts_fewer = runtime->count_devices_for_auto && text_matches(wish->name, "auto");
    struct choice *choice = &search->choice;
    *choice = (struct choice){.plugin = plugin};
    error->message[0] = '\0';
    rq_status status =
        (counts_fewer ? runtime->count_devices_for_auto : runtime->count_devices)(&choice->device_count, error);
    if (status == RQ_OK && choice->device_count < 1) {
        status = rq_fail(error, RQ_ERROR_UNAVAILABLE, "it has no device");
    }
    const bool has_devices = status == RQ_OK;
    if (has_devices) {
        status = choose_device(choice, wish->device, search->local_rank, error);
    }
    if (status != RQ_OK) {
        error_prefix(error, "%s", plugin->backend.name);
    }
    if (status == RQ_ERROR_UNAVAILABLE) {
        add_reason(&search->passed_over, error);
        if (has_devices) {
            add_reason(&search->doubts, error);
        }
    }
    return status;
}

static rq_status open_plugin(struct search *search, const char *name, struct plugin **out, rq_error *error)
{
    const rq_status status = catalog_open(&search->catalog, name, out, error);
    if (status == RQ_ERROR_UNAVAILABLE) {
        add_reason(&search->passed_over, error);
        add_reason(&search->doubts, error);
    }
    return status;
}

/* Removes and returns the first plugin with the highest score, or NULL if none has a positive one. */
static struct plugin *take_best(struct plugin **plugins, size_t count)
{
    size_t best = count;
    int32_t best_score = 0;
    for (size_t k = 0; k < count; k++) {
        if (plugins[k] && plugins[k]->tables.runtime.score > best_score) {
            best = k;
            best_score = plugins[k]->tables.runtime.score;
        }
    }
    struct plugin *plugin = plugins[best];
    plugins[best] = NULL;
    return plugin;
}

/* `plugins` is zeroed, with room for the whole catalog and one more. */
static rq_status try_by_score(struct search *search, struct plugin **plugins, const struct wish *wish, rq_error *error)
{
    const size_t count = search->catalog.count;
    for (size_t k = 0; k < count; k++) {
        const rq_status status = open_plugin(search, search->catalog.files[k].name, &plugins[k], error);
        if (status != RQ_OK && status != RQ_ERROR_UNAVAILABLE) {
            return status;
        }
    }
    for (struct plugin *best = take_best(plugins, count); best; best = take_best(plugins, count)) {
        const rq_status status = try_plugin(search, best, wish, error);
        if (status != RQ_ERROR_UNAVAILABLE) {
            return status;
        }
    }
    rq_describe(error, "auto found no backend with a device: ");
    catalog_describe(&search->catalog, error);
    add_reason(&search->passed_over, error);
    return RQ_ERROR_UNAVAILABLE;
}

static rq_status try_wish(struct search *search, const struct wish *wish, rq_error *error)
{
    if (!text_matches(wish->name, "auto")) {
        struct plugin *plugin = NULL;
        RQ_TRY(open_plugin(search, wish->name, &plugin, error));
        return try_plugin(search, plugin, wish, error);
    }
    struct plugin **plugins = calloc(search->catalog.count + 1, sizeof *plugins);
    if (!plugins) {
        return out_of_memory(error, "the list of plugins");
    }
    const rq_status status = try_by_score(search, plugins, wish, error);
    free(plugins);
    return status;
}

static void explain_choice(struct search *search, const struct wish *wish)
{
    struct choice *choice = &search->choice;
    const char *name = choice->plugin->backend.name;
    rq_text reason = {""};
    text_append(reason.text, sizeof reason.text, "%s asks for \"%s\"", search->origin, search->request);
    if (text_matches(wish->name, "auto")) {
        text_append(reason.text, sizeof reason.text,
                    ", and %s has the highest score (%d) of the backends with a device", name,
                    choice->plugin->tables.runtime.score);
    } else if (search->wish_count > 1) {
        text_append(reason.text, sizeof reason.text, ", and %s is the first of them with a device", name);
    }
    text_append(reason.text, sizeof reason.text, "%s", choice->reason.text);
    choice->reason = reason;

    if (search->doubts.message[0]) {
        log_message(RQ_LOG_WARNING, "%s; passed over: %s", reason.text, search->doubts.message);
    } else if (search->passed_over.message[0]) {
        log_message(RQ_LOG_INFO, "passed over: %s", search->passed_over.message);
    }
}

static rq_status run_search(struct search *search, const char *request, const struct settings *settings,
                            rq_error *error)
{
    if (request) {
        RQ_TRY(read_request(search, request, "the program", error));
    }
    if (search->wish_count == 0 && settings->values[SETTING_BACKEND]) {
        RQ_TRY(read_request(search, settings->values[SETTING_BACKEND], settings->origins[SETTING_BACKEND], error));
    }
    if (search->wish_count == 0) {
        RQ_TRY(read_request(search, "auto", "the default", error));
    }

    for (size_t k = 0; k < search->wish_count; k++) {
        const rq_status status = try_wish(search, &search->wishes[k], error);
        if (status == RQ_OK) {
            explain_choice(search, &search->wishes[k]);
        }
        if (status != RQ_ERROR_UNAVAILABLE) {
            return status;
        }
    }
    *error = search->passed_over;
    return RQ_ERROR_UNAVAILABLE;
}

rq_status choice_make(const char *request, int32_t local_rank, const struct settings *settings, struct choice *out,
                      rq_error *error)
{
    struct search search = {.local_rank = local_rank};
    RQ_TRY(catalog_read(settings, &search.catalog, error));
    const rq_status status = run_search(&search, request, settings, error);
    catalog_free(&search.catalog);
    if (status != RQ_OK) {
        text_append(error->message, sizeof error->message, " [%s asks for \"%.200s\"]", search.origin, search.request);
        return status;
    }
    *out = search.choice;
    return RQ_OK;
}
