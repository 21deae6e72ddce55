/*
 * A stand-in for a vendor's library, for the host's memory. Like the real ones it needs its scratch and cannot sort in
 * place. TUNED_MODE makes it `decline` each call, `fail` it, or be `greedy` for more scratch than there is.
 */
#ifndef RUNQ_TESTS_PLANTED_ALGORITHMS_H
#define RUNQ_TESTS_PLANTED_ALGORITHMS_H

#include <runq/algorithms_plugin.h>

extern const IAlgorithms stand_in_algorithms;

#endif
