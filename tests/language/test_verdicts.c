/*
 * What runq-cc refuses, and what it accepts although it looks alike. The kernel files are data.
 *
 * A file in accepted/ is one kernel file. One in refused/ is made of paragraphs: the first is a prelude, and each other
 * one is compiled with it alone. `// error: WORDS` marks the line of the error, and what its message holds. " | " parts
 * words of which one is enough. If several lines are marked, any may be the one.
 */
#include "project.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MARK "// error: "

static const char *line_at(const char *start)
{
    return text("%.*s", (int)strcspn(start, "\n"), start);
}

static const char *next_line(const char *start)
{
    const char *end = strchrnul(start, '\n');
    return *end ? end + 1 : end;
}

static const char *paragraph_at(const char *start)
{
    const char *end = strstr(start, "\n\n");
    return end ? text("%.*s", (int)(end + 1 - start), start) : start;
}

static int count_lines(const char *start, const char *end)
{
    int count = 0;
    for (; start < end; start++) {
        count += *start == '\n';
    }
    return count;
}

static bool holds_one_of(const char *message, const char *words)
{
    const char *bar = strstr(words, " | ");
    if (!bar) {
        return strstr(message, words);
    }
    return strstr(message, text("%.*s", (int)(bar - words), words)) || holds_one_of(message, bar + strlen(" | "));
}

/* Only the error's own line counts, since those after it quote the source. */
static bool reports(const char *errors, int line, const char *words)
{
    const char *place = text("k.rq.c:%d:", line);
    for (const char *at = errors; *at; at = next_line(at)) {
        const char *message = strstr(line_at(at), " error: ");
        if (strncmp(at, place, strlen(place)) == 0 && message && holds_one_of(message, words)) {
            return true;
        }
    }
    return false;
}

static outcome compile_kernels(const char *source)
{
    write_file("k.rq.c", source);
    return run("LC_ALL=C", program_path("runq-cc"), "--target=none", "-O0", "-w", "-I",
               source_path("tests/language/refused"), "-c", "k.rq.c");
}

/* The paragraph keeps its line numbers, so the error names a line of the data file. */
static bool is_refused(const char *prelude, const char *paragraph, int first_line)
{
    const outcome result = compile_kernels(text("%s#line %d\n%s", prelude, first_line, paragraph));
    int line = first_line;
    for (const char *at = paragraph; *at; at = next_line(at), line++) {
        const char *mark = strstr(line_at(at), MARK);
        if (mark && result.status == 1 && reports(result.err, line, mark + strlen(MARK))) {
            return true;
        }
    }
    printf("From line %d:\n%sended with %d:\n%s\n", first_line, paragraph, result.status, result.err);
    return false;
}

static void each_paragraph_is_refused(void **state)
{
    const char *whole = read_file(*state, NULL), *prelude = paragraph_at(whole);
    int tried = 0, wrong = 0;
    for (const char *at = whole + strlen(prelude); *(at += strspn(at, "\n")); tried++) {
        const char *paragraph = paragraph_at(at);
        wrong += !is_refused(prelude, paragraph, count_lines(whole, at) + 1);
        at += strlen(paragraph);
    }
    if (wrong > 0 || tried == 0) {
        fail_msg("%d of %d paragraphs did not get their error", wrong, tried);
    }
}

static void the_file_is_accepted(void **state)
{
    assert_succeeds(compile_kernels(read_file(*state, NULL)));
}

/* Takes a file's path below tests/language, or a pattern. */
int main(int count, char **words)
{
    const char *pattern = source_path(text("tests/language/%s", count > 1 ? words[1] : "*/*.txt"));
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) {
        fprintf(stderr, "there is no file %s\n", pattern);
        return 1;
    }
    int failed = 0;
    for (size_t k = 0; k < found.gl_pathc; k++) {
        char *path = found.gl_pathv[k];
        const bool accepts = strstr(path, "/language/accepted/");
        const struct CMUnitTest tests[] = {
            {path, accepts ? the_file_is_accepted : each_paragraph_is_refused, enter_new_folder, NULL, path}};
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    globfree(&found);
    return failed > 0;
}
