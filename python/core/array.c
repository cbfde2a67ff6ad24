/* lanewise.Array: its life and its attributes. The methods that are not hot are added in _methods.py. */
#include "core.h"
#include <structmember.h>

PyTypeObject *array_type;

static PyObject *dtypes[TYPE_LIMIT];

PyObject *dtype_of(lw_type type) { return dtypes[type]; }

static array_object *new_object(device_object *device)
{
    array_object *array = PyObject_Malloc(sizeof *array);
    if (!array)
        return (array_object *)PyErr_NoMemory();
    PyObject_Init(&array->ob_base, array_type);
    array->device = device;
    array->owner = array->cell = array->weak_references = NULL;
    array->owned_bytes = 0;
    return array;
}

static void array_free(PyObject *self)
{
    array_object *array = (array_object *)self;
    if (array->weak_references)
        PyObject_ClearWeakRefs(self);
    if (array->owned_bytes)
        free_data(array);
    Py_XDECREF(array->owner);
    Py_XDECREF(array->cell);
    PyObject_Free(self);
    Py_DECREF(array_type);
}

static bool refuse_shape(int rank, const int64_t *shape, const char *fault)
{
    PyObject *tuple = tuple_of_integers(rank, shape);
    if (tuple)
        PyErr_Format(PyExc_ValueError, "the shape %R %s", tuple, fault);
    Py_XDECREF(tuple);
    return false;
}

static bool lay_out(lw_array *view, lw_type type, int rank, const int64_t *shape)
{
    static const lw_array empty;
    *view = empty;
    view->type = type;
    view->rank = rank;
    int64_t stride = 1, bytes;
    for (int axis = rank - 1; axis >= 0; axis--) {
        view->shape[axis] = shape[axis];
        view->strides[axis] = stride;
        if (shape[axis] < 0)
            return refuse_shape(rank, shape, "has a negative size");
        if (__builtin_mul_overflow(stride, shape[axis] ? shape[axis] : 1, &stride) ||
            __builtin_mul_overflow(stride, 2 * sizeof(double), &bytes))
            return refuse_shape(rank, shape, "is too large");
    }
    return true;
}

array_object *new_blank(device_object *device, lw_type type, int rank, const int64_t *shape)
{
    array_object *array = new_object(device);
    if (array && !lay_out(&array->view, type, rank, shape))
        Py_CLEAR(array);
    if (array && device)
        array->view.memory = device->info.memory;
    return array;
}

array_object *new_array(device_object *device, lw_type type, int rank, const int64_t *shape)
{
    array_object *array = new_blank(device, type, rank, shape);
    if (array && !allocate_data(array, (size_t)element_count(&array->view) * lw_type_size(type)))
        Py_CLEAR(array);
    return array;
}

array_object *new_view(array_object *of, const lw_array *view)
{
    array_object *array = new_object(of->device);
    if (array) {
        array->view = *view;
        if (view->data)
            array->owner = Py_NewRef(of->owner ? of->owner : &of->ob_base);
    }
    return array;
}

array_object *wrap_memory(device_object *device, const lw_array *view, PyObject *owner)
{
    if (device->info.memory != LW_MEMORY_HOST)
        return (array_object *)PyErr_Format(PyExc_ValueError, "%R cannot share the host's memory", device);
    if (!view->data)
        return new_array(device, view->type, view->rank, view->shape);
    array_object *array = new_object(device);
    if (array) {
        array->view = *view;
        array->owner = Py_NewRef(owner);
    }
    return array;
}

array_object *as_array(PyObject *object)
{
    if (is_array(object))
        return (array_object *)object;
    PyErr_Format(PyExc_TypeError, "expected a lanewise array, not %R: convert it with asarray",
                 Py_TYPE(object));
    return NULL;
}

bool has_data(const array_object *array)
{
    if (!array->view.data)
        PyErr_SetString(PyExc_TypeError,
                        "a traced array has no data outside the function that compile or grad "
                        "traced, or on another thread: return it from that function");
    return array->view.data;
}

int64_t element_count(const lw_array *view)
{
    uint64_t count = 1;
    for (int axis = 0; axis < view->rank; axis++)
        count *= (uint64_t)view->shape[axis];
    return (int64_t)count;
}

bool is_row_major(const lw_array *view)
{
    if (element_count(view) == 0)
        return true;
    int64_t stride = 1;
    for (int axis = view->rank - 1; axis >= 0; stride *= view->shape[axis--])
        if (view->shape[axis] != 1 && view->strides[axis] != stride)
            return false;
    return true;
}

bool read_type(PyObject *dtype, lw_type *type)
{
    for (*type = LW_BOOL; (int)*type < TYPE_LIMIT; ++*type)
        if (dtypes[*type] == dtype)
            return true;
    PyErr_Format(PyExc_TypeError, "%R is not a lanewise dtype, such as lanewise.float32", dtype);
    return false;
}

bool read_integers(PyObject *tuple, int *count, int64_t *integers)
{
    Py_ssize_t size = PyTuple_Size(tuple);
    if (size > LW_MAX_RANK)
        PyErr_Format(PyExc_ValueError, "an array has at most %d axes, not %zd", LW_MAX_RANK, size);
    if (size < 0 || size > LW_MAX_RANK)
        return false;
    *count = (int)size;
    for (int i = 0; i < *count; i++) {
        integers[i] = PyLong_AsLongLong(PyTuple_GetItem(tuple, i));
        if (integers[i] == -1 && PyErr_Occurred())
            return false;
    }
    return true;
}

PyObject *tuple_of_integers(int count, const int64_t *integers)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *integer = PyLong_FromLongLong(integers[i]);
        if (!integer || PyTuple_SetItem(tuple, i, integer) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static const lw_array *view_of(PyObject *self) { return &((array_object *)self)->view; }

/* A trace must know if Python has looked at a shape. */
static bool pin_shape(PyObject *self)
{
    PyObject *cell = ((array_object *)self)->cell;
    PyObject *none = cell ? PyObject_CallMethod(cell, "pin", NULL) : NULL;
    Py_XDECREF(none);
    return !cell || none;
}

static PyObject *get_dtype(PyObject *self, void *Py_UNUSED(closure))
{
    return Py_NewRef(dtypes[view_of(self)->type]);
}

static PyObject *get_shape(PyObject *self, void *Py_UNUSED(closure))
{
    return pin_shape(self) ? tuple_of_integers(view_of(self)->rank, view_of(self)->shape) : NULL;
}

static PyObject *get_size(PyObject *self, void *Py_UNUSED(closure))
{
    return pin_shape(self) ? PyLong_FromLongLong(element_count(view_of(self))) : NULL;
}

static PyObject *get_strides(PyObject *self, void *Py_UNUSED(closure))
{
    return tuple_of_integers(view_of(self)->rank, view_of(self)->strides);
}

static PyObject *get_is_read_only(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(view_of(self)->flags & LW_ARRAY_READ_ONLY);
}

static PyObject *get_is_untyped(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(view_of(self)->flags & LW_ARRAY_UNTYPED);
}

static PyObject *get_address(PyObject *self, void *Py_UNUSED(closure))
{
    return PyLong_FromVoidPtr(first_byte(view_of(self)));
}

static Py_ssize_t array_length(PyObject *self)
{
    if (view_of(self)->rank > 0)
        return pin_shape(self) ? view_of(self)->shape[0] : -1;
    PyErr_SetString(PyExc_TypeError, "a 0-d array has no length");
    return -1;
}

static PyObject *register_dtype(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *name;
    PyObject *dtype;
    if (!PyArg_ParseTuple(arguments, "sO", &name, &dtype))
        return NULL;
    for (lw_type type = LW_BOOL; (int)type < TYPE_LIMIT; type++) {
        if (lw_type_name(type) && strcmp(lw_type_name(type), name) == 0) {
            dtypes[type] = Py_NewRef(dtype);
            return Py_BuildValue("in", (int)type, (Py_ssize_t)lw_type_size(type));
        }
    }
    return PyErr_Format(PyExc_ValueError, "the library has no type %s", name);
}

static PyObject *make(PyObject *const *arguments, Py_ssize_t count, bool is_blank)
{
    int rank;
    int64_t shape[LW_MAX_RANK];
    lw_type type;
    if (!has_arguments(count, 3) || !read_integers(arguments[0], &rank, shape) ||
        !read_type(arguments[1], &type))
        return NULL;
    device_object *device = as_device(arguments[2]);
    return device ? (PyObject *)(is_blank ? new_blank : new_array)(device, type, rank, shape) : NULL;
}

static PyObject *allocate(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    return make(arguments, count, false);
}

static PyObject *blank(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    return make(arguments, count, true);
}

static PyObject *traced(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    array_object *like;
    PyObject *cell;
    if (!PyArg_ParseTuple(arguments, "O!O", array_type, &like, &cell))
        return NULL;
    lw_array view = like->view;
    view.data = NULL;
    array_object *array = new_view(like, &view);
    if (array && cell != Py_None)
        array->cell = Py_NewRef(cell);
    return (PyObject *)array;
}

/* A row-major copy on a device. One of the two devices must be the host. */
static PyObject *transfer(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    array_object *from;
    device_object *device;
    if (!PyArg_ParseTuple(arguments, "O!O!", array_type, &from, device_type, &device) || !has_data(from))
        return NULL;
    const lw_array *view = &from->view;
    bool uploads = device->info.memory != LW_MEMORY_HOST;
    array_object *to = (uploads ? new_blank : new_array)(device, view->type, view->rank, view->shape);
    if (!to)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    lw_status status =
        uploads ? lw_array_upload(device->handle, view, &to->view)
                : lw_array_download((from->device ? from->device : device)->handle, view, &to->view);
    PyEval_RestoreThread(thread);
    if (!succeeded_inside(status))
        Py_CLEAR(to);
    else if (uploads)
        to->owned_bytes = 1;
    return (PyObject *)to;
}

static PyMemberDef members[] = {
    {"ndim", T_INT, offsetof(array_object, view.rank), READONLY, "The number of axes."},
    {"device", T_OBJECT, offsetof(array_object, device), READONLY, "Where the array lives."},
    {"_offset", T_LONGLONG, offsetof(array_object, view.offset), READONLY, NULL},
    {"_cell", T_OBJECT, offsetof(array_object, cell), READONLY, NULL},
    {"__weaklistoffset__", T_PYSSIZET, offsetof(array_object, weak_references), READONLY, NULL},
    {0},
};

static PyGetSetDef properties[] = {
    {"dtype", get_dtype, NULL, "The type of the elements.", NULL},
    {"shape", get_shape, NULL, "The size of each axis.", NULL},
    {"size", get_size, NULL, "The number of elements.", NULL},
    {"T", array_transposed, NULL, "A view with the axes in reverse.", NULL},
    {"mT", array_matrix_transposed, NULL, "A view in which the last two axes have changed places.", NULL},
    {"_strides", get_strides, NULL, NULL, NULL},
    {"_is_read_only", get_is_read_only, NULL, NULL, NULL},
    {"_is_untyped", get_is_untyped, NULL, NULL, NULL},
    {"_address", get_address, NULL, NULL, NULL},
    {0},
};

static PyMethodDef methods[] = {
    {"reshape", METHOD(array_reshape), METH_FASTCALL,
     "reshape($self, /, *shape)\n--\n\n`lanewise.reshape`, with the shape as one argument or as several."},
    {0},
};

static const PyType_Slot own_slots[] = {
    {Py_tp_doc,
     "An array of up to 8 axes on one device. Make one with asarray or another creation function."},
    {Py_tp_dealloc, array_free},
    {Py_tp_hash, PyObject_HashNotImplemented},
    {Py_tp_members, members},
    {Py_tp_getset, properties},
    {Py_tp_methods, methods},
    {Py_mp_length, array_length},
    {Py_mp_subscript, array_getitem},
    {Py_mp_ass_subscript, array_setitem},
    {Py_bf_getbuffer, array_get_buffer},
    {Py_bf_releasebuffer, array_release_buffer},
};

static PyMethodDef functions[] = {
    {"register_dtype", register_dtype, METH_VARARGS, NULL},
    {"allocate", METHOD(allocate), METH_FASTCALL, NULL},
    {"blank", METHOD(blank), METH_FASTCALL, NULL},
    {"traced", traced, METH_VARARGS, NULL},
    {"transfer", transfer, METH_VARARGS, NULL},
    {0},
};

bool add_arrays(PyObject *module)
{
    enum { OWN = sizeof own_slots / sizeof *own_slots, MOST_SLOTS = 64 };
    PyType_Slot slots[MOST_SLOTS] = {0};
    memcpy(slots, own_slots, sizeof own_slots);
    for (int i = 0; operator_slots[i].slot; i++)
        slots[OWN + i] = operator_slots[i];
    PyType_Spec spec = {"lanewise.Array", sizeof(array_object), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    array_type = add_type(module, &spec);
    return array_type && PyModule_AddFunctions(module, functions) == 0;
}
