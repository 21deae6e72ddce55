/* Reading what the tool prints with --json. */
#ifndef RUNQ_TESTS_TOOL_QUERY_H
#define RUNQ_TESTS_TOOL_QUERY_H

#include "support.h"

/* Asks jq about a command's output, which fails the test unless it is JSON. */
static inline const char *query(outcome result, const char *filter)
{
    const char *path = text("%s/out.json", scratch_folder());
    write_file(path, result.out);
    const outcome answer = run("jq", "--join-output", "--compact-output", filter, path);
    assert_succeeds(answer);
    return answer.out;
}

#endif
