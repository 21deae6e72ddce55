/* Decodes the section that says how kernels are launched. The core acts on all of it, so all of it is checked. */
#include "module_reader.h"
#include "module_sections.h"

static bool flags_fit(const rq_parameter_info *parameter, uint32_t flags)
{
    const uint32_t size = parameter->size, item_size = parameter->item_size;
    switch (flags) {
    case 0:
        return true;
    case RQ_PARAMETER_IS_FIXED:
        return parameter->kind == RQ_PARAMETER_LOCAL;
    case RQ_PARAMETER_IS_ARRAY_SUM:
    case RQ_PARAMETER_IS_ARRAY_SUM | RQ_PARAMETER_IS_FLOATING:
        return parameter->kind == RQ_PARAMETER_HOOKS && size == sizeof(rq_array) &&
               parameter->alignment == _Alignof(rq_array) && (item_size == 4 || item_size == 8);
    case RQ_PARAMETER_IS_SPECIAL:
        return parameter->kind == RQ_PARAMETER_VALUE && size <= sizeof(uint64_t);
    default:
        return false;
    }
}

static rq_status read_marks(const reader *from, const char **records, const rq_kernel_info *kernel,
                            module_parameter_details *details)
{
    uint32_t special_count = 0;
    for (uint32_t p = 0; p < kernel->parameter_count; p++) {
        module_marks marks;
        take_record(records, &marks, sizeof marks);
        special_count += marks.flags == RQ_PARAMETER_IS_SPECIAL;
        if (!flags_fit(&kernel->parameters[p], marks.flags) || special_count > RQ_MAX_SPECIAL_PARAMETERS ||
            marks.is_fixed > (marks.flags == RQ_PARAMETER_IS_SPECIAL)) {
            return fail_as_damaged(from, "a parameter's attribute");
        }
        owned_parameters(kernel)[p].flags = marks.flags;
        details[p].is_fixed = marks.is_fixed;
        details[p].value = marks.value;
    }
    return RQ_OK;
}

/* Variants come after their kernel, and after those of earlier kernels. `*taken` is where those end. */
static bool variants_fit(const module_contents *contents, uint32_t index, const module_attributes *record,
                         uint64_t *taken)
{
    const uint64_t end = (uint64_t)record->first_variant + record->variant_count;
    if (record->variant_count == 0) {
        return true;
    }
    if (record->first_variant <= index || record->first_variant < *taken || end > contents->kernel_count) {
        return false;
    }
    *taken = end;
    for (uint32_t k = record->first_variant; k < end; k++) {
        if (contents->kernels[k].parameter_count != contents->kernels[index].parameter_count) {
            return false;
        }
    }
    return true;
}

rq_status module_read_attributes(reader *from, const char *records, size_t size, module_contents *contents)
{
    if (size !=
        contents->kernel_count * sizeof(module_attributes) + module_parameter_count(contents) * sizeof(module_marks)) {
        return fail_as_damaged(from, "its section of attributes");
    }
    const size_t source_size = strlen(contents->source);
    uint64_t taken = 0;
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        module_kernel_details *kernel = &contents->details[k];
        module_attributes record;
        take_record(&records, &record, sizeof record);
        if (record.threads > RQ_MAX_THREADS_PER_BLOCK || record.table_offset > source_size ||
            !variants_fit(contents, k, &record, &taken)) {
            return fail_as_damaged(from, "a kernel's attribute");
        }
        kernel->threads = (int32_t)record.threads;
        kernel->first_variant = record.first_variant;
        kernel->variant_count = record.variant_count;
        contents->table_offset = record.table_offset;
        if (record.open_variant.size > 0) {
            RQ_TRY(read_text(from, record.open_variant, "a kernel's open variant", &kernel->open_variant));
        }
        RQ_TRY(read_marks(from, &records, &contents->kernels[k], kernel->parameters));
    }
    return RQ_OK;
}
