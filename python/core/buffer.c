/* Python's buffer protocol, both ways. */
#include "core.h"

static char *const formats[TYPE_LIMIT] = {
    [LW_BOOL] = "?", [LW_I8] = "b",  [LW_I16] = "h",  [LW_I32] = "i",  [LW_I64] = "l",
    [LW_U8] = "B",   [LW_U16] = "H", [LW_U32] = "I",  [LW_U64] = "L",  [LW_F16] = "e",
    [LW_F32] = "f",  [LW_F64] = "d", [LW_C64] = "Zf", [LW_C128] = "Zd"};

static bool asks_for(int flags, int request) { return (flags & request) == request; }

static const char *why_not_exported(const lw_array *view, int flags)
{
    if (!view->data)
        return "a traced array has no data";
    if (view->memory != LW_MEMORY_HOST)
        return "the array is not in the host's memory: move it with to_device('cpu')";
    if (!formats[view->type] && asks_for(flags, PyBUF_FORMAT))
        return "a buffer has no format for bfloat16: use DLPack, or view(uint16)";
    if (asks_for(flags, PyBUF_WRITABLE) && view->flags & LW_ARRAY_READ_ONLY)
        return "the array is read-only";
    lw_array reversed;
    bool by_rows = is_row_major(view),
         by_columns = !lw_array_permute(view, NULL, &reversed) && is_row_major(&reversed);
    if (((!asks_for(flags, PyBUF_STRIDES) || asks_for(flags, PyBUF_C_CONTIGUOUS)) && !by_rows) ||
        (asks_for(flags, PyBUF_F_CONTIGUOUS) && !by_columns) ||
        (asks_for(flags, PyBUF_ANY_CONTIGUOUS) && !by_rows && !by_columns))
        return "the array is not contiguous: copy it with asarray(x, copy=True)";
    return NULL;
}

int array_get_buffer(PyObject *self, Py_buffer *buffer, int flags)
{
    const lw_array *view = &((array_object *)self)->view;
    const char *refusal = why_not_exported(view, flags);
    Py_ssize_t *shape = refusal ? NULL : PyMem_Calloc(LW_MAX_RANK, 2 * sizeof *shape);
    if (!shape) {
        buffer->obj = refusal ? PyErr_Format(PyExc_BufferError, "%s", refusal) : PyErr_NoMemory();
        return -1;
    }
    Py_ssize_t size = (Py_ssize_t)lw_type_size(view->type), *strides = shape + LW_MAX_RANK;
    for (int axis = 0; axis < view->rank; axis++) {
        shape[axis] = view->shape[axis];
        strides[axis] = view->strides[axis] * size;
    }
    bool has_shape = asks_for(flags, PyBUF_ND);
    *buffer = (Py_buffer){.buf = first_byte(view),
                          .obj = Py_NewRef(self),
                          .len = element_count(view) * size,
                          .itemsize = size,
                          .readonly = (view->flags & LW_ARRAY_READ_ONLY) != 0,
                          .ndim = has_shape ? view->rank : 1,
                          .format = asks_for(flags, PyBUF_FORMAT) ? formats[view->type] : NULL,
                          .shape = has_shape && view->rank ? shape : NULL,
                          .strides = asks_for(flags, PyBUF_STRIDES) && view->rank ? strides : NULL,
                          .internal = shape};
    return 0;
}

void array_release_buffer(PyObject *Py_UNUSED(self), Py_buffer *buffer) { PyMem_Free(buffer->internal); }

/* 0 if there is none. An integer's letter gives only its sign, since its size depends on the prefix. */
static lw_type type_of(const Py_buffer *buffer, bool *is_swapped)
{
    const char *format = buffer->format ? buffer->format : "B";
    *is_swapped =
        buffer->itemsize > 1 && (PY_LITTLE_ENDIAN ? *format == '>' || *format == '!' : *format == '<');
    format += strspn(format, "@=<>!^");
    const char *integers = strlen(format) != 1         ? NULL
                           : strchr("bhilqn", *format) ? "bhil"
                           : strchr("BHILQN", *format) ? "BHIL"
                                                       : NULL;
    for (lw_type type = LW_BOOL; (int)type < TYPE_LIMIT; type++)
        if (formats[type] && lw_type_size(type) == (size_t)buffer->itemsize &&
            (integers ? strchr(integers, *formats[type]) != NULL : strcmp(formats[type], format) == 0))
            return type;
    return 0;
}

static array_object *copy_buffer(device_object *device, const Py_buffer *buffer, const lw_array *layout,
                                 bool is_swapped)
{
    array_object *array = new_array(device, layout->type, layout->rank, layout->shape);
    if (array && PyBuffer_ToContiguous(array->view.data, buffer, buffer->len, 'C') < 0)
        Py_CLEAR(array);
    Py_ssize_t size = buffer->itemsize >> is_complex_type(layout->type);
    for (Py_ssize_t at = 0; array && is_swapped && at < buffer->len; at += size) {
        for (char *low = first_byte(&array->view) + at, *high = low + size - 1; low < high; low++, high--) {
            char byte = *low;
            *low = *high;
            *high = byte;
        }
    }
    return array;
}

static PyObject *import_buffer(device_object *device, PyObject *memory, const Py_buffer *buffer)
{
    bool is_swapped;
    lw_array view = {.data = buffer->buf,
                     .type = type_of(buffer, &is_swapped),
                     .rank = buffer->ndim,
                     .flags = buffer->readonly ? LW_ARRAY_READ_ONLY : 0};
    if (!view.type)
        return PyErr_Format(PyExc_TypeError, "no dtype has the buffer format '%s'", buffer->format);
    if (view.rank > LW_MAX_RANK)
        return PyErr_Format(PyExc_ValueError, "an array has at most %d axes, not %d", LW_MAX_RANK, view.rank);
    bool needs_copy =
        is_swapped || (uintptr_t)buffer->buf % (size_t)(buffer->itemsize >> is_complex_type(view.type));
    for (int axis = 0; axis < view.rank; axis++) {
        view.shape[axis] = buffer->shape[axis];
        view.strides[axis] = buffer->strides[axis] / buffer->itemsize;
        needs_copy |= view.shape[axis] > 1 && buffer->strides[axis] % buffer->itemsize != 0;
    }
    array_object *array =
        needs_copy ? copy_buffer(device, buffer, &view, is_swapped) : wrap_memory(device, &view, memory);
    return Py_BuildValue("NO", array, needs_copy ? Py_False : Py_True);
}

/* (object, host device). Gives the array, and whether it shares the object's memory. */
static PyObject *from_buffer(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    device_object *device = has_arguments(count, 2) ? as_device(arguments[1]) : NULL;
    /* It holds the exporter's buffer for as long as an array holds it. */
    PyObject *memory = device ? PyMemoryView_FromObject(arguments[0]) : NULL, *result = NULL;
    Py_buffer buffer;
    if (memory && PyObject_GetBuffer(memory, &buffer, PyBUF_RECORDS_RO) == 0) {
        result = import_buffer(device, memory, &buffer);
        PyBuffer_Release(&buffer);
    }
    Py_XDECREF(memory);
    return result;
}

static PyObject *has_buffer(PyObject *Py_UNUSED(module), PyObject *object)
{
    return PyBool_FromLong(PyObject_CheckBuffer(object));
}

static PyMethodDef functions[] = {
    {"from_buffer", METHOD(from_buffer), METH_FASTCALL, NULL},
    {"has_buffer", has_buffer, METH_O, NULL},
    {0},
};

bool add_buffers(PyObject *module) { return PyModule_AddFunctions(module, functions) == 0; }
