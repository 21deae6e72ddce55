/* Encodes a module, in two passes over the same code: one measures, and one writes. */
#include "module_digest.h"
#include "module_sections.h"

#include <string.h>

typedef struct writer {
    unsigned char *bytes; /* Zeroed, or NULL while measuring. */
    uint64_t size;
} writer;

static uint32_t reserve_bytes(writer *to, uint64_t size, uint64_t alignment)
{
    const uint64_t offset = (to->size + alignment - 1) / alignment * alignment;
    to->size = offset + size;
    return (uint32_t)offset;
}

static void store_bytes(const writer *to, size_t offset, const void *bytes, size_t size)
{
    if (to->bytes && size > 0) {
        memcpy(to->bytes + offset, bytes, size);
    }
}

static module_bytes write_bytes(writer *to, const void *bytes, size_t size, size_t alignment)
{
    const uint32_t offset = reserve_bytes(to, (uint64_t)size + 1, alignment);
    store_bytes(to, offset, bytes, size);
    return (module_bytes){offset, (uint32_t)size};
}

static module_bytes write_text(writer *to, const char *text)
{
    return write_bytes(to, text, text ? strlen(text) : 0, 1);
}

static module_table reserve_table(writer *to, uint32_t count, size_t record_size)
{
    return (module_table){reserve_bytes(to, (uint64_t)count * record_size, sizeof(uint32_t)), count};
}

/* ---- Kernels and images ---- */

static module_table write_parameters(writer *to, const rq_kernel_info *kernel)
{
    const module_table table = reserve_table(to, kernel->parameter_count, sizeof(module_parameter));
    for (size_t k = 0; k < table.count; k++) {
        const rq_parameter_info *parameter = &kernel->parameters[k];
        const module_parameter record = {.name = write_text(to, parameter->name),
                                         .kind = (uint32_t)parameter->kind,
                                         .offset = parameter->offset,
                                         .size = parameter->size,
                                         .alignment = parameter->alignment,
                                         .item_size = parameter->item_size,
                                         .item_alignment = parameter->item_alignment,
                                         .value_offset = parameter->value_offset};
        store_bytes(to, table.offset + k * sizeof record, &record, sizeof record);
    }
    return table;
}

static module_table write_kernels(writer *to, const module_contents *contents)
{
    const module_table table = reserve_table(to, contents->kernel_count, sizeof(module_kernel));
    for (size_t k = 0; k < table.count; k++) {
        const rq_kernel_info *kernel = &contents->kernels[k];
        module_kernel record = {.rank = kernel->rank,
                                .flags = kernel->flags,
                                .argument_size = kernel->argument_size,
                                .value_size = kernel->value_size};
        record.name = write_text(to, kernel->name);
        record.parameters = write_parameters(to, kernel);
        store_bytes(to, table.offset + k * sizeof record, &record, sizeof record);
    }
    return table;
}

static module_table write_images(writer *to, const module_contents *contents)
{
    const module_table table = reserve_table(to, contents->image_count, sizeof(module_image));
    for (size_t k = 0; k < table.count; k++) {
        const rq_image *image = &contents->images[k];
        module_image record = {.layout_version = image->layout_version};
        record.backend = write_text(to, image->backend);
        record.target = write_text(to, image->target);
        record.data = write_bytes(to, image->data, image->size, MODULE_ALIGNMENT);
        store_bytes(to, table.offset + k * sizeof record, &record, sizeof record);
    }
    return table;
}

/* ---- Sections ---- */

static module_bytes reserve_records(writer *to, size_t count, size_t record_size)
{
    const size_t size = count * record_size;
    return (module_bytes){reserve_bytes(to, size + 1, sizeof(uint32_t)), (uint32_t)size};
}

/* Stores a record at `*offset`, and steps over it. */
static void put_record(const writer *to, size_t *offset, const void *record, size_t record_size)
{
    store_bytes(to, *offset, record, record_size);
    *offset += record_size;
}

static bool needs_features(const module_contents *contents)
{
    for (uint32_t k = 0; contents->details && k < contents->kernel_count; k++) {
        if (contents->details[k].features && contents->details[k].features[0]) {
            return true;
        }
    }
    return false;
}

static module_section write_features(writer *to, const module_contents *contents)
{
    const module_bytes records = reserve_records(to, contents->kernel_count, sizeof(module_bytes));
    size_t offset = records.offset;
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        const module_bytes names = write_text(to, contents->details[k].features);
        put_record(to, &offset, &names, sizeof names);
    }
    return (module_section){MODULE_SECTION_FEATURES, MODULE_SECTION_REQUIRED, records};
}

static module_section write_effects(writer *to, const module_contents *contents)
{
    const module_bytes records =
        reserve_records(to, contents->kernel_count + module_parameter_count(contents), sizeof(module_effect));
    size_t offset = records.offset;
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        const module_kernel_details *kernel = &contents->details[k];
        put_record(to, &offset, &(module_effect){kernel->effects, 0}, sizeof(module_effect));
        for (uint32_t p = 0; p < contents->kernels[k].parameter_count; p++) {
            const module_effect record = {kernel->parameters[p].access, kernel->parameters[p].item_size};
            put_record(to, &offset, &record, sizeof record);
        }
    }
    return (module_section){MODULE_SECTION_EFFECTS, 0, records};
}

static module_section write_types(writer *to, const module_contents *contents)
{
    const module_bytes records = reserve_records(to, module_parameter_count(contents), sizeof(module_type));
    size_t offset = records.offset;
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        for (uint32_t p = 0; p < contents->kernels[k].parameter_count; p++) {
            const module_parameter_details *parameter = &contents->details[k].parameters[p];
            const module_type record = {write_text(to, parameter->type), (uint32_t)parameter->type_class,
                                        parameter->type_size, parameter->points_to_const};
            put_record(to, &offset, &record, sizeof record);
        }
    }
    return (module_section){MODULE_SECTION_TYPES, 0, records};
}

static bool needs_attributes(const module_contents *contents)
{
    bool needs = false;
    for (uint32_t k = 0; contents->details && k < contents->kernel_count; k++) {
        needs |= contents->details[k].threads > 0;
        for (uint32_t p = 0; p < contents->kernels[k].parameter_count; p++) {
            needs |= contents->kernels[k].parameters[p].flags != 0;
        }
    }
    return needs;
}

static module_section write_attributes(writer *to, const module_contents *contents)
{
    const module_bytes records = reserve_records(to, 1,
                                                 contents->kernel_count * sizeof(module_attributes) +
                                                     module_parameter_count(contents) * sizeof(module_marks));
    size_t offset = records.offset;
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        const module_kernel_details *kernel = &contents->details[k];
        const module_attributes record = {(uint32_t)kernel->threads, kernel->first_variant, kernel->variant_count,
                                          write_text(to, kernel->open_variant), contents->table_offset};
        put_record(to, &offset, &record, sizeof record);
        for (uint32_t p = 0; p < contents->kernels[k].parameter_count; p++) {
            const module_marks marks = {contents->kernels[k].parameters[p].flags, kernel->parameters[p].is_fixed,
                                        kernel->parameters[p].value};
            put_record(to, &offset, &marks, sizeof marks);
        }
    }
    return (module_section){MODULE_SECTION_ATTRIBUTES, MODULE_SECTION_REQUIRED, records};
}

static bool has_spans(const module_contents *contents)
{
    bool has = false;
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        for (uint32_t p = 0; p < contents->kernels[k].parameter_count; p++) {
            has |= contents->details[k].parameters[p].reads.low < contents->details[k].parameters[p].reads.high;
        }
    }
    return has;
}

static module_section write_spans(writer *to, const module_contents *contents)
{
    const module_bytes records = reserve_records(to, module_parameter_count(contents), sizeof(module_span));
    size_t offset = records.offset;
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        for (uint32_t p = 0; p < contents->kernels[k].parameter_count; p++) {
            put_record(to, &offset, &contents->details[k].parameters[p].reads, sizeof(module_span));
        }
    }
    return (module_section){MODULE_SECTION_SPANS, 0, records};
}

static module_table write_sections(writer *to, const module_contents *contents)
{
    module_section sections[MODULE_MAX_SECTIONS];
    uint32_t count = 0;
    if (needs_features(contents)) {
        sections[count++] = write_features(to, contents);
    }
    if (contents->details && contents->has_effects) {
        sections[count++] = write_effects(to, contents);
    }
    if (contents->details && contents->has_types) {
        sections[count++] = write_types(to, contents);
    }
    if (needs_attributes(contents)) {
        sections[count++] = write_attributes(to, contents);
    }
    if (contents->details && contents->has_effects && has_spans(contents)) {
        sections[count++] = write_spans(to, contents);
    }
    if (contents->bindings) {
        sections[count++] = (module_section){MODULE_SECTION_BINDINGS, 0, write_text(to, contents->bindings)};
    }
    const module_table table = reserve_table(to, count, sizeof *sections);
    store_bytes(to, table.offset, sections, count * sizeof *sections);
    return table;
}

/* ---- The whole ---- */

static void write_module(writer *to, const module_contents *contents)
{
    module_header header = {.version = RQ_MODULE_VERSION,
                            .source_version = contents->source_version,
                            .compile_flags = contents->compile_flags};
    memcpy(header.magic, MODULE_MAGIC, sizeof header.magic);
    reserve_bytes(to, sizeof header + sizeof(module_table), MODULE_ALIGNMENT);
    header.name = write_text(to, contents->name);
    header.kernels = write_kernels(to, contents);
    const module_table sections = write_sections(to, contents);
    header.images = write_images(to, contents);
    header.source = write_text(to, contents->source);
    header.size = (uint32_t)to->size;
    store_bytes(to, 0, &header, sizeof header);
    store_bytes(to, sizeof header, &sections, sizeof sections);
}

rq_status module_write(const module_contents *contents, unsigned char **bytes, size_t *size, rq_error *error)
{
    writer measure = {NULL, 0};
    write_module(&measure, contents);
    if (measure.size > UINT32_MAX) {
        return rq_fail(
            error, RQ_ERROR_UNSUPPORTED,
            "the module would have %llu bytes, and the limit is 4 GiB: embed fewer targets, or split the file",
            (unsigned long long)measure.size);
    }

    writer to = {calloc(1, measure.size), 0};
    if (!to.bytes) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "out of memory while writing a module");
    }
    write_module(&to, contents);
    module_digest(to.bytes, to.size, to.bytes + offsetof(module_header, digest));
    *bytes = to.bytes;
    *size = to.size;
    return RQ_OK;
}
