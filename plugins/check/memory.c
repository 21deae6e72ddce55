/* The allocations, each in a fence. The lock guards their table, their counts, the quarantine and page protection. */
#include "memory.h"

#include "cgroup.h"
#include "finding.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define ALLOCATION_ALIGNMENT 256

/* How many freed allocations keep their addresses, so that a use after free is named. */
#define QUARANTINE_LENGTH 256

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *allocations; /* A tsearch tree, by address. */
static uint64_t allocation_count, allocated_bytes;
static uint64_t capacity; /* When the device was opened. */
static allocation *quarantine[QUARANTINE_LENGTH];
static size_t quarantine_next;

/*
 * A protection key opens device memory to one thread. Without one (-1), page protection opens it to the whole process
 * for as long as any thread is the device.
 */
static int protection_key = -1;
static int threads_in_device;
static _Thread_local bool is_device;

/* ---- The table ---- */

/* Fences never overlap, so a probe whose `start` is any address in one finds it. */
static int compare_allocations(const void *probe, const void *member)
{
    return fence_compare(&((const allocation *)member)->fence, ((const allocation *)probe)->fence.start);
}

static int compare_address(const void *address, const void *member)
{
    return fence_compare(&((const allocation *)member)->fence, address);
}

static allocation *look_up(const void *address)
{
    allocation *const *node = tfind(address, &allocations, compare_address);
    return node ? *node : NULL;
}

static bool look_up_and_unlock(const void *address, allocation *out)
{
    const allocation *found = look_up(address);
    if (found) {
        *out = *found;
    }
    pthread_mutex_unlock(&lock);
    return found != NULL;
}

bool memory_find(const void *address, allocation *out)
{
    pthread_mutex_lock(&lock);
    return look_up_and_unlock(address, out);
}

bool memory_find_after_fault(const void *address, allocation *out)
{
    const struct timespec millisecond = {.tv_nsec = 1000000};
    for (int attempt = 0; attempt < 1000; attempt++) {
        if (pthread_mutex_trylock(&lock) == 0) {
            return look_up_and_unlock(address, out);
        }
        nanosleep(&millisecond, NULL);
    }
    return false;
}

const void *memory_find_damage(const void *address, allocation *out)
{
    pthread_mutex_lock(&lock);
    const allocation *found = look_up(address);
    const void *damage = found && !found->freed && !found->is_pooled ? fence_find_damage(&found->fence) : NULL;
    if (damage) {
        *out = *found;
    }
    pthread_mutex_unlock(&lock);
    return damage;
}

rq_text memory_describe(const allocation *memory, const void *address)
{
    static const char *const kinds[] = {"device", "pinned", "unified"};
    char name[160];
    snprintf(name, sizeof name, "allocation %" PRIu64 " (%zu bytes of %s memory at %p)%s", memory->number,
             memory->fence.bytes, kinds[memory->kind], (void *)memory->fence.start,
             memory->freed || memory->is_pooled ? " after it was freed" : "");
    return fence_describe(&memory->fence, name, address);
}

rq_text memory_describe_shared(const fence *memory, const void *address)
{
    char name[80];
    snprintf(name, sizeof name, "its block's shared memory (%zu bytes)", memory->bytes);
    return fence_describe(memory, name, address);
}

bool memory_is_mapped(void *address)
{
    unsigned char is_resident;
    return mincore((char *)address - (uintptr_t)address % (uintptr_t)sysconf(_SC_PAGESIZE), 1, &is_resident) == 0;
}

rq_memory_kind memory_pointer_kind(rq_device *device, const void *pointer)
{
    (void)device;
    allocation found;
    return memory_find(pointer, &found) && !found.freed ? found.kind : RQ_MEMORY_ORDINARY;
}

/* ---- Keeping the host out ---- */

static bool protect(const allocation *memory)
{
    const fence *place = &memory->fence;
    if (memory->kind != RQ_MEMORY_DEVICE || memory->freed || memory->is_pooled) {
        return true;
    }
    if (protection_key >= 0) {
        return pkey_mprotect(place->pages, place->page_bytes, PROT_READ | PROT_WRITE, protection_key) == 0;
    }
    return mprotect(place->pages, place->page_bytes, threads_in_device ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
}

static void fail_to_protect(void)
{
    finding_fail_device("cannot change the protection of device memory: %s; try a higher vm.max_map_count",
                        strerror(errno));
}

static void protect_node(const void *node, VISIT visit, int depth)
{
    (void)depth;
    if ((visit == postorder || visit == leaf) && !protect(*(allocation *const *)node)) {
        fail_to_protect();
    }
}

static void become_device(bool wanted)
{
    if (is_device == wanted) {
        return;
    }
    is_device = wanted;
    if (protection_key >= 0) {
        pkey_set(protection_key, wanted ? 0 : PKEY_DISABLE_ACCESS);
        return;
    }
    pthread_mutex_lock(&lock);
    threads_in_device += wanted ? 1 : -1;
    if (threads_in_device == (wanted ? 1 : 0)) {
        twalk(allocations, protect_node);
    }
    pthread_mutex_unlock(&lock);
}

void memory_enter_device(void)
{
    become_device(true);
}

void memory_leave_device(void)
{
    become_device(false);
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&lock);
}

static void after_fork_in_child(void)
{
    if (threads_in_device) {
        threads_in_device = 0;
        twalk(allocations, protect_node);
    }
    pthread_mutex_unlock(&lock);
}

rq_status memory_start(const rq_core_services *core, rq_error *error)
{
    if (pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) != 0) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for the fork handlers");
    }
    capacity = memory_capacity();
    protection_key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
    if (protection_key < 0) {
        core->log(RQ_LOG_INFO, "check: no protection key (%s): other threads can touch device memory during a command",
                  strerror(errno));
    }
    return RQ_OK;
}

/* ---- The pool's blocks, which keep their contents since a graph's next replay may need them ---- */

static void set_pooled(allocation *memory, bool is_pooled)
{
    const fence *place = &memory->fence;
    memory->is_pooled = is_pooled;
    if (mprotect(place->pages, place->page_bytes, is_pooled ? PROT_NONE : PROT_READ | PROT_WRITE) != 0 ||
        !protect(memory)) {
        fail_to_protect();
    }
}

bool memory_plan_pooling(void *pointer, bool is_pooled)
{
    pthread_mutex_lock(&lock);
    allocation *memory = look_up(pointer);
    memory->will_be_pooled = is_pooled && !memory->is_exempt;
    const bool follows_other = memory->poolings++ > 0;
    pthread_mutex_unlock(&lock);
    return follows_other;
}

void memory_finish_pooling(void *pointer, bool is_pooled)
{
    pthread_mutex_lock(&lock);
    allocation *memory = look_up(pointer);
    memory->poolings--;
    if (memory->is_pooled != is_pooled && !memory->is_exempt) {
        set_pooled(memory, is_pooled);
    }
    pthread_mutex_unlock(&lock);
}

void memory_exempt_from_pooling(void *pointer)
{
    pthread_mutex_lock(&lock);
    allocation *memory = look_up(pointer);
    memory->is_exempt = true;
    memory->will_be_pooled = false;
    set_pooled(memory, false);
    pthread_mutex_unlock(&lock);
}

/* ---- Allocating ---- */

/* Poison makes every page real, so half of the process's memory is left to the host. */
uint64_t memory_capacity(void)
{
    return cgroup_own_memory().total / 2;
}

size_t memory_for_marks(void)
{
    return capacity / 2;
}

static uint64_t unallocated_bytes(void)
{
    pthread_mutex_lock(&lock);
    const uint64_t bytes = capacity > allocated_bytes ? capacity - allocated_bytes : 0;
    pthread_mutex_unlock(&lock);
    return bytes;
}

rq_status memory_free_bytes(rq_device *device, uint64_t *bytes, rq_error *error)
{
    (void)device, (void)error;
    const uint64_t unallocated = unallocated_bytes(), unused = cgroup_own_memory().free;
    *bytes = unallocated < unused ? unallocated : unused;
    return RQ_OK;
}

static void forget(allocation *memory)
{
    if (memory) {
        tdelete(memory, &allocations, compare_allocations);
        fence_destroy(&memory->fence);
        free(memory);
    }
}

/* The freed allocations may be all that stands between the process and its limit on addresses or mappings. */
static void empty_quarantine(void)
{
    for (size_t k = 0; k < QUARANTINE_LENGTH; k++) {
        forget(quarantine[k]);
        quarantine[k] = NULL;
    }
}

static allocation *create_allocation(rq_memory_kind kind, size_t bytes)
{
    allocation *memory = malloc(sizeof *memory);
    if (!memory) {
        return NULL;
    }
    *memory = (allocation){.kind = kind, .number = allocation_count + 1};
    if (!fence_create(bytes, ALLOCATION_ALIGNMENT, memory->number, &memory->fence)) {
        free(memory);
        return NULL;
    }
    if (!protect(memory) || !tsearch(memory, &allocations, compare_allocations)) {
        forget(memory);
        return NULL;
    }
    allocation_count++;
    allocated_bytes += bytes;
    return memory;
}

rq_status memory_allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error)
{
    (void)device;
    const uint64_t available = unallocated_bytes();
    if (bytes > available) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "cannot allocate %zu bytes: %" PRIu64 " are free", bytes,
                       available);
    }

    pthread_mutex_lock(&lock);
    const allocation *memory = create_allocation(kind, bytes);
    if (!memory) {
        empty_quarantine();
        memory = create_allocation(kind, bytes);
    }
    pthread_mutex_unlock(&lock);
    if (!memory) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY,
                       "cannot map %zu bytes between guard pages; each allocation takes two of vm.max_map_count",
                       bytes);
    }
    *out = memory->fence.start;
    return RQ_OK;
}

/* The last chance to see an overrun by the host, or by a kernel that found the pointer in memory. */
static void inspect_before_freeing(const allocation *memory)
{
    const fence *place = &memory->fence;
    const int key = protection_key >= 0 ? 0 : -1;
    if (pkey_mprotect(place->pages, place->page_bytes, PROT_READ, key) != 0) {
        return;
    }
    const void *damage = fence_find_damage(place);
    if (damage) {
        finding_fail_device("something wrote %s; this was seen when it was freed",
                            memory_describe(memory, damage).text);
    }
}

void memory_deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes)
{
    (void)device, (void)kind, (void)bytes;
    pthread_mutex_lock(&lock);
    allocation *memory = look_up(pointer);
    inspect_before_freeing(memory);
    memory->freed = true;
    allocated_bytes -= memory->fence.bytes;
    if (fence_retire(&memory->fence)) {
        forget(quarantine[quarantine_next]);
        quarantine[quarantine_next] = memory;
        quarantine_next = (quarantine_next + 1) % QUARANTINE_LENGTH;
    } else {
        forget(memory);
    }
    pthread_mutex_unlock(&lock);
}
