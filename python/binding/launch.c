/* Launches whose arguments are bytes already. */
#include "binding.h"

#include <string.h>

/* A queue runs one launch at a time, so each thread that launches on the host takes its own. The GIL guards them. */
typedef struct host_queue {
    rq_queue *queue;
    struct host_queue *next;
} host_queue;

/* Not the runner of the host's arrays, where freeing one would wait for every thread's launch. */
static rq_runner *host_runner;
static host_queue *idle_queues;

static rq_status add_host_queue(void)
{
    rq_queue *queue = NULL;
    if (!host_runner) {
        RQ_TRY(rq_runner_create("host", &host_runner));
    }
    RQ_TRY(rq_queue_create(host_runner, RQ_PRIORITY_DEFAULT, &queue));
    host_queue *added = malloc(sizeof *added);
    if (!added) {
        rq_queue_destroy(queue);
        rq_set_last_error(RQ_ERROR_OUT_OF_MEMORY, "out of host memory for a queue");
        return RQ_ERROR_OUT_OF_MEMORY;
    }
    *added = (host_queue){queue, idle_queues};
    idle_queues = added;
    return RQ_OK;
}

rq_status launch_kernel(rq_queue *queue, const rq_kernel *kernel, const rq_range *range, const rq_launch_args *grid,
                        const void *const *arguments)
{
    host_queue *taken = NULL;
    if (!queue) {
        if (!idle_queues) {
            RQ_TRY(add_host_queue());
        }
        taken = idle_queues;
        idle_queues = taken->next;
        queue = taken->queue;
    }
    rq_status status;
    WITHOUT_GIL(status = range ? rq_launch_loop(queue, kernel, range, arguments)
                               : rq_launch_blocks(queue, kernel, grid, arguments));
    if (taken) {
        taken->next = idle_queues;
        idle_queues = taken;
    }
    return status;
}

bool read_grid(PyObject *blocks, rq_launch_args *out)
{
    int is_cooperative = 0;
    *out = rq_blocks(0, 0);
    const bool is_read =
        PyArg_ParseTuple(blocks, "iip", &out->blocks_per_grid, &out->threads_per_block, &is_cooperative);
    out->cooperative = is_cooperative;
    return is_read;
}

static bool read_bounds(PyObject *bounds, rq_range *out)
{
    *out = (rq_range){.rank = (int32_t)(PyTuple_Size(bounds) / 2)};
    return PyArg_ParseTuple(bounds, "ll|llllll", &out->begin[0], &out->end[0], &out->begin[1], &out->end[1],
                            &out->begin[2], &out->end[2], &out->begin[3], &out->end[3]);
}

static PyObject *launch_with_bytes(PyObject *Py_UNUSED(module), PyObject *given)
{
    PyObject *queue_handle = NULL, *extent = NULL, *values = NULL;
    rq_kernel kernel;
    int is_loop = 0;
    rq_queue *queue = NULL;
    rq_range range;
    rq_launch_args grid;
    if (!PyArg_ParseTuple(given, "O(O&I)pO!O!", &queue_handle, read_handle, &kernel.module, &kernel.index, &is_loop,
                          &PyTuple_Type, &extent, &PyTuple_Type, &values) ||
        (queue_handle != Py_None && !read_handle(queue_handle, &queue)) ||
        !(is_loop ? read_bounds(extent, &range) : read_grid(extent, &grid))) {
        return NULL;
    }
    const Py_ssize_t count = PyTuple_Size(values);
    const void **arguments = PyMem_Calloc((size_t)count, sizeof *arguments);
    if (!arguments) {
        return PyErr_NoMemory();
    }
    for (Py_ssize_t k = 0; k < count; k++) {
        arguments[k] = PyBytes_AsString(PyTuple_GetItem(values, k));
    }
    PyObject *outcome = NULL;
    if (!PyErr_Occurred()) {
        outcome = none_unless_failed(launch_kernel(queue, &kernel, is_loop ? &range : NULL, &grid, arguments));
    }
    PyMem_Free(arguments);
    return outcome;
}

static PyObject *exact_value(PyObject *Py_UNUSED(module), PyObject *given)
{
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    rq_exact sum = {0};
    if (!PyArg_ParseTuple(given, "y#", &bytes, &size)) {
        return NULL;
    }
    memcpy(&sum, bytes, (size_t)size < sizeof sum ? (size_t)size : sizeof sum);
    return PyFloat_FromDouble(rq_exact_value(&sum));
}

PyMethodDef launch_functions[] = {
    {"launch", launch_with_bytes, METH_VARARGS, NULL},
    {"exact_value", exact_value, METH_VARARGS, NULL},
    {0},
};
