#include "module.h"

#include "image.h"
#include "support/errors.h"

#include <runq/host_stop.h>

#include <module_features.h>
#include <string.h>

/* Guarded by the process lock, as are additions to each one's `loaded`. */
static struct rq_module_state *states;

/* Points the host images at their code, and works out the record's key. */
static rq_status bind_host_code(const rq_module *module, struct rq_module_state *state, rq_error *error)
{
    const void *const addresses[] = {module, module->data, module->host_code};
    sha256 hash;
    sha256_begin(&hash);
    sha256_add(&hash, module->data + offsetof(module_header, digest), SHA256_SIZE);
    sha256_add(&hash, addresses, sizeof addresses);

    const rq_host_kernel *const *code = module->host_code;
    for (uint32_t k = 0; k < state->contents.image_count; k++) {
        rq_image *image = &state->contents.images[k];
        if (!image_is_host_code(image)) {
            continue;
        }
        if (!code || !*code) {
            return invalid_argument(error, "the module %s lacks its host code: build it again", state->contents.name);
        }
        image->data = *code++;
        sha256_add(&hash, &image->data, sizeof image->data);
        if (rq_host_is_code(image)) {
            sha256_add(&hash, image->data, state->contents.kernel_count * sizeof(rq_host_kernel));
        }
    }
    sha256_end(&hash, state->key);
    return RQ_OK;
}

static rq_status read_module(const rq_module *module, struct rq_module_state *state, rq_error *error)
{
    RQ_TRY(module_check_version(module->version, error));
    RQ_TRY(module_read(module->data, module->data ? module->size : 0, &state->contents, error));
    return bind_host_code(module, state, error);
}

/* Returns the record with the same key, which is `state` itself if there was none. */
static struct rq_module_state *add_state(struct rq_module_state *state)
{
    process_lock();
    struct rq_module_state *known = states;
    while (known && memcmp(known->key, state->key, sizeof state->key) != 0) {
        known = known->next;
    }
    if (!known) {
        state->next = states;
        states = known = state;
    }
    process_unlock();
    return known;
}

static rq_status find_state(rq_module *module, struct rq_module_state **out, rq_error *error)
{
    *out = __atomic_load_n(&module->state, __ATOMIC_ACQUIRE);
    if (*out) {
        return RQ_OK;
    }
    struct rq_module_state *state = calloc(1, sizeof *state);
    if (!state) {
        return out_of_memory(error, "a module");
    }
    const rq_status status = read_module(module, state, error);
    if (status == RQ_OK) {
        *out = add_state(state);
        __atomic_store_n(&module->state, *out, __ATOMIC_RELEASE);
    }
    if (*out != state) {
        module_contents_free(&state->contents);
        free(state);
    }
    return status;
}

/* NULL if there is no memory. */
static struct loaded_module *find_on_device(struct rq_module_state *state, const struct device *device)
{
    process_lock();
    struct loaded_module *loaded = state->loaded;
    while (loaded && loaded->device != device) {
        loaded = loaded->next;
    }
    if (!loaded) {
        loaded = calloc(1, sizeof *loaded + state->contents.kernel_count * sizeof *loaded->kernels);
        if (loaded) {
            loaded->device = device;
            loaded->next = state->loaded;
            state->loaded = loaded;
        }
    }
    process_unlock();
    return loaded;
}

/* What make_identity passes through rq_host_call_guarded. */
struct identity_call {
    void (*identity)(void *values);
    void *values;
};

static void *call_identity(void *data)
{
    const struct identity_call *call = data;
    const rq_host_float_mode mode = rq_host_enter_float_mode();
    call->identity(call->values);
    rq_host_leave_float_mode(mode);
    return NULL;
}

/* The first image is the host's baseline, which every processor runs. */
static rq_status fill_identity(const module_contents *contents, const rq_kernel_info *info, void *values,
                               rq_error *error)
{
    const rq_image *image = contents->images;
    if (info->value_size == 0 || contents->image_count == 0 || !rq_host_is_code(image)) {
        return RQ_OK;
    }
    const rq_host_kernel *code = (const rq_host_kernel *)image->data + info->index;
    struct identity_call call = {code->identity, values};
    return rq_host_call_guarded(code, info, call_identity, &call, error);
}

static rq_status make_identity(const module_contents *contents, const rq_kernel_info *info, void **out, rq_error *error)
{
    const size_t size = ((size_t)info->value_size / RQ_MAX_ALIGNMENT + 1) * RQ_MAX_ALIGNMENT;
    void *identity = aligned_alloc(RQ_MAX_ALIGNMENT, size);
    if (!identity) {
        return out_of_memory(error, "a kernel");
    }
    memset(identity, 0, size);
    const rq_status status = fill_identity(contents, info, identity, error);
    if (status != RQ_OK) {
        free(identity);
        return status;
    }
    *out = identity;
    return RQ_OK;
}

/* Needs the loaded module's lock. */
static rq_status load_once(const struct settings *settings, const module_contents *contents,
                           struct loaded_module *loaded, rq_error *error)
{
    if (!loaded->is_loaded) {
        RQ_TRY(image_load(loaded->device, settings, contents, &loaded->compiled, &loaded->handle, error));
        loaded->is_loaded = true;
    }
    return RQ_OK;
}

/* Likewise. */
static rq_status prepare_kernel(const struct settings *settings, const module_contents *contents,
                                struct loaded_module *loaded, uint32_t index, rq_error *error)
{
    struct loaded_kernel *kernel = &loaded->kernels[index];
    if (kernel->ready) {
        return RQ_OK;
    }
    RQ_TRY(module_require_features(&contents->details[index], loaded->device->runtime, error));
    RQ_TRY(load_once(settings, contents, loaded, error));
    kernel->info = &contents->kernels[index];
    kernel->details = &contents->details[index];
    kernel->contents = contents;
    kernel->owner = loaded;
    if (!kernel->identity) {
        RQ_TRY(make_identity(contents, kernel->info, &kernel->identity, error));
    }
    RQ_TRY(loaded->device->runtime->find_kernel(loaded->handle, kernel->info, &kernel->handle, error));
    kernel->ready = true;
    return RQ_OK;
}

rq_status module_load_kernel(const struct device *device, const struct settings *settings, const rq_kernel *kernel,
                             const struct loaded_kernel **out, rq_error *error)
{
    if (!kernel || !kernel->module) {
        return invalid_argument(error,
                                "the kernel is NULL: give the address of a NAME_kernel from its generated header");
    }
    struct rq_module_state *state = NULL;
    RQ_TRY(find_state(kernel->module, &state, error));
    const module_contents *contents = &state->contents;
    if (kernel->index >= contents->kernel_count) {
        return invalid_argument(
            error, "the module %s has %u kernels, so no kernel %u: its header and its object are out of step",
            contents->name, contents->kernel_count, kernel->index);
    }
    struct loaded_module *loaded = find_on_device(state, device);
    if (!loaded) {
        return out_of_memory(error, "a module");
    }
    call_lock_acquire(&loaded->lock);
    const rq_status status = prepare_kernel(settings, contents, loaded, kernel->index, error);
    call_lock_release(&loaded->lock);
    if (status != RQ_OK) {
        error_prefix(error, "cannot load the kernel %s of %s", contents->kernels[kernel->index].name, contents->name);
        return status;
    }
    *out = &loaded->kernels[kernel->index];
    return RQ_OK;
}

/* What modules_load_ahead was asked. */
struct loading_ahead {
    const struct device *device;
    struct settings settings;
    bool may_compile;
};

static void load_module_ahead(rq_module *module, void *data)
{
    const struct loading_ahead *ahead = data;
    rq_error ignored = {""};
    struct rq_module_state *state = NULL;
    if (find_state(module, &state, &ignored) != RQ_OK) {
        return;
    }
    struct loaded_module *loaded = find_on_device(state, ahead->device);
    /* Whoever has the lock is loading it, and may be waiting for a dlopen that this thread is inside. */
    if (!loaded || !call_lock_try(&loaded->lock)) {
        return;
    }
    if (!loaded->failed_to_compile_ahead && load_once(&ahead->settings, &state->contents, loaded, &ignored) != RQ_OK) {
        loaded->failed_to_compile_ahead = ahead->may_compile;
    }
    call_lock_release(&loaded->lock);
}

void modules_load_ahead(const struct device *device, const struct settings *settings, bool may_compile)
{
    struct loading_ahead ahead = {device, *settings, may_compile};
    if (!may_compile) {
        if (settings_say(settings, SETTING_JIT, "force")) {
            return;
        }
        ahead.settings.values[SETTING_JIT] = "off";
        ahead.settings.origins[SETTING_JIT] = "loading ahead";
    }
    rq_modules_visit(load_module_ahead, &ahead);
}

bool module_is_loaded(const struct device *device, const rq_kernel *kernel)
{
    const struct loaded_module *loaded = module_on_device(device, kernel);
    return loaded && loaded->is_loaded;
}

bool modules_are_in_use(const struct device *device)
{
    bool answer = false;
    process_lock();
    for (const struct rq_module_state *state = states; state; state = state->next) {
        for (const struct loaded_module *loaded = state->loaded; loaded; loaded = loaded->next) {
            for (uint32_t k = 0; loaded->device == device && k < state->contents.kernel_count; k++) {
                answer = answer || loaded->kernels[k].ready;
            }
        }
    }
    process_unlock();
    return answer;
}
