/*
 * The function that a user calls for a kernel. It makes a plain launch on the host by itself, in well under a
 * microsecond. At anything that it does not know to be right, it hands the whole call to the general launcher, in
 * Python. So it has no errors of its own, and what it takes that one must take too.
 */
#include "binding.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define MOST_PARAMETERS 32

/* As _parameters.Passing. */
typedef enum passing {
    PASS_VALUE,
    PASS_POINTER,
    PASS_ARRAY_SUM,
    PASS_RESULT
} passing;

/* As _parameters.Parameter.describe gives it. */
typedef struct parameter {
    PyObject *keyword;
    int passing, kind; /* The second is the NumPy type's. */
    Py_ssize_t place;  /* Among the kernel's parameters. */
    const char *format;
    Py_ssize_t size, alignment, stride, row_size;
    int writes;
    PyObject *scalar_type, *decode;
} parameter;

/* It lasts for the process, as its kernel does, and so does all that it refers to. */
typedef struct shortcut {
    PyMethodDef definition;
    PyObject *general, *grid_type, *array_type;
    rq_kernel kernel;
    int rank;
    Py_ssize_t count; /* 0 if there are too many. */
    parameter parameters[MOST_PARAMETERS];
} shortcut;

/* One call. `values` and `arguments` are in the order of the kernel's parameters. */
typedef struct call {
    union {
        int64_t integer;
        double real;
        float narrow;
        void *pointer;
        rq_array array;
    } values[MOST_PARAMETERS];
    Py_buffer views[MOST_PARAMETERS];
    PyObject *results[MOST_PARAMETERS]; /* The bytes of those that come back. */
    const parameter *reducers[MOST_PARAMETERS];
    const void *arguments[MOST_PARAMETERS];
    Py_ssize_t view_count, result_count;
    bool has_array;
    rq_range range;
    rq_launch_args grid;
} call;

/* How many queues and graphs are in a `with`, on any thread. */
static long diversions;

/* ---- Reading a call. Each function tells whether it took its part, and may leave an exception if not. ---- */

static bool take_length(PyObject *given, rq_index *out)
{
    *out = PyLong_AsLongLong(given);
    return *out >= 0;
}

static bool take_bound(PyObject *range, const char *name, rq_index *out)
{
    PyObject *bound = PyObject_GetAttrString(range, name);
    const bool is_taken = bound && take_length(bound, out);
    Py_XDECREF(bound);
    return is_taken;
}

static bool take_dimension(PyObject *given, int d, rq_range *into)
{
    if (!PyRange_Check(given)) {
        return take_length(given, &into->end[d]);
    }
    rq_index step = 0;
    return take_bound(given, "start", &into->begin[d]) && take_bound(given, "stop", &into->end[d]) &&
           take_bound(given, "step", &step) && step == 1;
}

static bool take_extent(const shortcut *self, PyObject *given, call *into)
{
    into->range = (rq_range){.rank = self->rank};
    if (self->rank == 0) {
        return (PyObject *)Py_TYPE(given) == self->grid_type && read_grid(given, &into->grid) &&
               into->grid.blocks_per_grid >= 0 && into->grid.threads_per_block >= 0;
    }
    if (!PyTuple_CheckExact(given)) {
        return self->rank == 1 && take_dimension(given, 0, &into->range);
    }
    bool is_taken = PyTuple_Size(given) == self->rank;
    for (int d = 0; is_taken && d < self->rank; d++) {
        is_taken = take_dimension(PyTuple_GetItem(given, d), d, &into->range);
    }
    return is_taken;
}

/* The host is little-endian, so a narrower integer is the start of a wide one. */
static bool take_integer(const parameter *wanted, PyObject *given, call *into)
{
    const int64_t value = into->values[wanted->place].integer = PyLong_AsLongLong(given);
    const int bits = wanted->kind == 'b' ? 1 : 8 * (int)wanted->size - (wanted->kind == 'i');
    if (value == -1 && PyErr_Occurred()) {
        return false;
    }
    return (value >= 0 || wanted->kind == 'i') && (bits >= 63 || (value < 0 ? ~value : value) >> bits == 0);
}

static bool take_real(const parameter *wanted, PyObject *given, call *into)
{
    const double value = into->values[wanted->place].real = PyFloat_AsDouble(given);
    if (wanted->size == sizeof(float)) {
        if (fabs(value) > FLT_MAX) {
            return false;
        }
        into->values[wanted->place].narrow = (float)value;
    }
    return value != -1 || !PyErr_Occurred();
}

static const Py_buffer *take_view(const parameter *wanted, PyObject *given, call *into)
{
    Py_buffer *view = &into->views[into->view_count];
    const int flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (wanted->writes ? PyBUF_WRITABLE : 0);
    if (!PyObject_CheckBuffer(given) || PyObject_GetBuffer(given, view, flags) != 0) {
        return NULL;
    }
    into->view_count++;
    return view->itemsize == wanted->size && view->format && strcmp(view->format, wanted->format) == 0 ? view : NULL;
}

static bool take_value(const parameter *wanted, PyObject *given, call *into)
{
    const bool is_integer = PyLong_CheckExact(given) || PyBool_Check(given);
    if (wanted->kind == 'f' && (is_integer || PyFloat_CheckExact(given))) {
        return take_real(wanted, given, into);
    }
    if (is_integer && strchr("biu", wanted->kind)) {
        return take_integer(wanted, given, into);
    }
    const Py_buffer *view = (PyObject *)Py_TYPE(given) == wanted->scalar_type ? take_view(wanted, given, into) : NULL;
    into->arguments[wanted->place] = view ? view->buf : NULL;
    return view != NULL;
}

static bool take_array(const parameter *wanted, PyObject *given, call *into)
{
    const Py_buffer *view = take_view(wanted, given, into);
    if (!view || view->ndim == 0 || ((uintptr_t)view->buf & (uintptr_t)(wanted->alignment - 1))) {
        return false;
    }
    if (wanted->row_size > 0 && view->shape[view->ndim - 1] * wanted->size != wanted->row_size) {
        return false;
    }
    into->has_array = true;
    into->values[wanted->place].array = (rq_array){.items = view->buf};
    if (wanted->passing == PASS_ARRAY_SUM) {
        into->values[wanted->place].array.length = view->len / wanted->size;
    }
    int64_t touched = 0;
    return !__builtin_mul_overflow(into->range.end[0], wanted->stride, &touched) && touched <= view->len &&
           (wanted->passing != PASS_RESULT || view->len == wanted->size);
}

static bool take_result(const parameter *wanted, call *into)
{
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, wanted->size);
    if (bytes) {
        into->values[wanted->place].pointer = PyBytes_AsString(bytes);
        into->reducers[into->result_count] = wanted;
        into->results[into->result_count++] = bytes;
    }
    return bytes != NULL;
}

static bool take_argument(const shortcut *self, const parameter *wanted, PyObject *given, call *into)
{
    into->arguments[wanted->place] = &into->values[wanted->place];
    if (!given || given == Py_None) {
        return wanted->passing == PASS_RESULT && take_result(wanted, into);
    }
    if (wanted->passing == PASS_VALUE) {
        return take_value(wanted, given, into);
    }
    if ((PyObject *)Py_TYPE(given) != self->array_type) {
        return take_array(wanted, given, into);
    }
    PyObject *items = PyObject_GetAttrString(given, "_on_host");
    const bool is_taken = items && take_array(wanted, items, into);
    Py_XDECREF(items);
    return is_taken;
}

/* Keywords in source code are interned, so their addresses tell them apart. */
static bool take_call(const shortcut *self, PyObject *const *given, Py_ssize_t positional, PyObject *keywords,
                      call *into)
{
    const Py_ssize_t keyword_count = keywords ? PyTuple_Size(keywords) : 0;
    Py_ssize_t used = 0;
    if (positional < 1 || positional > self->count + 1 || !take_extent(self, given[0], into)) {
        return false;
    }
    for (Py_ssize_t k = 0; k < self->count; k++) {
        PyObject *argument = k + 1 < positional ? given[k + 1] : NULL;
        for (Py_ssize_t w = 0; !argument && w < keyword_count; w++) {
            if (PyTuple_GetItem(keywords, w) == self->parameters[k].keyword) {
                argument = given[positional + w];
                used++;
            }
        }
        if (!take_argument(self, &self->parameters[k], argument, into)) {
            return false;
        }
    }
    return used == keyword_count && into->has_array;
}

/* ---- Making it ---- */

static PyObject *decode_result(const call *made, Py_ssize_t index)
{
    return PyObject_CallFunctionObjArgs(made->reducers[index]->decode, made->results[index], NULL);
}

static PyObject *launch_on_host(const shortcut *self, const call *made)
{
    if (launch_kernel(NULL, &self->kernel, self->rank ? &made->range : NULL, &made->grid, made->arguments) != RQ_OK) {
        return raise_last_error();
    }
    if (made->result_count <= 1) {
        return made->result_count == 0 ? Py_NewRef(Py_None) : decode_result(made, 0);
    }
    PyObject *results = PyTuple_New(made->result_count);
    for (Py_ssize_t k = 0; results && k < made->result_count; k++) {
        PyObject *result = decode_result(made, k);
        if (!result || PyTuple_SetItem(results, k, result) != 0) {
            Py_CLEAR(results);
        }
    }
    return results;
}

static PyObject *call_general(const shortcut *self, PyObject *const *given, Py_ssize_t positional, PyObject *keywords)
{
    const Py_ssize_t count = positional + (keywords ? PyTuple_Size(keywords) : 0);
    PyObject *values = PyTuple_New(count);
    if (!values) {
        return NULL;
    }
    for (Py_ssize_t k = 0; k < count; k++) {
        PyTuple_SetItem(values, k, Py_NewRef(given[k]));
    }
    PyObject *result = PyObject_CallFunctionObjArgs(self->general, values, keywords, NULL);
    Py_DECREF(values);
    return result;
}

static PyObject *call_kernel(PyObject *holder, PyObject *const *given, Py_ssize_t positional, PyObject *keywords)
{
    const shortcut *self = PyModule_GetState(holder);
    call made;
    made.view_count = made.result_count = 0;
    made.has_array = false;
    const bool is_taken = diversions == 0 && take_call(self, given, positional, keywords, &made);
    PyObject *result = is_taken ? launch_on_host(self, &made) : NULL;
    if (!is_taken) {
        PyErr_Clear();
    }
    for (Py_ssize_t k = 0; k < made.view_count; k++) {
        PyBuffer_Release(&made.views[k]);
    }
    for (Py_ssize_t k = 0; k < made.result_count; k++) {
        Py_DECREF(made.results[k]);
    }
    return is_taken ? result : call_general(self, given, positional, keywords);
}

/* ---- The function ---- */

static bool read_shortcut(PyObject *given, shortcut *out)
{
    PyObject *parameters = NULL;
    if (!PyArg_ParseTuple(given, "ss(O&I)i(OO)O!O", &out->definition.ml_name, &out->definition.ml_doc, read_handle,
                          &out->kernel.module, &out->kernel.index, &out->rank, &out->grid_type, &out->array_type,
                          &PyTuple_Type, &parameters, &out->general)) {
        return false;
    }
    out->count = PyTuple_Size(parameters) <= MOST_PARAMETERS ? PyTuple_Size(parameters) : 0;
    for (Py_ssize_t k = 0; k < out->count; k++) {
        parameter *next = &out->parameters[k];
        if (!PyArg_ParseTuple(PyTuple_GetItem(parameters, k), "UiCnsnnnnpOO", &next->keyword, &next->passing,
                              &next->kind, &next->place, &next->format, &next->size, &next->alignment, &next->stride,
                              &next->row_size, &next->writes, &next->scalar_type, &next->decode)) {
            return false;
        }
    }
    out->definition.ml_meth = (PyCFunction)(void (*)(void))call_kernel;
    out->definition.ml_flags = METH_FASTCALL | METH_KEYWORDS;
    return true;
}

/* Its state is a module's, so that help() shows a plain function and not a method. */
static PyObject *make_function(PyObject *Py_UNUSED(module), PyObject *given)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "runq", .m_size = sizeof(shortcut)};
    PyObject *holder = PyModule_Create(&definition);
    shortcut *made = holder ? PyModule_GetState(holder) : NULL;
    if (!made || !read_shortcut(given, made)) {
        Py_XDECREF(holder);
        return NULL;
    }
    Py_INCREF(given);
    return PyCFunction_NewEx(&made->definition, holder, NULL);
}

static PyObject *divert(PyObject *Py_UNUSED(module), PyObject *change)
{
    diversions += PyLong_AsLong(change);
    return Py_NewRef(Py_None);
}

PyMethodDef shortcut_functions[] = {
    {"make_function", make_function, METH_VARARGS, NULL},
    {"divert", divert, METH_O, NULL},
    {0},
};
