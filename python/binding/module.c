/* The extension's start, and its errors. */
#include "binding.h"

PyObject *error_class;

PyObject *raise_last_error(void)
{
    return PyErr_Format(error_class, "%s", rq_last_error());
}

PyObject *none_unless_failed(rq_status status)
{
    return status == RQ_OK ? Py_NewRef(Py_None) : raise_last_error();
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "runq._core", .m_size = -1};
    PyMethodDef *const tables[] = {dlpack_functions,  handle_functions,   launch_functions,
                                   library_functions, shortcut_functions, NULL};
    error_class = PyErr_NewExceptionWithDoc("runq.Error", "A failure in runq itself.", PyExc_RuntimeError, NULL);
    PyObject *module = error_class ? PyModule_Create(&definition) : NULL;
    bool is_whole = module && PyModule_AddObjectRef(module, "Error", error_class) == 0 &&
                    PyModule_AddStringConstant(module, "version", rq_version()) == 0;
    for (size_t k = 0; is_whole && tables[k]; k++) {
        is_whole = PyModule_AddFunctions(module, tables[k]) == 0;
    }
    if (!is_whole) {
        Py_CLEAR(module);
    }
    return module;
}
