/* Decodes a module's sections. The details start as those of a module with none, and each section replaces its part. */
#include "module_reader.h"
#include "module_sections.h"

/* One allocation holds the kernels' details, and then their parameters'. */
static rq_status assume_nothing(const reader *from, module_contents *contents)
{
    contents->details = calloc(1, contents->kernel_count * sizeof(module_kernel_details) +
                                      (module_parameter_count(contents) + 1) * sizeof(module_parameter_details));
    if (!contents->details) {
        return out_of_memory(from);
    }
    module_parameter_details *next = (void *)(contents->details + contents->kernel_count);
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        const rq_kernel_info *kernel = &contents->kernels[k];
        contents->details[k] =
            (module_kernel_details){.features = "", .effects = MODULE_EFFECT_ALL, .parameters = next};
        for (uint32_t p = 0; p < kernel->parameter_count; p++, next++) {
            next->access = kernel->parameters[p].kind == RQ_PARAMETER_POINTER ? MODULE_ACCESS_ALL : 0;
        }
    }
    return RQ_OK;
}

static rq_status read_features(const reader *from, const char *records, size_t size, module_contents *contents)
{
    if (size != contents->kernel_count * sizeof(module_bytes)) {
        return fail_as_damaged(from, "its section of features");
    }
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        module_bytes names;
        take_record(&records, &names, sizeof names);
        RQ_TRY(read_name(from, names, "a kernel's list of features", &contents->details[k].features));
    }
    return RQ_OK;
}

static rq_status read_effects(const reader *from, const char *records, size_t size, module_contents *contents)
{
    if (size != (contents->kernel_count + module_parameter_count(contents)) * sizeof(module_effect)) {
        return fail_as_damaged(from, "its section of effects");
    }
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        module_kernel_details *kernel = &contents->details[k];
        module_effect record;
        take_record(&records, &record, sizeof record);
        if (record.bits > MODULE_EFFECT_ALL) {
            return fail_as_damaged(from, "a kernel's effect");
        }
        kernel->effects = record.bits;
        for (uint32_t p = 0; p < contents->kernels[k].parameter_count; p++) {
            take_record(&records, &record, sizeof record);
            if (record.bits > MODULE_ACCESS_ALL) {
                return fail_as_damaged(from, "a parameter's access");
            }
            kernel->parameters[p].access = record.bits;
            kernel->parameters[p].item_size = record.item_size;
        }
    }
    contents->has_effects = true;
    return RQ_OK;
}

static rq_status read_types(reader *from, const char *records, size_t size, module_contents *contents)
{
    if (size != module_parameter_count(contents) * sizeof(module_type)) {
        return fail_as_damaged(from, "its section of types");
    }
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        for (uint32_t p = 0; p < contents->kernels[k].parameter_count; p++) {
            module_type record;
            take_record(&records, &record, sizeof record);
            if (record.type_class >= MODULE_CLASS_COUNT || record.points_to_const > 1) {
                return fail_as_damaged(from, "a parameter's type");
            }
            module_parameter_details *parameter = &contents->details[k].parameters[p];
            parameter->type_class = (module_class)record.type_class;
            parameter->type_size = record.size;
            parameter->points_to_const = record.points_to_const;
            RQ_TRY(read_text(from, record.spelling, "a parameter's type", &parameter->type));
        }
    }
    contents->has_types = true;
    return RQ_OK;
}

static rq_status read_spans(const reader *from, const char *records, size_t size, module_contents *contents)
{
    if (size != module_parameter_count(contents) * sizeof(module_span)) {
        return fail_as_damaged(from, "its section of spans");
    }
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        for (uint32_t p = 0; p < contents->kernels[k].parameter_count; p++) {
            take_record(&records, &contents->details[k].parameters[p].reads, sizeof(module_span));
        }
    }
    return RQ_OK;
}

static rq_status read_section(reader *from, const module_section *section, module_contents *contents)
{
    const char *records = NULL;
    RQ_TRY(read_bytes(from, section->records, "a section", &records));
    switch (section->kind) {
    case MODULE_SECTION_FEATURES:
        return read_features(from, records, section->records.size, contents);
    case MODULE_SECTION_EFFECTS:
        return read_effects(from, records, section->records.size, contents);
    case MODULE_SECTION_TYPES:
        return read_types(from, records, section->records.size, contents);
    case MODULE_SECTION_ATTRIBUTES:
        return module_read_attributes(from, records, section->records.size, contents);
    case MODULE_SECTION_SPANS:
        return read_spans(from, records, section->records.size, contents);
    case MODULE_SECTION_BINDINGS:
        return read_text(from, section->records, "its section for bindings", &contents->bindings);
    default:
        if (section->flags & MODULE_SECTION_REQUIRED) {
            return rq_fail(from->error, RQ_ERROR_UNSUPPORTED,
                           "the module needs a section of kind %u, which this runq does not know: use a newer runq",
                           section->kind);
        }
        return RQ_OK;
    }
}

static rq_status read_sections(reader *from, module_contents *contents)
{
    module_table table;
    if (from->size < sizeof(module_header) + sizeof table) {
        return fail_as_damaged(from, "its table of sections");
    }
    memcpy(&table, from->bytes + sizeof(module_header), sizeof table);
    if (!table_fits(from, table, sizeof(module_section)) || table.count > MODULE_MAX_SECTIONS) {
        return fail_as_damaged(from, "its table of sections");
    }
    uint32_t last_kind = 0;
    for (uint32_t k = 0; k < table.count; k++) {
        module_section section;
        read_record(from, table, k, &section, sizeof section);
        if (section.kind <= last_kind) {
            return fail_as_damaged(from, "the order of its sections");
        }
        RQ_TRY(read_section(from, &section, contents));
        last_kind = section.kind;
    }
    return RQ_OK;
}

rq_status module_read_details(reader *from, uint32_t version, module_contents *contents)
{
    RQ_TRY(assume_nothing(from, contents));
    if (version < MODULE_FIRST_VERSION_WITH_SECTIONS) {
        return RQ_OK;
    }
    return read_sections(from, contents);
}
