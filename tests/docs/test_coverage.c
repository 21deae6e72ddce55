/*
 * A test takes each block of the README and the manual. A new block needs one of these:
 *
 *     test_docs.c         It is a `console` block, or a named file that a later block on its page uses.
 *     harnesses/PAGE/     A script there calls `take` with a text that only this block has: see run_harness.sh.
 *     `taken_elsewhere`   It is listed below.
 */
#include "page.h"
#include "support.h"

#include <string.h>

/* Each of these tests runs the blocks of a page that are in the language and hold the text. */
static const struct {
    const char *test, *page, *language, *text;
} taken_elsewhere[] = {
    {"tests/plugins/test_guide.c", "plugins.md", "sh", ""},
    {"tests/python/test_manual.py", "python.md", "python", ""},
    {"tests/python/test_manual.py", "README.md", "sh", "pip install"},
};

#define TAKE "take '"

static glob_t pages;

static const char *name_of(const char *path)
{
    return strrchr(path, '/') + 1;
}

/* The texts by which a page's harnesses take its blocks, one on each line. */
static const char *texts_taken_from(const char *path)
{
    const char *name = name_of(path), *texts = "";
    glob_t harnesses = {0};
    glob(source_path(text("tests/docs/harnesses/%.*s/*.sh", (int)strcspn(name, "."), name)), 0, NULL, &harnesses);
    for (size_t k = 0; k < harnesses.gl_pathc; k++) {
        for (const char *at = read_file(harnesses.gl_pathv[k], NULL); (at = strstr(at, TAKE));) {
            at += strlen(TAKE);
            texts = text("%s%.*s\n", texts, (int)strcspn(at, "'"), at);
        }
    }
    globfree(&harnesses);
    return texts;
}

static bool holds_any(const block *code, const char *texts)
{
    while (*texts) {
        if (strstr(code->body, take_line(&texts))) {
            return true;
        }
    }
    return false;
}

/* `rest` is what follows the block on its page. Kernels count as used only where their launchers are included. */
static bool is_used_later(const block *code, const char *rest)
{
    const char *name = file_named_by(code);
    if (!name) {
        return false;
    }
    const char *use = name;
    if (strstr(name, ".rq.c")) {
        use = text("#include \"%.*sh\"", (int)strlen(name) - 1, name);
    } else if (is_in(code, "cmake")) {
        use = "$ cmake ";
    }
    for (block later; next_block(&rest, &later);) {
        if ((is_in(&later, "console") || file_named_by(&later)) && strstr(later.body, use)) {
            return true;
        }
    }
    return false;
}

static bool is_taken_elsewhere(const block *code, const char *path)
{
    for (size_t k = 0; k < sizeof taken_elsewhere / sizeof *taken_elsewhere; k++) {
        if (strcmp(name_of(path), taken_elsewhere[k].page) == 0 && is_in(code, taken_elsewhere[k].language) &&
            strstr(code->body, taken_elsewhere[k].text)) {
            assert_contains(read_file(source_path(taken_elsewhere[k].test), NULL), taken_elsewhere[k].page);
            return true;
        }
    }
    return false;
}

static void a_test_takes_each_block(void **state)
{
    (void)state;
    int blocks = 0, left = 0;
    for (size_t k = 0; k < pages.gl_pathc; k++) {
        const char *path = pages.gl_pathv[k], *texts = texts_taken_from(path), *at = read_file(path, NULL);
        for (block code; next_block(&at, &code); blocks++) {
            if (!is_in(&code, "console") && !is_used_later(&code, at) && !holds_any(&code, texts) &&
                !is_taken_elsewhere(&code, path)) {
                print_error("no test takes the block of %s that starts: %s\n", name_of(path), code.first_line);
                left++;
            }
        }
    }
    print_message("%d blocks\n", blocks);
    assert_true(blocks > 0);
    assert_int_equal(left, 0);
}

static void each_text_of_a_harness_picks_one_block(void **state)
{
    (void)state;
    for (size_t k = 0; k < pages.gl_pathc; k++) {
        for (const char *texts = texts_taken_from(pages.gl_pathv[k]); *texts;) {
            const char *wanted = take_line(&texts), *at = read_file(pages.gl_pathv[k], NULL);
            int count = 0;
            for (block code; next_block(&at, &code);) {
                count += strstr(code.body, wanted) != NULL;
            }
            if (count != 1) {
                fail_msg("%d blocks of %s hold '%s'", count, name_of(pages.gl_pathv[k]), wanted);
            }
        }
    }
}

/* The tests see only fences of backticks that start a line. */
static void no_block_has_another_kind_of_fence(void **state)
{
    (void)state;
    for (size_t k = 0; k < pages.gl_pathc; k++) {
        const char *prose = prose_of(read_file(pages.gl_pathv[k], NULL));
        if (strstr(prose, "```") || strstr(prose, "~~~")) {
            fail_msg("%s has a fence that is indented, or made of tildes", name_of(pages.gl_pathv[k]));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_test_takes_each_block),
        cmocka_unit_test(each_text_of_a_harness_picks_one_block),
        cmocka_unit_test(no_block_has_another_kind_of_fence),
    };
    pages = find_pages();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
