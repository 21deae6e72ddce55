#include "report.h"

#include "arguments.h"
#include "finding.h"

#include <inttypes.h>
#include <string.h>

static const char *const verbs[] = {[RQ_WATCH_READ] = "read",
                                    [RQ_WATCH_WRITE] = "wrote",
                                    [RQ_WATCH_ATOMIC_READ] = "atomically read",
                                    [RQ_WATCH_ATOMIC] = "atomically updated"};

static rq_text name_line(const watch *whole, uint32_t number)
{
    const rq_watch_site *site = &whole->module->sites[number];
    rq_text line;
    snprintf(line.text, sizeof line.text, "%.200s:%" PRIu32, site->file, site->line);
    return line;
}

static rq_text name_place(const region *touched, const void *address)
{
    return touched->is_shared_memory ? memory_describe_shared(&touched->memory.fence, address)
                                     : memory_describe(&touched->memory, address);
}

/* ---- Stray accesses ---- */

/* An access that crosses or meets an end of the memory is named by the byte just beyond that end. */
static const void *wrong_byte(const fence *memory, const touch *made)
{
    const int64_t offset = fence_offset(memory, made->address);
    if (offset < 0 && made->size >= (size_t)-offset) {
        return memory->start - 1;
    }
    const bool crosses_end = (size_t)offset < memory->bytes && made->size > memory->bytes - (size_t)offset;
    return crosses_end ? memory->start + memory->bytes : made->address;
}

static rq_text name_stray_place(const watcher *own, const touch *made)
{
    void *address = made->address;
    region near = own->shared_memory;
    if (!near.memory.fence.pages || fence_compare(&near.memory.fence, address) != 0) {
        near.is_shared_memory = false;
    }
    if (near.is_shared_memory || memory_find(address, &near.memory)) {
        return name_place(&near, wrong_byte(&near.memory.fence, made));
    }
    rq_text place;
    snprintf(place.text, sizeof place.text, "address 0x%" PRIxPTR ", which is %s", (uintptr_t)address,
             memory_is_mapped(address) ? ORDINARY_MEMORY : "in no allocation");
    return place;
}

void report_stray(const watcher *own, const touch *made)
{
    const rq_launch *launch = own->whole->launch;
    finding_fail_device("kernel '%s' %s %s%s (%s)", launch->info->name, verbs[made->kind],
                        name_stray_place(own, made).text, arguments_name(launch, made->address).text,
                        name_line(own->whole, made->site).text);
}

/* ---- Races ---- */

static const char *kind_of_unit(const watch *whole)
{
    return whole->is_by_worker ? "worker" : whole->launch->info->rank == 0 ? "block" : "iteration";
}

/* Such as "iteration (2, 7)" or "thread 3 of block 0". */
static rq_text name_actor(const watch *whole, uint64_t unit, uint64_t thread)
{
    const rq_launch *launch = whole->launch;
    const int32_t rank = launch->info->rank;
    rq_text name;
    char *end = name.text;
    if (rank == 0 && thread != RQ_WATCH_ALL_THREADS) {
        end += sprintf(end, "thread %" PRIu64 " of ", thread);
    }
    if (rank == 0 || whole->is_by_worker) {
        sprintf(end, "%s %" PRIu64, kind_of_unit(whole), unit);
        return name;
    }
    end = stpcpy(end, rank > 1 ? "iteration (" : "iteration ");
    for (rq_index d = 0, inner = launch->count; d < rank; d++) {
        inner /= launch->extent[d];
        end += sprintf(end, "%s%" PRId64, d > 0 ? ", " : "",
                       launch->begin[d] + (rq_index)unit / inner % launch->extent[d]);
    }
    stpcpy(end, rank > 1 ? ")" : "");
    return name;
}

/* A mark that stands for several accesses names only one, which may be the actor's own. */
static rq_text name_other(const watcher *own, mark other)
{
    if (other.unit != own->self.unit || (!other.other_units && other.thread != own->self.thread)) {
        return name_actor(own->whole, other.unit, other.thread);
    }
    rq_text name;
    snprintf(name.text, sizeof name.text, "another %s", other.other_units ? kind_of_unit(own->whole) : "thread");
    return name;
}

void report_race(const watcher *own, const region *touched, const touch *made, const race *found)
{
    const watch *whole = own->whole;
    const void *address = found->address;
    finding_fail_device("kernel '%s' has a race on %s: %s %s it (%s), and %s %s it (%s)%s", whole->launch->info->name,
                        name_place(touched, address).text, name_other(own, found->earlier).text, verbs[found->kind],
                        name_line(whole, found->earlier.site).text,
                        name_actor(whole, own->self.unit, own->self.thread).text, verbs[made->kind],
                        name_line(whole, made->site).text, arguments_name(whole->launch, address).text);
}

/* ---- Array sums ---- */

void report_race_with_sum(const watcher *own, const region *touched, const touch *made, const rq_parameter_info *sum)
{
    const watch *whole = own->whole;
    finding_fail_device("kernel '%s' has a race on %s: %s %s it (%s), and the array sum '%s' may add to it at any time",
                        whole->launch->info->name, name_place(touched, made->address).text,
                        name_actor(whole, own->self.unit, own->self.thread).text, verbs[made->kind],
                        name_line(whole, made->site).text, sum->name);
}

void report_missed_sum(const watcher *own, uint32_t site, const void *items, rq_index length, rq_index index)
{
    const rq_launch *launch = own->whole->launch;
    const rq_parameter_info *sum = launch->info->parameters;
    while (!(sum->flags & RQ_PARAMETER_IS_ARRAY_SUM) || rq_array_in(launch->arguments, sum).items != items ||
           rq_array_in(launch->arguments, sum).length != length) {
        sum++;
    }
    allocation memory;
    const bool has_allocation = length > 0 && memory_find(items, &memory);
    finding_fail_device("kernel '%s' added to item %" PRId64 " of the array sum '%s', which has %" PRId64
                        " items%s%s (%s)",
                        launch->info->name, index, sum->name, length, has_allocation ? " in " : "",
                        has_allocation ? memory_describe(&memory, items).text : "", name_line(own->whole, site).text);
}
