/* Lays out the kernels' arguments, from their measurements. */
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

static void check_measurements(const build *state, const argument *checked)
{
    const char *place = place_of(&state->source, checked->place);
    if (checked->alignment > RQ_MAX_ALIGNMENT) {
        fail(state->run, place, "parameter '%s' is aligned to %" PRIu64 " bytes, and the most is %d", checked->name,
             checked->alignment, RQ_MAX_ALIGNMENT);
    }
    if (checked->size == 0 || checked->size > MAX_ITEM_BYTES) {
        fail(state->run, place, "parameter '%s' has a type of %" PRIu64 " bytes, which no device can take",
             checked->name, checked->size);
    }
    const type *heart = innermost(checked->type);
    if (checked->kind != RQ_PARAMETER_LOCAL && is_enum(heart) && heart->symbol->size != sizeof(int) &&
        launcher_base(&state->source, checked->type)->kind == TYPE_ARITHMETIC) {
        fail(state->run, place, "parameter '%s' is an enum that is not the size of an int: define it in a header",
             checked->name);
    }
}

/* Places an argument after those that `info` has so far. */
static rq_parameter_info place_argument(const argument *next, rq_kernel_info *info)
{
    rq_parameter_info placed = {.name = next->name, .kind = next->kind};
    placed.size = (uint32_t)next->size;
    placed.alignment = (uint32_t)next->alignment;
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
        info->flags |= RQ_KERNEL_HAS_HOOKS | (next->needs_barrier ? RQ_KERNEL_NEEDS_BARRIER : 0);
    }
    return placed;
}

static rq_kernel_info describe_kernel(const build *state, const kernel *described)
{
    rq_parameter_info *parameters = allocate(state->run, described->arguments.count * sizeof *parameters);
    rq_kernel_info info = {.name = described->function->name->text, .rank = described->rank, .parameters = parameters};
    info.flags = described->uses_grid_barrier ? RQ_KERNEL_USES_GRID_BARRIER : 0;
    if (!predefined_number(state, "__OPTIMIZE__")) {
        info.flags |= RQ_KERNEL_TRAPS_EXACTLY;
    }
    uint32_t value_alignment = 1;
    for (; info.parameter_count < described->arguments.count; info.parameter_count++) {
        const argument *next = &described->arguments.items[info.parameter_count];
        check_measurements(state, next);
        parameters[info.parameter_count] = place_argument(next, &info);
        if (info.argument_size > RQ_MAX_ARGUMENT_BYTES) {
            fail(state->run, place_of(&state->source, next->place),
                 "with '%s', the arguments of kernel '%s' take %" PRIu32 " bytes, and the most is %d (4 KB): pass a "
                 "pointer to device memory",
                 next->name, info.name, info.argument_size, RQ_MAX_ARGUMENT_BYTES);
        }
        if (info.value_size > MODULE_MAX_VALUE_BYTES) {
            fail(state->run, place_of(&state->source, next->place),
                 "with '%s', the reducers of kernel '%s' take %" PRIu32 " bytes, and the most is %d (1 MiB)",
                 next->name, info.name, info.value_size, MODULE_MAX_VALUE_BYTES);
        }
        if (next->kind == RQ_PARAMETER_REDUCER && next->alignment > value_alignment) {
            value_alignment = (uint32_t)next->alignment;
        }
    }
    info.value_size = (uint32_t)round_up(info.value_size, value_alignment);
    return info;
}

void lay_out_kernels(build *state)
{
    measure_signatures(state);
    state->kernels = allocate(state->run, state->source.kernels.count * sizeof *state->kernels);
    for (uint32_t k = 0; k < state->source.kernels.count; k++) {
        state->kernels[k] = describe_kernel(state, &state->source.kernels.items[k]);
        state->kernels[k].index = k;
    }
}
