/* A profiler that writes down the ranges it is given. It passes for ROCTX, and for a tool that NVTX injects. */
#include <stdio.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

/* Such as "(outer(inner))". */
EXPORTED char fake_ranges[256];

EXPORTED int roctxRangePushA(const char *name)
{
    const size_t used = strlen(fake_ranges);
    return snprintf(fake_ranges + used, sizeof fake_ranges - used, "(%s", name);
}

EXPORTED int roctxRangePop(void)
{
    const size_t used = strlen(fake_ranges);
    return snprintf(fake_ranges + used, sizeof fake_ranges - used, ")");
}

#if __has_include(<nvtx3/nvToolsExt.h>)
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

EXPORTED int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table)
{
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table = NULL;
    unsigned size = 0;
    if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size)) {
        return 0;
    }
    *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)roctxRangePushA;
    *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)roctxRangePop;
    return 1;
}
#endif
