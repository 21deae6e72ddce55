/* Runs one block of an emulated GPU on the calling thread, with a fiber for each of the block's threads. */
#ifndef RUNQ_TESTS_EMULATOR_BLOCK_H
#define RUNQ_TESTS_EMULATOR_BLOCK_H

#include "emulator.h"

/* The fibers of one system thread. */
typedef struct fibers fibers;

fibers *fibers_create(void);
void fibers_destroy(fibers *all);

/* Aborts, with the reason, if the threads do not all reach a barrier or disagree about a shuffle. */
void fibers_run_block(fibers *all, emulated_thread place, emulated_entry entry, const void *const *parameters);

#endif
