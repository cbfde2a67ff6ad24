/* The operators of an array. */
#include "core.h"

static PyObject *binary(lw_op op, PyObject *a, PyObject *b, bool is_in_place)
{
    return apply_op(entry_of(op), (PyObject *[]){a, b}, is_in_place ? (array_object *)a : NULL, true);
}

#define UNARY(name, op) \
    static PyObject *name(PyObject *x) { return apply_op(entry_of(op), &x, NULL, true); }

#define BINARY(name, op)                                                                \
    static PyObject *name(PyObject *a, PyObject *b) { return binary(op, a, b, false); } \
    static PyObject *name##_in_place(PyObject *a, PyObject *b) { return binary(op, a, b, true); }

UNARY(negative, LW_OP_NEGATIVE)
UNARY(positive, LW_OP_POSITIVE)
UNARY(absolute, LW_OP_ABS)
UNARY(invert, LW_OP_BITWISE_INVERT)
BINARY(add, LW_OP_ADD)
BINARY(subtract, LW_OP_SUBTRACT)
BINARY(multiply, LW_OP_MULTIPLY)
BINARY(divide, LW_OP_DIVIDE)
BINARY(floor_divide, LW_OP_FLOOR_DIVIDE)
BINARY(modulo, LW_OP_REMAINDER)
BINARY(bitwise_and, LW_OP_BITWISE_AND)
BINARY(bitwise_or, LW_OP_BITWISE_OR)
BINARY(bitwise_xor, LW_OP_BITWISE_XOR)
BINARY(left_shift, LW_OP_BITWISE_LEFT_SHIFT)
BINARY(right_shift, LW_OP_BITWISE_RIGHT_SHIFT)

static PyObject *power(PyObject *a, PyObject *b, PyObject *modulus)
{
    return modulus == Py_None ? binary(LW_OP_POW, a, b, false) : Py_NewRef(Py_NotImplemented);
}

static PyObject *power_in_place(PyObject *a, PyObject *b, PyObject *Py_UNUSED(modulus))
{
    return binary(LW_OP_POW, a, b, true);
}

static PyObject *compare(PyObject *a, PyObject *b, int relation)
{
    static const lw_op ops[] = {
        [Py_LT] = LW_OP_LESS,      [Py_LE] = LW_OP_LESS_EQUAL, [Py_EQ] = LW_OP_EQUAL,
        [Py_NE] = LW_OP_NOT_EQUAL, [Py_GT] = LW_OP_GREATER,    [Py_GE] = LW_OP_GREATER_EQUAL};
    return binary(ops[relation], a, b, false);
}

const PyType_Slot operator_slots[] = {
    {Py_nb_negative, negative},
    {Py_nb_positive, positive},
    {Py_nb_absolute, absolute},
    {Py_nb_invert, invert},
    {Py_nb_add, add},
    {Py_nb_inplace_add, add_in_place},
    {Py_nb_subtract, subtract},
    {Py_nb_inplace_subtract, subtract_in_place},
    {Py_nb_multiply, multiply},
    {Py_nb_inplace_multiply, multiply_in_place},
    {Py_nb_true_divide, divide},
    {Py_nb_inplace_true_divide, divide_in_place},
    {Py_nb_floor_divide, floor_divide},
    {Py_nb_inplace_floor_divide, floor_divide_in_place},
    {Py_nb_remainder, modulo},
    {Py_nb_inplace_remainder, modulo_in_place},
    {Py_nb_power, power},
    {Py_nb_inplace_power, power_in_place},
    {Py_nb_and, bitwise_and},
    {Py_nb_inplace_and, bitwise_and_in_place},
    {Py_nb_or, bitwise_or},
    {Py_nb_inplace_or, bitwise_or_in_place},
    {Py_nb_xor, bitwise_xor},
    {Py_nb_inplace_xor, bitwise_xor_in_place},
    {Py_nb_lshift, left_shift},
    {Py_nb_inplace_lshift, left_shift_in_place},
    {Py_nb_rshift, right_shift},
    {Py_nb_inplace_rshift, right_shift_in_place},
    {Py_tp_richcompare, compare},
    {0},
};
