/* The `runq` command: what this machine can run, and what a file can run on. */
#include "commands.h"
#include "text.h"

#include <runq/runq.h>

#include <getopt.h>
#include <string.h>

static const char usage[] =
    "Usage: runq info [--json]\n"
    "       runq inspect FILE [--json] [--extract DIR]\n"
    "\n"
    "  info           list the plugins, their devices, and the one that the settings choose\n"
    "  inspect        list the modules, kernels, effects and targets in an object, a library or a program,\n"
    "                 with each kernel's registers, spills and shared memory in each device image\n"
    "\n"
    "  --json         print JSON\n"
    "  --extract DIR  also write each source to DIR/MODULE.source.c, and each image to DIR/MODULE.TARGET.EXTENSION\n"
    "  --help, --version\n"
    "\n"
    "The exit status is 1 if no device can be chosen, or if FILE has no module or a damaged one.\n";

/* Explains a mistake on the command line, and gives the exit status for it. */
static int refuse_usage(const char *mistake, const char *word)
{
    print_safely(stderr, "runq: %s '%s'\nTry 'runq --help'.\n", mistake, word);
    return 2;
}

static int dispatch_command(char **words, int count, bool as_json, const char *folder)
{
    if (count == 0) {
        fputs(usage, stderr);
        return 2;
    }
    if (strcmp(words[0], "info") == 0) {
        if (count > 1 || folder) {
            return refuse_usage("info does not take", folder ? "--extract" : words[1]);
        }
        return command_info(as_json);
    }
    if (strcmp(words[0], "inspect") == 0) {
        if (count < 2) {
            return refuse_usage("a file must follow", "inspect");
        }
        if (count > 2) {
            return refuse_usage("inspect takes one file, not also", words[2]);
        }
        return command_inspect(words[1], as_json, folder);
    }
    return refuse_usage("the commands are info and inspect, not", words[0]);
}

static int run_command_line(int argc, char **argv)
{
    static const struct option known[] = {
        {"json", no_argument, NULL, 'j'},
        {"extract", required_argument, NULL, 'x'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {NULL, 0, NULL, 0},
    };
    bool as_json = false;
    const char *folder = NULL;
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 'j':
            as_json = true;
            break;
        case 'x':
            folder = optarg;
            break;
        case 'h':
            fputs(usage, stdout);
            return 0;
        case 'v':
            printf("runq %s\n", rq_version());
            return 0;
        default: /* getopt_long has named the mistake. */
            fputs("Try 'runq --help'.\n", stderr);
            return 2;
        }
    }
    return dispatch_command(argv + optind, argc - optind, as_json, folder);
}

int main(int argc, char **argv)
{
    const int status = run_command_line(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("runq: cannot write the output");
        return 1;
    }
    return status;
}
