#include "program.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>

/* Far more than any machine holds, and small enough that a plane's length fits MPI's int. */
#define MAX_SIZE 32768

static const char usage[] = "Usage: %s [--size M] [--iterations K | --tolerance T] [--exact]\n"
                            "Solves the 7-point Poisson problem on a cube by conjugate gradients.\n"
                            "\n"
                            "  --size M        points along each edge (default 128)\n"
                            "  --iterations K  run K iterations, or fewer if the residual vanishes\n"
                            "  --tolerance T   run until |r| <= T |b| (default 1e-8)\n"
                            "  --exact         give the same bits on every machine, and print the solution's checksum\n"
                            "\n"
                            "RUNQ_BACKEND chooses the device, and `runq info` lists the choices.\n";

static bool read_count(const char *text, int64_t least, int64_t most, int64_t *out)
{
    char *end;
    errno = 0;
    *out = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0 && *out >= least && *out <= most;
}

static bool read_tolerance(const char *text, double *out)
{
    char *end;
    *out = strtod(text, &end);
    return !*end && *out > 0 && isfinite(*out);
}

/* Explains a mistake, unless `program` is NULL, and gives the exit status for it. */
__attribute__((format(printf, 2, 3))) static int refuse(const char *program, const char *format, ...)
{
    if (program) {
        va_list values;
        va_start(values, format);
        fprintf(stderr, "%s: ", program);
        vfprintf(stderr, format, values);
        fprintf(stderr, "\nTry '%s --help'.\n", program);
        va_end(values);
    }
    return 2;
}

int cg_read_options(int argc, char **argv, bool speaks, cg_options *out)
{
    static const struct option known[] = {
        {"size", required_argument, NULL, 's'},
        {"iterations", required_argument, NULL, 'i'},
        {"tolerance", required_argument, NULL, 't'},
        {"exact", no_argument, NULL, 'e'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    const char *program = speaks ? argv[0] : NULL;
    cg_options options = {.problem.size = 128, .iterations = -1};

    for (int word = optind, option; (option = getopt_long(argc, argv, "+:h", known, NULL)) != -1; word = optind) {
        if (option == 's' && !read_count(optarg, 1, MAX_SIZE, &options.problem.size)) {
            return refuse(program, "--size takes a whole number from 1 to %d, not '%s'", MAX_SIZE, optarg);
        }
        if (option == 'i' && !read_count(optarg, 0, INT64_MAX, &options.iterations)) {
            return refuse(program, "--iterations takes a whole number, 0 or more, not '%s'", optarg);
        }
        if (option == 't' && !read_tolerance(optarg, &options.problem.tolerance)) {
            return refuse(program, "--tolerance takes a number above 0, such as 1e-8, not '%s'", optarg);
        }
        if (option == ':' || option == '?') {
            return refuse(program, option == ':' ? "%s needs a value" : "unknown option '%s'", argv[word]);
        }
        if (option == 'h') {
            return speaks && printf(usage, program) < 0;
        }
        options.problem.exact |= option == 'e';
    }
    if (optind < argc) {
        return refuse(program, "unexpected argument '%s'", argv[optind]);
    }
    if (options.iterations >= 0 && options.problem.tolerance > 0) {
        return refuse(program, "give --iterations or --tolerance, not both");
    }
    if (options.iterations < 0) {
        options.iterations = INT64_MAX;
        options.problem.tolerance = options.problem.tolerance > 0 ? options.problem.tolerance : 1e-8;
    }
    *out = options;
    return CG_PROCEED;
}
