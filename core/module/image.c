/*
 * The embedded images are tried in the order that the plugin ranks them. If none loads, the module's source is looked
 * for in the cache, under a digest of all that decides the result, and else compiled.
 */
#include "image.h"

#include "cache.h"
#include "support/clock.h"
#include "support/errors.h"
#include "support/log.h"
#include "support/text.h"

#include <module_features.h>

/* One module on its way to one device. */
struct loading {
    const struct device *device;
    const struct settings *settings;
    const module_contents *contents;
    rq_image *compiled;
    rq_device_module **out;
};

/* The image that comes after `last` in order of falling rank, where `*rank` is last's. NULL if no other fits. */
static const rq_image *next_best(const struct loading *loading, const rq_image *last, int32_t *rank)
{
    const struct device *device = loading->device;
    const rq_image *best = NULL;
    int32_t best_rank = 0;
    for (uint32_t k = 0; k < loading->contents->image_count; k++) {
        const rq_image *image = &loading->contents->images[k];
        const int32_t fit = device->runtime->rank_image(device->handle, image);
        if (fit > best_rank && (!last || fit < *rank || (fit == *rank && image > last))) {
            best = image;
            best_rank = fit;
        }
    }
    *rank = best_rank;
    return best;
}

/* RQ_ERROR_UNSUPPORTED if none will do, with the reason of the last that was tried, if any. */
static rq_status load_embedded(const struct loading *loading, rq_error *error)
{
    const struct device *device = loading->device;
    int32_t rank = 0;
    for (const rq_image *image = next_best(loading, NULL, &rank); image; image = next_best(loading, image, &rank)) {
        const rq_status status = device->runtime->load_module(device->handle, image, loading->out, error);
        log_message(RQ_LOG_INFO, "%s: module %s: the embedded image %s:%s %s", device->backend, loading->contents->name,
                    image->backend, image->target, status == RQ_OK ? "is loaded" : "does not load");
        if (status != RQ_ERROR_UNSUPPORTED) {
            return status;
        }
    }
    return RQ_ERROR_UNSUPPORTED;
}

/* Says what the device needs and what the module has, before the reason why that is the end of it. */
static void explain_missing_image(const struct loading *loading, rq_error *error)
{
    const struct device *device = loading->device;
    char targets[512] = "";
    for (uint32_t k = 0; k < loading->contents->image_count; k++) {
        const rq_image *image = &loading->contents->images[k];
        text_append(targets, sizeof targets, "%s%s:%s", k ? ", " : "", image->backend, image->target);
    }
    error_prefix(error, "the device needs %s:%s, and no embedded image fits (it has %s)", device->backend,
                 device->info.target, targets[0] ? targets : "none");
}

/* Takes over the code's data, which must then last, since a plugin may read an image at any time. */
static rq_status load_code(const struct loading *loading, struct code code, rq_error *error)
{
    const struct device *device = loading->device;
    *loading->compiled =
        (rq_image){device->runtime->name, device->info.target, code.layout_version, code.data, code.size};
    const rq_status status = device->runtime->load_module(device->handle, loading->compiled, loading->out, error);
    if (status != RQ_OK) {
        *loading->compiled = (rq_image){0};
        free(code.data);
    }
    return status;
}

static rq_status compile_source(const struct device *device, const rq_compile_request *request, struct code *out,
                                rq_error *error)
{
    const int64_t start = clock_nanoseconds();
    rq_compile_result result = {0};
    rq_status status = device->runtime->compile(request, &result, error);
    if (result.log && result.log[0]) {
        log_message(RQ_LOG_INFO, "%s: the compiler says of %s:\n%s", device->backend, request->name, result.log);
        if (status != RQ_OK) {
            text_append(error->message, sizeof error->message, "\n%s", result.log);
        }
    }
    free(result.log);
    if (status == RQ_OK && !result.data) {
        status = rq_fail(error, RQ_ERROR_COMPILE, "the compiler gave no image");
    }
    if (status != RQ_OK) {
        free(result.data);
        return status;
    }
    log_message(RQ_LOG_INFO, "%s: module %s: compiled for %s in %lld ms", device->backend, request->name,
                request->target, (long long)(clock_nanoseconds() - start) / 1000000);
    *out = (struct code){result.data, result.size, result.layout_version};
    return RQ_OK;
}

/* Digests all that decides what the compiler makes. Fails if the plugin cannot say which compiler it has. */
static bool make_key(const struct device *device, const rq_compile_request *request, uint8_t key[SHA256_SIZE])
{
    rq_text identity = {""};
    rq_error ignored;
    if (!device->runtime->compiler_identity || device->runtime->compiler_identity(&identity, &ignored) != RQ_OK) {
        return false;
    }
    identity.text[sizeof identity.text - 1] = '\0';
    const uint32_t numbers[] = {request->source_version, request->flags};
    const char *const texts[] = {device->backend, request->target, identity.text, request->source};
    sha256 hash;
    sha256_begin(&hash);
    sha256_add(&hash, numbers, sizeof numbers);
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) {
        sha256_add(&hash, texts[k], strlen(texts[k]) + 1);
    }
    sha256_end(&hash, key);
    return true;
}

static bool prefers_source(const struct device *device)
{
    return device->runtime->compile && (device->runtime->flags & RQ_RUNTIME_PREFERS_SOURCE);
}

static rq_status load_from_text(const struct loading *loading, const char *source, rq_error *error)
{
    const struct device *device = loading->device;
    const module_contents *contents = loading->contents;
    const bool is_unoptimized =
        prefers_source(device) && contents->kernel_count > 0 && (contents->kernels[0].flags & RQ_KERNEL_TRAPS_EXACTLY);
    const uint32_t flags = contents->compile_flags | RQ_COMPILE_NEAREST | (is_unoptimized ? RQ_COMPILE_UNOPTIMIZED : 0);
    const rq_compile_request request = {contents->name, source, contents->source_version, flags, device->info.target};
    uint8_t key[SHA256_SIZE];
    struct cache cache;
    struct code code;
    const bool cached = make_key(device, &request, key) && cache_open(loading->settings, &cache);
    if (cached && cache_read(&cache, key, &code) && load_code(loading, code, error) == RQ_OK) {
        log_message(RQ_LOG_INFO, "%s: module %s: loaded from the cache in %s", device->backend, contents->name,
                    cache.folder);
        return RQ_OK;
    }
    RQ_TRY(compile_source(device, &request, &code, error));
    if (cached) {
        cache_write(&cache, key, &code);
    }
    return load_code(loading, code, error);
}

static rq_status load_from_source(const struct loading *loading, rq_error *error)
{
    char *source = NULL;
    RQ_TRY(module_source_for(loading->contents, loading->device->runtime, &source, error));
    const rq_status status = load_from_text(loading, source, error);
    free(source);
    return status;
}

rq_status image_compile_kernel(const struct device *device, const struct settings *settings, module_contents contents,
                               const char *source, const rq_kernel_info *info, struct lone_kernel *out, rq_error *error)
{
    contents.source = source;
    RQ_TRY(load_from_source(&(const struct loading){device, settings, &contents, &out->image, &out->module}, error));
    rq_device_kernel *found = NULL;
    RQ_TRY(device->runtime->find_kernel(out->module, info, &found, error));
    out->handle = found;
    return RQ_OK;
}

rq_status image_load(const struct device *device, const struct settings *settings, const module_contents *contents,
                     rq_image *compiled, rq_device_module **out, rq_error *error)
{
    const struct loading loading = {device, settings, contents, compiled, out};
    const bool has_compiler = device->runtime->compile != NULL;
    if (prefers_source(device)) {
        const bool is_off = settings_say(settings, SETTING_JIT, "off");
        const rq_status status = is_off ? RQ_ERROR_UNSUPPORTED : load_from_source(&loading, error);
        return status == RQ_OK || status == RQ_ERROR_OUT_OF_MEMORY ? status : load_embedded(&loading, error);
    }
    if (has_compiler && settings_say(settings, SETTING_JIT, "force")) {
        return load_from_source(&loading, error);
    }
    error->message[0] = '\0';
    rq_status status = load_embedded(&loading, error);
    if (status != RQ_ERROR_UNSUPPORTED) {
        return status;
    }

    const char *joint = error->message[0] ? "; " : "";
    if (!has_compiler) {
        text_append(error->message, sizeof error->message, "%sthis backend has no compiler", joint);
    } else if (settings_say(settings, SETTING_JIT, "off")) {
        text_append(error->message, sizeof error->message,
                    "%scompiling at run time is off (%s): set RUNQ_JIT=on, or build with runq-cc --target=%s:%s", joint,
                    settings->origins[SETTING_JIT], device->backend, device->info.target);
    } else {
        status = load_from_source(&loading, error);
    }
    if (status != RQ_OK) {
        explain_missing_image(&loading, error);
    }
    return status;
}
