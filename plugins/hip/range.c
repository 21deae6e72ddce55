/* ROCTX ranges. The library is opened only if the process has it already, or runs under one of ROCm's profilers. */
#include "symbols.h"

#include <pthread.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static profiler_table profiler;

static bool open_roctx(library *out)
{
    /* rocprofv3 listens to the first two, and the older rocprof to the last. */
    static const char *const sonames[] = {"librocprofiler-sdk-roctx.so.1", "librocprofiler-sdk-roctx.so.0",
                                          "libroctx64.so.4", NULL};
    for (const char *const *soname = sonames; *soname; soname++) {
        if (library_open_loaded(*soname, out)) {
            return true;
        }
    }
    const bool has_new_tool = getenv("ROCP_TOOL_LIBRARIES"), has_old_tool = getenv("HSA_TOOLS_LIB");
    const library_search search = {
        .sonames = has_new_tool ? sonames : sonames + 2,
        .beside = driver_library.path,
        .variables = rocm_variables,
        .usual_root = ROCM_USUAL_ROOT,
    };
    return (has_new_tool || has_old_tool) && library_open(&search, "ROCTX", out, NULL) == RQ_OK;
}

static void open_profiler(void)
{
    profiler_table found, *table = &found;
    const library_symbol symbols[] = {LIBRARY_SYMBOLS(PROFILER_SYMBOLS)};
    library opened;
    if (open_roctx(&opened) && library_bind(&opened, symbols, COUNT_OF(symbols), NULL) == RQ_OK) {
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
