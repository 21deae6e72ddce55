/* The command line. */
#include "harness.h"

#include <getopt.h>
#include <stdarg.h>

static const char usage[] =
    "usage: runq-bench [--backend LIST] [--only PATTERNS] [--sweep] [--quick] [--list] [--json]\n"
    "\n"
    "Times runq beside hand-written baselines, and checks both answers. A ratio is runq's time over the baseline's.\n"
    "\n"
    "  --backend LIST   measure each of these, such as cuda:1 or cuda,host (default: a GPU if any, and the host)\n"
    "  --only PATTERNS  run only these rows, such as 'dot*,host/launch'\n"
    "  --sweep          run triad and dot from 10^2 to 10^9 items, in place of the usual rows\n"
    "  --quick          use tiny sizes, to see that everything runs; the times mean nothing\n"
    "  --list           name the rows, and run nothing\n"
    "  --json           print JSON in place of the table\n"
    "\n"
    "The exit status is 1 if a row fails or gives a wrong answer.\n";

void bench_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("runq-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(BENCH_EXIT_USAGE);
}

/* A second list must not silently replace the first. */
static void set_list(const char **list, const char *option)
{
    if (*list) {
        bench_usage_error("%s is given twice: join its values with commas", option);
    }
    *list = optarg;
}

bench_options bench_parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"backend", required_argument, NULL, 'b'}, {"only", required_argument, NULL, 'o'},
        {"sweep", no_argument, NULL, 's'},         {"quick", no_argument, NULL, 'q'},
        {"list", no_argument, NULL, 'l'},          {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    bench_options options = {0};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option == 'b') {
            set_list(&options.backends, "--backend");
        } else if (option == 'o') {
            set_list(&options.only, "--only");
        } else if (option == 'h') {
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        } else if (option == '?') {
            bench_usage_error("see runq-bench --help");
        }
        options.sweep |= option == 's';
        options.quick |= option == 'q';
        options.list |= option == 'l';
        options.json |= option == 'j';
    }
    if (optind < argc) {
        bench_usage_error("unexpected argument '%s': to choose rows, use --only", argv[optind]);
    }
    return options;
}
