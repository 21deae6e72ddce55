#include "devices.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <string.h>

enum {
    MAX_PLATFORMS = 16,
    NVIDIA = 0x10de,
    AMD = 0x1002,
    INTEL = 0x8086
};

/* The survey is made once for the process. */
static struct {
    pthread_once_t once;
    rq_status status;
    rq_error error;
    rq_text passed_over;
    device_facts each[MAX_DEVICES];
    int32_t count;
} found = {.once = PTHREAD_ONCE_INIT};

/* ---- One device ---- */

/* A number of any width, or 0 if the driver does not know the question. */
static uint64_t number_of(cl_device_id id, cl_device_info question)
{
    uint64_t answer = 0;
    return cl.clGetDeviceInfo(id, question, sizeof answer, &answer, NULL) == CL_SUCCESS ? answer : 0;
}

static rq_text text_of(cl_device_id id, cl_device_info question)
{
    rq_text answer = {""};
    cl.clGetDeviceInfo(id, question, sizeof answer.text - 1, answer.text, NULL);
    return answer;
}

static bool has_extension(cl_device_id id, const char *name)
{
    char list[16384] = "";
    cl.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, sizeof list - 1, list, NULL);
    return strstr(list, name) != NULL;
}

static memory_source memory_source_of(const device_facts *device)
{
    const uint64_t shared = number_of(device->id, CL_DEVICE_SVM_CAPABILITIES);
    if (has_extension(device->id, "cl_intel_unified_shared_memory") &&
        number_of(device->id, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL)) {
        return MEMORY_UNIFIED;
    }
    return shared & CL_DEVICE_SVM_FINE_GRAIN_BUFFER ? MEMORY_FINE_GRAINED
           : shared && device->is_nvidias           ? MEMORY_MAPPED
                                                    : MEMORY_NONE;
}

/* OpenCL 2 always has the generic address space. NVIDIA's compiler has it, though its driver says that it has not. */
static const char *what_is_lacking(const device_facts *device)
{
    const bool is_version_2 = strncmp(text_of(device->id, CL_DEVICE_OPENCL_C_VERSION).text, "OpenCL C 2.", 11) == 0;
    if (!is_version_2 && !device->is_nvidias && !number_of(device->id, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)) {
        return "the generic address space";
    }
    if (device->memory == MEMORY_NONE) {
        return "fine-grained shared virtual memory or Intel's unified memory";
    }
    if (number_of(device->id, CL_DEVICE_ADDRESS_BITS) != 64 ||
        !has_extension(device->id, "cl_khr_int64_extended_atomics")) {
        return "64-bit addresses and atomics";
    }
    return number_of(device->id, CL_DEVICE_COMPILER_AVAILABLE) ? NULL : "a compiler";
}

static void describe_uuid(cl_device_id id, rq_device_info *info)
{
    cl_uchar bytes[CL_UUID_SIZE_KHR];
    char *end = info->uuid;
    if (has_extension(id, "cl_khr_device_uuid") &&
        cl.clGetDeviceInfo(id, CL_DEVICE_UUID_KHR, sizeof bytes, bytes, NULL) == CL_SUCCESS) {
        for (size_t k = 0; k < sizeof bytes; k++) {
            end += snprintf(end, 4, k >= 4 && k <= 10 && k % 2 == 0 ? "-%02x" : "%02x", bytes[k]);
        }
    }
}

/* Equal devices under one driver share a target, and so their code. It is the name in plain letters, and a hash. */
static void name_target(device_facts *device)
{
    rq_device_info *info = &device->info;
    uint32_t hash = 0;
    size_t length = 0;
    for (const char *at = device->driver.text; *at; at++) {
        hash = hash * 31 + (unsigned char)*at;
    }
    for (const char *at = info->name; *at && length < 48; at++) {
        const char lower = (char)(*at | ('a' - 'A'));
        if ((lower >= 'a' && lower <= 'z') || (*at >= '0' && *at <= '9')) {
            info->target[length++] = lower;
        }
    }
    snprintf(info->target + length, sizeof info->target - length, "-%08x", hash);
}

static void describe(device_facts *device)
{
    cl_device_id id = device->id;
    rq_device_info *info = &device->info;
    const uint64_t threads = number_of(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    snprintf(info->name, sizeof info->name, "%.255s", text_of(id, CL_DEVICE_NAME).text);
    text_append(&device->driver, "%s, %s, driver %s", info->name, text_of(id, CL_DEVICE_VERSION).text,
                text_of(id, CL_DRIVER_VERSION).text);
    info->multiprocessors = (int32_t)number_of(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->wave_size = device->is_gpu ? 32 : 1;
    info->max_threads_per_block = threads < RQ_MAX_THREADS_PER_BLOCK ? (int32_t)threads : RQ_MAX_THREADS_PER_BLOCK;
    info->max_shared_memory = (int32_t)number_of(id, CL_DEVICE_LOCAL_MEM_SIZE);
    info->total_memory = number_of(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->max_allocation = number_of(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    describe_uuid(id, info);
    name_target(device);
}

static device_facts facts_of(cl_platform_id platform, cl_device_id id)
{
    const uint64_t vendor = number_of(id, CL_DEVICE_VENDOR_ID);
    device_facts device = {platform, id, .is_nvidias = vendor == NVIDIA && has_extension(id, "cl_nv_compiler_options"),
                           .is_intels = vendor == INTEL};
    device.is_gpu = !(number_of(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU);
    device.memory = memory_source_of(&device);
    device.has_double = number_of(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    device.divides_exactly = number_of(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    device.is_version_3 = strcmp(text_of(id, CL_DEVICE_VERSION).text, "OpenCL 3") >= 0;
    /* A GPU that shares the CPU's memory, or has no double, would run many programs worse than the host, or not at all.
     */
    device.suits_auto = (number_of(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) && vendor != NVIDIA && vendor != AMD &&
                        device.has_double && !number_of(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    describe(&device);
    return device;
}

/* ---- All of them ---- */

/* Those that `auto` may take come first, and CPUs last. */
static void add_device(const device_facts *added)
{
    int32_t place = found.count++;
    for (; place > 0 &&
           found.each[place - 1].suits_auto + found.each[place - 1].is_gpu < added->suits_auto + added->is_gpu;
         place--) {
        found.each[place] = found.each[place - 1];
    }
    found.each[place] = *added;
}

static void add_platform(cl_platform_id platform)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    if (cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) != CL_SUCCESS) {
        return;
    }
    for (cl_uint k = 0; k < count && k < MAX_DEVICES && found.count < MAX_DEVICES; k++) {
        const device_facts next = facts_of(platform, ids[k]);
        const char *lacking = what_is_lacking(&next);
        if (lacking) {
            text_append(&found.passed_over, "%s%s lacks %s", found.passed_over.text[0] ? "; " : "", next.driver.text,
                        lacking);
        } else {
            add_device(&next);
        }
    }
}

static rq_status survey_platforms(rq_error *error)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    RQ_TRY(driver_open(error));
    if (cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS) {
        count = 0;
    }
    for (cl_uint k = 0; k < count && k < MAX_PLATFORMS; k++) {
        add_platform(platforms[k]);
    }
    if (found.passed_over.text[0] && found.count == 0) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "no device that runq can use: %s", found.passed_over.text);
    }
    if (found.passed_over.text[0]) {
        opencl_core->log(RQ_LOG_INFO, "opencl: passed over: %s", found.passed_over.text);
    }
    const char *vendors = secure_getenv("OCL_ICD_VENDORS");
    return found.count > 0
               ? RQ_OK
               : rq_fail(error, RQ_ERROR_UNAVAILABLE, "no device: the loader (%s) finds no driver with one in %s",
                         driver_library(), vendors && *vendors ? vendors : "/etc/OpenCL/vendors");
}

static void survey(void)
{
    found.status = survey_platforms(&found.error);
}

rq_status devices_count(int32_t *count, rq_error *error)
{
    USE_DRIVER(error);
    pthread_once(&found.once, survey);
    if (found.status != RQ_OK) {
        return rq_fail(error, found.status, "%s", found.error.message);
    }
    *count = found.count;
    return RQ_OK;
}

/* Asking the loader starts every driver, and one for CPUs brings a compiler, threads and signal handlers with it. */
static bool machine_has_a_gpu(void)
{
    glob_t nodes;
    const bool has_one = glob("/dev/{dri/renderD*,dxg}", GLOB_BRACE | GLOB_NOSORT, NULL, &nodes) == 0;
    globfree(&nodes);
    return has_one;
}

/* No fault of OpenCL's keeps `auto` from the host. */
rq_status devices_count_for_auto(int32_t *count, rq_error *error)
{
    int32_t all = 0, suited = 0;
    /* Intel's driver for GPUs opens a library with RTLD_DEEPBIND, for which a sanitizer ends the program. */
    if (dlsym(RTLD_DEFAULT, "__interceptor_dlopen")) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "under a sanitizer, OpenCL starts only if it is asked for by name");
    }
    if (machine_has_a_gpu() && devices_count(&all, error) != RQ_OK) {
        return RQ_ERROR_UNAVAILABLE;
    }
    while (suited < all && found.each[suited].suits_auto) {
        suited++;
    }
    if (suited == 0) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE,
                       "no GPU with double and memory of its own, from a vendor other than NVIDIA and AMD");
    }
    *count = suited;
    return RQ_OK;
}

const device_facts *devices_at(int32_t index)
{
    return &found.each[index];
}

rq_status devices_describe(int32_t index, rq_device_info *info, rq_error *error)
{
    (void)error;
    *info = found.each[index].info;
    return RQ_OK;
}
