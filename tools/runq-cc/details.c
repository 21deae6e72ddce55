/* What a module says of each kernel beyond its layout: its features, effects, types and variants. */
#include "build.h"

module_class class_of(const type *of)
{
    static const module_class classes[TYPE_FOREIGN + 1] = {
        [TYPE_VOID] = MODULE_CLASS_VOID,       [TYPE_BOOL] = MODULE_CLASS_BOOL,
        [TYPE_FLOAT] = MODULE_CLASS_FLOAT,     [TYPE_DOUBLE] = MODULE_CLASS_FLOAT,
        [TYPE_COMPLEX] = MODULE_CLASS_COMPLEX, [TYPE_POINTER] = MODULE_CLASS_POINTER};
    if (is_integer(of) && of->kind != TYPE_BOOL) {
        return is_signed(of) ? MODULE_CLASS_SIGNED : MODULE_CLASS_UNSIGNED;
    }
    return classes[of->kind];
}

static uint32_t access_of(const argument *described)
{
    static const uint32_t reads[] = {[EXTENT_OWN] = MODULE_ACCESS_READS_OWN, [EXTENT_ANY] = MODULE_ACCESS_READS_ANY};
    static const uint32_t writes[] = {[EXTENT_OWN] = MODULE_ACCESS_WRITES_OWN, [EXTENT_ANY] = MODULE_ACCESS_WRITES_ANY};
    return reads[described->reads] | writes[described->writes] | (described->has_atomics ? MODULE_ACCESS_ATOMIC : 0U);
}

/* The bytes of a type, or 0 if the format cannot say them. */
static uint32_t stored_size(const type *of)
{
    return is_complete(of) && size_of(of) <= UINT32_MAX ? (uint32_t)size_of(of) : 0;
}

/* It is empty if the format cannot say it. */
static module_span stored_span(byte_span bytes)
{
    const bool fits = bytes.stride <= UINT32_MAX && bytes.low >= INT32_MIN && bytes.high <= INT32_MAX;
    return fits ? (module_span){(uint32_t)bytes.stride, (int32_t)bytes.low, (int32_t)bytes.high} : (module_span){0};
}

const type *subject_of(const argument *described)
{
    if (is_array_sum(described)) {
        return described->mechanism->sums;
    }
    return described->kind == RQ_PARAMETER_POINTER ? described->type->target : described->type;
}

static module_parameter_details describe_parameter(const unit *source, const argument *described)
{
    const type *subject = subject_of(described);
    const type *written = without(source->run, described->parameter->type, QUALIFIER_CONST | QUALIFIER_VOLATILE);
    module_parameter_details found = {.type = spell_for_launcher(source, written, "", "restrict"),
                                      .type_class = class_of(item_type(subject)),
                                      .type_size = stored_size(item_type(subject)),
                                      .points_to_const = described->kind == RQ_PARAMETER_POINTER && is_const(subject),
                                      .access = access_of(described),
                                      .reads = stored_span(described->read_span),
                                      .is_fixed = described->fixed_value,
                                      .value = described->fixed_value ? (uint64_t)described->fixed_value->bits : 0};
    if (described->reads == EXTENT_OWN || described->writes == EXTENT_OWN) {
        found.item_size = stored_size(subject);
    }
    return found;
}

static const char *list_features(context *run, unsigned features)
{
    text names = new_text(run);
    for (unsigned bit = 0; feature_names[bit]; bit++) {
        if (features >> bit & 1) {
            put(&names, "%s%s", names.size > 0 ? " " : "", feature_names[bit]);
        }
    }
    return names.bytes;
}

module_kernel_details describe_details(const unit *source, const entry_point *described)
{
    const kernel *of = described->kernel;
    module_kernel_details found = {.features = list_features(source->run, of->features),
                                   .threads = of->function->function->shape.threads,
                                   .first_variant = (uint32_t)described->first_variant,
                                   .variant_count = (uint32_t)described->variant_count,
                                   .open_variant = described->open_variant};
    found.effects = (of->reads_elsewhere ? MODULE_EFFECT_READS_ELSEWHERE : 0U) |
                    (of->writes_elsewhere ? MODULE_EFFECT_WRITES_ELSEWHERE : 0U) |
                    (of->prints ? MODULE_EFFECT_PRINTS : 0U);
    found.parameters = allocate(source->run, described->arguments.count * sizeof *found.parameters);
    for (size_t k = 0; k < described->arguments.count; k++) {
        found.parameters[k] = describe_parameter(source, &described->arguments.items[k]);
    }
    return found;
}
