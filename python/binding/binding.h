/*
 * The extension runq._core, whose functions ../runq/_core.pyi describes. It is mechanism alone: the Python code judges
 * arguments and words the errors. A call that may wait gives up the GIL.
 */
#ifndef RUNQ_PYTHON_BINDING_H
#define RUNQ_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <runq/backend.h>

/* Each file's functions. */
extern PyMethodDef dlpack_functions[], handle_functions[], launch_functions[], library_functions[],
    shortcut_functions[];

/* The class runq.Error. */
extern PyObject *error_class;

/* Raises that with this thread's last error, and gives NULL. */
PyObject *raise_last_error(void);

/* None, or after a failure NULL. */
PyObject *none_unless_failed(rq_status status);

/* Runs a statement while other Python threads run. */
#define WITHOUT_GIL(statement)                      \
    do {                                            \
        PyThreadState *saved = PyEval_SaveThread(); \
        statement;                                  \
        PyEval_RestoreThread(saved);                \
    } while (0)

/* Converters for "O&": the pointer that a handle holds, and the one that an int is. */
int read_handle(PyObject *handle, void *out);
int read_address(PyObject *number, void *out);

/* A handle for what lasts as long as the process. */
PyObject *lasting_handle(void *object);

/* Launches over a range or, if that is NULL, a grid. With no queue it takes one of the host's that is idle. */
rq_status launch_kernel(rq_queue *queue, const rq_kernel *kernel, const rq_range *range, const rq_launch_args *grid,
                        const void *const *arguments);

/* Reads a runq.blocks, or fails with an exception. */
bool read_grid(PyObject *blocks, rq_launch_args *out);

#endif
