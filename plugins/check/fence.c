#include "fence.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

/*
 * The first float and the first double past the end are signalling NaNs. Reading one spoils the result, and any
 * arithmetic on one changes its bits. The payload differs between fences, so copying one canary onto another shows.
 */
static void choose_canary(uint64_t number, unsigned char canary[8])
{
    const uint64_t bits = 0x7ff4a5a57f95a580 + number % 127;
    memcpy(canary, &bits, sizeof bits);
}

static unsigned char canary_at(const fence *memory, const unsigned char *address)
{
    return memory->canary[((uintptr_t)address - (uintptr_t)memory->start - memory->bytes) % sizeof memory->canary];
}

static void write_canary(const fence *memory, unsigned char *from, const unsigned char *to)
{
    for (; from < to; from++) {
        *from = canary_at(memory, from);
    }
}

bool fence_create(size_t bytes, size_t alignment, uint64_t number, fence *out)
{
    fence memory = {.page_bytes = round_up(bytes, (size_t)sysconf(_SC_PAGESIZE)), .bytes = bytes};
    unsigned char *mapping =
        mmap(NULL, memory.page_bytes + 2 * FENCE_GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return false;
    }
    memory.pages = mapping + FENCE_GUARD_BYTES;
    if (mprotect(memory.pages, memory.page_bytes, PROT_READ | PROT_WRITE) != 0) {
        const int cause = errno;
        fence_destroy(&memory);
        errno = cause;
        return false;
    }

    memory.start = memory.pages + memory.page_bytes - round_up(bytes, alignment);
    choose_canary(number, memory.canary);
    write_canary(&memory, memory.pages, memory.start);
    memset(memory.start, FENCE_POISON, bytes);
    write_canary(&memory, memory.start + bytes, memory.pages + memory.page_bytes);
    *out = memory;
    return true;
}

bool fence_retire(const fence *memory)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    return mmap(memory->pages, memory->page_bytes, PROT_NONE, flags, -1, 0) != MAP_FAILED;
}

void fence_destroy(const fence *memory)
{
    munmap(memory->pages - FENCE_GUARD_BYTES, memory->page_bytes + 2 * FENCE_GUARD_BYTES);
}

int fence_compare(const fence *memory, const void *address)
{
    const uintptr_t pages = (uintptr_t)memory->pages;
    if ((uintptr_t)address < pages - FENCE_GUARD_BYTES) {
        return -1;
    }
    return (uintptr_t)address >= pages + memory->page_bytes + FENCE_GUARD_BYTES;
}

int64_t fence_offset(const fence *memory, const void *address)
{
    return (int64_t)((uintptr_t)address - (uintptr_t)memory->start);
}

/* A canary is whole if its first period is right and the rest repeats it. */
static bool canary_is_whole(const fence *memory, const unsigned char *from, const unsigned char *to)
{
    const size_t length = (size_t)(to - from);
    const size_t period = length < sizeof memory->canary ? length : sizeof memory->canary;
    for (size_t k = 0; k < period; k++) {
        if (from[k] != canary_at(memory, from + k)) {
            return false;
        }
    }
    return memcmp(from, from + period, length - period) == 0;
}

const void *fence_find_damage(const fence *memory)
{
    const unsigned char *byte = memory->start + memory->bytes;
    ptrdiff_t step = 1;
    if (canary_is_whole(memory, byte, memory->pages + memory->page_bytes)) {
        if (canary_is_whole(memory, memory->pages, memory->start)) {
            return NULL;
        }
        byte = memory->start - 1;
        step = -1;
    }
    while (*byte == canary_at(memory, byte)) {
        byte += step;
    }
    return byte;
}

rq_text fence_describe(const fence *memory, const char *name, const void *address)
{
    const int64_t offset = fence_offset(memory, address);
    const char *side = "";
    if (offset < 0) {
        side = "before the start of ";
    } else if ((size_t)offset >= memory->bytes) {
        side = "past the end of ";
    }
    rq_text place;
    snprintf(place.text, sizeof place.text, "%s%.900s, at byte %" PRId64, side, name, offset);
    return place;
}
