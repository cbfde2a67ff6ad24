/* Views, and subscripts of integers, slices, None and an ellipsis. They work on blanks too. */
#include "core.h"

static Py_ssize_t key_length(PyObject *key) { return PyTuple_Check(key) ? PyTuple_Size(key) : 1; }

static PyObject *key_item(PyObject *key, Py_ssize_t i)
{
    return PyTuple_Check(key) ? PyTuple_GetItem(key, i) : key;
}

/* How many axes a key of plain parts uses up; -1 for any other key. */
static Py_ssize_t axes_used(PyObject *key)
{
    Py_ssize_t used = 0, ellipses = 0;
    for (Py_ssize_t i = 0, end = key_length(key); i < end; i++) {
        PyObject *item = key_item(key, i);
        if (PyLong_CheckExact(item) || PySlice_Check(item))
            used++;
        else if (item == Py_Ellipsis ? ellipses++ > 0 : item != Py_None)
            return -1;
    }
    return used;
}

static bool add_axis(lw_array *view, int64_t size, int64_t stride)
{
    if (view->rank == LW_MAX_RANK) {
        PyErr_Format(PyExc_IndexError, "an array has at most %d axes", LW_MAX_RANK);
        return false;
    }
    view->shape[view->rank] = size;
    view->strides[view->rank++] = stride;
    return true;
}

static bool subscript_axis(const lw_array *array, int axis, PyObject *item, lw_array *view)
{
    Py_ssize_t size = array->shape[axis], start, stop, step;
    int64_t stride = array->strides[axis], bytes = (int64_t)lw_type_size(array->type);
    if (PySlice_Check(item)) {
        if (PySlice_Unpack(item, &start, &stop, &step) < 0)
            return false;
        Py_ssize_t length = PySlice_AdjustIndices(size, &start, &stop, step);
        view->offset += length > 0 ? start * stride * bytes : 0;
        return add_axis(view, length, length > 1 ? stride * step : stride);
    }
    start = PyNumber_AsSsize_t(item, NULL);
    if (start < -size || start >= size) {
        PyErr_Format(PyExc_IndexError, "index %R is out of range for axis %d, of size %zd", item, axis, size);
        return false;
    }
    view->offset += (start < 0 ? start + size : start) * stride * bytes;
    return true;
}

static array_object *subscript(array_object *array, PyObject *key, Py_ssize_t used)
{
    const lw_array *whole = &array->view;
    if (used > whole->rank)
        return (array_object *)PyErr_Format(
            PyExc_IndexError, "%zd indices are too many for an array of %d axes", used, whole->rank);
    lw_array view = *whole;
    view.rank = 0;
    int axis = 0;
    bool ok = true;
    for (Py_ssize_t i = 0, end = key_length(key); ok && i < end; i++) {
        PyObject *item = key_item(key, i);
        if (item == Py_Ellipsis)
            for (Py_ssize_t left = whole->rank - used; ok && left > 0; left--, axis++)
                ok = add_axis(&view, whole->shape[axis], whole->strides[axis]);
        else
            ok = item == Py_None ? add_axis(&view, 1, 1) : subscript_axis(whole, axis++, item, &view);
    }
    for (; ok && axis < whole->rank; axis++)
        ok = add_axis(&view, whole->shape[axis], whole->strides[axis]);
    if (ok && element_count(&view) == 0)
        view.offset = whole->offset;
    return ok ? new_view(array, &view) : NULL;
}

PyObject *array_getitem(PyObject *self, PyObject *key)
{
    Py_ssize_t used = current_trace() ? -1 : axes_used(key);
    if (used >= 0)
        return has_data((array_object *)self) ? (PyObject *)subscript((array_object *)self, key, used) : NULL;
    PyObject *chosen = try_mask(self, key);
    if (chosen != Py_None)
        return chosen;
    Py_DECREF(chosen);
    return PyObject_CallMethod(self, "_get", "(O)", key);
}

int array_setitem(PyObject *self, PyObject *key, PyObject *value)
{
    if (!value) {
        PyErr_SetString(PyExc_TypeError, "an array's elements cannot be deleted");
        return -1;
    }
    Py_ssize_t used = current_trace() || !(is_array(value) || is_number(value)) ? -1 : axes_used(key);
    PyObject *result = used < 0 ? PyObject_CallMethod(self, "_set", "OO", key, value)
                                : (PyObject *)subscript((array_object *)self, key, used);
    bool ok = result && (used < 0 || assign((array_object *)result, value));
    Py_XDECREF(result);
    return ok ? 0 : -1;
}

static array_object *first_of(PyObject *const *arguments, Py_ssize_t count, Py_ssize_t wanted)
{
    return has_arguments(count, wanted) ? as_array(arguments[0]) : NULL;
}

static PyObject *subscripted(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    array_object *array = first_of(arguments, count, 2);
    if (!array)
        return NULL;
    Py_ssize_t used = axes_used(arguments[1]);
    return used < 0 ? PyErr_Format(PyExc_IndexError, "%R is not a plain subscript", arguments[1])
                    : (PyObject *)subscript(array, arguments[1], used);
}

/* None if the elements would have to be copied. The caller has checked their number. */
static PyObject *reshaped(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    array_object *array = first_of(arguments, count, 2);
    int rank;
    int64_t shape[LW_MAX_RANK];
    if (!array || !read_integers(arguments[1], &rank, shape))
        return NULL;
    lw_array view;
    lw_status status = lw_array_reshape(&array->view, rank, shape, &view);
    if (status == LW_ERR_SHAPE && !is_row_major(&array->view))
        return Py_NewRef(Py_None);
    return succeeded(status) ? (PyObject *)new_view(array, &view) : NULL;
}

static PyObject *broadcast(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    array_object *array = first_of(arguments, count, 2);
    int rank;
    int64_t shape[LW_MAX_RANK];
    lw_array view;
    if (!array || !read_integers(arguments[1], &rank, shape) ||
        !succeeded(lw_array_broadcast(&array->view, rank, shape, &view)))
        return NULL;
    if (element_count(&view) > element_count(&array->view))
        view.flags |= LW_ARRAY_READ_ONLY;
    return (PyObject *)new_view(array, &view);
}

static PyObject *reinterpreted(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    array_object *array = first_of(arguments, count, 2);
    lw_type type;
    lw_array view;
    if (!array || !read_type(arguments[1], &type) ||
        !succeeded(lw_array_reinterpret(&array->view, type, &view)))
        return NULL;
    if (view.memory == LW_MEMORY_HOST &&
        ((uintptr_t)view.data + (uintptr_t)view.offset) % (lw_type_size(type) >> is_complex_type(type)))
        return PyErr_Format(PyExc_ValueError, "the array is not aligned for %S: copy it first",
                            dtype_of(type));
    return (PyObject *)new_view(array, &view);
}

/* (array, dtype, shape, strides, bytes to move on, is_read_only). The caller keeps it within the array. */
static PyObject *strided(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    array_object *array = first_of(arguments, count, 6);
    if (!array)
        return NULL;
    lw_array view = array->view;
    if (!read_type(arguments[1], &view.type) || !read_integers(arguments[2], &view.rank, view.shape) ||
        !read_integers(arguments[3], &view.rank, view.strides))
        return NULL;
    view.offset += PyLong_AsLongLong(arguments[4]);
    view.flags |= arguments[5] == Py_True ? LW_ARRAY_READ_ONLY : 0;
    return PyErr_Occurred() ? NULL : (PyObject *)new_view(array, &view);
}

static PyMethodDef functions[] = {
    {"subscripted", METHOD(subscripted), METH_FASTCALL, NULL},
    {"reshaped", METHOD(reshaped), METH_FASTCALL, NULL},
    {"broadcast", METHOD(broadcast), METH_FASTCALL, NULL},
    {"reinterpreted", METHOD(reinterpreted), METH_FASTCALL, NULL},
    {"strided", METHOD(strided), METH_FASTCALL, NULL},
    {0},
};

bool add_views(PyObject *module) { return PyModule_AddFunctions(module, functions) == 0; }
