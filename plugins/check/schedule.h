/*
 * Decides when commands run: as late as the rules allow.
 *
 * A stream only keeps a list. Whoever has to wait for a point in it runs the commands before that point, and those of
 * other streams that they wait for, on their own thread. Nothing else runs.
 */
#ifndef RUNQ_CHECK_SCHEDULE_H
#define RUNQ_CHECK_SCHEDULE_H

#include <runq/plugin.h>

/* A kernel's stop, if `message` is not NULL. It passes to the events and the streams that wait for that kernel. */
typedef struct kernel_stop {
    const char *kernel, *message;
    uint64_t number; /* The schedule's own. */
} kernel_stop;

/* The head of an allocation from malloc, which the stream frees once it has run. */
typedef struct command {
    void (*run)(struct command *self); /* Skipped once the device has failed. */
    bool on_device;                    /* Whether it may touch device memory. */
    kernel_stop stop;                  /* Starts as zero, for `run` to fill. */

    /* The schedule's own. */
    struct command *next;
    struct marker *awaited, *recorded;
} command;

/* Prepares for fork. Called once, before the rest. */
rq_status schedule_start(rq_error *error);

/* IRunnerRuntime's and IRunQueueStream's entries. */
rq_status schedule_create_stream(rq_device *device, int32_t priority, rq_stream **out, rq_error *error);
rq_status schedule_barrier(rq_stream *stream, rq_error *error);
void schedule_destroy_stream(rq_stream *stream);

/* Takes a command over, and appends it. */
void schedule_append(rq_stream *stream, command *work);

/* A point in a stream, which lasts while an event or a command refers to it. */
typedef struct marker marker;

/* Makes `*place` a new marker at the end of the stream. Like the rest, it is safe against other uses of `*place`. */
rq_status schedule_record(marker **place, rq_stream *stream, rq_error *error);

/* Makes the stream's later commands wait for the marker. */
rq_status schedule_await(marker *const *place, rq_stream *stream, rq_error *error);

/* Runs what comes before the marker, and gives the seconds on a steady clock at which it was reached. */
rq_status schedule_reach(marker *const *place, double *seconds, rq_error *error);

/* Tells whether the marker is reached. Only a caller who keeps asking makes anything run. */
rq_status schedule_poll(marker *const *place, bool *reached, rq_error *error);

/* Gives up an event's reference. Takes NULL. */
void schedule_release(marker *point);

#endif
