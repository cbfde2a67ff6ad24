/* DLPack's capsules, both ways: the versioned kind, and the older one that has no flags. */
#include "core.h"
#include <lanewise/dlpack.h>

static const char VERSIONED[] = "dltensor_versioned", OLD[] = "dltensor";

/* A consumer may let go on any thread, and even after Python has ended. */
static void release_array(void *array)
{
    if (!Py_IsInitialized())
        return;
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF((PyObject *)array);
    PyGILState_Release(state);
}

static void delete_old_tensor(DLManagedTensor *tensor)
{
    DLManagedTensorVersioned *versioned = tensor->manager_ctx;
    versioned->deleter(versioned);
    free(tensor);
}

/* A capsule that was consumed has another name, and is left alone. */
static void delete_capsule(PyObject *capsule)
{
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (PyCapsule_IsValid(capsule, VERSIONED)) {
        DLManagedTensorVersioned *tensor = PyCapsule_GetPointer(capsule, VERSIONED);
        if (tensor->deleter)
            tensor->deleter(tensor);
    } else if (PyCapsule_IsValid(capsule, OLD)) {
        DLManagedTensor *tensor = PyCapsule_GetPointer(capsule, OLD);
        if (tensor->deleter)
            tensor->deleter(tensor);
    }
    PyErr_Restore(type, value, traceback);
}

static PyObject *old_capsule(DLManagedTensorVersioned *versioned)
{
    DLManagedTensor *tensor = malloc(sizeof *tensor);
    if (!tensor)
        return PyErr_NoMemory();
    *tensor = (DLManagedTensor){versioned->dl_tensor, versioned, delete_old_tensor};
    PyObject *capsule = PyCapsule_New(tensor, OLD, delete_capsule);
    if (!capsule)
        free(tensor);
    return capsule;
}

static PyObject *to_capsule(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    array_object *array;
    int is_versioned, is_copy;
    DLManagedTensorVersioned *tensor;
    if (!PyArg_ParseTuple(arguments, "O!pp", array_type, &array, &is_versioned, &is_copy) ||
        !has_data(array) || !succeeded(lw_array_to_dlpack(&array->view, release_array, array, &tensor)))
        return NULL;
    Py_INCREF(&array->ob_base);
    tensor->flags |= is_copy ? DLPACK_FLAG_BITMASK_IS_COPIED : 0;
    PyObject *capsule = is_versioned ? PyCapsule_New(tensor, VERSIONED, delete_capsule) : old_capsule(tensor);
    if (!capsule)
        tensor->deleter(tensor);
    return capsule;
}

static bool view_tensor(void *tensor, bool is_versioned, lw_array *view)
{
    lw_status status = is_versioned ? lw_array_from_dlpack(tensor, view)
                                    : lw_array_from_dltensor(&((DLManagedTensor *)tensor)->dl_tensor, view);
    if (status != LW_OK || view->memory != LW_MEMORY_HOST) {
        PyErr_Format(PyExc_BufferError, "%s",
                     status != LW_OK ? lw_last_error() : "the tensor belongs to another OpenCL context");
        return false;
    }
    /* The older kind cannot say whether its producer allows writes. */
    view->flags |= is_versioned ? 0 : LW_ARRAY_READ_ONLY;
    return true;
}

static PyObject *from_capsule(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule;
    device_object *device;
    if (!PyArg_ParseTuple(arguments, "OO!", &capsule, device_type, &device))
        return NULL;
    bool is_versioned = PyCapsule_IsValid(capsule, VERSIONED);
    if (!is_versioned && !PyCapsule_IsValid(capsule, OLD))
        return PyErr_Format(PyExc_BufferError, "__dlpack__ gave %R, which is not an unused DLPack capsule",
                            capsule);
    const char *name = is_versioned ? VERSIONED : OLD;
    void *tensor = PyCapsule_GetPointer(capsule, name);
    lw_array view;
    PyObject *owner =
        view_tensor(tensor, is_versioned, &view) ? PyCapsule_New(tensor, name, delete_capsule) : NULL;
    if (!owner)
        return NULL;
    PyCapsule_SetName(capsule, is_versioned ? "used_dltensor_versioned" : "used_dltensor");
    array_object *array = wrap_memory(device, &view, owner);
    Py_DECREF(owner);
    return (PyObject *)array;
}

static PyMethodDef functions[] = {
    {"to_capsule", to_capsule, METH_VARARGS, NULL},
    {"from_capsule", from_capsule, METH_VARARGS, NULL},
    {0},
};

bool add_dlpack(PyObject *module) { return PyModule_AddFunctions(module, functions) == 0; }
