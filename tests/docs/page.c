#include "page.h"

#include "support.h"

#include <ctype.h>
#include <string.h>

#define FENCE "\n```"

glob_t find_pages(void)
{
    glob_t pages;
    assert_int_equal(glob(source_path("README.md"), 0, NULL, &pages), 0);
    assert_int_equal(glob(source_path("docs/*.md"), GLOB_APPEND, NULL, &pages), 0);
    return pages;
}

const char *take_line(const char **at)
{
    const size_t length = strcspn(*at, "\n");
    const char *line = text("%.*s", (int)length, *at);
    *at += length + ((*at)[length] == '\n');
    return line;
}

bool next_block(const char **at, block *found)
{
    const char *start = strstr(*at, FENCE);
    if (!start) {
        return false;
    }
    start += strlen(FENCE);
    found->language = take_line(&start);
    const char *end = strstr(start, FENCE "\n");
    assert_non_null(end);
    found->body = text("%.*s\n", (int)(end - start), start);
    found->first_line = take_line(&start);
    *at = end + strlen(FENCE);
    return true;
}

bool is_in(const block *code, const char *language)
{
    return strcmp(code->language, language) == 0;
}

const char *prose_of(const char *page)
{
    const char *prose = "", *from = page;
    for (block skipped; next_block(&page, &skipped); from = page) {
        prose = text("%s%.*s", prose, (int)(strstr(from, FENCE) - from), from);
    }
    return text("%s%s", prose, from);
}

const char *file_named_by(const block *code)
{
    const size_t opening = strspn(code->first_line, "/*#!");
    if (opening == 0 || code->first_line[opening] != ' ') {
        return NULL;
    }
    const char *start = code->first_line + opening + 1;
    const char *name = text("%.*s", (int)strcspn(start, " :"), start);
    return strchr(name, '.') ? name : NULL;
}

static const char *anchor_of(const char *heading)
{
    const char *anchor = "";
    for (const char *at = heading + strspn(heading, "# "); *at; at++) {
        if (isalnum((unsigned char)*at) || strchr(" -_", *at)) {
            anchor = text("%s%c", anchor, *at == ' ' ? '-' : tolower((unsigned char)*at));
        }
    }
    return anchor;
}

bool has_anchor(const char *page, const char *anchor)
{
    for (const char *at = prose_of(page); *at;) {
        const char *line = take_line(&at);
        if (line[0] == '#' && strcmp(anchor_of(line), anchor) == 0) {
            return true;
        }
    }
    return false;
}
