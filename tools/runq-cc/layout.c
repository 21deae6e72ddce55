/* Lays out the kernels' arguments. */
#include "build.h"
#include "module_format.h"

#include <inttypes.h>
#include <string.h>

/* The size and alignment of an address or an offset among the arguments. */
#define SLOT_BYTES 8

/* The most bytes in one reducer's value or one item of RQ_LOCAL memory. */
#define MAX_ITEM_BYTES (1 << 20)

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static _Noreturn void refuse_argument(build *state, const argument *bad, const char *reason)
{
    refuse_now(&state->source, bad->parameter->place, reason);
}

/* The size and alignment of a value, a result, an item, or a whole RQ_LOCAL variable. */
static void measure(build *state, const argument *measured, rq_parameter_info *into)
{
    const symbol *variable = measured->parameter->local_variable;
    const uint64_t size = size_of(variable ? variable->type : measured->type);
    const char *subject = variable ? format(state->run, "RQ_LOCAL variable '%s'", variable->name->text)
                                   : format(state->run, "parameter '%s'", measured->name);
    into->alignment = variable ? local_alignment(variable) : natural_alignment(measured->type);
    if (into->alignment > RQ_MAX_ALIGNMENT) {
        refuse_argument(state, measured,
                        format(state->run, "%s is aligned to %" PRIu32 " bytes, and the most is %d", subject,
                               into->alignment, RQ_MAX_ALIGNMENT));
    }
    if (size == 0 || size > MAX_ITEM_BYTES) {
        refuse_argument(
            state, measured,
            format(state->run, "%s has a type of %" PRIu64 " bytes, which no device can take", subject, size));
    }
    into->size = (uint32_t)size;
}

/* Places an argument after those that `info` has so far. */
static rq_parameter_info place_argument(build *state, const argument *next, rq_kernel_info *info)
{
    const type *summed = is_array_sum(next) ? next->mechanism->sums : NULL;
    rq_parameter_info placed = {.name = next->name, .kind = next->kind};
    placed.flags = (next->parameter->local_variable ? RQ_PARAMETER_IS_FIXED : 0U) |
                   (next->parameter->is_special ? RQ_PARAMETER_IS_SPECIAL : 0U);
    measure(state, next, &placed);
    if (next->kind == RQ_PARAMETER_REDUCER || next->kind == RQ_PARAMETER_LOCAL) {
        placed.item_size = placed.size;
        placed.item_alignment = placed.alignment;
        placed.size = placed.alignment = SLOT_BYTES;
    }
    placed.offset = (uint32_t)round_up(info->argument_size, placed.alignment);
    info->argument_size = placed.offset + placed.size;

    if (next->kind == RQ_PARAMETER_REDUCER) {
        placed.value_offset = (uint32_t)round_up(info->value_size, placed.item_alignment);
        info->value_size = placed.value_offset + placed.item_size;
    } else if (next->kind == RQ_PARAMETER_HOOKS) {
        info->flags |= RQ_KERNEL_HAS_HOOKS | (next->mechanism->needs_barrier ? RQ_KERNEL_NEEDS_BARRIER : 0);
    }
    if (summed) {
        placed.flags = RQ_PARAMETER_IS_ARRAY_SUM | (is_floating(summed) ? RQ_PARAMETER_IS_FLOATING : 0U);
        placed.item_size = placed.item_alignment = (uint32_t)size_of(summed);
        info->flags |= RQ_KERNEL_SUMS_ARRAYS;
    }
    return placed;
}

static rq_kernel_info describe_kernel(build *state, const entry_point *described)
{
    const kernel *of = described->kernel;
    rq_parameter_info *parameters = allocate(state->run, described->arguments.count * sizeof *parameters);
    rq_kernel_info info = {.name = described->name, .rank = of->rank, .parameters = parameters};
    info.flags = (of->uses_grid_barrier ? RQ_KERNEL_USES_GRID_BARRIER : 0U) |
                 (of->features & FEATURE_STOP ? RQ_KERNEL_STOPS : 0U) | (of->recurses ? RQ_KERNEL_RECURSES : 0U) |
                 (described->packs ? RQ_KERNEL_PACKS : 0U) | (of->is_heavy ? RQ_KERNEL_IS_HEAVY : 0U) |
                 (of->is_brief ? RQ_KERNEL_IS_BRIEF : 0U) | (of->rounds_alike ? RQ_KERNEL_ROUNDS_ALIKE : 0U);
    if (!predefined_number(state, "__OPTIMIZE__")) {
        info.flags |= RQ_KERNEL_TRAPS_EXACTLY;
    }
    uint32_t value_alignment = 1;
    for (; info.parameter_count < described->arguments.count; info.parameter_count++) {
        const argument *next = &described->arguments.items[info.parameter_count];
        parameters[info.parameter_count] = place_argument(state, next, &info);
        if (info.argument_size > RQ_MAX_ARGUMENT_BYTES) {
            refuse_argument(state, next,
                            format(state->run,
                                   "with '%s', the arguments of kernel '%s' take %" PRIu32
                                   " bytes, and the most is %d (4 KB): pass a pointer to device memory",
                                   next->name, info.name, info.argument_size, RQ_MAX_ARGUMENT_BYTES));
        }
        if (info.value_size > MODULE_MAX_VALUE_BYTES) {
            refuse_argument(state, next,
                            format(state->run,
                                   "with '%s', the reducers of kernel '%s' take %" PRIu32
                                   " bytes, and the most is %d (1 MiB)",
                                   next->name, info.name, info.value_size, MODULE_MAX_VALUE_BYTES));
        }
        if (next->kind == RQ_PARAMETER_REDUCER && natural_alignment(next->type) > value_alignment) {
            value_alignment = natural_alignment(next->type);
        }
    }
    info.value_size = (uint32_t)round_up(info.value_size, value_alignment);
    return info;
}

void lay_out_kernels(build *state)
{
    list_shared_types(state);
    state->details = allocate(state->run, state->source.entry_points.count * sizeof *state->details);
    state->kernels = allocate(state->run, state->source.entry_points.count * sizeof *state->kernels);
    for (uint32_t k = 0; k < state->source.entry_points.count; k++) {
        state->kernels[k] = describe_kernel(state, &state->source.entry_points.items[k]);
        state->kernels[k].index = k;
        state->details[k] = describe_details(&state->source, &state->source.entry_points.items[k]);
    }
}
