/* Moves of elements on the host that the language can express only at the cost of a sort or a search. */
#include "core.h"

static bool is_on_host(const array_object *array)
{
    if (array->view.memory != LW_MEMORY_HOST)
        PyErr_SetString(PyExc_ValueError, "expected an array on the host");
    return array->view.memory == LW_MEMORY_HOST && has_data(array);
}

/* (1-d bools, how many are true) */
static PyObject *list_true(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const array_object *mask;
    long long count;
    if (!PyArg_ParseTuple(arguments, "O!L", array_type, &mask, &count) || !is_on_host(mask))
        return NULL;
    array_object *result = new_array(mask->device, LW_I64, 1, &(int64_t){count});
    if (!result)
        return NULL;
    int64_t *found = result->view.data, found_count = 0;
    const char *truths = first_byte(&mask->view);
    PyThreadState *thread = PyEval_SaveThread();
    for (int64_t i = 0, end = mask->view.shape[0], step = mask->view.strides[0];
         i < end && found_count < count; i++) {
        found[found_count] = i;
        found_count += truths[i * step] != 0;
    }
    PyEval_RestoreThread(thread);
    if (found_count == count)
        return (PyObject *)result;
    Py_DECREF(&result->ob_base);
    return PyErr_Format(PyExc_RuntimeError, "another thread changed the mask while it was read");
}

typedef struct scattering {
    const lw_array *target;
    int axis, axis_count; /* that the indices count through */
    const int64_t *indices;
    int64_t index_count, size;
    const char *next_value;
} scattering;

static void scatter_from(scattering *s, int axis, char *place, bool is_indexed)
{
    const lw_array *target = s->target;
    if (axis == s->axis && !is_indexed) {
        for (int64_t i = 0; i < s->index_count; i++) {
            int64_t rest = s->indices[i], offset = 0;
            for (int inner = axis + s->axis_count - 1; inner > axis; rest /= target->shape[inner--])
                offset += rest % target->shape[inner] * target->strides[inner];
            scatter_from(s, axis + s->axis_count, place + (offset + rest * target->strides[axis]) * s->size,
                         true);
        }
    } else if (axis == target->rank ||
               (is_indexed && axis == target->rank - 1 && target->strides[axis] == 1)) {
        size_t bytes = (size_t)(s->size * (axis == target->rank ? 1 : target->shape[axis]));
        memcpy(place, s->next_value, bytes);
        s->next_value += bytes;
    } else {
        for (int64_t i = 0; i < target->shape[axis]; i++)
            scatter_from(s, axis + 1, place + i * target->strides[axis] * s->size, is_indexed);
    }
}

/* (target, axis, axis count, indices, values). The last two are new and row-major, and the indices are
 * checked. */
static PyObject *scatter(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const array_object *target, *indices, *values;
    scattering s;
    if (!PyArg_ParseTuple(arguments, "O!iiO!O!", array_type, &target, &s.axis, &s.axis_count, array_type,
                          &indices, array_type, &values) ||
        !join_device(&(device_object *){target->device}, values) || !is_on_host(target) ||
        !is_on_host(indices) || !is_on_host(values))
        return NULL;
    s.target = &target->view;
    s.indices = indices->view.data;
    s.index_count = indices->view.shape[0];
    s.size = (int64_t)lw_type_size(target->view.type);
    s.next_value = values->view.data;
    PyThreadState *thread = PyEval_SaveThread();
    if (element_count(&values->view) > 0)
        scatter_from(&s, 0, first_byte(&target->view), false);
    PyEval_RestoreThread(thread);
    return Py_NewRef(Py_None);
}

static PyMethodDef functions[] = {
    {"list_true", list_true, METH_VARARGS, NULL},
    {"scatter", scatter, METH_VARARGS, NULL},
    {0},
};

bool add_scatter(PyObject *module) { return PyModule_AddFunctions(module, functions) == 0; }
