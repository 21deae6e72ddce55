/* The shim's libamd_comgr, which only answers for its targets. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
#define TARGET_PREFIX "amdgcn-amd-amdhsa--gfx0"

typedef struct metadata {
    uint64_t handle;
} metadata;

EXPORTED int amd_comgr_get_isa_count(size_t *count)
{
    *count = 1;
    return 0;
}

EXPORTED int amd_comgr_get_isa_name(size_t index, const char **name)
{
    *name = TARGET_PREFIX "NNN";
    return index != 0;
}

EXPORTED int amd_comgr_get_isa_metadata(const char *name, metadata *out)
{
    out->handle = 1;
    return strncmp(name, TARGET_PREFIX, strlen(TARGET_PREFIX)) != 0;
}

EXPORTED int amd_comgr_destroy_metadata(metadata node)
{
    return node.handle != 1;
}
