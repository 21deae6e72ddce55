/* Runs a topic's cases in a kernel and as ordinary C, and compares them. */
#ifndef RUNQ_TESTS_LANGUAGE_COMPARE_H
#define RUNQ_TESTS_LANGUAGE_COMPARE_H

#include "topic.h"

#include <runq/runq.h>

#include <stdio.h>

/* Writes a line, which starts with its name, for each case that differs. Returns their count, or -1 if runq failed. */
int compare_cases(rq_runner *runner, const language_topic *topic, const rq_kernel *kernel, FILE *report);

#endif
