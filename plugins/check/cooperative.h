/* Cooperative launches: a thread for each block. */
#ifndef RUNQ_CHECK_COOPERATIVE_H
#define RUNQ_CHECK_COOPERATIVE_H

#include "watch.h"

#include <runq/host_plugin.h>

/* The largest cooperative grid. */
#define COOPERATIVE_MOST_BLOCKS 32

/*
 * On the device: runs all the blocks and leaves their partials, or fails the device. Never hangs at a grid barrier.
 * Returns NULL, or the message with which a block stopped.
 */
const char *cooperative_run(watch *watched, rq_host_traps traps);

#endif
