/* Calls the launcher that has the same name as one in test_cc_kernels.c. */
#include "left_twin.h"

#include "kernels/left/twin.rq.h"

rq_status launch_left_twin(rq_queue *queue, int32_t *total)
{
    return mark_launch(queue, rq_range1(1), total);
}
