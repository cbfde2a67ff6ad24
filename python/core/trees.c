/* The common containers of _trees.py, which every call of a compiled function walks. `other` does the rest.
 */
#include "core.h"

static PyObject *flatten(PyObject *tree, PyObject *arrays, PyObject *other);

static PyObject *flatten_each(PyObject *tuple, PyObject *arrays, PyObject *other)
{
    Py_ssize_t count = PyTuple_Size(tuple);
    PyObject *children = PyTuple_New(count);
    for (Py_ssize_t i = 0; children && i < count; i++) {
        PyObject *child = flatten(PyTuple_GetItem(tuple, i), arrays, other);
        if (!child || PyTuple_SetItem(children, i, child) < 0)
            Py_CLEAR(children);
    }
    return children;
}

static PyObject *as_tuple(PyObject *list)
{
    PyObject *tuple = list ? PyList_AsTuple(list) : NULL;
    Py_XDECREF(list);
    return tuple;
}

static PyObject *flatten(PyObject *tree, PyObject *arrays, PyObject *other)
{
    if (is_array(tree))
        return PyList_Append(arrays, tree) == 0 ? Py_NewRef(Py_None) : NULL;
    bool is_dict = PyDict_CheckExact(tree);
    if (!is_dict && !PyTuple_CheckExact(tree) && !PyList_CheckExact(tree))
        return PyObject_CallFunctionObjArgs(other, tree, arrays, NULL);
    if (Py_EnterRecursiveCall(" in nested arguments or results"))
        return NULL;
    PyObject *keys = is_dict ? as_tuple(PyDict_Keys(tree)) : Py_NewRef(Py_None);
    PyObject *values = !keys ? NULL : is_dict ? as_tuple(PyDict_Values(tree)) : PySequence_Tuple(tree);
    PyObject *children = values ? flatten_each(values, arrays, other) : NULL;
    PyObject *structure = children ? PyTuple_Pack(3, Py_TYPE(tree), keys, children) : NULL;
    Py_XDECREF(children);
    Py_XDECREF(values);
    Py_XDECREF(keys);
    Py_LeaveRecursiveCall();
    return structure;
}

static PyObject *flatten_tree(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    return has_arguments(count, 3) ? flatten(arguments[0], arguments[1], arguments[2]) : NULL;
}

static PyObject *dict_of(PyObject *keys, PyObject *values)
{
    PyObject *dict = PyDict_New();
    for (Py_ssize_t i = 0, end = PyTuple_Size(keys); dict && i < end; i++)
        if (PyDict_SetItem(dict, PyTuple_GetItem(keys, i), PyTuple_GetItem(values, i)) < 0)
            Py_CLEAR(dict);
    return dict;
}

/* `flatten` made the structure, and so has bounded its depth. */
static PyObject *rebuild(PyObject *structure, PyObject *arrays, PyObject *other)
{
    if (structure == Py_None) {
        PyObject *array = PyIter_Next(arrays);
        return array || PyErr_Occurred() ? array : PyErr_Format(PyExc_ValueError, "too few arrays");
    }
    PyObject *kind = PyTuple_GetItem(structure, 0), *keys = kind ? PyTuple_GetItem(structure, 1) : NULL;
    if (!keys || kind == Py_None)
        return Py_XNewRef(keys);
    PyObject *children = PyTuple_GetItem(structure, 2);
    Py_ssize_t count = children ? PyTuple_Size(children) : -1;
    PyObject *values = count < 0 ? NULL : PyTuple_New(count);
    for (Py_ssize_t i = 0; values && i < count; i++) {
        PyObject *value = rebuild(PyTuple_GetItem(children, i), arrays, other);
        if (!value || PyTuple_SetItem(values, i, value) < 0)
            Py_CLEAR(values);
    }
    if (!values || kind == (PyObject *)&PyTuple_Type)
        return values;
    PyObject *tree = kind == (PyObject *)&PyList_Type ? PySequence_List(values)
                     : kind == (PyObject *)&PyDict_Type
                         ? dict_of(keys, values)
                         : PyObject_CallFunctionObjArgs(other, kind, keys, values, NULL);
    Py_DECREF(values);
    return tree;
}

static PyObject *rebuild_tree(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    PyObject *arrays = has_arguments(count, 3) ? PyObject_GetIter(arguments[1]) : NULL;
    PyObject *tree = arrays ? rebuild(arguments[0], arrays, arguments[2]) : NULL;
    Py_XDECREF(arrays);
    return tree;
}

static PyMethodDef functions[] = {
    {"flatten", METHOD(flatten_tree), METH_FASTCALL, NULL},
    {"rebuild", METHOD(rebuild_tree), METH_FASTCALL, NULL},
    {0},
};

bool add_trees(PyObject *module) { return PyModule_AddFunctions(module, functions) == 0; }
