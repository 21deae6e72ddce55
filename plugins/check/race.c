/*
 * A cell keeps one mark of each kind. A new access takes the place of one that it follows. Beside any other it only
 * sets a flag, since whatever races with either of them then races with the mark.
 */
#include "race.h"

/* The part of a touch that lies on one page. */
typedef struct stretch {
    const touch *whole;
    const shadow_page *page;
    const unsigned char *page_start;
    size_t first, end; /* In the page. */
    uint64_t horizon;
    bool is_serial;
} stretch;

static bool is_live(const stretch *marked, mark earlier)
{
    return earlier.time >= marked->horizon;
}

static mark own_mark(const actor *self, const touch *made)
{
    return mark_of(self->unit, self->thread, self->time, made->site);
}

static mark with_others(mark kept, mark other)
{
    kept.other_units |= other.other_units || other.unit != kept.unit;
    kept.other_threads |= other.other_threads || other.unit == kept.unit;
    return kept;
}

/* Whether the actor follows all the accesses of one kind to some bytes of the page. */
static inline bool follows_all(const actor *self, const stretch *marked, rq_watch_kind kind, size_t first, size_t end,
                               race *found)
{
    const sheet *others = marked->page->sheets[kind];
    if (!others) {
        return true;
    }
    for (size_t cell = first >> others->shift; cell << others->shift < end; cell++) {
        mark earlier = others->marks[cell];
        if (kind == RQ_WATCH_WRITE && marked->whole->kind != RQ_WATCH_ATOMIC) {
            earlier.other_units = earlier.other_threads = false; /* They stored the same, so one is enough to read. */
        }
        if (is_live(marked, earlier) && !actor_follows(self, earlier, marked->is_serial)) {
            const size_t shared = cell << others->shift > first ? cell << others->shift : first;
            *found = (race){kind, earlier, marked->page_start + shared};
            if (kind == RQ_WATCH_READ || kind == RQ_WATCH_WRITE ||
                !actor_follows_atomics(self, (uintptr_t)found->address)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Reads and atomics ---- */

static bool mark_shared_access(const actor *self, const stretch *marked, race *found)
{
    const rq_watch_kind kind = marked->whole->kind;
    const size_t first = marked->first, end = marked->end;
    if (!follows_all(self, marked, RQ_WATCH_WRITE, first, end, found) ||
        (kind == RQ_WATCH_READ && !follows_all(self, marked, RQ_WATCH_ATOMIC, first, end, found)) ||
        (kind == RQ_WATCH_ATOMIC && !follows_all(self, marked, RQ_WATCH_READ, first, end, found))) {
        return false;
    }
    const sheet *own = marked->page->sheets[kind];
    const mark now = own_mark(self, marked->whole);
    for (mark *cell = own->marks + (first >> own->shift); cell < own->marks + (end >> own->shift); cell++) {
        const bool stays = is_live(marked, *cell) && !actor_follows(self, *cell, marked->is_serial);
        *cell = stays ? with_others(*cell, now) : now;
    }
    return true;
}

/* ---- Writes ---- */

static bool changes(const stretch *marked, size_t first, size_t end)
{
    const rq_watch_value *value = marked->whole->value;
    if (!value || !value->bytes) {
        return true;
    }
    const unsigned char *present = marked->whole->address;
    const unsigned char *bytes = value->bytes, *mask = value->mask;
    const size_t start = (size_t)(marked->page_start + first - present);
    for (size_t k = start; k < start + end - first; k++) {
        if ((present[k] ^ bytes[value->repeats ? 0 : k]) & (mask ? mask[k] : UINT8_MAX)) {
            return true;
        }
    }
    return false;
}

static bool was_read_by_unit(const actor *self, const stretch *marked, size_t at)
{
    const sheet *reads = marked->page->sheets[RQ_WATCH_READ];
    return reads && is_live(marked, reads->marks[at >> reads->shift]) &&
           reads->marks[at >> reads->shift].unit == self->unit;
}

static bool mark_write(const actor *self, const stretch *marked, size_t first, size_t end, mark *cell, race *found)
{
    const mark earlier = *cell;
    const bool was_written = is_live(marked, earlier), is_own_unit = was_written && earlier.unit == self->unit;
    const bool is_repeated = was_written && !changes(marked, first, end);
    mark now = own_mark(self, marked->whole);
    if (was_written && !actor_follows(self, earlier, marked->is_serial)) {
        if (!is_repeated || (earlier.is_varied && !is_own_unit)) {
            *found = (race){RQ_WATCH_WRITE, earlier, marked->page_start + first};
            return false;
        }
        now = with_others(now, earlier);
    }
    /* Where there has only ever been one value, each read so far came after a store of it. */
    const bool may_be_seen = !is_repeated || earlier.is_varied;
    if (!follows_all(self, marked, RQ_WATCH_ATOMIC, first, end, found) ||
        (may_be_seen && !(follows_all(self, marked, RQ_WATCH_READ, first, end, found) &&
                          follows_all(self, marked, RQ_WATCH_ATOMIC_READ, first, end, found)))) {
        return false;
    }
    now.is_varied = !marked->whole->value || (is_own_unit ? may_be_seen : was_read_by_unit(self, marked, first));
    *cell = now;
    return true;
}

static bool mark_writes(const actor *self, const stretch *marked, race *found)
{
    const sheet *own = marked->page->sheets[RQ_WATCH_WRITE];
    const size_t width = (size_t)1 << own->shift;
    for (size_t first = marked->first; first < marked->end; first += width) {
        if (!mark_write(self, marked, first, first + width, &own->marks[first >> own->shift], found)) {
            return false;
        }
    }
    return true;
}

/* ---- Any touch ---- */

/* The backend spends most of its time here. */
__attribute__((flatten)) race_outcome race_mark(const actor *self, const marked_memory *memory, const touch *made,
                                                uint64_t horizon, bool is_serial, race *found)
{
    stretch marked = {.whole = made, .horizon = horizon, .is_serial = is_serial};
    for (size_t offset = (size_t)(made->address - memory->start), left = made->size; left > 0;) {
        shadow_page *page = &memory->pages[offset / SHADOW_PAGE_BYTES];
        marked.page = page;
        marked.first = offset % SHADOW_PAGE_BYTES;
        marked.end = left < SHADOW_PAGE_BYTES - marked.first ? marked.first + left : SHADOW_PAGE_BYTES;
        marked.page_start = memory->start + offset - marked.first;
        const size_t size = marked.end - marked.first;
        if (!shadow_open(memory->marks, page, made->kind, marked.first, size)) {
            return RACE_NO_ROOM;
        }
        if (made->kind == RQ_WATCH_WRITE ? !mark_writes(self, &marked, found)
                                         : !mark_shared_access(self, &marked, found)) {
            return RACE_FOUND;
        }
        offset += size;
        left -= size;
    }
    return RACE_NONE;
}
