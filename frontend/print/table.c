/* Prints the table of kernels that docs/plugins.md describes. */
#include "print.h"

#include <inttypes.h>

/* Defines RQ_PARAMETERS_index, and the names of its types. */
static void print_parameters(printer *out, const entry_point *listed, size_t index)
{
    static const char *const kinds[] = {[RQ_PARAMETER_VALUE] = "VALUE",
                                        [RQ_PARAMETER_POINTER] = "VALUE",
                                        [RQ_PARAMETER_REDUCER] = "REDUCER",
                                        [RQ_PARAMETER_LOCAL] = "LOCAL",
                                        [RQ_PARAMETER_HOOKS] = "HOOKS"};
    context *run = out->source->run;
    text parameters = new_text(run);
    out->function = listed->kernel->function->function;
    start_own_line(out, "");
    for (size_t k = 0; k < listed->arguments.count; k++) {
        const argument *next = &listed->arguments.items[k];
        const char *type_name =
            next->mechanism ? spell_symbol(out, next->mechanism->name) : format(run, "rq_type_%zu_%zu", index, k);
        if (next->kind == RQ_PARAMETER_POINTER && out->reader == FOR_OPENCL) { /* It learns which memory that is. */
            const bool is_restricted = declared_type(out, next->type)->qualifiers & QUALIFIER_RESTRICT;
            put(&out->page, "\ntypedef RQ_GLOBAL void *%s%s;", is_restricted ? "restrict " : "", type_name);
        } else if (!next->mechanism) {
            put(&out->page, "\ntypedef %s;", spell_declaration(out, declared_type(out, next->type), type_name));
        }
        const char *suffix = next->name[strspn(next->name, NAME_CHARACTERS)] ? format(run, "%zu", k) : next->name;
        put(&parameters, " \\\n    %s(%s, rq_argument_%s, %" PRIu64 ", %" PRIu32 ")", kinds[next->kind], type_name,
            suffix, size_of(next->type), natural_alignment(next->type));
    }
    put(&out->page, "\n#define RQ_PARAMETERS_%zu(VALUE, LOCAL, REDUCER, HOOKS)%s", index, parameters.bytes);
}

/* OpenCL's headers have macros for plain words such as `mix`, so there a kernel goes by its entry point's name. */
static const char *listed_name(const printer *out, const entry_point *listed)
{
    return out->reader == FOR_OPENCL ? format(out->source->run, "runq_%s", listed->name) : listed->name;
}

static void define_trait(printer *out, const char *trait, const entry_point *listed, int32_t number)
{
    put(&out->page, "\n#define RQ_%s_%s %" PRId32, trait, listed_name(out, listed), number);
}

/* Whether it has shared memory, and all of that has local_alignment(). */
static bool has_only_local_variables(const entry_point *listed)
{
    bool has_parameter = false;
    for (size_t k = 0; k < listed->kernel->arguments.count; k++) {
        has_parameter |= listed->kernel->arguments.items[k].kind == RQ_PARAMETER_LOCAL;
    }
    return !has_parameter && listed->arguments.count > listed->kernel->arguments.count;
}

/* `body` names the function that it calls. */
static void print_entry_point(printer *out, const entry_point *listed, size_t index, const char *body)
{
    const kernel *of = listed->kernel;
    const block_shape shape = of->function->function->shape;
    print_parameters(out, listed, index);
    define_trait(out, "STOPS", listed, can_stop(of));
    define_trait(out, "RECURSES", listed, of->recurses);
    define_trait(out, of->is_heavy ? "IS_HEAVY" : "IS_LIGHT", listed, 1);
    if (of->is_brief) {
        define_trait(out, "IS_BRIEF", listed, 1);
    }
    if (has_only_local_variables(listed)) {
        define_trait(out, "ALIGNS_LOCALS", listed, 1);
    }
    if (of->features & FEATURE_ARRAY_SUMS) {
        define_trait(out, "SUMS_ARRAYS", listed, 1);
    }
    if (shape.threads > 0) {
        define_trait(out, "IS_SIZED", listed, 1);
        define_trait(out, "THREADS", listed, shape.threads);
        define_trait(out, "RESIDENT_BLOCKS", listed, shape.resident_blocks);
        define_trait(out, "PACKS", listed, listed->packs);
    }
    start_line(out, of->function->place);
    if (of->rank > 0) {
        put(&out->page, "RQ_LOOP_KERNEL(%s, %s, %" PRId32 ", RQ_PARAMETERS_%zu)", listed_name(out, listed), body,
            of->rank, index);
    } else {
        put(&out->page, "RQ_BLOCK_KERNEL(%s, %s, RQ_PARAMETERS_%zu)", listed_name(out, listed), body, index);
    }
}

/* A variant is a function that calls the kernel's with constants. In an open one, macros stand for them. */
static void print_variant(printer *out, const entry_point *listed, size_t index, bool is_open)
{
    symbol *general = listed->kernel->function;
    const signature *takes = general->type->signature;
    const size_t leading = takes->parameters.count - listed->arguments.count;
    const char *name = format(out->source->run, "rq_variant_%zu", index);
    start_own_line(out, "");
    start_line(out, general->place);
    print_signature(out, general, name, true);
    put(&out->page, " { %s(", spell_symbol(out, general));
    for (size_t k = 0; k < takes->parameters.count; k++) {
        symbol *next = takes->parameters.items[k];
        put_bytes(&out->page, ", ", k > 0 ? 2 : 0);
        if (is_open && next->is_special) {
            put(&out->page, "(%s)RQ_VALUE_%zu", spell_cast(out, next->type), k - leading);
        } else if (k >= leading && listed->arguments.items[k - leading].fixed_value) {
            print_constant(out, listed->arguments.items[k - leading].fixed_value);
        } else {
            put(&out->page, "%s", spell_symbol(out, next));
        }
    }
    put(&out->page, "); }");
    print_entry_point(out, listed, index, name);
}

static const char *open_variant_of(printer *out, const entry_point *listed, size_t index)
{
    bool has_special = false;
    for (size_t k = 0; k < listed->arguments.count; k++) {
        has_special |= listed->arguments.items[k].parameter->is_special;
    }
    if (!has_special) {
        return NULL;
    }
    printer aside = *out;
    aside.page = new_text(out->source->run);
    print_variant(&aside, listed, index, true);
    return aside.page.bytes;
}

void print_table(printer *out)
{
    unit *source = out->source;
    for (size_t k = 0; k < source->entry_points.count; k++) {
        entry_point *next = &source->entry_points.items[k];
        if (next->kernel->uses_double) {
            continue;
        }
        if (k >= source->kernels.count) {
            print_variant(out, next, k, false);
            continue;
        }
        print_entry_point(out, next, k, spell_symbol(out, next->kernel->function));
        next->open_variant = out->reader == FOR_DEVICE ? open_variant_of(out, next, k) : next->open_variant;
    }
}
