/* The lines of a module's table: each kernel with its RQ_LOCAL variables as arguments, and then its variants. */
#include "check.h"

#include <inttypes.h>

/* A block that is packed waits for no other, and its threads are no workers of the user's. */
static bool can_pack(const kernel *asked)
{
    const int32_t threads = asked->function->function->shape.threads;
    bool can = asked->rank == 0 && threads > 0 && threads <= RQ_MAX_PACKED_THREADS && !asked->uses_grid_barrier &&
               !can_stop(asked);
    for (size_t k = 0; k < asked->arguments.count; k++) {
        can &= asked->arguments.items[k].kind != RQ_PARAMETER_HOOKS || is_array_sum(&asked->arguments.items[k]);
    }
    return can;
}

static entry_point entry_point_of(unit *source, const kernel *of)
{
    const symbol *defined = of->function;
    const signature *takes = defined->type->signature;
    entry_point made = {of, defined->name->text, .packs = can_pack(of)};
    for (size_t k = 0; k < of->arguments.count; k++) {
        APPEND(source->run, made.arguments, of->arguments.items[k]);
    }
    for (size_t k = 0; k < takes->parameters.count; k++) {
        const symbol *next = takes->parameters.items[k];
        if (next->local_variable) {
            const argument added = {next, next->name->text, RQ_PARAMETER_LOCAL,
                                    .type =
                                        without(source->run, next->type->target, QUALIFIER_CONST | QUALIFIER_VOLATILE)};
            APPEND(source->run, made.arguments, added);
        }
    }
    return made;
}

/* One for each choice among the listed values. */
static size_t count_variants(unit *source, const entry_point *general)
{
    size_t count = 0, special_count = 0;
    for (size_t k = 0; k < general->arguments.count; k++) {
        const symbol *next = general->arguments.items[k].parameter;
        count = next->listed_values.count > 0 ? (count > 0 ? count : 1) * next->listed_values.count : count;
        special_count += next->is_special;
        if (count > MAX_VARIANTS || special_count > RQ_MAX_SPECIAL_PARAMETERS) {
            refuse(source, next->place,
                   "a kernel may have %d parameters with RQ_SPECIALIZE, whose lists make %d variants together: '%s' "
                   "has more",
                   RQ_MAX_SPECIAL_PARAMETERS, MAX_VARIANTS, general->name);
        }
    }
    return count;
}

/* Its name, which profilers show, has its values: apply__4. */
static entry_point variant_of(unit *source, const entry_point *general, size_t choice)
{
    entry_point made = {general->kernel, .packs = general->packs};
    text name = new_text(source->run);
    put(&name, "%s_", general->name);
    for (size_t k = 0; k < general->arguments.count; k++) {
        argument next = general->arguments.items[k];
        const expression_list *values = &next.parameter->listed_values;
        if (values->count > 0) {
            next.fixed_value = values->items[choice % values->count];
            choice /= values->count;
            const wide bits = next.fixed_value->bits;
            put(&name, (signed_wide)bits < 0 ? "_minus%" PRIu64 : "_%" PRIu64,
                (uint64_t)((signed_wide)bits < 0 ? -bits : bits));
        }
        APPEND(source->run, made.arguments, next);
    }
    made.name = fresh_word(source, name.bytes)->text;
    return made;
}

void list_entry_points(unit *source)
{
    for (size_t k = 0; k < source->kernels.count; k++) {
        const entry_point made = entry_point_of(source, &source->kernels.items[k]);
        APPEND(source->run, source->entry_points, made);
    }
    for (size_t k = 0; k < source->kernels.count; k++) {
        const size_t count = count_variants(source, &source->entry_points.items[k]);
        source->entry_points.items[k].first_variant = source->entry_points.count;
        source->entry_points.items[k].variant_count = count;
        for (size_t choice = 0; choice < count; choice++) {
            const entry_point made = variant_of(source, &source->entry_points.items[k], choice);
            APPEND(source->run, source->entry_points, made);
        }
    }
}
