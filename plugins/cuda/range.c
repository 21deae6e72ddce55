/* NVTX ranges. NVTX 3 is all in its header, and finds an attached profiler by itself. */
#include "vendor.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else /* A toolkit that was installed without NVTX. */
#define nvtxRangePushA(name) (name)
#define nvtxRangePop() 0
#endif

void vendor_push_range(const char *name)
{
    (void)nvtxRangePushA(name);
}

void vendor_pop_range(void)
{
    (void)nvtxRangePop();
}
