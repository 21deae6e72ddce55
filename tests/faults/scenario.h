/* How the scenario tells the test what happened. */
#ifndef RUNQ_TESTS_FAULTS_SCENARIO_H
#define RUNQ_TESTS_FAULTS_SCENARIO_H

/* Its exit statuses but 0. */
enum {
    SCENARIO_WRONG = 1, /* A result or a status was. */
    SCENARIO_STUCK      /* A step failed twice. */
};

/* What comes before the message of a step that failed, for RQ_ERROR_OUT_OF_MEMORY and for any other status. */
#define SCENARIO_NO_MEMORY "step starved"
#define SCENARIO_FAILURE "step failed"

#endif
