/* What the test programs share: cmocka, scratch folders, files, and running a command as a user would. */
#ifndef RUNQ_TESTS_SUPPORT_H
#define RUNQ_TESTS_SUPPORT_H

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The exit status with which a whole program tells ctest that it was skipped. */
#define EXIT_SKIPPED 77

/* Ends the test because something optional is absent. Only for the test's own thread. */
__attribute__((noreturn)) void skip_because(const char *reason);

/* Skips the test unless a program is installed. */
void need_program(const char *name);

/* Fails unless a runq call succeeds, and shows its message. */
#define assert_ok(call)                                 \
    do {                                                \
        if ((call) != RQ_OK) {                          \
            fail_msg("%s: %s", #call, rq_last_error()); \
        }                                               \
    } while (0)

/* Fails unless `text` holds `part`, and shows both. */
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *whole, const char *part, const char *file, int line);

/* How many times `whole` holds `part`. */
size_t occurrences(const char *whole, const char *part);

/* Formats a string. Like all the strings here, it lasts until the program ends. */
__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...);

/* Places in the build tree, found from this program's own path so that the tree can be moved. */
const char *build_path(const char *relative);
const char *program_path(const char *name);
const char *library_path(const char *relative);

/* A place in the source tree. */
const char *source_path(const char *relative);

/* Makes a new empty folder, which is removed when the program ends. */
const char *scratch_folder(void);

void write_file(const char *path, const char *contents);
void write_bytes(const char *path, const void *bytes, size_t size);

/* A file's bytes, followed by a zero. `size` may be NULL. */
const char *read_file(const char *path, size_t *size);

bool file_exists(const char *path);

/* How a command ended. */
typedef struct outcome {
    int status; /* Its exit status, or 128 plus the signal that ended it. */
    const char *out, *err;
} outcome;

/* Runs a program with no shell. Leading words of the form NAME=value set its environment. */
#define run(...) run_words((const char *const[]){__VA_ARGS__, NULL})
outcome run_words(const char *const *words);

/* Fails unless the command exited with 0, and shows its output. */
#define assert_succeeds(result) check_succeeds(result, __FILE__, __LINE__)
void check_succeeds(outcome result, const char *file, int line);

#endif
