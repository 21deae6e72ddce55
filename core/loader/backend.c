/* The plugins as tools see them. */
#include "choice.h"
#include "loader.h"
#include "support/errors.h"
#include "support/text.h"

/* A wrong setting is left for the choice to report, so that a tool can still show what there is. */
static rq_status read_catalog(struct catalog *catalog, rq_error *error)
{
    struct settings settings;
    const rq_status status = settings_load(&settings, error);
    return status == RQ_ERROR_OUT_OF_MEMORY ? status : catalog_read(&settings, catalog, error);
}

rq_status rq_backend_at(size_t index, const rq_backend **out)
{
    rq_error error;
    RQ_TRY(API_ENTER(out, &error));
    struct catalog catalog = {0};
    struct plugin *plugin = NULL;
    rq_status status = read_catalog(&catalog, &error);
    if (index < catalog.count) {
        status = plugin_open(catalog.files[index].name, catalog.files[index].path, &plugin, &error);
    }
    catalog_free(&catalog);
    if (status == RQ_OK) {
        *out = plugin ? &plugin->backend : NULL;
    }
    return error_publish(NULL, status, &error);
}

rq_status rq_backend_find(const char *name, const rq_backend **out)
{
    rq_error error;
    RQ_TRY(API_ENTER(name, &error));
    RQ_TRY(API_REQUIRE(out));
    char typed[1024] = "";
    text_append(typed, sizeof typed, "%s", name);

    struct catalog catalog = {0};
    struct plugin *plugin = NULL;
    rq_status status = read_catalog(&catalog, &error);
    if (status == RQ_OK) {
        status = catalog_open(&catalog, text_unquote(typed), &plugin, &error);
    }
    catalog_free(&catalog);
    if (status == RQ_OK) {
        *out = &plugin->backend;
    }
    return error_publish(NULL, status, &error);
}

rq_status rq_backend_choose(const char *backend, rq_backend_choice *out)
{
    rq_error error;
    RQ_TRY(API_ENTER(out, &error));
    struct settings settings;
    struct choice choice;
    RQ_TRY(error_publish(NULL, settings_load(&settings, &error), &error));
    RQ_TRY(error_publish(NULL, choice_make(backend, -1, &settings, &choice, &error), &error));
    *out = (rq_backend_choice){.backend = &choice.plugin->backend, .device = choice.device, .reason = choice.reason};
    return RQ_OK;
}
