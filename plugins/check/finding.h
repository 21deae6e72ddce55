/* Tells the user about a mistake: on stderr, whatever RUNQ_LOG says, and as the error of a call. */
#ifndef RUNQ_CHECK_FINDING_H
#define RUNQ_CHECK_FINDING_H

#include <runq/plugin.h>

/* Writes one line to stderr without taking a lock, so that a signal handler can use it. */
void finding_print(const char *message);

/* A mistake that was seen in time: the command is refused, and the device carries on. */
__attribute__((format(printf, 2, 3))) rq_status finding_refuse(rq_error *error, const char *format, ...);

/* A mistake that has done its damage. As after a fault on a GPU, the device runs nothing more in this process. */
__attribute__((format(printf, 1, 2))) void finding_fail_device(const char *format, ...);

/* RQ_ERROR_DEVICE with the first such mistake, or RQ_OK if there has been none. */
rq_status finding_device_status(rq_error *error);

#endif
