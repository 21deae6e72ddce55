/* The marks of a launch come back as they were left, however they were kept meanwhile. */
#include "support.h"

#include "shadow.h"

enum {
    PAGES = 4000, /* Twice what stays unpacked. */
    CELL = 8,
    CELLS = SHADOW_PAGE_BYTES / CELL
};

static shadow_page pages[PAGES];

/* Patterns of each length, with a stray mark now and then, and one page in a hundred with no pattern. */
static mark expected_mark(size_t page, size_t cell)
{
    const size_t period = page % 16 + 1, item = page * CELLS + cell;
    const bool is_stray = item % 1009 == 0 || page % 100 == 0;
    return mark_of(is_stray ? item * item * item % 1000003 : item / period, 0, 1, item % period);
}

static void regular_marks_are_packed_and_all_come_back(void **state)
{
    (void)state;
    shadow all = {.limit = SIZE_MAX};
    for (size_t page = 0; page < PAGES; page++) {
        assert_true(shadow_open(&all, &pages[page], RQ_WATCH_WRITE, 0, CELL));
        for (size_t cell = 0; cell < CELLS; cell++) {
            pages[page].sheets[RQ_WATCH_WRITE]->marks[cell] = expected_mark(page, cell);
        }
    }
    assert_in_range(all.bytes, 1, (size_t)PAGES * CELLS * sizeof(mark) * 6 / 10);

    for (size_t page = 0; page < PAGES; page++) {
        assert_true(shadow_open(&all, &pages[page], RQ_WATCH_WRITE, CELL / 2, CELL / 2));
        for (size_t half = 0; half < (size_t)2 * CELLS; half++) {
            const mark expected = expected_mark(page, half / 2);
            assert_memory_equal(&pages[page].sheets[RQ_WATCH_WRITE]->marks[half], &expected, sizeof expected);
        }
    }
    shadow_clear(&all);
}

static void marks_stay_within_their_limit_and_start_afresh(void **state)
{
    (void)state;
    shadow all = {.limit = (size_t)CELLS * sizeof(mark) * 3 / 2};
    assert_true(shadow_open(&all, &pages[0], RQ_WATCH_READ, 0, CELL));
    assert_false(shadow_open(&all, &pages[1], RQ_WATCH_READ, 0, CELL));
    shadow_clear(&all);
    assert_null(pages[0].sheets[RQ_WATCH_READ]);
    assert_true(shadow_open(&all, &pages[1], RQ_WATCH_READ, 0, CELL));
    shadow_clear(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regular_marks_are_packed_and_all_come_back),
        cmocka_unit_test(marks_stay_within_their_limit_and_start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
