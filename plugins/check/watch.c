#include "watch.h"

#include "arguments.h"
#include "fault.h"
#include "finding.h"
#include "module.h"
#include "report.h"
#include "tables.h"

#include <limits.h>
#include <search.h>
#include <stdatomic.h>
#include <string.h>

/* The initial-exec model spares each hook a call. */
static _Thread_local watcher *current __attribute__((tls_model("initial-exec")));

static bool fail_for_memory(const watch *whole)
{
    finding_fail_device("kernel '%s': no memory to watch it", whole->launch->info->name);
    return false;
}

static watcher *enter_hook(void)
{
    watcher *own = current;
    if (own->is_cooperative) {
        if (finding_device_status(NULL) != RQ_OK) {
            fault_abandon(); /* It might spin for ever on the block that failed. */
        }
        pthread_mutex_lock(&own->whole->lock);
    }
    return own;
}

static void leave_hook(const watcher *own)
{
    if (own->is_cooperative) {
        pthread_mutex_unlock(&own->whole->lock);
    }
}

/* ---- Regions ---- */

static inline bool holds(const region *asked, const void *address, size_t size)
{
    const size_t offset = (uintptr_t)address - (uintptr_t)asked->memory.fence.start, bytes = asked->memory.fence.bytes;
    return offset < bytes && size <= bytes - offset;
}

static bool add_pages(region *added, shadow *marks)
{
    const fence *memory = &added->memory.fence;
    shadow_page *pages = calloc(memory->bytes / SHADOW_PAGE_BYTES + 1, sizeof *pages);
    added->marked = (marked_memory){memory->start, pages, marks};
    return pages != NULL;
}

static int compare_regions(const void *probe, const void *member)
{
    return fence_compare(&((const region *)member)->memory.fence, ((const region *)probe)->memory.fence.start);
}

static void destroy_region(void *destroyed)
{
    free(((region *)destroyed)->marked.pages);
    free(destroyed);
}

/* The region of a touch that lies in memory which a GPU would have. Otherwise NULL, and the device has failed. */
static const region *find_region(const watcher *own, const touch *made)
{
    static const region constants = {.risks = 0};
    watch *whole = own->whole;
    if (holds(&own->shared_memory, made->address, made->size)) {
        return &own->shared_memory;
    }
    region wanted = {.memory.fence.start = made->address};
    region *const *node = tfind(&wanted, &whole->regions, compare_regions);
    if (node && holds(*node, made->address, made->size)) {
        return *node;
    }
    if (module_holds((uintptr_t)made->address)) {
        return &constants;
    }
    if (!memory_find(wanted.memory.fence.start, &wanted.memory) || wanted.memory.freed || wanted.memory.is_pooled ||
        !holds(&wanted, made->address, made->size)) {
        report_stray(own, made);
        return NULL;
    }
    region *added = malloc(sizeof *added);
    if (added) {
        *added = wanted;
        added->holds_array_sum =
            arguments_find_sum(whole->launch, wanted.memory.fence.start, wanted.memory.fence.bytes);
        added->risks = arguments_risks(whole->launch, &wanted.memory.fence);
        if (add_pages(added, &whole->marks) && tsearch(added, &whole->regions, compare_regions)) {
            return added;
        }
        destroy_region(added);
    }
    fail_for_memory(whole);
    return NULL;
}

/* ---- Accesses ---- */

static void forget_marks(const watch *whole, shadow *marks)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_warned)) {
        check_core->log(RQ_LOG_WARNING,
                        "check: kernel '%s' touches more places than %zu MiB can keep track of, so a race between "
                        "iterations that run far apart may be missed: try a smaller problem",
                        whole->launch->info->name, marks->bytes >> 20);
    }
    shadow_clear(marks);
}

static bool mark_region(watcher *own, const region *touched, const touch *made)
{
    const bool is_shared = touched->is_shared_memory;
    const uint64_t horizon = is_shared ? own->self.phase_start : own->self.round_start;
    race found;
    const race_outcome outcome = race_mark(&own->self, &touched->marked, made, horizon,
                                           is_shared ? own->is_host_only : own->self.is_serial, &found);
    if (outcome == RACE_NO_ROOM) {
        forget_marks(own->whole, touched->marked.marks);
    } else if (outcome == RACE_FOUND) {
        report_race(own, touched, made, &found);
    }
    return outcome != RACE_FOUND;
}

/* Another block may compare its own store with this one before the kernel has come to make it. */
static void store_ahead(const touch *made)
{
    const rq_watch_value *value = made->value;
    if (value->repeats) {
        memset(made->address, *(const unsigned char *)value->bytes, made->size);
    } else if (value->bytes) {
        memmove(made->address, value->bytes, made->size);
    }
}

static void go_serial(watcher *own)
{
    own->is_host_only = own->self.is_serial = true;
}

/* Returns false if the device has failed. */
static bool judge(watcher *own, const region *touched, const touch *made)
{
    if (touched->holds_array_sum && (made->kind == RQ_WATCH_READ || made->kind == RQ_WATCH_WRITE)) {
        const rq_parameter_info *sum = arguments_find_sum(own->whole->launch, made->address, made->size);
        if (sum) {
            report_race_with_sum(own, touched, made, sum);
            return false;
        }
    }
    if (own->self.thread == RQ_WATCH_ALL_THREADS && made->kind != RQ_WATCH_READ) {
        go_serial(own);
    }
    if (!mark_region(own, touched, made)) {
        return false;
    }
    if (made->kind == RQ_WATCH_ATOMIC || made->kind == RQ_WATCH_ATOMIC_READ) {
        actor_use_atomic(&own->self, (uintptr_t)made->address, made->kind == RQ_WATCH_ATOMIC);
    } else if (made->value && own->is_cooperative) {
        store_ahead(made);
    }
    return true;
}

/* `touched` is NULL if the site was last in another region. */
static void follow(const region *touched, touch *made)
{
    watcher *own = enter_hook();
    const region **recent = &own->recent[made->site % WATCH_RECENT_REGIONS];
    made->site = made->site ? made->site : own->caller;
    if (!touched) {
        touched = find_region(own, made);
        *recent = touched ? touched : *recent;
    }
    const bool goes_on = touched && (!(touched->risks >> made->kind & 1) || judge(own, touched, made));
    leave_hook(own);
    if (!goes_on) {
        fault_break();
    }
}

/* Most accesses are settled here: to an array that cannot race, or to the kernel's own variables. */
static inline void notice(uint32_t site, rq_watch_kind kind, void *address, size_t size, const rq_watch_value *value)
{
    const watcher *own = current;
    const region *touched = own->recent[site % WATCH_RECENT_REGIONS];
    const uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (holds(touched, address, size)) {
        if (touched->risks >> kind & 1) {
            follow(touched, &(touch){kind, site, address, size, value});
        }
    } else if ((uintptr_t)address - frame >= own->stack_top - frame && size > 0) {
        follow(NULL, &(touch){kind, site, address, size, value});
    }
}

static void touch_memory(uint32_t site, rq_watch_kind kind, void *address, size_t size)
{
    notice(site, kind, address, size, NULL);
}

static void store_value(uint32_t site, void *address, size_t size, const rq_watch_value *value)
{
    notice(site, RQ_WATCH_WRITE, address, size, value);
}

static void miss_array_sum(uint32_t site, const void *items, rq_index length, rq_index index)
{
    report_missed_sum(current, site, items, length, index);
    fault_break();
}

static void call_library(uint32_t site)
{
    current->caller = site;
}

/* ---- Turns ---- */

static void start_iteration(int lane, const rq_index *indices)
{
    watcher *own = enter_hook();
    const rq_launch *launch = own->whole->launch;
    const int32_t rank = launch->info->rank;
    if (own->whole->is_by_worker) {
        own->self.unit = (uint64_t)(own->chunk->first_worker + lane);
    } else {
        rq_index unit = rank == 0 ? indices[0] : 0;
        for (int32_t d = 0; d < rank; d++) {
            unit = unit * launch->extent[d] + (indices[d] - launch->begin[d]);
        }
        actor_start_unit(&own->self, (uint64_t)unit);
    }
    if (rank == 0) {
        own->is_host_only = launch->threads_per_block == 1;
        own->self.is_serial = own->is_host_only || own->whole->is_by_worker;
        actor_start_thread(&own->self, RQ_WATCH_ALL_THREADS);
        actor_pass_barrier(&own->self);
    }
    leave_hook(own);
}

static void start_hook(rq_index worker)
{
    current->self.unit = (uint64_t)worker;
}

static void start_thread(rq_index thread)
{
    watcher *own = enter_hook();
    actor_start_thread(&own->self, (uint32_t)thread);
    leave_hook(own);
}

static void pass_barrier(void)
{
    watcher *own = enter_hook();
    actor_pass_barrier(&own->self);
    leave_hook(own);
}

static void pass_fence(void)
{
    watcher *own = enter_hook();
    actor_pass_fence(&own->self);
    leave_hook(own);
}

static void go_host_only(void)
{
    go_serial(current);
}

const rq_watch_hooks watch_hooks = {
    .start_iteration = start_iteration,
    .start_hook = start_hook,
    .start_thread = start_thread,
    .pass_barrier = pass_barrier,
    .pass_fence = pass_fence,
    .go_host_only = go_host_only,
    .call_library = call_library,
    .touch = touch_memory,
    .store = store_value,
    .miss_array_sum = miss_array_sum,
};

/* ---- Launches and their threads ---- */

bool watch_begin(watch *whole, const rq_launch *launch, const rq_watch_module *module)
{
    *whole = (watch){.launch = launch,
                     .module = module,
                     .is_by_worker = rq_has_own_hooks(launch->info),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .marks.limit = memory_for_marks()};
    return timeline_create(&whole->line, module && module->has_fences) || fail_for_memory(whole);
}

void watch_end(watch *whole)
{
    shadow_clear(&whole->marks);
    tdestroy(whole->regions, destroy_region);
    timeline_destroy(&whole->line);
    pthread_mutex_destroy(&whole->lock);
}

void watch_start_round(watch *whole)
{
    timeline_start_round(&whole->line);
}

bool watch_enter(watcher *own, watch *whole, const rq_host_chunk *chunk, const fence *shared_memory)
{
    *own = (watcher){.whole = whole,
                     .chunk = chunk,
                     .is_cooperative = whole->launch->cooperative,
                     .stack_top = (uintptr_t)__builtin_frame_address(0),
                     .shared_memory = {.memory.fence = *shared_memory, .is_shared_memory = true, .risks = UINT_MAX},
                     .shared_marks.limit = whole->marks.limit};
    for (size_t k = 0; k < WATCH_RECENT_REGIONS; k++) {
        own->recent[k] = &own->shared_memory;
    }
    current = own;
    pthread_mutex_lock(&whole->lock);
    const bool has_actor = actor_create(&own->self, &whole->line);
    pthread_mutex_unlock(&whole->lock);
    return (has_actor && (!shared_memory->bytes || add_pages(&own->shared_memory, &own->shared_marks))) ||
           fail_for_memory(whole);
}

void watch_leave(watcher *own)
{
    current = NULL;
    shadow_clear(&own->shared_marks);
    free(own->shared_memory.marked.pages);
    actor_destroy(&own->self);
}
