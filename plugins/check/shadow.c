#include "shadow.h"

#include <stdlib.h>

#define WIDEST_SHIFT 6

/* The marks that stay unpacked, which is enough for a few rows of a large grid. */
#define UNPACKED_BYTES ((size_t)16 << 20)

/* A sheet that is needed again this often is not worth packing. */
#define MOST_UNPACKINGS 8

/* The longest pattern, in cells. It is that of a chunk's lanes. */
#define LONGEST_LAG 16

/* A mark that is not what the earlier ones predict. */
typedef struct exception {
    mark found;
    size_t cell;
} exception;

static size_t cell_count(const sheet *of)
{
    return SHADOW_PAGE_BYTES >> of->shift;
}

static size_t unpacked_bytes(const sheet *of)
{
    return cell_count(of) * sizeof(mark);
}

static void *take(shadow *all, size_t bytes)
{
    void *memory = all->bytes + bytes <= all->limit ? calloc(1, bytes) : NULL;
    all->bytes += memory ? bytes : 0;
    return memory;
}

static void give_back(shadow *all, void *memory, size_t bytes)
{
    all->bytes -= bytes;
    free(memory);
}

/* ---- Packing ---- */

/* Marks that lie `lag` cells apart are expected to go on in a straight line. */
static mark predict(const mark *marks, size_t cell, size_t lag)
{
    if (cell < 2 * lag) {
        return (mark){.words = {0}};
    }
    const uint64_t *near = marks[cell - lag].words, *far = marks[cell - 2 * lag].words;
    return (mark){.words = {2 * near[0] - far[0], 2 * near[1] - far[1]}};
}

/* Counts the exceptions, up to `most`, and lists them unless `out` is NULL. */
static unsigned find_exceptions(const sheet *of, unsigned lag, unsigned most, exception *out)
{
    unsigned count = 0;
    for (size_t cell = 0; cell < cell_count(of) && count < most; cell++) {
        const mark expected = predict(of->marks, cell, lag), found = of->marks[cell];
        if (expected.words[0] != found.words[0] || expected.words[1] != found.words[1]) {
            if (out) {
                out[count] = (exception){found, cell};
            }
            count++;
        }
    }
    return count;
}

/* A sheet with no pattern stays as it is. */
static void pack(shadow *all, sheet *packed)
{
    unsigned best_lag = 0, fewest = (unsigned)cell_count(packed) / 4;
    for (unsigned lag = 1; lag <= LONGEST_LAG && 2 * lag < fewest; lag++) {
        const unsigned count = find_exceptions(packed, lag, fewest, NULL);
        if (count < fewest) {
            fewest = count;
            best_lag = lag;
        }
    }
    packed->exceptions = best_lag && fewest > 0 ? take(all, fewest * sizeof(exception)) : NULL;
    if (packed->exceptions) {
        packed->lag = best_lag;
        packed->exception_count = find_exceptions(packed, best_lag, fewest, packed->exceptions);
        give_back(all, packed->marks, unpacked_bytes(packed));
        packed->marks = NULL;
        packed->page->packed_count++;
    }
}

static void pack_oldest(shadow *all)
{
    sheet *oldest = all->first_to_pack;
    all->first_to_pack = oldest->next_to_pack;
    all->bytes_to_pack -= oldest->queued_bytes;
    pack(all, oldest);
}

static void pack_later(shadow *all, sheet *added)
{
    added->next_to_pack = NULL;
    added->queued_bytes = (unsigned)unpacked_bytes(added);
    *(all->first_to_pack ? &all->last_to_pack->next_to_pack : &all->first_to_pack) = added;
    all->last_to_pack = added;
    all->bytes_to_pack += added->queued_bytes;
}

static bool unpack(shadow *all, sheet *packed)
{
    mark *marks = packed->marks = take(all, unpacked_bytes(packed));
    if (!marks) {
        return false;
    }
    const exception *next = packed->exceptions, *const end = next + packed->exception_count;
    for (size_t cell = 0; cell < cell_count(packed); cell++) {
        marks[cell] = next < end && next->cell == cell ? next++->found : predict(marks, cell, packed->lag);
    }
    give_back(all, packed->exceptions, packed->exception_count * sizeof(exception));
    packed->exceptions = NULL;
    packed->page->packed_count--;
    if (++packed->unpackings < MOST_UNPACKINGS) {
        pack_later(all, packed);
    }
    return true;
}

/* ---- Sheets ---- */

static bool add_sheet(shadow *all, shadow_page *page, rq_watch_kind kind, unsigned shift)
{
    sheet *added = take(all, sizeof *added);
    if (!added) {
        return false;
    }
    *added = (sheet){.shift = shift, .page = page, .next_made = all->made};
    page->sheets[kind] = all->made = added;
    added->marks = take(all, unpacked_bytes(added));
    pack_later(all, added);
    return added->marks != NULL;
}

static bool split_cells(shadow *all, sheet *split, unsigned shift)
{
    const size_t count = SHADOW_PAGE_BYTES >> shift;
    mark *marks = take(all, count * sizeof *marks);
    if (!marks) {
        return false;
    }
    for (size_t cell = 0; cell < count; cell++) {
        marks[cell] = split->marks[cell >> (split->shift - shift)];
    }
    give_back(all, split->marks, unpacked_bytes(split));
    split->marks = marks;
    split->shift = shift;
    return true;
}

bool shadow_prepare(shadow *all, shadow_page *page, rq_watch_kind kind, size_t offset, size_t size)
{
    while (all->bytes_to_pack > UNPACKED_BYTES) {
        pack_oldest(all);
    }
    for (size_t k = 0; k < RQ_WATCH_KINDS; k++) {
        if (page->sheets[k] && !page->sheets[k]->marks && !unpack(all, page->sheets[k])) {
            return false;
        }
    }
    const unsigned shift = (unsigned)__builtin_ctzl(offset | size | 1U << WIDEST_SHIFT);
    sheet *own = page->sheets[kind];
    return own ? own->shift <= shift || split_cells(all, own, shift) : add_sheet(all, page, kind, shift);
}

void shadow_clear(shadow *all)
{
    for (sheet *next = all->made, *freed; (freed = next);) {
        next = freed->next_made;
        *freed->page = (shadow_page){0};
        free(freed->marks);
        free(freed->exceptions);
        free(freed);
    }
    *all = (shadow){.limit = all->limit};
}
