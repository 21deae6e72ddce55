/* Reads the parts of a Markdown page that can be checked. */
#ifndef RUNQ_TESTS_DOCS_PAGE_H
#define RUNQ_TESTS_DOCS_PAGE_H

#include <glob.h>
#include <stdbool.h>

/* A fenced block. */
typedef struct block {
    const char *language, *first_line, *body;
} block;

/* The paths of the README, and then of the manual's pages. */
glob_t find_pages(void);

/* The line at `*at`, without its end. Moves past it. */
const char *take_line(const char **at);

/* Finds the next block from `*at`, and moves past it. */
bool next_block(const char **at, block *found);

bool is_in(const block *code, const char *language);

/* The page without its blocks. */
const char *prose_of(const char *page);

/* The file that a block's first comment names, as in `main.c` or `main.c: what it does`, or NULL. */
const char *file_named_by(const block *code);

/* Whether the page has a heading that a link reaches as #anchor. */
bool has_anchor(const char *page, const char *anchor);

#endif
