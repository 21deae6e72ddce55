/* block_scan.h for counts: scan_cells and before_thread, on sums of uint32_t. */
#ifndef RUNQ_ALGORITHMS_COUNT_SCAN_H
#define RUNQ_ALGORITHMS_COUNT_SCAN_H

#include <runq/kernel.h>

#include "tile.h"

#define ITEM uint32_t
#define COMBINE(a, b) ((a) + (b))
#define NAME(name) name
#include "block_scan.h"

#endif
