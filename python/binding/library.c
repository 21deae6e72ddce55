/* Libraries of kernels: keeping them in the compile cache, opening them, and describing their modules. */
#include "binding.h"

#include <dlfcn.h>
#include <module_format.h>

/* Takes over the item, which may be NULL. If the item is, or cannot be added, the list is given up. */
static void append_or_clear(PyObject **list, PyObject *item)
{
    if (!item || PyList_Append(*list, item) != 0) {
        Py_CLEAR(*list);
    }
    Py_XDECREF(item);
}

static PyObject *describe_parameter(const rq_parameter_info *info, const module_parameter_details *details)
{
    return Py_BuildValue("{ss ss si si si sI sN}", "name", info->name, "spelling", details->type, "kind", info->kind,
                         "is_array_sum", (info->flags & RQ_PARAMETER_IS_ARRAY_SUM) != 0, "type_class",
                         details->type_class, "size", details->type_size, "points_to_const",
                         PyBool_FromLong(details->points_to_const));
}

static PyObject *describe_kernel(const rq_kernel_info *info, const module_kernel_details *details)
{
    PyObject *parameters = PyList_New(0);
    for (uint32_t k = 0; parameters && k < info->parameter_count; k++) {
        if (!(info->parameters[k].flags & RQ_PARAMETER_IS_FIXED)) {
            append_or_clear(&parameters, describe_parameter(&info->parameters[k], &details->parameters[k]));
        }
    }
    return Py_BuildValue("{ss sI si si sN}", "name", info->name, "index", info->index, "rank", info->rank, "threads",
                         details->threads, "parameters", parameters);
}

static PyObject *describe_module(rq_module *module)
{
    module_contents contents;
    rq_error error;
    if (module_read(module->data, module->size, &contents, &error) != RQ_OK) {
        return PyErr_Format(error_class, "%s", error.message);
    }
    PyObject *kernels = PyList_New(0);
    uint32_t end = contents.has_types ? contents.kernel_count : 0; /* Of the user's, which the variants follow. */
    for (uint32_t k = 0; kernels && k < end; k++) {
        const module_kernel_details *details = &contents.details[k];
        end = details->variant_count > 0 && details->first_variant < end ? details->first_variant : end;
        append_or_clear(&kernels, describe_kernel(&contents.kernels[k], details));
    }
    PyObject *described =
        Py_BuildValue("{sN sN sz sN}", "handle", lasting_handle(module), "name",
                      PyUnicode_DecodeFSDefault(contents.name), "bindings", contents.bindings, "kernels", kernels);
    module_contents_free(&contents);
    return described;
}

/* A library, and the list of its modules so far. */
typedef struct search {
    void *link_map;
    PyObject *found;
} search;

static void consider_module(rq_module *module, void *data)
{
    search *looking = data;
    Dl_info unused;
    void *holder = NULL;
    if (looking->found && dladdr1(module, &unused, &holder, RTLD_DL_LINKMAP) && holder == looking->link_map) {
        append_or_clear(&looking->found, describe_module(module));
    }
}

static PyObject *open_library(PyObject *Py_UNUSED(module), PyObject *given)
{
    const char *path = NULL;
    search looking = {0};
    if (!PyArg_ParseTuple(given, "y", &path)) {
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &looking.link_map) != 0) {
        return PyErr_Format(error_class, "cannot open the library of kernels: %s", dlerror());
    }
    looking.found = PyList_New(0);
    rq_modules_visit(consider_module, &looking);
    return looking.found;
}

static PyObject *find_in_cache(PyObject *Py_UNUSED(module), PyObject *given)
{
    const char *key = NULL;
    void *data = NULL;
    size_t size = 0;
    rq_status status;
    if (!PyArg_ParseTuple(given, "s", &key)) {
        return NULL;
    }
    WITHOUT_GIL(status = rq_cache_find(key, &data, &size));
    PyObject *found = status == RQ_OK ? Py_BuildValue("y#", data, (Py_ssize_t)size) : raise_last_error();
    free(data);
    return found;
}

static PyObject *store_in_cache(PyObject *Py_UNUSED(module), PyObject *given)
{
    const char *key = NULL, *data = NULL;
    Py_ssize_t size = 0;
    rq_status status;
    if (!PyArg_ParseTuple(given, "sy#", &key, &data, &size)) {
        return NULL;
    }
    WITHOUT_GIL(status = rq_cache_store(key, data, (size_t)size));
    return none_unless_failed(status);
}

PyMethodDef library_functions[] = {
    {"open_library", open_library, METH_VARARGS, NULL},
    {"find_in_cache", find_in_cache, METH_VARARGS, NULL},
    {"store_in_cache", store_in_cache, METH_VARARGS, NULL},
    {0},
};
