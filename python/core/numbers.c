/* Python's numbers as elements, and elements as Python's numbers. The library does all the rounding. */
#include "core.h"

bool is_number(PyObject *object)
{
    return PyFloat_Check(object) || PyLong_Check(object) || PyComplex_Check(object);
}

lw_type type_beside(PyObject *number, lw_type other)
{
    if (PyBool_Check(number))
        return other ? other : LW_BOOL;
    if (PyLong_Check(number))
        return other > LW_BOOL ? other : LW_I64;
    if (PyFloat_Check(number))
        return is_floating_type(other) ? other : LW_F64;
    return is_floating_type(other) && other != LW_F64 && other != LW_C128 ? LW_C64 : LW_C128;
}

static bool store_integer(PyObject *number, lw_type type, void *element)
{
    PyObject *integer = PyNumber_Long(number);
    if (!integer)
        return false;
    int bits = 8 * (int)lw_type_size(type), overflow;
    int64_t value = PyLong_AsLongLongAndOverflow(integer, &overflow);
    bool fits = !overflow && (type >= LW_U8 ? value >= 0 && value >> (bits - 1) <= 1
                                            : value >> (bits - 1) == -(value < 0));
    if (overflow > 0 && type == LW_U64) {
        value = (int64_t)PyLong_AsUnsignedLongLong(integer);
        fits = !PyErr_Occurred();
        PyErr_Clear();
    }
    Py_DECREF(integer);
    if (!fits)
        PyErr_Format(PyExc_OverflowError, "%R is out of range for %S", number, dtype_of(type));
    else if (bits == 8)
        *(uint8_t *)element = (uint8_t)value;
    else if (bits == 16)
        *(uint16_t *)element = (uint16_t)value;
    else if (bits == 32)
        *(uint32_t *)element = (uint32_t)value;
    else
        *(int64_t *)element = value;
    return fits;
}

static bool store_floating(PyObject *number, lw_type type, void *element)
{
    bool has_parts = is_complex_type(type) && PyComplex_Check(number);
    double parts[2] = {has_parts ? PyComplex_RealAsDouble(number) : PyFloat_AsDouble(number),
                       has_parts ? PyComplex_ImagAsDouble(number) : 0};
    if (parts[0] == -1 && PyErr_Occurred())
        return false;
    if (type == LW_F16)
        lw_cast_f64_f16(1, parts, element);
    else if (type == LW_BF16)
        lw_cast_f64_bf16(1, parts, element);
    else if (type == LW_F32 || type == LW_C64)
        lw_cast_f64_f32(type == LW_C64 ? 2 : 1, parts, element);
    else
        memcpy(element, parts, lw_type_size(type));
    return true;
}

bool store_number(PyObject *number, lw_type type, void *element)
{
    if (!is_number(number)) {
        PyErr_Format(PyExc_TypeError, "expected a number, not %R", Py_TYPE(number));
        return false;
    }
    if (type != LW_BOOL)
        return (is_integer_type(type) ? store_integer : store_floating)(number, type, element);
    int truth = PyObject_IsTrue(number);
    *(uint8_t *)element = truth > 0;
    return truth >= 0;
}

array_object *new_number(PyObject *number, lw_type type)
{
    array_object *array = new_array(NULL, type, 0, NULL);
    if (array && !store_number(number, type, array->view.data))
        Py_CLEAR(array);
    return array;
}

/* With a dtype of None, a float that has no type yet, as a program's literals have none. */
static PyObject *number(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    lw_type type = LW_F64;
    if (!has_arguments(count, 2) || (arguments[1] != Py_None && !read_type(arguments[1], &type)))
        return NULL;
    array_object *array = new_number(arguments[0], type);
    if (array && arguments[1] == Py_None)
        array->view.flags = LW_ARRAY_UNTYPED;
    return (PyObject *)array;
}

static PyObject *dtype_beside(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    lw_type other = 0;
    if (!has_arguments(count, 2) || (arguments[1] != Py_None && !read_type(arguments[1], &other)))
        return NULL;
    return Py_NewRef(dtype_of(type_beside(arguments[0], other)));
}

static array_object *row_major_host_array(PyObject *object)
{
    array_object *array = as_array(object);
    if (!array || !has_data(array))
        return NULL;
    if (array->view.memory == LW_MEMORY_HOST && is_row_major(&array->view))
        return array;
    return (array_object *)PyErr_Format(PyExc_ValueError, "expected a row-major array on the host");
}

static PyObject *write_numbers(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    const array_object *array = has_arguments(count, 2) ? row_major_host_array(arguments[0]) : NULL;
    if (!array)
        return NULL;
    size_t size = lw_type_size(array->view.type);
    for (int64_t i = 0, end = element_count(&array->view); i < end; i++) {
        PyObject *item = PySequence_GetItem(arguments[1], i);
        bool is_stored = item && store_number(item, array->view.type, first_byte(&array->view) + i * size);
        Py_XDECREF(item);
        if (!is_stored)
            return NULL;
    }
    return Py_NewRef(arguments[0]);
}

static PyObject *load(lw_type type, const void *element)
{
    double parts[2];
    switch ((int)type) {
    case LW_BOOL:
        return PyBool_FromLong(*(const uint8_t *)element);
    case LW_I8:
        return PyLong_FromLong(*(const int8_t *)element);
    case LW_I16:
        return PyLong_FromLong(*(const int16_t *)element);
    case LW_I32:
        return PyLong_FromLong(*(const int32_t *)element);
    case LW_I64:
        return PyLong_FromLongLong(*(const int64_t *)element);
    case LW_U8:
        return PyLong_FromLong(*(const uint8_t *)element);
    case LW_U16:
        return PyLong_FromLong(*(const uint16_t *)element);
    case LW_U32:
        return PyLong_FromLongLong(*(const uint32_t *)element);
    case LW_U64:
        return PyLong_FromUnsignedLongLong(*(const uint64_t *)element);
    case LW_F16:
        lw_cast_f16_f64(1, element, parts);
        break;
    case LW_BF16:
        lw_cast_bf16_f64(1, element, parts);
        break;
    case LW_F32:
        lw_cast_f32_f64(1, element, parts);
        break;
    case LW_C64:
        lw_cast_f32_f64(2, element, parts);
        break;
    default:
        memcpy(parts, element, lw_type_size(type));
    }
    return is_complex_type(type) ? PyComplex_FromDoubles(parts[0], parts[1]) : PyFloat_FromDouble(parts[0]);
}

static PyObject *load_from(const lw_array *view, int axis, const char *element)
{
    if (axis == view->rank)
        return load(view->type, element);
    int64_t step = view->strides[axis] * (int64_t)lw_type_size(view->type);
    PyObject *list = PyList_New(view->shape[axis]);
    for (int64_t i = 0; list && i < view->shape[axis]; i++) {
        PyObject *item = load_from(view, axis + 1, element + i * step);
        if (!item || PyList_SetItem(list, i, item) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *read_numbers(PyObject *Py_UNUSED(module), PyObject *object)
{
    const array_object *array = as_array(object);
    if (!array || !has_data(array))
        return NULL;
    if (array->view.memory != LW_MEMORY_HOST)
        return PyErr_Format(PyExc_ValueError, "expected an array on the host");
    return load_from(&array->view, 0, first_byte(&array->view));
}

static PyMethodDef functions[] = {
    {"number", METHOD(number), METH_FASTCALL, NULL},
    {"dtype_beside", METHOD(dtype_beside), METH_FASTCALL, NULL},
    {"write_numbers", METHOD(write_numbers), METH_FASTCALL, NULL},
    {"read_numbers", read_numbers, METH_O, NULL},
    {0},
};

bool add_numbers(PyObject *module) { return PyModule_AddFunctions(module, functions) == 0; }
