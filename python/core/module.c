/* The module, its errors, and which trace each thread is recording. */
#include "core.h"

PyObject *axis_error;

static _Thread_local PyObject *trace;

PyObject *current_trace(void) { return trace; }

static PyObject *get_trace(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    return Py_NewRef(trace ? trace : Py_None);
}

static PyObject *swap_trace(PyObject *Py_UNUSED(module), PyObject *next)
{
    PyObject *last = trace ? trace : Py_NewRef(Py_None);
    trace = next == Py_None ? NULL : Py_NewRef(next);
    return last;
}

static PyObject *exception_for(lw_status status)
{
    switch (status) {
    case LW_ERR_SHAPE:
        /* To the library, a bad axis is a matter of shapes, as is an index that is known before a run. */
        if (strstr(lw_last_error(), "is out of range for shape"))
            return axis_error;
        return strstr(lw_last_error(), "is out of range for an axis") ? PyExc_IndexError : PyExc_ValueError;
    case LW_ERR_ARGUMENT:
    case LW_ERR_PROGRAM:
        return PyExc_ValueError;
    case LW_ERR_TYPE:
        return PyExc_TypeError;
    case LW_ERR_UNSUPPORTED:
        return PyExc_NotImplementedError;
    case LW_ERR_MEMORY:
        return PyExc_MemoryError;
    case LW_ERR_INDEX:
        return PyExc_IndexError;
    default:
        return PyExc_RuntimeError;
    }
}

bool succeeded(lw_status status)
{
    if (status != LW_OK)
        PyErr_Format(exception_for(status), "%s", lw_last_error());
    return status == LW_OK;
}

bool succeeded_inside(lw_status status)
{
    if (status == LW_OK)
        return true;
    const char *message = lw_last_error(), *colon = strstr(message, ": ");
    bool has_place = colon && strncmp(message, "line ", strlen("line ")) == 0;
    PyErr_Format(exception_for(status), "%s", has_place ? colon + 2 : message);
    return false;
}

bool has_arguments(Py_ssize_t given, Py_ssize_t wanted)
{
    if (given != wanted)
        PyErr_Format(PyExc_TypeError, "expected %zd positional arguments, not %zd", wanted, given);
    return given == wanted;
}

PyObject *tuple_of_objects(PyObject *const *objects, Py_ssize_t count)
{
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; tuple && i < count; i++)
        PyTuple_SetItem(tuple, i, Py_NewRef(objects[i]));
    return tuple;
}

PyTypeObject *add_type(PyObject *module, PyType_Spec *spec)
{
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpec(spec);
    if (type && PyModule_AddType(module, type) < 0)
        Py_CLEAR(type);
    return type;
}

static bool add_constants(PyObject *module)
{
    PyObject *bases = PyTuple_Pack(2, PyExc_ValueError, PyExc_IndexError);
    if (bases)
        axis_error = PyErr_NewExceptionWithDoc("lanewise.AxisError", "An axis is out of range.", bases, NULL);
    Py_XDECREF(bases);
    return axis_error && PyModule_AddObjectRef(module, "AxisError", axis_error) == 0 &&
           PyModule_AddStringConstant(module, "version", lw_version()) == 0 &&
           PyModule_AddIntConstant(module, "numerics_version", lw_numerics_version()) == 0 &&
           PyModule_AddIntConstant(module, "MAX_RANK", LW_MAX_RANK) == 0;
}

static PyMethodDef functions[] = {
    {"current_trace", get_trace, METH_NOARGS, NULL},
    {"swap_trace", swap_trace, METH_O, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "lanewise._core", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void);
PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = PyModule_Create(&definition);
    if (module && !(add_constants(module) && add_devices(module) && add_arrays(module) &&
                    add_numbers(module) && add_views(module) && add_ops(module) && add_shortcuts(module) &&
                    add_programs(module) && add_launches(module) && add_arguments(module) &&
                    add_trees(module) && add_scatter(module) && add_buffers(module) && add_dlpack(module)))
        Py_CLEAR(module);
    return module;
}
