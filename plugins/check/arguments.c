#include "arguments.h"

#include "finding.h"
#include "kernel.h"
#include "memory.h"

#include <string.h>

static char *word_at(const rq_launch *launch, const rq_parameter_info *parameter, size_t index)
{
    char *word;
    memcpy(&word, (const char *)launch->arguments + parameter->offset + index * sizeof word, sizeof word);
    return word;
}

/* How many words of a parameter may be pointers. The members of a struct are not described, so any of them may. */
static size_t word_count(const rq_parameter_info *parameter)
{
    const bool holds_pointers = parameter->kind != RQ_PARAMETER_LOCAL && parameter->alignment >= _Alignof(void *);
    return holds_pointers ? parameter->size / sizeof(void *) : 0;
}

static bool is_sum(const rq_parameter_info *parameter)
{
    return parameter->flags & RQ_PARAMETER_IS_ARRAY_SUM;
}

const rq_parameter_info *arguments_find_sum(const rq_launch *launch, const void *start, size_t bytes)
{
    for (uint32_t k = 0; k < launch->info->parameter_count; k++) {
        const rq_parameter_info *parameter = &launch->info->parameters[k];
        const rq_array array = is_sum(parameter) ? rq_array_in(launch->arguments, parameter) : (rq_array){0};
        const uintptr_t first = (uintptr_t)array.items, end = first + (size_t)array.length * parameter->item_size;
        if (first < end && (uintptr_t)start < end && first < (uintptr_t)start + bytes) {
            return parameter;
        }
    }
    return NULL;
}

rq_status arguments_check_span(const char *user, const void *start, size_t bytes, rq_error *error)
{
    allocation memory;
    if (!memory_find(start, &memory)) {
        return RQ_OK;
    }
    const int64_t offset = fence_offset(&memory.fence, start);
    const void *wrong = start;
    if (!memory.freed && offset >= 0 && (size_t)offset < memory.fence.bytes) {
        if (bytes <= memory.fence.bytes - (size_t)offset) {
            return RQ_OK;
        }
        wrong = memory.fence.start + memory.fence.bytes;
    }
    return finding_refuse(error, "%s %s", user, memory_describe(&memory, wrong).text);
}

/* A pointer that is just outside its allocation, or in no memory at all, does no harm until the kernel follows it. */
static rq_status check_pointer(const rq_launch *launch, const rq_parameter_info *parameter, rq_error *error)
{
    char *pointer = word_at(launch, parameter, 0);
    allocation memory;
    if (memory_find(pointer, &memory)) {
        memory.freed |= memory.will_be_pooled; /* The launch comes after the commands that have been issued. */
        return memory.freed ? finding_refuse(error, "kernel '%s': parameter '%s' points to %s", launch->info->name,
                                             parameter->name, memory_describe(&memory, pointer).text)
                            : RQ_OK;
    }
    if (pointer && memory_is_mapped(pointer)) {
        return finding_refuse(error, "kernel '%s': parameter '%s' (%p) points to " ORDINARY_MEMORY, launch->info->name,
                              parameter->name, (void *)pointer);
    }
    return RQ_OK;
}

rq_status arguments_check_launch(const rq_launch *launch, rq_error *error)
{
    for (uint32_t k = 0; k < launch->info->parameter_count; k++) {
        const rq_parameter_info *parameter = &launch->info->parameters[k];
        if (parameter->kind == RQ_PARAMETER_POINTER ||
            (is_sum(parameter) && rq_array_in(launch->arguments, parameter).length > 0)) {
            RQ_TRY(check_pointer(launch, parameter, error));
        } else if (parameter->kind == RQ_PARAMETER_REDUCER) {
            char user[256];
            snprintf(user, sizeof user, "kernel '%s': the result of '%s' goes to", launch->info->name, parameter->name);
            RQ_TRY(arguments_check_span(user, word_at(launch, parameter, 0), parameter->item_size, error));
        }
    }
    return RQ_OK;
}

bool arguments_are_whole(const rq_launch *launch, bool has_run)
{
    for (uint32_t k = 0; k < launch->info->parameter_count; k++) {
        const rq_parameter_info *parameter = &launch->info->parameters[k];
        for (size_t word = 0; word < word_count(parameter); word++) {
            allocation memory;
            const void *damage = memory_find_damage(word_at(launch, parameter, word), &memory);
            if (damage) {
                finding_fail_device("%skernel '%s'%s wrote %s%s", has_run ? "" : "before ", launch->info->name,
                                    has_run ? "" : " ran, something", memory_describe(&memory, damage).text,
                                    arguments_name(launch, damage).text);
                return false;
            }
        }
    }
    return true;
}

unsigned arguments_risks(const rq_launch *launch, const fence *memory)
{
    const unsigned all = (1U << RQ_WATCH_KINDS) - 1;
    const char *uses = launch->kernel->uses;
    if (!uses || arguments_find_sum(launch, memory->start, memory->bytes)) {
        return all;
    }
    size_t users = 0, readers = 0, owners = 0;
    for (uint32_t k = 0; k < launch->info->parameter_count; k++) {
        const rq_parameter_info *parameter = &launch->info->parameters[k];
        if (parameter->kind == RQ_PARAMETER_POINTER && fence_compare(memory, word_at(launch, parameter, 0)) == 0) {
            users++;
            readers += uses[k] == RQ_WATCH_ONLY_READS;
            owners += uses[k] == RQ_WATCH_OWN_ITEM;
        }
    }
    if (readers == users) {
        return all & ~(1U << RQ_WATCH_READ);
    }
    return users == 1 && owners == 1 ? 0 : all;
}

rq_text arguments_name(const rq_launch *launch, const void *address)
{
    rq_text remark = {""};
    allocation memory;
    if (!memory_find(address, &memory)) {
        return remark;
    }
    for (uint32_t k = 0; k < launch->info->parameter_count; k++) {
        const rq_parameter_info *parameter = &launch->info->parameters[k];
        for (size_t word = 0; word < word_count(parameter); word++) {
            if (fence_compare(&memory.fence, word_at(launch, parameter, word)) == 0) {
                snprintf(remark.text, sizeof remark.text, "; it was passed as parameter '%s'", parameter->name);
                return remark;
            }
        }
    }
    return remark;
}
