/* Decodes a module: its header, kernels and images. */
#include "module_digest.h"
#include "module_reader.h"

/* Whether an aligned member of a struct lies within the struct's first `limit` bytes. */
static bool member_fits(uint32_t offset, uint32_t size, uint32_t alignment, uint32_t limit)
{
    const bool is_alignment = alignment > 0 && alignment <= RQ_MAX_ALIGNMENT && (alignment & (alignment - 1)) == 0;
    return is_alignment && offset % alignment == 0 && (uint64_t)offset + size <= limit;
}

static bool parameter_is_valid(const module_parameter *parameter, const rq_kernel_info *kernel)
{
    if (!member_fits(parameter->offset, parameter->size, parameter->alignment, kernel->argument_size)) {
        return false;
    }
    const bool is_word = parameter->size == sizeof(uint64_t);
    switch (parameter->kind) {
    case RQ_PARAMETER_VALUE:
    case RQ_PARAMETER_HOOKS:
        return true;
    case RQ_PARAMETER_POINTER:
        return is_word;
    case RQ_PARAMETER_REDUCER:
        return is_word && parameter->item_size > 0 &&
               member_fits(parameter->value_offset, parameter->item_size, parameter->item_alignment,
                           kernel->value_size);
    case RQ_PARAMETER_LOCAL:
        return is_word && kernel->rank == 0 &&
               member_fits(0, parameter->item_size, parameter->item_alignment, UINT32_MAX);
    default:
        return false;
    }
}

static rq_status read_parameters(reader *from, module_table table, rq_kernel_info *kernel)
{
    if (!table_fits(from, table, sizeof(module_parameter)) || table.count > RQ_MAX_ARGUMENT_BYTES ||
        !claim_bytes(from, table.count * sizeof(module_parameter))) {
        return fail_as_damaged(from, "a table of parameters");
    }
    rq_parameter_info *parameters = calloc((size_t)table.count + 1, sizeof *parameters);
    if (!parameters) {
        return out_of_memory(from);
    }
    kernel->parameters = parameters;
    kernel->parameter_count = table.count;

    for (uint32_t k = 0; k < table.count; k++) {
        module_parameter record;
        read_record(from, table, k, &record, sizeof record);
        if (!parameter_is_valid(&record, kernel)) {
            return fail_as_damaged(from, "a parameter's description");
        }
        parameters[k] = (rq_parameter_info){.kind = (rq_parameter_kind)record.kind,
                                            .offset = record.offset,
                                            .size = record.size,
                                            .alignment = record.alignment,
                                            .item_size = record.item_size,
                                            .item_alignment = record.item_alignment,
                                            .value_offset = record.value_offset};
        RQ_TRY(read_name(from, record.name, "a parameter's name", &parameters[k].name));
    }
    return RQ_OK;
}

static rq_status read_kernels(reader *from, module_table table, module_contents *contents)
{
    if (!table_fits(from, table, sizeof(module_kernel))) {
        return fail_as_damaged(from, "its table of kernels");
    }
    contents->kernels = calloc((size_t)table.count + 1, sizeof *contents->kernels);
    if (!contents->kernels) {
        return out_of_memory(from);
    }
    contents->kernel_count = table.count;

    for (uint32_t k = 0; k < table.count; k++) {
        module_kernel record;
        read_record(from, table, k, &record, sizeof record);
        if (record.rank < 0 || record.rank > RQ_MAX_RANK || record.argument_size > RQ_MAX_ARGUMENT_BYTES ||
            record.value_size > MODULE_MAX_VALUE_BYTES) {
            return fail_as_damaged(from, "a kernel's description");
        }
        rq_kernel_info *kernel = &contents->kernels[k];
        *kernel = (rq_kernel_info){.index = k,
                                   .rank = record.rank,
                                   .flags = record.flags,
                                   .argument_size = record.argument_size,
                                   .value_size = record.value_size};
        RQ_TRY(read_name(from, record.name, "a kernel's name", &kernel->name));
        RQ_TRY(read_parameters(from, record.parameters, kernel));
    }
    return RQ_OK;
}

static rq_status read_images(reader *from, module_table table, module_contents *contents)
{
    if (!table_fits(from, table, sizeof(module_image)) || table.count > MODULE_MAX_IMAGES) {
        return fail_as_damaged(from, "its table of images");
    }
    contents->images = calloc((size_t)table.count + 1, sizeof *contents->images);
    if (!contents->images) {
        return out_of_memory(from);
    }
    contents->image_count = table.count;

    for (uint32_t k = 0; k < table.count; k++) {
        module_image record;
        read_record(from, table, k, &record, sizeof record);
        rq_image *image = &contents->images[k];
        const char *data = NULL;
        RQ_TRY(read_name(from, record.backend, "an image's backend", &image->backend));
        RQ_TRY(read_name(from, record.target, "an image's target", &image->target));
        RQ_TRY(read_bytes(from, record.data, "an image", &data));
        if (!claim_bytes(from, record.data.size)) {
            return fail_as_damaged(from, "an image");
        }
        image->layout_version = record.layout_version;
        image->data = data;
        image->size = record.data.size;
    }
    return RQ_OK;
}

rq_status module_check_version(uint32_t version, rq_error *error)
{
    if (version == 0) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "the module is damaged: its version is 0");
    }
    if (version > RQ_MODULE_VERSION) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                       "the module has version %u, and this runq reads up to version %d: use a newer runq", version,
                       RQ_MODULE_VERSION);
    }
    return RQ_OK;
}

static rq_status read_header(const unsigned char *bytes, size_t available, module_header *header, rq_error *error)
{
    if (available < MODULE_MAGIC_SIZE || memcmp(bytes, MODULE_MAGIC, MODULE_MAGIC_SIZE) != 0) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "this is not a module that runq-cc wrote");
    }
    if (available < sizeof *header) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "the module is cut short inside its header");
    }
    memcpy(header, bytes, sizeof *header);
    RQ_TRY(module_check_version(header->version, error));
    if (header->size < sizeof *header || header->size > available) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT,
                       "the module is damaged or cut short: it should have %u bytes, and %zu are there", header->size,
                       available);
    }
    return RQ_OK;
}

static rq_status read_contents(reader *from, const module_header *header, module_contents *contents)
{
    contents->source_version = header->source_version;
    contents->compile_flags = header->compile_flags;
    RQ_TRY(read_name(from, header->name, "its name", &contents->name));
    RQ_TRY(read_bytes(from, header->source, "its source", &contents->source));
    RQ_TRY(read_kernels(from, header->kernels, contents));
    RQ_TRY(read_images(from, header->images, contents));
    return module_read_details(from, header->version, contents);
}

rq_status module_read(const unsigned char *bytes, size_t available, module_contents *out, rq_error *error)
{
    module_header header;
    RQ_TRY(read_header(bytes, available, &header, error));

    reader from = {bytes, header.size, header.size, error};
    module_contents contents = {0};
    const rq_status status = read_contents(&from, &header, &contents);
    if (status != RQ_OK) {
        module_contents_free(&contents);
        return status;
    }
    *out = contents;
    return RQ_OK;
}

bool module_is_intact(const unsigned char *bytes)
{
    module_header header;
    memcpy(&header, bytes, sizeof header);
    uint8_t digest[SHA256_SIZE];
    module_digest(bytes, header.size, digest);
    return memcmp(digest, header.digest, sizeof digest) == 0;
}

void module_contents_free(module_contents *contents)
{
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        free(owned_parameters(&contents->kernels[k]));
    }
    free(contents->kernels);
    free(contents->images);
    free(contents->details);
    *contents = (module_contents){0};
}
