/* Runners, queues, events, graphs and memory, each as a capsule that destroys it. */
#include "binding.h"

static const char handle_name[] = "runq handle";

/* What a capsule does at its end. `owner` is a stream that must outlive the object, or NULL. */
typedef struct ending {
    void (*destroy)(void *object, void *runner);
    void *runner;
    PyObject *owner;
} ending;

int read_handle(PyObject *handle, void *out)
{
    void *object = PyCapsule_GetPointer(handle, handle_name);
    *(void **)out = object;
    return object != NULL;
}

int read_address(PyObject *number, void *out)
{
    *(void **)out = PyLong_AsVoidPtr(number);
    return !PyErr_Occurred();
}

PyObject *lasting_handle(void *object)
{
    return PyCapsule_New(object, handle_name, NULL);
}

/* Once the interpreter is ending, a framework may have destroyed its streams, so all is left to the process's exit. */
static void end_handle(PyObject *handle)
{
    void *object = PyCapsule_GetPointer(handle, handle_name);
    ending *end = PyCapsule_GetContext(handle);
    if (Py_IsInitialized()) {
        WITHOUT_GIL(end->destroy(object, end->runner));
        Py_XDECREF(end->owner);
    }
    PyMem_Free(end);
}

static PyObject *new_handle(void *object, ending end)
{
    ending *kept = PyMem_Malloc(sizeof *kept);
    PyObject *handle = kept ? PyCapsule_New(object, handle_name, end_handle) : NULL;
    if (!handle) {
        PyMem_Free(kept);
        end.destroy(object, end.runner);
        return PyErr_NoMemory();
    }
    *kept = end;
    Py_XINCREF(end.owner);
    PyCapsule_SetContext(handle, kept);
    return handle;
}

/* ---- Runners and memory ---- */

static PyObject *create_runner(PyObject *Py_UNUSED(module), PyObject *given)
{
    const char *backend = NULL;
    rq_runner *runner = NULL;
    rq_status status;
    if (!PyArg_ParseTuple(given, "z", &backend)) {
        return NULL;
    }
    WITHOUT_GIL(status = rq_runner_create(backend, &runner));
    if (status != RQ_OK) {
        return raise_last_error();
    }
    return Py_BuildValue("Nsi", lasting_handle(runner), rq_runner_backend(runner), rq_runner_device(runner)->index);
}

static PyObject *choose_backend(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    rq_backend_choice choice;
    rq_status status;
    WITHOUT_GIL(status = rq_backend_choose(NULL, &choice));
    return status == RQ_OK ? PyUnicode_FromString(choice.backend->name) : raise_last_error();
}

static void destroy_memory(void *memory, void *runner)
{
    rq_free(runner, memory);
}

static PyObject *allocate_memory(PyObject *Py_UNUSED(module), PyObject *given)
{
    rq_runner *runner = NULL;
    Py_ssize_t bytes = 0;
    void *memory = NULL;
    if (!PyArg_ParseTuple(given, "O&n", read_handle, &runner, &bytes)) {
        return NULL;
    }
    WITHOUT_GIL(memory = rq_alloc(runner, RQ_MEMORY_DEVICE, (size_t)bytes));
    if (!memory) {
        return raise_last_error();
    }
    PyObject *address = PyLong_FromVoidPtr(memory);
    return Py_BuildValue("NN", new_handle(memory, (ending){destroy_memory, runner, NULL}), address);
}

static PyObject *copy_memory(PyObject *Py_UNUSED(module), PyObject *given)
{
    rq_queue *queue = NULL;
    void *to = NULL, *from = NULL;
    Py_ssize_t bytes = 0;
    int waits = 0;
    rq_status status;
    if (!PyArg_ParseTuple(given, "O&O&O&np", read_handle, &queue, read_address, &to, read_address, &from, &bytes,
                          &waits)) {
        return NULL;
    }
    WITHOUT_GIL(status = (waits ? rq_copy : rq_copy_async)(queue, to, from, (size_t)bytes));
    return none_unless_failed(status);
}

static PyObject *result_is_queued(PyObject *Py_UNUSED(module), PyObject *given)
{
    rq_runner *runner = NULL;
    void *result = NULL;
    if (!PyArg_ParseTuple(given, "O&O&", read_handle, &runner, read_address, &result)) {
        return NULL;
    }
    return PyBool_FromLong(rq_result_is_queued(runner, result));
}

/* ---- Queues ---- */

static void destroy_queue(void *queue, void *Py_UNUSED(runner))
{
    rq_queue_destroy(queue);
}

static PyObject *create_queue(PyObject *Py_UNUSED(module), PyObject *given)
{
    rq_runner *runner = NULL;
    rq_queue *queue = NULL;
    int priority = 0;
    rq_status status;
    if (!PyArg_ParseTuple(given, "O&i", read_handle, &runner, &priority)) {
        return NULL;
    }
    WITHOUT_GIL(status = rq_queue_create(runner, priority, &queue));
    return status == RQ_OK ? new_handle(queue, (ending){.destroy = destroy_queue}) : raise_last_error();
}

static PyObject *wrap_stream(PyObject *Py_UNUSED(module), PyObject *given)
{
    rq_runner *runner = NULL;
    rq_queue *queue = NULL;
    void *stream = NULL;
    PyObject *owner = NULL;
    rq_status status;
    if (!PyArg_ParseTuple(given, "O&O&O", read_handle, &runner, read_address, &stream, &owner)) {
        return NULL;
    }
    WITHOUT_GIL(status = rq_queue_wrap(runner, stream, &queue));
    return status == RQ_OK ? new_handle(queue, (ending){destroy_queue, NULL, owner}) : raise_last_error();
}

static PyObject *stream_of(PyObject *Py_UNUSED(module), PyObject *handle)
{
    rq_queue *queue = NULL;
    return read_handle(handle, &queue) ? PyLong_FromVoidPtr(rq_queue_native(queue)) : NULL;
}

static PyObject *wait_for_queue(PyObject *Py_UNUSED(module), PyObject *handle)
{
    rq_queue *queue = NULL;
    rq_status status;
    if (!read_handle(handle, &queue)) {
        return NULL;
    }
    WITHOUT_GIL(status = rq_queue_barrier(queue));
    return none_unless_failed(status);
}

/* ---- Events ---- */

static void destroy_event(void *event, void *Py_UNUSED(runner))
{
    rq_event_destroy(event);
}

static PyObject *record_event(PyObject *Py_UNUSED(module), PyObject *handle)
{
    rq_queue *queue = NULL;
    rq_event *event = NULL;
    rq_status status;
    if (!read_handle(handle, &queue)) {
        return NULL;
    }
    if (rq_event_create(rq_queue_runner(queue), &event) != RQ_OK) {
        return raise_last_error();
    }
    WITHOUT_GIL(status = rq_event_record(event, queue));
    if (status == RQ_OK) {
        return new_handle(event, (ending){.destroy = destroy_event});
    }
    rq_event_destroy(event);
    return none_unless_failed(status == RQ_ERROR_INVALID_ARGUMENT ? RQ_OK : status); /* Only a capture refuses it. */
}

static PyObject *is_reached(PyObject *Py_UNUSED(module), PyObject *handle)
{
    rq_event *event = NULL;
    bool reached = false;
    if (!read_handle(handle, &event)) {
        return NULL;
    }
    rq_status status;
    WITHOUT_GIL(status = rq_event_query(event, &reached)); /* On `check` it may run the work. */
    return status == RQ_OK ? PyBool_FromLong(reached) : raise_last_error();
}

static PyObject *wait_for_event(PyObject *Py_UNUSED(module), PyObject *given)
{
    rq_event *event = NULL;
    rq_queue *queue = NULL;
    rq_status status;
    if (!PyArg_ParseTuple(given, "O&|O&", read_handle, &event, read_handle, &queue)) {
        return NULL;
    }
    WITHOUT_GIL(status = queue ? rq_queue_wait(queue, event) : rq_event_wait(event));
    return none_unless_failed(status);
}

/* ---- Graphs ---- */

static void destroy_graph(void *graph, void *Py_UNUSED(runner))
{
    rq_graph_destroy(graph);
}

static PyObject *begin_graph(PyObject *Py_UNUSED(module), PyObject *handle)
{
    rq_queue *queue = NULL;
    return read_handle(handle, &queue) ? none_unless_failed(rq_graph_begin(queue)) : NULL;
}

static PyObject *end_graph(PyObject *Py_UNUSED(module), PyObject *handle)
{
    rq_queue *queue = NULL;
    rq_graph *graph = NULL;
    rq_status status;
    if (!read_handle(handle, &queue)) {
        return NULL;
    }
    WITHOUT_GIL(status = rq_graph_end(queue, &graph));
    return status == RQ_OK ? new_handle(graph, (ending){.destroy = destroy_graph}) : raise_last_error();
}

static PyObject *launch_graph(PyObject *Py_UNUSED(module), PyObject *given)
{
    rq_graph *graph = NULL;
    rq_queue *queue = NULL;
    rq_status status;
    if (!PyArg_ParseTuple(given, "O&O&", read_handle, &graph, read_handle, &queue)) {
        return NULL;
    }
    WITHOUT_GIL(status = rq_graph_launch(graph, queue));
    return none_unless_failed(status);
}

PyMethodDef handle_functions[] = {
    {"create_runner", create_runner, METH_VARARGS, NULL},
    {"choose_backend", choose_backend, METH_NOARGS, NULL},
    {"allocate", allocate_memory, METH_VARARGS, NULL},
    {"copy", copy_memory, METH_VARARGS, NULL},
    {"result_is_queued", result_is_queued, METH_VARARGS, NULL},
    {"create_queue", create_queue, METH_VARARGS, NULL},
    {"wrap_stream", wrap_stream, METH_VARARGS, NULL},
    {"stream_of", stream_of, METH_O, NULL},
    {"wait_for_queue", wait_for_queue, METH_O, NULL},
    {"record_event", record_event, METH_O, NULL},
    {"is_reached", is_reached, METH_O, NULL},
    {"wait_for_event", wait_for_event, METH_VARARGS, NULL},
    {"begin_graph", begin_graph, METH_O, NULL},
    {"end_graph", end_graph, METH_O, NULL},
    {"launch_graph", launch_graph, METH_VARARGS, NULL},
    {0},
};
