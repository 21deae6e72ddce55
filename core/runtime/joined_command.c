#include "joined_command.h"

#include "footprint.h"
#include "module/joins.h"
#include "runner.h"
#include "support/errors.h"

#include <string.h>

struct payload {
    struct joined_description description;
    rq_launch parts[RQ_MAX_JOINED];
    _Alignas(RQ_MAX_ALIGNMENT) unsigned char arguments[]; /* Those of the whole, and then each part's. */
};

static size_t padded(size_t size)
{
    return (size / RQ_MAX_ALIGNMENT + 1) * RQ_MAX_ALIGNMENT;
}

/* Finds the arrays that a compiler may take to be apart from all else, and so read early and all at once. */
static struct join_recipe write_recipe(const struct launch_command *const *parts, uint32_t count,
                                       uintptr_t arrays[JOIN_MAX_ARRAYS])
{
    struct join_recipe recipe = {.part_count = count};
    for (uint32_t k = 0; k < count; k++) {
        recipe.parts[k] = parts[k]->loaded;
        for (uint32_t p = 0; p < parts[k]->launch.info->parameter_count; p++) {
            const uintptr_t pointer = footprint_pointer(&parts[k]->launch, p);
            uint32_t place = 0;
            while (place < recipe.array_count && arrays[place] != pointer) {
                place++;
            }
            if (place == recipe.array_count && place < JOIN_MAX_ARRAYS && pointer &&
                footprint_is_private(parts, count, pointer)) {
                arrays[recipe.array_count++] = pointer;
            }
            recipe.arrays[k][p] = (uint8_t)(place < recipe.array_count ? place + 1 : 0);
        }
    }
    return recipe;
}

static void copy_arguments(struct payload *to, const struct launch_command *const *parts, const uintptr_t *arrays)
{
    const struct joined_description *joined = &to->description;
    const rq_parameter_info *next = joined->parameters;
    unsigned char *own = to->arguments + padded(joined->info.argument_size);
    for (uint32_t k = 0; k < joined->recipe.part_count; k++) {
        const rq_launch *part = &parts[k]->launch;
        memcpy(to->arguments + next++->offset, part->arguments, part->info->argument_size);
        to->parts[k] = *part;
        to->parts[k].arguments = memcpy(own, part->arguments, part->info->argument_size);
        own += padded(part->info->argument_size);
    }
    for (uint32_t k = 0; k < joined->recipe.array_count; k++) {
        memcpy(to->arguments + next++->offset, &arrays[k], sizeof *arrays);
    }
}

rq_status joined_command_create(const struct launch_command *const *parts, uint32_t count,
                                const struct launch_command *leader, struct recorded_command **out, rq_error *error)
{
    uintptr_t arrays[JOIN_MAX_ARRAYS] = {0};
    const struct join_recipe recipe = write_recipe(parts, count, arrays);
    struct joined_description measured;
    RQ_TRY(joins_describe(&recipe, &measured, error));
    size_t size = sizeof **out + sizeof(struct payload) + padded(measured.info.argument_size);
    for (uint32_t k = 0; k < count; k++) {
        size += padded(parts[k]->launch.info->argument_size);
    }
    struct recorded_command *made = aligned_alloc(RQ_MAX_ALIGNMENT, size);
    struct payload *payload = made ? (struct payload *)made->payload : NULL;
    if (!made || joins_describe(&recipe, &payload->description, error) != RQ_OK) {
        free(made);
        return out_of_memory(error, "a graph's command");
    }
    copy_arguments(payload, parts, arrays);

    made->command = (struct command){.kind = COMMAND_LAUNCH, .name = payload->description.title};
    struct launch_command *whole = &made->command.kernel;
    *whole = (struct launch_command){leader->launch, &payload->description.kernel, .parts = payload->parts,
                                     .part_count = count};
    whole->launch.info = &payload->description.info;
    whole->launch.kernel = NULL;
    whole->launch.arguments = payload->arguments;
    *out = made;
    return RQ_OK;
}

rq_status joined_command_compile(const rq_runner *runner, struct recorded_command *joined, uint32_t *compilations_left,
                                 rq_error *error)
{
    struct joined_description *description = &((struct payload *)joined->payload)->description;
    struct launch_command *whole = &joined->command.kernel;
    RQ_TRY(joins_compile(runner->device, &runner->settings, description, compilations_left, error));
    whole->parts = NULL;
    whole->launch.kernel = description->kernel.handle;
    rq_occupancy limits;
    RQ_TRY(device_occupancy(runner->device, whole->launch.kernel, whole->launch.grid.threads_per_block, 0, &limits,
                            error));
    if (limits.blocks_per_multiprocessor == 0) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "together they do not run in blocks of %d threads",
                       whole->launch.grid.threads_per_block);
    }
    return RQ_OK;
}
