#include "layer.h"

#include <string.h>

const cl_icd_dispatch *driver;

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof version) {
        return CL_INVALID_VALUE;
    }
    memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret) {
        *param_value_size_ret = sizeof version;
    }
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch own;
    (void)num_entries;
    driver = target_dispatch;
    layer_start(&own);
    *layer_dispatch_ret = &own;
    *num_entries_ret = sizeof own / sizeof(void *);
    return CL_SUCCESS;
}
