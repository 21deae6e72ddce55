/* The variants of kernels with RQ_SPECIALIZE: those in the module, and those that are compiled at a first launch. */
#include "image.h"
#include "module.h"
#include "support/errors.h"
#include "support/log.h"
#include "support/text.h"

#include <inttypes.h>

/* Of one kernel on one device. Each takes a compilation, so a parameter that keeps changing must not go on for ever. */
#define MAX_COMPILED_VARIANTS 32

/* The bits of a launch's special arguments, in order. */
struct special_values {
    uint64_t each[RQ_MAX_SPECIAL_PARAMETERS];
};

struct compiled_variant {
    struct special_values values;
    struct compiled_variant *older;
    uint32_t number; /* From 1. */
    struct lone_kernel code;
};

static uint64_t value_of(const rq_parameter_info *parameter, const void *bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, parameter->size);
    return bits;
}

static struct special_values special_values_of(const rq_kernel_info *info, const unsigned char *arguments)
{
    struct special_values values = {{0}};
    for (uint32_t k = 0, count = 0; k < info->parameter_count; k++) {
        const rq_parameter_info *parameter = &info->parameters[k];
        if (parameter->flags & RQ_PARAMETER_IS_SPECIAL) {
            values.each[count++] = value_of(parameter, arguments + parameter->offset);
        }
    }
    return values;
}

/* ---- Those that were built ahead ---- */

/* Whether a variant is for those values. `is_complete` receives whether it has all of them as constants. */
static bool is_for(const rq_kernel_info *info, const module_kernel_details *variant,
                   const struct special_values *values, bool *is_complete)
{
    bool has_all = true;
    for (uint32_t k = 0, count = 0; k < info->parameter_count; k++) {
        if (!(info->parameters[k].flags & RQ_PARAMETER_IS_SPECIAL)) {
            continue;
        }
        const module_parameter_details *parameter = &variant->parameters[k];
        const uint64_t given = values->each[count++];
        if (parameter->is_fixed && value_of(&info->parameters[k], &parameter->value) != given) {
            return false;
        }
        has_all &= parameter->is_fixed;
    }
    *is_complete = has_all;
    return true;
}

/* The index of the variant for those values, or else of the kernel itself. */
static uint32_t find_built(const module_contents *contents, uint32_t index, const struct special_values *values,
                           bool *is_complete)
{
    const module_kernel_details *general = &contents->details[index];
    for (uint32_t k = general->first_variant; k < general->first_variant + general->variant_count; k++) {
        if (is_for(&contents->kernels[index], &contents->details[k], values, is_complete)) {
            return k;
        }
    }
    return index;
}

/* ---- Those that are compiled now ---- */

/* The module's source with the kernel's open variant in place of the table. From malloc, or NULL. */
static char *write_source(const module_contents *contents, const struct loaded_kernel *kernel,
                          const struct special_values *values)
{
    char macros[RQ_MAX_SPECIAL_PARAMETERS * 48] = "";
    for (uint32_t k = 0, count = 0; k < kernel->info->parameter_count; k++) {
        if (kernel->info->parameters[k].flags & RQ_PARAMETER_IS_SPECIAL) {
            text_append(macros, sizeof macros, "\n#define RQ_VALUE_%" PRIu32 " %" PRIu64 "UL", k,
                        values->each[count++]);
        }
    }
    char *source = NULL;
    const int length = asprintf(&source, "%.*s%s%s\n", (int)contents->table_offset, contents->source, macros,
                                kernel->details->open_variant);
    return length < 0 ? NULL : source;
}

static rq_status compile_variant(const struct device *device, const struct settings *settings,
                                 const module_contents *contents, const struct loaded_kernel *kernel,
                                 struct compiled_variant *variant, rq_error *error)
{
    char *source = write_source(contents, kernel, &variant->values);
    if (!source) {
        return out_of_memory(error, "a variant's source");
    }
    const rq_status status =
        image_compile_kernel(device, settings, *contents, source, kernel->info, &variant->code, error);
    free(source);
    return status;
}

/* NULL if there is none, and then `*is_full` tells whether there never will be. */
static const struct compiled_variant *find_compiled(const struct loaded_kernel *kernel,
                                                    const struct special_values *values, bool *is_full)
{
    const struct compiled_variant *variant = kernel->variants;
    *is_full = variant && variant->number == MAX_COMPILED_VARIANTS;
    while (variant && memcmp(&variant->values, values, sizeof *values) != 0) {
        variant = variant->older;
    }
    return variant;
}

/* Needs the module's lock. */
static const struct compiled_variant *add_compiled(const struct device *device, const struct settings *settings,
                                                   const module_contents *contents, struct loaded_kernel *kernel,
                                                   const struct special_values *values)
{
    bool is_full = false;
    const struct compiled_variant *known = find_compiled(kernel, values, &is_full);
    struct compiled_variant *variant = known || is_full ? NULL : calloc(1, sizeof *variant);
    if (!variant) {
        return known;
    }
    variant->values = *values;
    variant->older = kernel->variants;
    variant->number = variant->older ? variant->older->number + 1 : 1;
    rq_error error;
    if (compile_variant(device, settings, contents, kernel, variant, &error) != RQ_OK) {
        log_message(RQ_LOG_INFO, "%s: kernel %s gets no variant: %s", device->backend, kernel->info->name,
                    error.message);
    } else if (variant->number == MAX_COMPILED_VARIANTS) {
        log_message(RQ_LOG_INFO, "%s: kernel %s has %d variants, and further values run its general code",
                    device->backend, kernel->info->name, MAX_COMPILED_VARIANTS);
    }
    kernel->variants = variant;
    return variant;
}

static bool compiles_variants(const struct device *device, const struct settings *settings)
{
    return (device->runtime->flags & RQ_RUNTIME_SPECIALIZES) && device->runtime->compile &&
           !settings_say(settings, SETTING_JIT, "off");
}

rq_device_kernel *module_choose_variant(const struct device *device, const struct settings *settings,
                                        const rq_kernel *kernel, const unsigned char *arguments)
{
    const module_contents *contents = &kernel->module->state->contents;
    struct loaded_module *module = module_on_device(device, kernel);
    struct loaded_kernel *general = &module->kernels[kernel->index];
    const struct special_values values = special_values_of(general->info, arguments);
    bool is_complete = false, is_full = false;
    const rq_kernel built = {kernel->module, find_built(contents, kernel->index, &values, &is_complete)};

    if (!is_complete && compiles_variants(device, settings)) {
        const struct compiled_variant *compiled = find_compiled(general, &values, &is_full);
        if (!compiled && !is_full) {
            call_lock_acquire(&module->lock);
            compiled = add_compiled(device, settings, contents, general, &values);
            call_lock_release(&module->lock);
        }
        if (compiled && compiled->code.handle) {
            return compiled->code.handle;
        }
    }
    const struct loaded_kernel *chosen = module_known_kernel(device, &built);
    rq_error ignored;
    return chosen || module_load_kernel(device, settings, &built, &chosen, &ignored) == RQ_OK ? chosen->handle
                                                                                              : general->handle;
}
