/* lanewise.Device */
#include "core.h"
#include <structmember.h>

PyTypeObject *device_type;

/* By (selector, threads): under each spelling that was asked for, and under the library's own. */
static PyObject *open_devices;

static void device_free(PyObject *self)
{
    device_object *device = (device_object *)self;
    Py_XDECREF(device->programs);
    lw_device_close(device->handle);
    PyObject_Free(self);
    Py_DECREF(device_type);
}

static device_object *open_device(const char *selector, int threads)
{
    device_object *device = (device_object *)PyType_GenericAlloc(device_type, 0);
    if (!device)
        return NULL;
    lw_device_options options = {.size = sizeof options, .threads = threads};
    PyThreadState *thread = PyEval_SaveThread();
    lw_status status = lw_device_open(selector, &options, &device->handle);
    PyEval_RestoreThread(thread);
    device->info.size = sizeof device->info;
    device->threads = threads;
    if (succeeded(status) && succeeded(lw_device_describe(device->handle, &device->info)))
        device->programs = PyDict_New();
    if (!device->programs)
        Py_CLEAR(device);
    return device;
}

/* Gives the device that was first filed under this name, borrowed. */
static device_object *file_device(const char *selector, device_object *device)
{
    PyObject *filed =
        PyObject_CallMethod(open_devices, "setdefault", "(si)O", selector, device->threads, device);
    Py_XDECREF(filed);
    return (device_object *)filed;
}

static device_object *find_device(const char *selector, int threads)
{
    PyObject *key = Py_BuildValue("si", selector, threads);
    if (!key)
        return NULL;
    device_object *device = (device_object *)PyDict_GetItem(open_devices, key);
    Py_DECREF(key);
    if (device)
        return device;
    device_object *opened = open_device(selector, threads);
    device = opened ? file_device(opened->info.selector, opened) : NULL;
    Py_XDECREF((PyObject *)opened);
    return device ? file_device(selector, device) : NULL;
}

device_object *default_device(void)
{
    static device_object *cpu;
    if (!cpu)
        cpu = find_device("cpu", 0);
    return cpu;
}

device_object *as_device(PyObject *object)
{
    if (object == Py_None)
        return default_device();
    if (Py_TYPE(object) == device_type)
        return (device_object *)object;
    const char *selector;
    if (PyUnicode_Check(object))
        return PyArg_Parse(object, "s", &selector) ? find_device(selector, 0) : NULL;
    PyErr_Format(PyExc_TypeError, "a device is a Device or a selector such as 'cpu' or 'opencl', not %R",
                 object);
    return NULL;
}

bool join_device(device_object **device, const array_object *array)
{
    if (!*device)
        *device = array->device;
    if (!array->device || array->device == *device)
        return true;
    PyErr_Format(PyExc_ValueError, "the arrays are on different devices, %R and %R: move one with to_device",
                 *device, array->device);
    return false;
}

static PyObject *device_new(PyTypeObject *Py_UNUSED(type), PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"selector", "threads", NULL};
    const char *selector = "cpu";
    int threads = 0;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|si:Device", names, &selector, &threads))
        return NULL;
    return Py_XNewRef((PyObject *)find_device(selector, threads));
}

static PyObject *device_repr(PyObject *self)
{
    const device_object *device = (device_object *)self;
    if (device->threads)
        return PyUnicode_FromFormat("Device('%s', threads=%d)", device->info.selector, device->threads);
    return PyUnicode_FromFormat("Device('%s')", device->info.selector);
}

static PyObject *device_reduce(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    const device_object *device = (device_object *)self;
    /* Another machine's best instruction set may differ. */
    const device_object *cpu = default_device();
    if (!cpu)
        return NULL;
    const char *selector = strcmp(device->info.selector, cpu->info.selector) ? device->info.selector : "cpu";
    return Py_BuildValue("O(si)", device_type, selector, device->threads);
}

static PyObject *device_synchronize(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    PyThreadState *thread = PyEval_SaveThread();
    lw_status status = lw_device_finish(((device_object *)self)->handle);
    PyEval_RestoreThread(thread);
    return succeeded_inside(status) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *device_is_host(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(((device_object *)self)->info.memory == LW_MEMORY_HOST);
}

static PyObject *get_device(PyObject *Py_UNUSED(module), PyObject *object)
{
    return Py_XNewRef((PyObject *)as_device(object));
}

static PyObject *selector_at(PyObject *Py_UNUSED(module), PyObject *number)
{
    size_t index = PyLong_AsSize_t(number);
    if (PyErr_Occurred())
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const char *selector = lw_device_selector_at(index);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("z", selector);
}

static PyMemberDef members[] = {
    {"selector", T_STRING, offsetof(device_object, info.selector), READONLY, "The selector that opens it."},
    {"name", T_STRING, offsetof(device_object, info.name), READONLY, "The name of the hardware."},
    {"threads", T_INT, offsetof(device_object, info.threads), READONLY,
     "The most that it uses; 0 on OpenCL."},
    {"_types", T_UINT, offsetof(device_object, info.types), READONLY, NULL},
    {0},
};

static PyGetSetDef properties[] = {{"_is_host", device_is_host, NULL, NULL, NULL}, {0}};

static PyMethodDef methods[] = {
    {"synchronize", device_synchronize, METH_NOARGS,
     "synchronize($self, /)\n--\n\nWaits until all work that was enqueued on the device is done."},
    {"__reduce__", device_reduce, METH_NOARGS, NULL},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Device(selector='cpu', threads=0)\n--\n\n"
     "Where arrays live and are computed: 'cpu', 'cpu:scalar', 'opencl', 'opencl:1', 'auto' and so on.\n\n"
     "`threads` limits the CPU's threads. The same device is always the same object."},
    {Py_tp_new, device_new},
    {Py_tp_dealloc, device_free},
    {Py_tp_repr, device_repr},
    {Py_tp_members, members},
    {Py_tp_getset, properties},
    {Py_tp_methods, methods},
    {0},
};

static PyMethodDef functions[] = {
    {"as_device", get_device, METH_O, NULL},
    {"selector_at", selector_at, METH_O, NULL},
    {0},
};

bool add_devices(PyObject *module)
{
    static PyType_Spec spec = {"lanewise.Device", sizeof(device_object), 0, Py_TPFLAGS_DEFAULT, slots};
    open_devices = PyDict_New();
    device_type = open_devices ? add_type(module, &spec) : NULL;
    return device_type && PyModule_AddFunctions(module, functions) == 0;
}
