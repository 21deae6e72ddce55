/*
 * A pointer that may be used at any index counts as all of memory, and not as its allocation: programs that count from
 * 1, or by a global index, pass pointers that lie in another.
 */
#include "footprint.h"

#include "support/text.h"

#include <string.h>

__extension__ typedef __int128 address; /* No sum of a pointer, an index times a size, and an offset overflows it. */

/* One way in which a launch touches memory. */
struct use {
    address first, end; /* It is empty if they are equal. */
    uint32_t own_size;  /* Unless it is 0, each iteration touches only so many bytes, next to its neighbours'. */
    bool writes, is_result;
};

enum way {
    READING,
    WRITING,
    WAYS
};

static struct use anywhere(bool happens, enum way way)
{
    return (struct use){0, happens ? (address)UINT64_MAX + 1 : 0, .writes = way == WRITING};
}

static struct use over_span(const rq_launch *launch, uintptr_t pointer, module_span span, enum way way)
{
    const address first = pointer + (address)launch->begin[0] * span.stride + span.low;
    const address end = first + (address)(launch->count - 1) * span.stride + ((address)span.high - span.low);
    if (first < 0 || end > UINT64_MAX) { /* A pointer that is far out of its array may wrap around into it. */
        return anywhere(true, way);
    }
    const bool is_own = (address)span.high - span.low == span.stride;
    return (struct use){first, end, is_own ? span.stride : 0, way == WRITING, false};
}

static struct use use_of_pointer(const rq_launch *launch, uintptr_t pointer, const module_parameter_details *details,
                                 enum way way)
{
    const uint32_t any = MODULE_ACCESS_ATOMIC | (way == WRITING ? MODULE_ACCESS_WRITES_ANY : MODULE_ACCESS_READS_ANY);
    const uint32_t own = way == WRITING ? MODULE_ACCESS_WRITES_OWN : MODULE_ACCESS_READS_OWN;
    if (way == READING && (details->access & any) && details->reads.low < details->reads.high) {
        return over_span(launch, pointer, details->reads, way);
    }
    if ((details->access & (any | own)) == own && details->item_size > 0 && details->item_size <= INT32_MAX) {
        return over_span(launch, pointer, (module_span){details->item_size, 0, (int32_t)details->item_size}, way);
    }
    return anywhere(details->access & (any | own), way);
}

/* The uses are numbered through the parameters, and then through what the kernel reaches in other ways. */
static uint32_t count_uses(const struct launch_command *command)
{
    return (command->launch.info->parameter_count + 1) * WAYS;
}

static const char *name_of_use(const struct launch_command *command, uint32_t number)
{
    const rq_kernel_info *info = command->launch.info;
    return number / WAYS < info->parameter_count ? info->parameters[number / WAYS].name : NULL;
}

static uintptr_t word_of(const rq_launch *launch, const rq_parameter_info *parameter)
{
    uintptr_t word;
    memcpy(&word, (const char *)launch->arguments + parameter->offset, sizeof word);
    return word;
}

uintptr_t footprint_pointer(const rq_launch *launch, uint32_t parameter)
{
    const rq_kernel_info *info = launch->info;
    const bool is_pointer =
        parameter < info->parameter_count && info->parameters[parameter].kind == RQ_PARAMETER_POINTER;
    return is_pointer ? word_of(launch, &info->parameters[parameter]) : 0;
}

static struct use use_at(const struct launch_command *command, uint32_t number)
{
    const rq_launch *launch = &command->launch;
    const module_kernel_details *details = command->loaded->details;
    const enum way way = number % WAYS;
    if (number / WAYS == launch->info->parameter_count) {
        return anywhere(
            details->effects & (way == WRITING ? MODULE_EFFECT_WRITES_ELSEWHERE : MODULE_EFFECT_READS_ELSEWHERE), way);
    }
    const rq_parameter_info *parameter = &launch->info->parameters[number / WAYS];
    const bool is_result = parameter->kind == RQ_PARAMETER_REDUCER && way == WRITING;
    if (!is_result && parameter->kind != RQ_PARAMETER_POINTER) {
        return anywhere(false, way);
    }
    const uintptr_t pointer = word_of(launch, parameter);
    return is_result ? (struct use){pointer, (address)pointer + parameter->item_size, 0, true, true}
                     : use_of_pointer(launch, pointer, &details->parameters[number / WAYS], way);
}

static bool overlap_with_a_write(struct use one, struct use other)
{
    return one.first < one.end && other.first < other.end && one.first < other.end && other.first < one.end &&
           (one.writes || other.writes);
}

/* ---- Order ---- */

/* A result is stored after all the iterations of both, which is late enough for the later launch's own. */
static bool uses_clash(struct use earlier, struct use later)
{
    const bool in_step = earlier.own_size > 0 && earlier.own_size == later.own_size && earlier.first == later.first;
    return overlap_with_a_write(earlier, later) && !in_step && (!later.is_result || earlier.is_result);
}

bool footprints_clash(const struct launch_command *earlier, const struct launch_command *later, struct clash *found)
{
    for (uint32_t k = 0; k < count_uses(earlier); k++) {
        const struct use one = use_at(earlier, k);
        for (uint32_t m = 0; one.first < one.end && m < count_uses(later); m++) {
            if (uses_clash(one, use_at(later, m))) {
                *found = (struct clash){name_of_use(earlier, k), name_of_use(later, m)};
                return true;
            }
        }
    }
    return false;
}

/* ---- Aliases ---- */

/* One use of one launch. */
struct user {
    const struct launch_command *command;
    uint32_t number;
};

/* NULL for a use that is no pointer parameter's. */
static const module_parameter_details *pointer_details(struct user of)
{
    return footprint_pointer(&of.command->launch, of.number / WAYS)
               ? &of.command->loaded->details->parameters[of.number / WAYS]
               : NULL;
}

static bool is_restricted(const module_parameter_details *pointer)
{
    return pointer && pointer->type && text_ends_with(pointer->type, "restrict");
}

/* Whether the first, which is a pointer's, may be taken for `restrict` in spite of the second. */
static bool tolerates(struct user own, struct user other)
{
    const struct use mine = use_at(own.command, own.number), theirs = use_at(other.command, other.number);
    const module_parameter_details *one = pointer_details(own), *another = pointer_details(other);
    if (one == another && own.command == other.command) {
        return true;
    }
    if (!overlap_with_a_write(mine, theirs) || (theirs.is_result && !mine.writes)) {
        return true;
    }
    if (footprint_pointer(&own.command->launch, own.number / WAYS) ==
        footprint_pointer(&other.command->launch, other.number / WAYS)) {
        return another && one->type_class != MODULE_CLASS_OTHER && one->type_class != MODULE_CLASS_VOID &&
               one->type_class == another->type_class && one->type_size == another->type_size;
    }
    return own.command == other.command && !theirs.is_result && (is_restricted(one) || is_restricted(another));
}

static bool tolerates_all(struct user own, const struct launch_command *const *launches, uint32_t count)
{
    for (uint32_t k = 0; k < count; k++) {
        for (uint32_t number = 0; number < count_uses(launches[k]); number++) {
            if (!tolerates(own, (struct user){launches[k], number})) {
                return false;
            }
        }
    }
    return true;
}

bool footprint_is_private(const struct launch_command *const *launches, uint32_t count, uintptr_t pointer)
{
    for (uint32_t k = 0; k < count; k++) {
        for (uint32_t number = 0; number < count_uses(launches[k]); number++) {
            if (footprint_pointer(&launches[k]->launch, number / WAYS) == pointer &&
                !tolerates_all((struct user){launches[k], number}, launches, count)) {
                return false;
            }
        }
    }
    return true;
}
