/* A reader can reach each page of the manual, and each place that one points to. */
#include "page.h"
#include "support.h"

#include <string.h>

static glob_t pages;

static void check_link(const char *page, const char *link)
{
    const int length = (int)strcspn(link, "#"), folder_length = (int)(strrchr(page, '/') - page);
    const char *target = length > 0 ? text("%.*s/%.*s", folder_length, page, length, link) : page;
    if (!file_exists(target) || (link[length] && !has_anchor(read_file(target, NULL), link + length + 1))) {
        fail_msg("%s has a broken link: %s", page, link);
    }
}

static void each_link_leads_somewhere(void **state)
{
    (void)state;
    for (size_t k = 0; k < pages.gl_pathc; k++) {
        for (const char *at = prose_of(read_file(pages.gl_pathv[k], NULL)); (at = strstr(at, "]("));) {
            at += strlen("](");
            const char *link = text("%.*s", (int)strcspn(at, ")"), at);
            if (!strstr(link, "://")) {
                check_link(pages.gl_pathv[k], link);
            }
        }
    }
}

static void the_readme_lists_each_page(void **state)
{
    (void)state;
    const char *readme = read_file(pages.gl_pathv[0], NULL);
    for (size_t k = 1; k < pages.gl_pathc; k++) {
        assert_contains(readme, text("](docs%s) |", strrchr(pages.gl_pathv[k], '/')));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_link_leads_somewhere),
        cmocka_unit_test(the_readme_lists_each_page),
    };
    pages = find_pages();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
