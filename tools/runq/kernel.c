#include "kernel.h"

#include "text.h"

#include <inttypes.h>

/* Which items a pointer is read at, and which it is written at: "any", "own", or NULL for none. */
static const char *reach_of(uint32_t access, uint32_t any, uint32_t own)
{
    if (access & any) {
        return "any";
    }
    return access & own ? "own" : NULL;
}

static const char *items_read(uint32_t access)
{
    return reach_of(access, MODULE_ACCESS_READS_ANY, MODULE_ACCESS_READS_OWN);
}

static const char *items_written(uint32_t access)
{
    return reach_of(access, MODULE_ACCESS_WRITES_ANY, MODULE_ACCESS_WRITES_OWN);
}

static bool has_access(const rq_parameter_info *parameter)
{
    return parameter->kind == RQ_PARAMETER_POINTER || (parameter->flags & RQ_PARAMETER_IS_ARRAY_SUM);
}

/* ---- Text ---- */

static void print_access(uint32_t access)
{
    if (items_read(access)) {
        printf("; reads %s item", items_read(access));
    }
    if (items_written(access)) {
        printf("; writes %s item", items_written(access));
    }
    if (access & MODULE_ACCESS_ATOMIC) {
        fputs("; updates atomically", stdout);
    }
    if (access == 0) {
        fputs("; no direct access", stdout);
    }
}

static void print_parameter(const module_contents *module, const rq_parameter_info *parameter,
                            const module_parameter_details *details)
{
    print_safely(stdout, "      %s: ", parameter->name);
    print_safely(stdout, "%s", module->has_types ? details->type : "type unknown");
    if (module->has_effects && has_access(parameter)) {
        print_access(details->access);
    }
    if (parameter->flags & RQ_PARAMETER_IS_FIXED) {
        printf("; an RQ_LOCAL variable of %u bytes", parameter->item_size);
    }
    if (details->is_fixed) {
        printf(details->type_class == MODULE_CLASS_SIGNED ? "; always %" PRId64 : "; always %" PRIu64, details->value);
    } else if (parameter->flags & RQ_PARAMETER_IS_SPECIAL) {
        fputs("; may be specialized", stdout);
    }
    putchar('\n');
}

static void print_effects(uint32_t effects)
{
    static const struct {
        uint32_t bit;
        const char *words;
    } phrases[] = {{MODULE_EFFECT_READS_ELSEWHERE, "reads elsewhere"},
                   {MODULE_EFFECT_WRITES_ELSEWHERE, "writes elsewhere"},
                   {MODULE_EFFECT_PRINTS, "prints"}};
    const char *before = "      other effects: ";
    for (size_t k = 0; k < sizeof phrases / sizeof *phrases; k++) {
        if (effects & phrases[k].bit) {
            printf("%s%s", before, phrases[k].words);
            before = "; ";
        }
    }
    if (effects == 0) {
        printf("%snone", before);
    }
    putchar('\n');
}

static void print_heading(const rq_kernel_info *kernel)
{
    print_safely(stdout, "    %s(", kernel->name);
    for (uint32_t k = 0; k < kernel->parameter_count; k++) {
        print_safely(stdout, "%s%s", k ? ", " : "", kernel->parameters[k].name);
    }
    if (kernel->rank > 0) {
        printf("): loop of rank %d\n", kernel->rank);
    } else {
        puts("): blocks");
    }
}

void kernel_print(const module_contents *module, uint32_t index)
{
    const rq_kernel_info *kernel = &module->kernels[index];
    const module_kernel_details *details = &module->details[index];
    print_heading(kernel);
    for (uint32_t k = 0; (module->has_types || module->has_effects) && k < kernel->parameter_count; k++) {
        print_parameter(module, &kernel->parameters[k], &details->parameters[k]);
    }
    if (module->has_effects) {
        print_effects(details->effects);
    } else {
        puts("      effects: unknown, so it may touch everything");
    }
    if (details->threads > 0) {
        printf("      threads: %d%s\n", details->threads, kernel->flags & RQ_KERNEL_PACKS ? ", packed on a GPU" : "");
    }
    if (details->features[0]) {
        print_safely(stdout, "      features: %s\n", details->features);
    }
}

/* ---- JSON ---- */

static const char *kind_name(const rq_parameter_info *parameter)
{
    static const char *const names[] = {"value", "pointer", "reducer", "local", "hooks"};
    if (parameter->flags & (RQ_PARAMETER_IS_ARRAY_SUM | RQ_PARAMETER_IS_FIXED)) {
        return parameter->flags & RQ_PARAMETER_IS_FIXED ? "local_variable" : "array_sum";
    }
    return (size_t)parameter->kind < sizeof names / sizeof *names ? names[parameter->kind] : "unknown";
}

static void write_type(json *out, const module_parameter_details *parameter)
{
    static const char *const classes[MODULE_CLASS_COUNT] = {"other",    "void",  "bool",    "signed",
                                                            "unsigned", "float", "complex", "pointer"};
    json_open(out, "type", '{');
    json_string(out, "spelling", parameter->type);
    json_string(out, "class", classes[parameter->type_class]);
    json_integer(out, "size", parameter->type_size);
    json_boolean(out, "points_to_const", parameter->points_to_const);
    json_close(out, '}');
}

static void write_access(json *out, const module_parameter_details *parameter)
{
    json_open(out, "access", '{');
    json_string(out, "reads", items_read(parameter->access));
    json_string(out, "writes", items_written(parameter->access));
    json_boolean(out, "atomic", parameter->access & MODULE_ACCESS_ATOMIC);
    json_integer(out, "item_size", parameter->item_size);
    json_close(out, '}');
}

static void write_parameter(json *out, const rq_parameter_info *parameter, const module_parameter_details *details)
{
    json_open(out, NULL, '{');
    json_string(out, "name", parameter->name);
    json_string(out, "kind", kind_name(parameter));
    json_integer(out, "offset", parameter->offset);
    json_integer(out, "size", parameter->size);
    if (details->type) {
        write_type(out, details);
    } else {
        json_string(out, "type", NULL);
    }
    if (has_access(parameter)) {
        write_access(out, details);
    }
    if (details->is_fixed) {
        json_integer(out, "value", (int64_t)details->value);
    }
    json_close(out, '}');
}

static void write_effects(json *out, bool are_known, uint32_t effects)
{
    json_open(out, "effects", '{');
    json_boolean(out, "known", are_known);
    json_boolean(out, "reads_elsewhere", effects & MODULE_EFFECT_READS_ELSEWHERE);
    json_boolean(out, "writes_elsewhere", effects & MODULE_EFFECT_WRITES_ELSEWHERE);
    json_boolean(out, "prints", effects & MODULE_EFFECT_PRINTS);
    json_close(out, '}');
}

void kernel_write_json(json *out, const module_contents *module, uint32_t index)
{
    const rq_kernel_info *kernel = &module->kernels[index];
    const module_kernel_details *details = &module->details[index];
    json_open(out, NULL, '{');
    json_string(out, "name", kernel->name);
    json_string(out, "kind", kernel->rank > 0 ? "loop" : "block");
    json_integer(out, "rank", kernel->rank);
    if (details->threads > 0) {
        json_integer(out, "threads", details->threads);
    }
    json_open(out, "parameters", '[');
    for (uint32_t k = 0; k < kernel->parameter_count; k++) {
        write_parameter(out, &kernel->parameters[k], &details->parameters[k]);
    }
    json_close(out, ']');
    write_effects(out, module->has_effects, details->effects);
    char features[MODULE_MAX_NAME_BYTES + 1];
    snprintf(features, sizeof features, "%s", details->features);
    json_list(out, "features", features, " ");
    json_close(out, '}');
}
