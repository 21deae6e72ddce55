/* ROCTX ranges. The library is opened only if the process has it already, or runs under one of ROCm's profilers. */
#include "symbols.h"

#include <pthread.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static profiler_table profiler;

static void open_profiler(void)
{
    /* rocprofv3 listens to the first two, and the older rocprof to the last. */
    static const char *const sonames[] = {"librocprofiler-sdk-roctx.so.1", "librocprofiler-sdk-roctx.so.0",
                                          "libroctx64.so.4", NULL};
    const bool has_new_tool = getenv("ROCP_TOOL_LIBRARIES"), has_old_tool = getenv("HSA_TOOLS_LIB");
    const library_search search = {
        .sonames = has_new_tool ? sonames : sonames + 2,
        .beside = driver_file.path,
        .variables = rocm_variables,
        .usual_root = ROCM_USUAL_ROOT,
    };
    profiler_table found, *table = &found;
    const library_symbol symbols[] = {LIBRARY_SYMBOLS(PROFILER_SYMBOLS)};
    library_file file;
    library opened;
    const bool is_there = library_find_loaded(sonames, &file) ||
                          ((has_new_tool || has_old_tool) && library_find(&search, "ROCTX", &file, NULL) == RQ_OK);
    if (is_there && library_open(&file, &opened, NULL) == RQ_OK &&
        library_bind(&opened, symbols, COUNT_OF(symbols), NULL) == RQ_OK) {
        profiler = found;
    }
}

void vendor_push_range(const char *name)
{
    pthread_once(&once, open_profiler);
    if (profiler.push) {
        (void)profiler.push(name);
    }
}

void vendor_pop_range(void)
{
    pthread_once(&once, open_profiler);
    if (profiler.pop) {
        (void)profiler.pop();
    }
}
