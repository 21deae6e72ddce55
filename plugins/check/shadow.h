/*
 * Who has touched each place during one launch.
 *
 * A page of memory has a sheet of marks for each kind of access that it has met, with one mark for each cell. Cells
 * are as wide as the accesses allow. Most kernels leave marks in a regular pattern, so a sheet that has not been needed
 * for a while is packed into the few marks that break its pattern.
 */
#ifndef RUNQ_CHECK_SHADOW_H
#define RUNQ_CHECK_SHADOW_H

#include "hooks.h"

#define SHADOW_PAGE_BYTES ((size_t)4096)

/* An access. It is all zero where there has been none. */
typedef union mark {
    struct {
        uint64_t unit : 50;         /* The iteration, block or worker. */
        uint64_t thread : 11;       /* In that block. */
        uint64_t other_units : 1;   /* It stands for an access of another unit too ... */
        uint64_t other_threads : 1; /* ... or of another of its threads. */
        uint64_t is_varied : 1;     /* Its unit has also seen or stored another value here. */
        uint64_t time : 40;
        uint64_t site : 24;
    };
    uint64_t words[2];
} mark;

/* It fills whole words, since a compiler may build bit-fields in memory, piece by piece. */
static inline mark mark_of(uint64_t unit, uint64_t thread, uint64_t time, uint64_t site)
{
    return (mark){.words = {unit % (UINT64_C(1) << 50) | thread << 50, time % (UINT64_C(1) << 40) | site << 40}};
}

/* The marks of one kind on one page. */
typedef struct sheet {
    mark *marks;    /* NULL while it is packed. */
    unsigned shift; /* A cell has 1 << shift bytes. */

    /* shadow.c's own. */
    unsigned lag, unpackings, exception_count, queued_bytes;
    struct exception *exceptions;
    struct shadow_page *page;
    struct sheet *next_made, *next_to_pack;
} sheet;

/* A page's sheets, which start as NULL. */
typedef struct shadow_page {
    sheet *sheets[RQ_WATCH_KINDS];
    size_t packed_count;
} shadow_page;

/* A launch's sheets. It starts zeroed, but for the limit. */
typedef struct shadow {
    size_t limit, bytes;
    size_t bytes_to_pack; /* Of those that wait their turn. */
    sheet *made, *first_to_pack, *last_to_pack;
} shadow;

/* Serves shadow_open. */
bool shadow_prepare(shadow *all, shadow_page *page, rq_watch_kind kind, size_t offset, size_t size);

/*
 * Makes a page's marks ready for an access, until the next call: all can be read, and the bytes are whole cells of
 * that kind's sheet. Returns false if there is no room for them.
 */
static inline bool shadow_open(shadow *all, shadow_page *page, rq_watch_kind kind, size_t offset, size_t size)
{
    const sheet *own = page->sheets[kind];
    return (own && page->packed_count == 0 && (offset | size) % (1U << own->shift) == 0) ||
           shadow_prepare(all, page, kind, offset, size);
}

/* Frees every sheet, and leaves the pages as they started. */
void shadow_clear(shadow *all);

#endif
