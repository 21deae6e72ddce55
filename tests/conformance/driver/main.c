/* runq-conformance's command line and report. */
#include "driver.h"

#include <getopt.h>
#include <string.h>

#define EXIT_USAGE 2

/* A test that takes longer than this many seconds has its time shown. */
#define SLOW 1.0

static const char usage[] =
    "usage: runq-conformance [OPTION]... [BACKEND]\n"
    "Runs the tests that every runq backend must pass. BACKEND is spelled as in RUNQ_BACKEND, which is the default.\n"
    "\n"
    "  --list             list the areas and their tests, and run nothing\n"
    "  --area A,B         only the tests of these areas\n"
    "  --only A,B         only the tests whose names hold one of these texts\n"
    "  --quick            small sizes and no deliberate faults, for sanitizers and slow backends\n"
    "  --timeout SECONDS  the time after which a test counts as hung (default 120)\n"
    "  --verbose          show every test, with its time and output\n"
    "  --in-process       use no worker process, for a debugger; the first failure ends the run\n"
    "  --skip-if-absent   exit with 77 if the backend has no device, unless RUNQ_TEST_BACKENDS names it\n"
    "  --help             show this text\n"
    "\n"
    "A test is skipped if it needs something optional that the backend lacks. The exit status is 0 if none failed.\n";

static struct {
    const char *areas, *names;
    double timeout;
    bool list, verbose, in_process, skip_if_absent;
} options = {.timeout = 120};

/* How many tests had each verdict. */
typedef struct tally {
    int of[3];
} tally;

__attribute__((noreturn)) static void refuse(const char *message)
{
    fprintf(stderr, "runq-conformance: %s\n", message);
    exit(EXIT_USAGE);
}

static double parse_timeout(const char *value)
{
    char *end;
    const double seconds = strtod(value, &end);
    if (*end != '\0' || !(seconds > 0)) {
        refuse(text("--timeout takes a positive number of seconds, not \"%s\"", value));
    }
    return seconds;
}

/* A list that is given twice is joined. */
static const char *join(const char *list, const char *more)
{
    return list ? text("%s,%s", list, more) : more;
}

static void parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"list", no_argument, NULL, 'l'},          {"area", required_argument, NULL, 'a'},
        {"only", required_argument, NULL, 'o'},    {"quick", no_argument, NULL, 'q'},
        {"timeout", required_argument, NULL, 't'}, {"verbose", no_argument, NULL, 'v'},
        {"in-process", no_argument, NULL, 'i'},    {"skip-if-absent", no_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},          {NULL, 0, NULL, 0}};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        options.list |= option == 'l';
        options.verbose |= option == 'v';
        options.in_process |= option == 'i';
        options.skip_if_absent |= option == 's';
        quick |= option == 'q';
        if (option == 'a') {
            options.areas = join(options.areas, optarg);
        } else if (option == 'o') {
            options.names = join(options.names, optarg);
        } else if (option == 't') {
            options.timeout = parse_timeout(optarg);
        } else if (option == 'h') {
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        } else if (option == '?') {
            refuse("--help lists the options");
        }
    }
    if (argc - optind > 1) {
        refuse(text("one backend at a time: \"%s\" is one too many", argv[optind + 1]));
    }
    backend = argv[optind];
}

/* Takes the next item off a list that commas or spaces split. NULL at its end. */
static const char *next_item(const char **list)
{
    const char *item = *list + strspn(*list, ", ");
    const size_t length = strcspn(item, ", ");
    *list = item + length;
    return length ? text("%.*s", (int)length, item) : NULL;
}

static bool list_names(const char *list, const char *name, bool in_part)
{
    for (const char *item; (item = next_item(&list));) {
        if (in_part ? strcasestr(name, item) != NULL : strcasecmp(name, item) == 0) {
            return true;
        }
    }
    return false;
}

static bool matches(const test_case *test, const char *areas, const char *names)
{
    return (!areas || list_names(areas, test->area, false)) && (!names || list_names(names, test->name, true));
}

static bool any_matches(const char *areas, const char *names)
{
    const test_case *const *test = all_tests();
    while (*test && !matches(*test, areas, names)) {
        test++;
    }
    return *test != NULL;
}

/* A misspelt filter must not pass for a clean run. */
static void check_filters(void)
{
    for (const char *list = options.areas, *item; list && (item = next_item(&list));) {
        if (!any_matches(item, NULL)) {
            refuse(text("there is no area \"%s\": --list shows them", item));
        }
    }
    for (const char *list = options.names, *item; list && (item = next_item(&list));) {
        if (!any_matches(options.areas, item)) {
            refuse(text("no chosen test has \"%s\" in its name: --list shows them", item));
        }
    }
    if (!any_matches(options.areas, options.names)) {
        refuse("the filters leave no test: --list shows them");
    }
}

static void list_tests(void)
{
    const char *area = "";
    for (const test_case *const *test = all_tests(); *test; test++) {
        if (matches(*test, options.areas, options.names)) {
            if (strcmp(area, (*test)->area) != 0) {
                area = (*test)->area;
                printf("%s: %s\n", area, area_summary(area));
            }
            printf("  %s\n", (*test)->name);
        }
    }
}

static report run_somewhere(const test_case *test)
{
    return options.in_process ? run_here(test) : run_in_worker(test, options.timeout);
}

/* Whether the backend is `check`, and the user has left it to build watched code. */
static bool is_watched;

/* Ends the program if the backend cannot be opened. */
static void announce_backend(void)
{
    const report opened = run_somewhere(NULL);
    if (opened.verdict == PASSED) {
        printf("runq-conformance on %s\n", opened.detail);
        drain_worker_output(options.verbose);
        is_watched = strncmp(opened.detail, "check,", strlen("check,")) == 0 && !getenv("RUNQ_JIT");
        return;
    }
    retire_worker(options.timeout);
    drain_worker_output(true);
    const char *required = getenv("RUNQ_TEST_BACKENDS");
    const bool is_required = required && backend && list_names(required, backend, false);
    const bool is_absent =
        opened.status == RQ_ERROR_UNSUPPORTED || (opened.status == RQ_ERROR_UNAVAILABLE && !is_required);
    if (options.skip_if_absent && is_absent) {
        printf("skipped: %s\n", opened.detail);
        exit(EXIT_SKIPPED);
    }
    fprintf(stderr, "runq-conformance: cannot open the backend: %s\n", opened.detail);
    exit(EXIT_FAILURE);
}

/* A worker that ends badly, say with a leak that a sanitizer found, is a failure of its own. */
static void retire(tally *total)
{
    const report ending = retire_worker(options.timeout);
    if (ending.verdict == FAILED) {
        printf("  FAILED   the worker's exit: %s\n", ending.detail);
        total->of[FAILED]++;
    }
    drain_worker_output(ending.verdict == FAILED || options.verbose);
}

/* Watched code would take many minutes over the largest sizes, so a worker of its own runs the host code. */
static report run_unwatched(const test_case *test, tally *total)
{
    retire(total);
    expect(setenv("RUNQ_JIT", "off", 1) == 0, "cannot set the environment");
    const report result = run_somewhere(test);
    unsetenv("RUNQ_JIT");
    drain_worker_output(result.verdict == FAILED || options.verbose);
    retire(total);
    return result;
}

static verdict run_and_show(const test_case *test, tally *total)
{
    const double start = seconds_now();
    report result = {.verdict = SKIPPED, .detail = "--quick leaves it out"};
    if (!quick || !(test->flags & (TEST_LARGE | TEST_FAULTS))) {
        if (test->flags & TEST_OWN_PROCESS) {
            retire(total);
        }
        const bool is_long = (test->flags & TEST_LARGE) || (!quick && strcmp(test->area, "algorithms") == 0);
        result = is_watched && is_long ? run_unwatched(test, total) : run_somewhere(test);
    }
    const double seconds = seconds_now() - start;

    static const char *const labels[] = {"passed", "FAILED", "skipped"};
    if (result.verdict != PASSED || seconds > SLOW || options.verbose) {
        printf("  %-8s %s/%s%s%s%s\n", labels[result.verdict], test->area, test->name, *result.detail ? ": " : "",
               result.detail, seconds > SLOW || options.verbose ? text(" (%.2f s)", seconds) : "");
    }
    drain_worker_output(result.verdict == FAILED || options.verbose);
    return result.verdict;
}

static void print_tally(const tally *counts)
{
    printf("%d passed, %d failed, %d skipped\n", counts->of[PASSED], counts->of[FAILED], counts->of[SKIPPED]);
}

/* Runs the chosen tests of the area that starts at `test`, and returns the start of the next. */
static const test_case *const *run_area(const test_case *const *test, tally *total)
{
    const char *area = (*test)->area;
    const double start = seconds_now();
    tally counts = {{0}};
    for (; *test && strcmp((*test)->area, area) == 0; test++) {
        if (matches(*test, options.areas, options.names)) {
            const verdict result = run_and_show(*test, total);
            counts.of[result]++;
            total->of[result]++;
        }
    }
    if (counts.of[PASSED] + counts.of[FAILED] + counts.of[SKIPPED] > 0) {
        printf("%-12s %5.1f s  ", area, seconds_now() - start);
        print_tally(&counts);
    }
    return test;
}

int main(int argc, char **argv)
{
    parse_options(argc, argv);
    check_filters();
    if (options.list) {
        list_tests();
        return EXIT_SUCCESS;
    }
    /* With this, cmocka's assertions need no test runner: they print their message and abort. */
    expect(setenv("CMOCKA_TEST_ABORT", "1", 1) == 0, "cannot set the environment");
    setvbuf(stdout, NULL, _IOLBF, 0);

    announce_backend();
    tally total = {{0}};
    for (const test_case *const *test = all_tests(); *test;) {
        test = run_area(test, &total);
    }
    retire(&total);
    print_tally(&total);
    return total.of[FAILED] ? EXIT_FAILURE : EXIT_SUCCESS;
}
