/* Fuzzes the reading of modules, by the core and by `runq inspect`. The input is any file. */
#include "commands.h"
#include "fuzz.h"
#include "json_check.h"
#include "module_digest.h"
#include "module_features.h"
#include "scan.h"

#include <runq/backend.h>

#include <string.h>

/* In place of librunq: every backend is one whose figures are an image's first bytes. image.c fuzzes the real ones. */
static rq_status read_resources(const rq_image *image, const rq_kernel_info *kernel, rq_resources *out, rq_error *error)
{
    if (kernel->index >= image->size) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "no figures for %s", kernel->name);
    }
    const unsigned char byte = ((const unsigned char *)image->data)[kernel->index];
    out->figures[byte % 8] = rq_figure_of(byte / 16, byte & 8);
    return RQ_OK;
}

rq_status rq_backend_find(const char *name, const rq_backend **out)
{
    static const IRunnerRuntime runtime = {.read_resources = read_resources};
    static const rq_backend backend = {.runtime = &runtime};
    *out = &backend;
    return name[0] ? RQ_OK : RQ_ERROR_UNAVAILABLE;
}

const char *rq_last_error(void)
{
    return "no such backend";
}

static void check_inside(const void *part, size_t part_size, const unsigned char *bytes, size_t size)
{
    const unsigned char *start = part;
    REQUIRE(start >= bytes && start + part_size < bytes + size && start[part_size] == '\0');
}

/* What a launch relies on when it copies the arguments and the results. */
static void check_parameter(const rq_parameter_info *parameter, const rq_kernel_info *kernel)
{
    REQUIRE((uint64_t)parameter->offset + parameter->size <= kernel->argument_size);
    REQUIRE(parameter->alignment <= RQ_MAX_ALIGNMENT && parameter->offset % parameter->alignment == 0);
    REQUIRE(parameter->size == 8 || parameter->kind == RQ_PARAMETER_VALUE || parameter->kind == RQ_PARAMETER_HOOKS);
    if (parameter->kind == RQ_PARAMETER_REDUCER) {
        REQUIRE((uint64_t)parameter->value_offset + parameter->item_size <= kernel->value_size);
    } else if (parameter->kind == RQ_PARAMETER_LOCAL) {
        REQUIRE(kernel->rank == 0 && parameter->item_alignment > 0);
    }
}

static void check_details(const module_contents *module, uint32_t index, const unsigned char *bytes, size_t size)
{
    const module_kernel_details *kernel = &module->details[index];
    if (kernel->features[0]) {
        check_inside(kernel->features, strlen(kernel->features), bytes, size);
    }
    REQUIRE(module->has_effects ? kernel->effects <= MODULE_EFFECT_ALL : kernel->effects == MODULE_EFFECT_ALL);
    REQUIRE(module->table_offset <= strlen(module->source));
    for (uint32_t v = 0; v < kernel->variant_count; v++) {
        const uint64_t variant = (uint64_t)kernel->first_variant + v;
        REQUIRE(variant > index && variant < module->kernel_count);
        REQUIRE(module->kernels[variant].parameter_count == module->kernels[index].parameter_count);
    }
    if (kernel->open_variant) {
        check_inside(kernel->open_variant, strlen(kernel->open_variant), bytes, size);
    }
    for (uint32_t p = 0; p < module->kernels[index].parameter_count; p++) {
        const module_parameter_details *parameter = &kernel->parameters[p];
        REQUIRE(parameter->access <= MODULE_ACCESS_ALL && parameter->type_class < MODULE_CLASS_COUNT);
        REQUIRE((parameter->type != NULL) == module->has_types);
        if (parameter->type) {
            check_inside(parameter->type, strlen(parameter->type), bytes, size);
        }
    }
}

static void check_contents(const module_contents *module, const unsigned char *bytes, size_t size)
{
    check_inside(module->name, strlen(module->name), bytes, size);
    check_inside(module->source, strlen(module->source), bytes, size);
    if (module->bindings) {
        check_inside(module->bindings, strlen(module->bindings), bytes, size);
    }
    for (uint32_t k = 0; k < module->kernel_count; k++) {
        const rq_kernel_info *kernel = &module->kernels[k];
        REQUIRE(kernel->index == k && kernel->rank >= 0 && kernel->rank <= RQ_MAX_RANK);
        REQUIRE(kernel->argument_size <= RQ_MAX_ARGUMENT_BYTES && kernel->parameter_count <= RQ_MAX_ARGUMENT_BYTES);
        check_inside(kernel->name, strlen(kernel->name), bytes, size);
        check_details(module, k, bytes, size);
        for (uint32_t p = 0; p < kernel->parameter_count; p++) {
            check_inside(kernel->parameters[p].name, strlen(kernel->parameters[p].name), bytes, size);
            check_parameter(&kernel->parameters[p], kernel);
        }
    }
    size_t extracted = 0;
    for (uint32_t k = 0; k < module->image_count; k++) {
        const rq_image *image = &module->images[k];
        extracted += image->size;
        REQUIRE(extracted <= size);
        check_inside(image->backend, strlen(image->backend), bytes, size);
        check_inside(image->target, strlen(image->target), bytes, size);
        check_inside(image->data, image->size, bytes, size);
    }
}

/* Whatever was read can be written, and then reads and writes as the same bytes. */
static void check_round_trip(const module_contents *module)
{
    unsigned char *first = NULL, *second = NULL;
    size_t first_size = 0, second_size = 0;
    module_contents again;
    REQUIRE(module_write(module, &first, &first_size, NULL) == RQ_OK);
    REQUIRE(module_read(first, first_size, &again, NULL) == RQ_OK && module_is_intact(first));
    REQUIRE(again.kernel_count == module->kernel_count && again.image_count == module->image_count);
    REQUIRE(strcmp(again.name, module->name) == 0 && strcmp(again.source, module->source) == 0);
    REQUIRE(again.has_effects == module->has_effects && again.has_types == module->has_types);
    REQUIRE(module_write(&again, &second, &second_size, NULL) == RQ_OK);
    REQUIRE(first_size == second_size && memcmp(first, second, first_size) == 0);
    module_contents_free(&again);
    REQUIRE(module_read(first, first_size - 1, &again, NULL) != RQ_OK);
    free(first);
    free(second);
}

/* A plugin with no feature gets the whole source, unless a kernel needs one that has no stand-in. */
static void check_features(const module_contents *module)
{
    const IRunnerRuntime plain = {0};
    bool runs_all = true;
    for (uint32_t k = 0; k < module->kernel_count; k++) {
        const module_kernel_details *kernel = &module->details[k];
        REQUIRE(module_require_features(kernel, &(IRunnerRuntime){.features = kernel->features}, NULL) == RQ_OK);
        runs_all = runs_all && module_require_features(kernel, &plain, NULL) == RQ_OK;
    }
    char *source = NULL;
    if (module_source_for(module, &plain, &source, &(rq_error){""}) != RQ_OK) {
        REQUIRE(!runs_all);
        return;
    }
    const size_t added = strlen(source) - strlen(module->source);
    REQUIRE((added == 0) == runs_all && strcmp(source + added, module->source) == 0);
    free(source);
}

static void read_as_the_core(const unsigned char *bytes, size_t size)
{
    module_contents module;
    rq_error error = {""};
    if (module_read(bytes, size, &module, &error) != RQ_OK) {
        REQUIRE(error.message[0]);
        return;
    }
    check_contents(&module, bytes, size);
    check_round_trip(&module);
    check_features(&module);
    module_contents_free(&module);
}

/* No fuzzer finds a digest by chance. An inner module comes first, since the outer one's digest covers it. */
static void mend_digests(unsigned char *bytes, size_t size)
{
    module_header header;
    for (size_t left = sizeof header; left <= size; left++) {
        unsigned char *start = bytes + size - left;
        if (start[0] == MODULE_MAGIC[0]) {
            memcpy(&header, start, sizeof header);
            if (!memcmp(header.magic, MODULE_MAGIC, MODULE_MAGIC_SIZE) && header.size >= sizeof header &&
                header.size <= left) {
                module_digest(start, header.size, start + offsetof(module_header, digest));
            }
        }
    }
}

/* Returns whether there are modules, and all of them readable. */
static bool scan_all(const unsigned char *bytes, size_t size)
{
    scanner scan = {.bytes = bytes, .size = size};
    found_module found;
    size_t end = 0;
    for (; scan_next(&scan, &found); end = scan.position) {
        REQUIRE(found.offset >= end && scan.position > found.offset && scan.position <= size);
        REQUIRE(found.readable || found.problem.message[0]);
        if (found.readable) {
            check_contents(&found.contents, bytes + found.offset, scan.position - found.offset);
            module_contents_free(&found.contents);
        }
    }
    return end > 0 && scan.unreadable == 0;
}

static void check_inspection(const char *path, bool as_json, bool is_sound)
{
    char *output = NULL;
    size_t size = 0;
    FILE *terminal = stdout;
    stdout = open_memstream(&output, &size);
    REQUIRE(stdout && (command_inspect(path, as_json, NULL) == 0) == is_sound && fclose(stdout) == 0);
    stdout = terminal;
    REQUIRE(strlen(output) == size && (as_json ? json_is_valid(output) : is_printable(output)));
    free(output);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    read_as_the_core(input, size);
    scan_all(input, size);

    unsigned char *mended = exact_copy(input, size);
    mend_digests(mended, size);
    check_inspection(file_holding(mended, size), size % 2, scan_all(mended, size));
    free(mended);
    return 0;
}
