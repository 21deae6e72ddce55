#ifndef RUNQ_TESTS_CC_LEFT_TWIN_H
#define RUNQ_TESTS_CC_LEFT_TWIN_H

#include <runq/runq.h>

/* Runs the kernel of kernels/left/twin.rq.c once. */
rq_status launch_left_twin(rq_queue *queue, int32_t *total);

#endif
