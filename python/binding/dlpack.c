/* Where an array's items are: reading and making DLPack's capsules, and a buffer's address. */
#include "binding.h"

#define MOST_DIMENSIONS 64

/* The layouts that DLPack 1 lays down. */
typedef struct tensor {
    char *data;
    int32_t device_type, device_index, rank;
    uint8_t type_code, bits;
    uint16_t lanes;
    int64_t *shape, *strides; /* The second counts items, and may be NULL for rows with no gaps. */
    uint64_t offset;
} tensor;

typedef struct plain_tensor {
    tensor tensor;
    void *context;
    void (*release)(struct plain_tensor *self);
} plain_tensor;

typedef struct versioned_tensor {
    uint32_t major, minor;
    void *context;
    void (*release)(struct versioned_tensor *self);
    uint64_t flags;
    tensor tensor;
} versioned_tensor;

enum {
    IS_READ_ONLY = 1 << 0,
    IS_A_COPY = 1 << 1
};

/* A consumer that takes the tensor over gives its capsule another name. */
static const char plain_name[] = "dltensor", versioned_name[] = "dltensor_versioned";

/* ---- Other libraries' arrays ---- */

static PyObject *tuple_of(const int64_t *numbers, int32_t count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int32_t k = 0; tuple && k < count; k++) {
        PyObject *number = PyLong_FromLongLong(numbers[k]);
        if (!number || PyTuple_SetItem(tuple, k, number) != 0) {
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

/* The capsule stays the tensor's owner. */
static PyObject *read_dlpack(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const tensor *found = NULL;
    uint64_t flags = 0;
    if (PyCapsule_IsValid(capsule, plain_name)) {
        found = PyCapsule_GetPointer(capsule, plain_name);
    } else if (PyCapsule_IsValid(capsule, versioned_name)) {
        const versioned_tensor *whole = PyCapsule_GetPointer(capsule, versioned_name);
        found = whole->major == 1 ? &whole->tensor : NULL;
        flags = found ? whole->flags : 0;
    }
    if (!found || (flags & IS_A_COPY)) {
        return PyErr_Format(PyExc_BufferError, "its __dlpack__ gave %s", found ? "a copy" : "no capsule of DLPack 1");
    }
    return Py_BuildValue("k(iii)NNN", (uintptr_t)found->data + found->offset, found->type_code, found->bits,
                         found->lanes, tuple_of(found->shape, found->rank),
                         found->strides ? tuple_of(found->strides, found->rank) : Py_NewRef(Py_None),
                         PyBool_FromLong((flags & IS_READ_ONLY) != 0));
}

static PyObject *address_of(PyObject *Py_UNUSED(module), PyObject *array)
{
    Py_buffer view;
    if (PyObject_GetBuffer(array, &view, PyBUF_STRIDES) != 0) {
        return NULL;
    }
    PyObject *address = PyLong_FromVoidPtr(view.buf);
    PyBuffer_Release(&view);
    return address;
}

/* ---- runq's arrays ---- */

/* The context of both forms, of which a capsule holds one. */
typedef struct loan {
    plain_tensor plain;
    versioned_tensor versioned;
    PyObject *owner;
    int64_t shape[MOST_DIMENSIONS], strides[MOST_DIMENSIONS];
} loan;

/* A consumer may call it on any thread, and after the interpreter's end. */
static void end_loan(loan *ended)
{
    if (Py_IsInitialized()) {
        const PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF(ended->owner);
        PyGILState_Release(state);
    }
    free(ended);
}

static void release_plain(plain_tensor *self)
{
    end_loan(self->context);
}

static void release_versioned(versioned_tensor *self)
{
    end_loan(self->context);
}

static void end_capsule(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, plain_name)) {
        release_plain(PyCapsule_GetPointer(capsule, plain_name));
    } else if (PyCapsule_IsValid(capsule, versioned_name)) {
        release_versioned(PyCapsule_GetPointer(capsule, versioned_name));
    }
}

static PyObject *make_dlpack(PyObject *Py_UNUSED(module), PyObject *given)
{
    PyObject *owner = NULL, *shape = NULL;
    tensor lent = {.lanes = 1};
    int is_versioned = 0;
    if (!PyArg_ParseTuple(given, "OO&(ii)bbO!p", &owner, read_address, &lent.data, &lent.device_type,
                          &lent.device_index, &lent.type_code, &lent.bits, &PyTuple_Type, &shape, &is_versioned)) {
        return NULL;
    }
    if (PyTuple_Size(shape) > MOST_DIMENSIONS) {
        return PyErr_Format(PyExc_BufferError, "an array of more than %d dimensions cannot be lent", MOST_DIMENSIONS);
    }
    loan *made = malloc(sizeof *made);
    if (!made) {
        return PyErr_NoMemory();
    }
    lent.rank = (int32_t)PyTuple_Size(shape);
    lent.shape = made->shape;
    lent.strides = made->strides;
    uint64_t stride = 1;
    for (int32_t d = lent.rank; d-- > 0;) {
        made->shape[d] = PyLong_AsLongLong(PyTuple_GetItem(shape, d));
        made->strides[d] = (int64_t)stride;
        stride *= (uint64_t)made->shape[d];
    }
    made->plain = (plain_tensor){lent, made, release_plain};
    made->versioned = (versioned_tensor){1, 0, made, release_versioned, 0, lent};
    made->owner = Py_NewRef(owner);
    PyObject *capsule = NULL;
    if (!PyErr_Occurred()) {
        capsule = is_versioned ? PyCapsule_New(&made->versioned, versioned_name, end_capsule)
                               : PyCapsule_New(&made->plain, plain_name, end_capsule);
    }
    if (!capsule) {
        end_loan(made);
    }
    return capsule;
}

PyMethodDef dlpack_functions[] = {
    {"read_dlpack", read_dlpack, METH_O, NULL},
    {"address_of", address_of, METH_O, NULL},
    {"make_dlpack", make_dlpack, METH_VARARGS, NULL},
    {0},
};
