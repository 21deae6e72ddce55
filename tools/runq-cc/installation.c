/* Finds the headers that runq-cc needs, by their way from the running program. */
#include "build.h"
#include "files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *installed_folder(build *state, const char *from_program, const char *landmark)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program)) {
        fail(state->run, TOOL_NAME, "cannot find its own path in /proc/self/exe: %s", strerror(errno));
    }
    const char *folder = format(state->run, "%s/%s/", real_folder_of(state->run, program), from_program);
    if (access(format(state->run, "%s%s", folder, landmark), R_OK) != 0) {
        fail(state->run, TOOL_NAME, "cannot read '%s%s': %s (runq-cc must stay in its installation)", folder, landmark,
             strerror(errno));
    }
    return real_folder_of(state->run, folder);
}

void find_installation(build *state)
{
    state->include_folder = installed_folder(state, BIN_TO_INCLUDE, "runq/kernel.h");
    state->source.stub_folder = format(state->run, "%s/", installed_folder(state, BIN_TO_STUBS, "runq/kernel.h"));
}
