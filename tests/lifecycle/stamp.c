/* A library that holds a kernel, for a program to open and close. */
#include "stamp.rq.h"

RQ_API rq_status add_stamps(rq_queue *queue, int64_t *total)
{
    return stamp_launch(queue, rq_range1(1000), total);
}
