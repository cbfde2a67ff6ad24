/* The commonest forms of some functions that only move elements, for which Python's checks would cost more
 * than the work. Each gives None for any other form and under a trace; then the function in Python does the
 * work, or names the error. */
#include "core.h"

static PyObject *declined(void)
{
    PyErr_Clear();
    return Py_NewRef(Py_None);
}

static array_object *eager_array(PyObject *object)
{
    array_object *array = (array_object *)object;
    return is_array(object) && array->view.data && array->device && !current_trace() ? array : NULL;
}

static array_object *eager_rows(PyObject *object)
{
    array_object *array = eager_array(object);
    return array && array->view.memory == LW_MEMORY_HOST && is_row_major(&array->view) ? array : NULL;
}

/* From integers, or from one tuple of them. */
static bool read_plain_integers(PyObject *const *objects, Py_ssize_t given, int *count, int64_t *integers)
{
    PyObject *tuple = given == 1 && PyTuple_CheckExact(objects[0]) ? objects[0] : NULL;
    given = tuple ? PyTuple_Size(tuple) : given;
    int overflow = given > LW_MAX_RANK;
    for (*count = 0; !overflow && *count < given; ++*count) {
        PyObject *integer = tuple ? PyTuple_GetItem(tuple, *count) : objects[*count];
        if (!PyLong_CheckExact(integer))
            return false;
        integers[*count] = PyLong_AsLongLongAndOverflow(integer, &overflow);
    }
    return !overflow;
}

PyObject *array_reshape(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    int rank;
    int64_t shape[LW_MAX_RANK];
    lw_array view;
    array_object *array = eager_array(self);
    if (array && element_count(&array->view) > 0 && read_plain_integers(arguments, count, &rank, shape) &&
        lw_array_reshape(&array->view, rank, shape, &view) == LW_OK)
        return (PyObject *)new_view(array, &view);
    return PyObject_CallMethod(self, "_reshape", "(N)", tuple_of_objects(arguments, count));
}

/* `fallback` names the method in Python. The view has its axes from `first` on in reverse. */
static PyObject *with_axes_reversed(PyObject *self, int first, const char *fallback)
{
    array_object *array = eager_array(self);
    if (!array || first < 0)
        return PyObject_CallMethod(self, fallback, NULL);
    array_object *result = new_view(array, &array->view);
    for (int to = first, from = array->view.rank - 1; result && from >= first; to++, from--) {
        result->view.shape[to] = array->view.shape[from];
        result->view.strides[to] = array->view.strides[from];
    }
    return (PyObject *)result;
}

PyObject *array_transposed(PyObject *self, void *Py_UNUSED(closure))
{
    return with_axes_reversed(self, 0, "_transposed");
}

PyObject *array_matrix_transposed(PyObject *self, void *Py_UNUSED(closure))
{
    return with_axes_reversed(self, ((array_object *)self)->view.rank - 2, "_matrix_transposed");
}

/* (x, axes) */
static PyObject *try_permute(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    array_object *array = count == 2 ? eager_array(arguments[0]) : NULL;
    int rank, axes[LW_MAX_RANK];
    int64_t given[LW_MAX_RANK];
    if (!array || !read_plain_integers(arguments + 1, 1, &rank, given) || rank != array->view.rank)
        return declined();
    for (int i = 0; i < rank; i++)
        axes[i] = given[i] >= 0 && given[i] < rank ? (int)given[i] : rank;
    lw_array view;
    return lw_array_permute(&array->view, axes, &view) ? declined() : (PyObject *)new_view(array, &view);
}

/* (shape, dtype or None, device) */
static PyObject *try_zeros(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    int rank;
    int64_t shape[LW_MAX_RANK];
    lw_type type = LW_F64;
    if (count != 3 || current_trace() || !read_plain_integers(arguments, 1, &rank, shape) ||
        (arguments[1] != Py_None && !read_type(arguments[1], &type)))
        return declined();
    device_object *device = as_device(arguments[2]);
    if (device && device->info.memory != LW_MEMORY_HOST)
        return declined();
    array_object *array = device ? new_array(device, type, rank, shape) : NULL;
    if (!array)
        return NULL;
    int64_t size = element_count(&array->view);
    PyThreadState *thread = leave_python_if_long(device, size);
    memset(array->view.data, 0, (size_t)size * lw_type_size(type));
    return_to_python(thread, LW_OK);
    return (PyObject *)array;
}

/* (count, device). More than a few are the library's work. */
static PyObject *try_positions(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    enum { FEW = 256 };
    int rank;
    int64_t length = 0;
    if (count != 2 || current_trace() || !PyLong_CheckExact(arguments[0]) ||
        !read_plain_integers(arguments, 1, &rank, &length) || length > FEW)
        return declined();
    device_object *device = as_device(arguments[1]);
    if (!device || device->info.memory != LW_MEMORY_HOST)
        return declined();
    array_object *array = new_array(device, LW_I64, 1, &length);
    for (int64_t i = 0; array && i < length; i++)
        ((int64_t *)array->view.data)[i] = i;
    return (PyObject *)array;
}

/* For a float or an integer, or a list of them. */
static PyObject *try_numbers(PyObject *Py_UNUSED(module), PyObject *object)
{
    bool is_list = PyList_CheckExact(object);
    int64_t count = is_list ? PyList_Size(object) : 1;
    lw_type type = count > 0 ? LW_I64 : LW_F64;
    for (int64_t i = 0; i < count; i++) {
        PyObject *item = is_list ? PyList_GetItem(object, i) : object;
        if (PyFloat_CheckExact(item))
            type = LW_F64;
        else if (!PyLong_CheckExact(item))
            return declined();
    }
    device_object *device = current_trace() ? NULL : default_device();
    array_object *array = device ? new_array(device, type, is_list, &count) : NULL;
    for (int64_t i = 0; array && i < count; i++) {
        PyObject *item = is_list ? PyList_GetItem(object, i) : object;
        if (!item || !store_number(item, type, (int64_t *)array->view.data + i))
            Py_CLEAR(array);
    }
    return array ? (PyObject *)array : declined();
}

/* (x, dtype) */
static PyObject *try_copy(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    const array_object *array = count == 2 ? eager_array(arguments[0]) : NULL;
    lw_type type;
    if (!array || !read_type(arguments[1], &type))
        return declined();
    array_object *copy = new_array(array->device, type, array->view.rank, array->view.shape);
    if (copy && !assign(copy, arguments[0]))
        Py_CLEAR(copy);
    return (PyObject *)copy;
}

static bool can_be_joined(const array_object *a, const array_object *b, int axis)
{
    bool is_alike = a->device == b->device && a->view.type == b->view.type && a->view.rank == b->view.rank;
    for (int i = 0; is_alike && i < a->view.rank; i++)
        is_alike = i == axis || a->view.shape[i] == b->view.shape[i];
    return is_alike;
}

static bool fill_in_turn(array_object *whole, PyObject *parts, int axis)
{
    array_object *place = new_view(whole, &whole->view);
    bool ok = place;
    for (Py_ssize_t i = 0; ok && i < PyTuple_Size(parts); i++) {
        array_object *part = (array_object *)PyTuple_GetItem(parts, i);
        lw_array *view = &place->view;
        view->shape[axis] = part->view.shape[axis];
        ok = element_count(view) == 0 || assign(place, &part->ob_base);
        view->offset += view->shape[axis] * view->strides[axis] * (int64_t)lw_type_size(view->type);
    }
    Py_XDECREF((PyObject *)place);
    return ok;
}

/* (tuple of arrays, axis) */
static PyObject *try_concat(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *parts;
    int axis;
    if (!PyArg_ParseTuple(arguments, "O!i", &PyTuple_Type, &parts, &axis) || PyTuple_Size(parts) == 0)
        return declined();
    const array_object *first = eager_array(PyTuple_GetItem(parts, 0));
    if (!first || axis < -first->view.rank || axis >= first->view.rank)
        return declined();
    axis += axis < 0 ? first->view.rank : 0;
    lw_array layout = first->view;
    for (Py_ssize_t i = 1; i < PyTuple_Size(parts); i++) {
        const array_object *part = eager_array(PyTuple_GetItem(parts, i));
        if (!part || !can_be_joined(first, part, axis) ||
            __builtin_add_overflow(layout.shape[axis], part->view.shape[axis], &layout.shape[axis]))
            return declined();
    }
    array_object *whole = new_array(first->device, layout.type, layout.rank, layout.shape);
    if (whole && !fill_in_turn(whole, parts, axis))
        Py_CLEAR(whole);
    return (PyObject *)whole;
}

/* Another thread may change the truths meanwhile, so it is the room in `to` that ends the copy. */
static inline void copy_chosen(char *to, const char *end, const char *from, const char *truths, int64_t count,
                               size_t size)
{
    for (int64_t i = 0; i < count && to < end; i++) {
        /* A branch on each truth would be mispredicted, which costs more than copying a short row in vain. */
        if (size <= sizeof(double) || truths[i])
            memcpy(to, from + i * size, size);
        to += truths[i] ? size : 0;
    }
}

PyObject *try_mask(PyObject *self, PyObject *key)
{
    const array_object *x = eager_rows(self), *mask = eager_rows(key);
    if (!x || !mask || mask->view.type != LW_BOOL || mask->device != x->device || mask->view.rank == 0 ||
        mask->view.rank > x->view.rank ||
        memcmp(mask->view.shape, x->view.shape, (size_t)mask->view.rank * sizeof(int64_t)) != 0)
        return declined();
    if (x->view.type == LW_BOOL) /* the library makes each true byte 1 */
        return declined();
    const char *truths = first_byte(&mask->view);
    int64_t count = element_count(&mask->view), shape[LW_MAX_RANK] = {0};
    int rank = 1;
    size_t size = lw_type_size(x->view.type);
    for (int axis = mask->view.rank; axis < x->view.rank; axis++)
        size *= (size_t)(shape[rank++] = x->view.shape[axis]);
    PyThreadState *thread = leave_python_if_long(x->device, count);
    for (int64_t i = 0; i < count; i++)
        shape[0] += truths[i] != 0;
    return_to_python(thread, LW_OK);
    array_object *result = new_array(x->device, x->view.type, rank, shape);
    if (!result)
        return NULL;
    char *to = result->view.data, *end = to + shape[0] * size;
    thread = leave_python_if_long(x->device, element_count(&x->view));
    if (size == sizeof(float))
        copy_chosen(to, end, first_byte(&x->view), truths, count, sizeof(float));
    else if (size == sizeof(double))
        copy_chosen(to, end, first_byte(&x->view), truths, count, sizeof(double));
    else
        copy_chosen(to, end, first_byte(&x->view), truths, count, size);
    return_to_python(thread, LW_OK);
    return (PyObject *)result;
}

static PyMethodDef functions[] = {
    {"try_permute", METHOD(try_permute), METH_FASTCALL, NULL},
    {"try_zeros", METHOD(try_zeros), METH_FASTCALL, NULL},
    {"try_positions", METHOD(try_positions), METH_FASTCALL, NULL},
    {"try_numbers", try_numbers, METH_O, NULL},
    {"try_copy", METHOD(try_copy), METH_FASTCALL, NULL},
    {"try_concat", try_concat, METH_VARARGS, NULL},
    {0},
};

bool add_shortcuts(PyObject *module) { return PyModule_AddFunctions(module, functions) == 0; }
