/* Memory. All kinds are the same here. Nothing touches a new allocation, so each page goes to the thread that does. */
#include "cgroup.h"
#include "host.h"

#include <sys/mman.h>

#define ALIGNMENT ((size_t)256)
#define HUGE_PAGE ((size_t)2 << 20)

/* From this size on, an allocation is put on huge pages. */
#define LARGE (2 * HUGE_PAGE)

/* Large arrays that all began on a page would fight over the same cache sets, so each starts a little further in. */
static size_t next_stagger(void)
{
    static atomic_uint count;
    return atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) % 16 * 17 * ALIGNMENT;
}

rq_status host_allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error)
{
    (void)kind;
    const bool is_large = bytes >= LARGE;
    const size_t offset = is_large ? next_stagger() : 0;
    void *base = NULL;
    if (bytes > device->total_memory || posix_memalign(&base, is_large ? HUGE_PAGE : ALIGNMENT, offset + bytes) != 0) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for %zu bytes: this process may use %llu in all",
                       bytes, (unsigned long long)device->total_memory);
    }
    if (is_large) {
        madvise(base, offset + bytes, MADV_HUGEPAGE); /* Only a hint. */
    }
    *out = (unsigned char *)base + offset;
    return RQ_OK;
}

void host_deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes)
{
    (void)device, (void)kind;
    const size_t offset = bytes >= LARGE ? (uintptr_t)pointer % HUGE_PAGE : 0;
    free((unsigned char *)pointer - offset);
}

/* Defined in a program with AddressSanitizer. */
#define IF_PRESENT(name) __asm__(name) __attribute__((weak, visibility("default")))
extern void host_poison(const void *start, size_t bytes) IF_PRESENT("__asan_poison_memory_region");
extern void host_unpoison(const void *start, size_t bytes) IF_PRESENT("__asan_unpoison_memory_region");

bool host_has_address_sanitizer(void)
{
    return host_poison != NULL;
}

/* The stream's commands have all run inside their calls. */
void host_limit_memory(rq_stream *stream, void *pointer, size_t usable, size_t bytes)
{
    (void)stream;
    host_unpoison(pointer, usable);
    host_poison((const char *)pointer + usable, bytes - usable);
}

rq_status host_free_memory(rq_device *device, uint64_t *bytes, rq_error *error)
{
    (void)device, (void)error;
    *bytes = cgroup_own_memory().free;
    return RQ_OK;
}

rq_status host_reserve(unsigned char **buffer, size_t *capacity, size_t needed, rq_error *error)
{
    if (needed <= *capacity) {
        return RQ_OK;
    }
    void *larger = NULL;
    if (posix_memalign(&larger, ALIGNMENT, needed) != 0) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a launch's %zu bytes of scratch", needed);
    }
    unsigned char *smaller = *buffer;
    *buffer = larger; /* First, so that a child that another thread forks never finds a freed buffer here. */
    *capacity = needed;
    free(smaller);
    return RQ_OK;
}
