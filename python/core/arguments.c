/* What a trace assumed about the arguments of a compiled function. */
#include "core.h"

/* The devices and layouts of a list of arrays, and which are the same object. */
static PyObject *signature(PyObject *Py_UNUSED(module), PyObject *list)
{
    enum { HEAD = 3 };
    Py_ssize_t count = PyList_Size(list), words = 0;
    for (Py_ssize_t i = count - 1; i >= 0; i--) {
        array_object *array = as_array(PyList_GetItem(list, i));
        if (!array)
            return NULL;
        array->first_place = i;
        words += HEAD + 2 * array->view.rank;
    }
    PyObject *bytes = count < 0 ? NULL : PyBytes_FromStringAndSize(NULL, words * (Py_ssize_t)sizeof(int64_t));
    char *next = bytes ? PyBytes_AsString(bytes) : NULL;
    for (Py_ssize_t i = 0; next && i < count; i++) {
        const array_object *array = (array_object *)PyList_GetItem(list, i);
        const lw_array *view = &array->view;
        int64_t head[HEAD] = {(intptr_t)array->device, array->first_place,
                              (view->flags << 8 | view->type) << 8 | (unsigned)view->rank};
        size_t size = (size_t)view->rank * sizeof(int64_t);
        next = mempcpy(mempcpy(mempcpy(next, head, sizeof head), view->shape, size), view->strides, size);
    }
    return bytes;
}

/* The bytes that an array's elements lie among. The host's memory is all one buffer. */
typedef struct span {
    intptr_t buffer, first, end;
    bool is_written;
} span;

static span span_of(const lw_array *view, bool is_written)
{
    intptr_t size = (intptr_t)lw_type_size(view->type), address = (intptr_t)view->data;
    bool on_host = view->memory == LW_MEMORY_HOST;
    intptr_t first = view->offset + (on_host ? address : 0), end = first + size;
    for (int axis = 0; axis < view->rank; axis++)
        *(view->strides[axis] < 0 ? &first : &end) += (view->shape[axis] - 1) * view->strides[axis] * size;
    return (span){on_host ? 0 : address, first, end, is_written};
}

static int compare_spans(const void *one, const void *other)
{
    const span *a = one, *b = other;
    return a->buffer != b->buffer ? (a->buffer > b->buffer) - (a->buffer < b->buffer)
                                  : (a->first > b->first) - (a->first < b->first);
}

static bool any_write_overlaps(span *spans, Py_ssize_t count)
{
    qsort(spans, (size_t)count, sizeof *spans, compare_spans);
    intptr_t reach = 0, written_reach = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (i > 0 && spans[i].buffer != spans[i - 1].buffer)
            reach = written_reach = 0;
        if (spans[i].first < (spans[i].is_written ? reach : written_reach))
            return true;
        reach = spans[i].end > reach ? spans[i].end : reach;
        written_reach = spans[i].is_written ? spans[i].end : written_reach;
    }
    return false;
}

/* (list of arrays, a byte for each that says whether it is written) */
static PyObject *writes_overlap(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    char *is_written;
    Py_ssize_t length, span_count = 0;
    if (!has_arguments(count, 2) || PyBytes_AsStringAndSize(arguments[1], &is_written, &length) < 0)
        return NULL;
    span *spans = PyMem_Calloc((size_t)length + 1, sizeof *spans);
    if (!spans)
        return PyErr_NoMemory();
    bool ok = true;
    for (Py_ssize_t i = 0; ok && i < length; i++) {
        PyObject *item = PyList_GetItem(arguments[0], i);
        const array_object *array = item ? as_array(item) : NULL;
        ok = array;
        if (ok && element_count(&array->view) > 0)
            spans[span_count++] = span_of(&array->view, is_written[i]);
    }
    PyObject *answer = ok ? PyBool_FromLong(any_write_overlaps(spans, span_count)) : NULL;
    PyMem_Free(spans);
    return answer;
}

static PyMethodDef functions[] = {
    {"signature", signature, METH_O, NULL},
    {"writes_overlap", METHOD(writes_overlap), METH_FASTCALL, NULL},
    {0},
};

bool add_arguments(PyObject *module) { return PyModule_AddFunctions(module, functions) == 0; }
