/* One op on arrays: elementwise, a reduction, or an assignment. Under a trace it is recorded instead. */
#include "core.h"

enum { MOST_INPUTS = 3, OP_LIMIT = 256 };

/* Below this many elements a call is over before another thread could use the GIL. */
enum { LONG_CALL = 4096 };

struct op_entry {
    const lw_op_info *info;
    uint8_t *result_types; /* by the inputs' types; 0 until the library has been asked */
    PyMethodDef method;
};

static op_entry entries[OP_LIMIT];

op_entry *entry_of(lw_op op) { return &entries[op]; }

static lw_status ask_result_type(const lw_op_info *info, const lw_type *types, lw_device *device,
                                 lw_array *result)
{
    static const char *const names[] = {"a", "b", "c"};
    static const int64_t one = 1;
    char text[128];
    (void)snprintf(text, sizeof text, "%s = %s(%.*s)", info->output_count == 2 ? "y, z" : "y", info->name,
                   3 * info->input_count - 2, "a, b, c");
    lw_binding inputs[MOST_INPUTS];
    for (int i = 0; i < MOST_INPUTS; i++)
        inputs[i] = (lw_binding){names[i], lw_array_nd(types[i], NULL, 1, &one)};
    lw_program *program;
    lw_status status = lw_program_compile(device, text, &program);
    if (status == LW_OK)
        status = lw_program_result(program, inputs, (size_t)info->input_count, "y", result);
    lw_program_release(program);
    return status;
}

/* The library's own rule, remembered. 0 on failure. The types of missing inputs are 0. */
static lw_type result_type(op_entry *op, const lw_type types[MOST_INPUTS])
{
    if (!op->result_types)
        op->result_types = PyMem_Calloc((size_t)TYPE_LIMIT * TYPE_LIMIT, TYPE_LIMIT);
    if (!op->result_types)
        return PyErr_NoMemory(), 0;
    uint8_t *known = &op->result_types[(types[2] * TYPE_LIMIT + types[1]) * TYPE_LIMIT + types[0]];
    if (!*known) {
        const device_object *cpu = default_device();
        lw_array result = {0};
        if (cpu && succeeded_inside(ask_result_type(op->info, types, cpu->handle, &result)))
            *known = (uint8_t)result.type;
    }
    return *known;
}

PyThreadState *leave_python_if_long(const device_object *device, int64_t count)
{
    return count >= LONG_CALL || device->info.memory != LW_MEMORY_HOST ? PyEval_SaveThread() : NULL;
}

bool return_to_python(PyThreadState *thread, lw_status status)
{
    if (thread)
        PyEval_RestoreThread(thread);
    return status == LW_OK || succeeded_inside(status);
}

typedef struct operands {
    int count;
    array_object *arrays[MOST_INPUTS]; /* owned */
    lw_type types[MOST_INPUTS];
    device_object *device;
    int rank;
    int64_t shape[LW_MAX_RANK];
} operands;

/* The condition of `where` and the exponent of `ldexp` have types of their own. */
static bool is_promoted(const op_entry *op, int input)
{
    return !(op->info->op == LW_OP_WHERE && input == 0) && !(op->info->op == LW_OP_LDEXP && input == 1);
}

/* An integer beyond its neighbour's type still has a meaning where the result is a bool or a float. */
static array_object *new_wide_number(op_entry *op, const operands *in, PyObject *number)
{
    lw_type types[MOST_INPUTS] = {0}, narrow = 0;
    for (int i = 0; i < in->count; i++)
        narrow = in->types[i] > narrow ? in->types[i] : narrow;
    for (int i = 0; i < in->count; i++)
        types[i] = type_beside(number, narrow);
    PyErr_Clear();
    lw_type result = result_type(op, types);
    if (!result || is_integer_type(result))
        return result ? new_number(number, types[0]) : NULL;
    array_object *array = NULL;
    static const lw_type wide[] = {LW_I64, LW_U64, LW_F64};
    for (int i = result == LW_BOOL ? 0 : 2; i < 3 && !array; i++) {
        PyErr_Clear();
        array = new_number(number, wide[i]);
    }
    return array;
}

static bool convert_numbers(op_entry *op, PyObject *const *arguments, operands *in)
{
    lw_type neighbour = 0;
    for (int i = 0; i < in->count; i++)
        if (is_promoted(op, i) && in->types[i] > neighbour)
            neighbour = in->types[i];
    for (int i = 0; i < in->count; i++) {
        if (in->arrays[i])
            continue;
        in->arrays[i] =
            new_number(arguments[i], type_beside(arguments[i], is_promoted(op, i) ? neighbour : 0));
        if (!in->arrays[i] && PyErr_ExceptionMatches(PyExc_OverflowError))
            in->arrays[i] = new_wide_number(op, in, arguments[i]);
        if (!in->arrays[i])
            return false;
        in->types[i] = in->arrays[i]->view.type;
    }
    return true;
}

/* False with no exception if an operator should leave an operand to its own type. */
static bool gather(op_entry *op, PyObject *const *arguments, bool is_operator, operands *in)
{
    bool has_numbers = false;
    for (int i = 0; i < in->count; i++) {
        PyObject *array = arguments[i];
        if (is_array(array)) {
            Py_INCREF(array);
        } else if (is_number(array)) {
            has_numbers = true;
            continue;
        } else {
            array = PyObject_CallMethod((PyObject *)array_type, "_coerce", "Oi", array, (int)is_operator);
            if (!array || !is_array(array)) {
                Py_XDECREF(array);
                return false;
            }
        }
        in->arrays[i] = (array_object *)array;
        in->types[i] = in->arrays[i]->view.type;
        if (!join_device(&in->device, in->arrays[i]))
            return false;
    }
    if (!in->device)
        in->device = default_device();
    return in->device && (!has_numbers || convert_numbers(op, arguments, in));
}

static bool refuse_shapes(const char *format, const char *name, const int64_t *first, int first_rank,
                          const lw_array *second)
{
    PyObject *a = tuple_of_integers(first_rank, first), *b = tuple_of_integers(second->rank, second->shape);
    if (a && b)
        PyErr_Format(PyExc_ValueError, format, name, a, b);
    Py_XDECREF(a);
    Py_XDECREF(b);
    return false;
}

static bool broadcast_together(const op_entry *op, operands *in)
{
    for (int i = 0; i < in->count; i++)
        in->rank = in->arrays[i]->view.rank > in->rank ? in->arrays[i]->view.rank : in->rank;
    for (int axis = 0; axis < in->rank; axis++)
        in->shape[axis] = 1;
    for (int i = 0; i < in->count; i++) {
        const lw_array *view = &in->arrays[i]->view;
        int64_t *sizes = in->shape + in->rank - view->rank;
        for (int axis = 0; axis < view->rank; axis++) {
            if (sizes[axis] == 1) {
                sizes[axis] = view->shape[axis];
            } else if (view->shape[axis] != 1 && view->shape[axis] != sizes[axis]) {
                const lw_array *other = &in->arrays[i - 1]->view;
                return refuse_shapes("%s: shapes %R and %R do not broadcast", op->info->name,
                                     i == 1 ? other->shape : in->shape, i == 1 ? other->rank : in->rank,
                                     view);
            }
        }
    }
    return true;
}

static bool is_writable(const array_object *target)
{
    if (target->view.flags & LW_ARRAY_READ_ONLY)
        PyErr_SetString(PyExc_ValueError, "the array is read-only: copy it with asarray(x, copy=True)");
    return !(target->view.flags & LW_ARRAY_READ_ONLY);
}

static int kind_of(lw_type type) { return (type > LW_BOOL) + is_floating_type(type) + is_complex_type(type); }

static bool fits_in_place(const op_entry *op, const operands *in, lw_type type, const array_object *target)
{
    const lw_array *view = &target->view;
    if (kind_of(type) != kind_of(view->type)) {
        PyErr_Format(PyExc_TypeError, "%s: a result of %S cannot be stored in place in %S", op->info->name,
                     dtype_of(type), dtype_of(view->type));
        return false;
    }
    if (in->rank != view->rank || memcmp(in->shape, view->shape, (size_t)in->rank * sizeof *in->shape) != 0)
        return refuse_shapes("%s: a result of shape %R cannot be stored in place in %R", op->info->name,
                             in->shape, in->rank, view);
    return is_writable(target);
}

static PyObject *record(const op_entry *op, const operands *in, lw_type type, array_object *target)
{
    PyObject *result = PyObject_CallMethod(current_trace(), "apply", "sNN", op->info->name,
                                           new_blank(in->device, type, in->rank, in->shape),
                                           tuple_of_objects((PyObject *const *)in->arrays, in->count));
    if (!result || !target)
        return result;
    bool ok = assign(target, result);
    Py_DECREF(result);
    return ok ? Py_NewRef(&target->ob_base) : NULL;
}

static PyObject *compute(const op_entry *op, const operands *in, lw_type type, array_object *target)
{
    lw_array inputs[MOST_INPUTS];
    for (int i = 0; i < in->count; i++) {
        if (!has_data(in->arrays[i]))
            return NULL;
        inputs[i] = in->arrays[i]->view;
    }
    array_object *result = target ? target : new_array(in->device, type, in->rank, in->shape);
    if (!result)
        return NULL;
    Py_XINCREF((PyObject *)target);
    PyThreadState *thread = leave_python_if_long(in->device, element_count(&result->view));
    if (!return_to_python(thread, lw_apply(in->device->handle, op->info->op, inputs, (size_t)in->count,
                                           &result->view, 1, NULL)))
        Py_CLEAR(result);
    return (PyObject *)result;
}

static bool is_two(PyObject *object)
{
    int overflow;
    return PyLong_CheckExact(object) && PyLong_AsLongAndOverflow(object, &overflow) == 2;
}

PyObject *apply_op(op_entry *op, PyObject *const *arguments, array_object *target, bool is_operator)
{
    /* As in programs. */
    if (op->info->op == LW_OP_POW && is_two(arguments[1]) && is_array(arguments[0]) &&
        ((array_object *)arguments[0])->view.type != LW_BOOL)
        op = entry_of(LW_OP_SQUARE);
    operands in = {.count = op->info->input_count};
    PyObject *result = NULL;
    if (gather(op, arguments, is_operator, &in) && broadcast_together(op, &in)) {
        lw_type type = result_type(op, in.types);
        if (type && (!target || fits_in_place(op, &in, type, target)))
            result = (current_trace() ? record : compute)(op, &in, type, target);
    }
    for (int i = 0; i < in.count; i++)
        Py_XDECREF((PyObject *)in.arrays[i]);
    return result || PyErr_Occurred() ? result : Py_NewRef(Py_NotImplemented);
}

static bool assign_array(array_object *target, const array_object *source)
{
    const lw_array *to = &target->view;
    device_object *device = target->device;
    if (!is_writable(target) || !join_device(&device, source))
        return false;
    if (is_complex_type(source->view.type) && !is_complex_type(to->type) && to->type != LW_BOOL) {
        PyErr_Format(PyExc_TypeError, "a cast of %S to %S would lose the imaginary part: take real or abs",
                     dtype_of(source->view.type), dtype_of(to->type));
        return false;
    }
    lw_array from = source->view;
    while (from.rank > to->rank && from.shape[0] == 1)
        (void)lw_array_index(&from, 0, 0, &from);
    bool is_alike =
        from.rank == to->rank && !memcmp(from.shape, to->shape, (size_t)to->rank * sizeof *to->shape);
    if (!is_alike && lw_array_broadcast(&from, to->rank, to->shape, &from) != LW_OK)
        return refuse_shapes("%s: a value of shape %R does not broadcast to %R", "assignment",
                             source->view.shape, source->view.rank, to);
    if (current_trace()) {
        PyObject *none = PyObject_CallMethod(current_trace(), "assign", "OO", target, source);
        Py_XDECREF(none);
        return none;
    }
    if (!has_data(target) || !has_data(source))
        return false;
    PyThreadState *thread = leave_python_if_long(device, element_count(to));
    return return_to_python(thread, lw_apply(device->handle, LW_OP_CAST, &from, 1, to, 1, NULL));
}

bool assign(array_object *target, PyObject *value)
{
    if (is_array(value))
        return assign_array(target, (array_object *)value);
    array_object *number = new_number(value, target->view.type);
    bool ok = number && assign_array(target, number);
    Py_XDECREF((PyObject *)number);
    return ok;
}

static PyObject *assign_value(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    array_object *target = has_arguments(count, 2) ? as_array(arguments[0]) : NULL;
    return target && assign(target, arguments[1]) ? Py_NewRef(arguments[0]) : NULL;
}

typedef struct reduction {
    int count, axes[LW_MAX_RANK];
    bool is_reduced[LW_MAX_RANK];
} reduction;

static bool add_reduced_axis(reduction *along, PyObject *number, int rank)
{
    Py_ssize_t axis = PyNumber_AsSsize_t(number, NULL);
    if (axis == -1 && PyErr_Occurred())
        return false;
    if (axis < -rank || axis >= rank) {
        PyErr_Format(axis_error, "axis %R is out of range for an array of %d axes", number, rank);
        return false;
    }
    axis += axis < 0 ? rank : 0;
    if (along->is_reduced[axis]) {
        PyErr_Format(PyExc_ValueError, "axis %zd is named twice", axis);
        return false;
    }
    along->is_reduced[axis] = true;
    return true;
}

static bool read_reduction(PyObject *axes, int rank, reduction *along)
{
    if (PyTuple_Check(axes) || PyList_Check(axes)) {
        PyObject *tuple = PySequence_Tuple(axes);
        bool ok = tuple;
        for (Py_ssize_t i = 0; ok && i < PyTuple_Size(tuple); i++)
            ok = add_reduced_axis(along, PyTuple_GetItem(tuple, i), rank);
        Py_XDECREF(tuple);
        if (!ok)
            return false;
    } else if (axes != Py_None && !add_reduced_axis(along, axes, rank)) {
        return false;
    }
    for (int axis = 0; axis < rank; axis++) {
        along->is_reduced[axis] |= axes == Py_None;
        if (along->is_reduced[axis])
            along->axes[along->count++] = axis;
    }
    return true;
}

/* (x, axis, keepdims) */
static PyObject *reduce(op_entry *op, PyObject *const *arguments)
{
    const array_object *x = as_array(arguments[0]);
    reduction along = {0};
    int keepdims = x ? PyObject_IsTrue(arguments[2]) : -1;
    if (keepdims < 0 || !read_reduction(arguments[1], x->view.rank, &along))
        return NULL;
    lw_type type = result_type(op, (lw_type[MOST_INPUTS]){x->view.type});
    int64_t shape[LW_MAX_RANK], axes[LW_MAX_RANK];
    int rank = 0;
    for (int axis = 0; axis < x->view.rank; axis++) {
        axes[axis] = along.axes[axis];
        if (keepdims || !along.is_reduced[axis])
            shape[rank++] = along.is_reduced[axis] ? 1 : x->view.shape[axis];
    }
    if (type && current_trace())
        return PyObject_CallMethod(current_trace(), "reduce", "sNONi", op->info->name,
                                   new_blank(x->device, type, rank, shape), x,
                                   tuple_of_integers(along.count, axes), keepdims);
    array_object *result = type && has_data(x) ? new_array(x->device, type, rank, shape) : NULL;
    if (!result)
        return NULL;
    bool takes_all = along.count == x->view.rank;
    PyThreadState *thread =
        leave_python_if_long(x->device, element_count(&x->view) | element_count(&result->view));
    if (!return_to_python(thread,
                          lw_reduce(x->device->handle, op->info->op, &x->view, takes_all ? NULL : along.axes,
                                    takes_all ? 0 : (size_t)along.count, keepdims, &result->view, NULL)))
        Py_CLEAR(result);
    return (PyObject *)result;
}

static PyObject *call_op(PyObject *holder, PyObject *const *arguments, Py_ssize_t count)
{
    op_entry *op = *(op_entry **)PyModule_GetState(holder);
    if (op->info->is_reduction)
        return has_arguments(count, 3) ? reduce(op, arguments) : NULL;
    return has_arguments(count, op->info->input_count) ? apply_op(op, arguments, NULL, false) : NULL;
}

/* The names that the op's summary and its C functions use. */
static const char *parameters_of(const lw_op_info *info)
{
    static const char *const by_count[] = {"x", "a, b", "a, b, c"};
    if (info->op == LW_OP_WHERE)
        return "condition, a, b";
    return info->op == LW_OP_LDEXP ? "x, exponent" : by_count[info->input_count - 1];
}

/* A function that is bound to a module prints and pickles as a plain one, so a module holds each op's entry.
 */
static bool add_function(PyObject *module, op_entry *op)
{
    static PyModuleDef holding = {PyModuleDef_HEAD_INIT, .m_name = "lanewise", .m_size = sizeof(op_entry *)};
    const lw_op_info *info = op->info;
    PyObject *doc =
        PyBytes_FromFormat("%s($module, %s, /)\n--\n\n%s.", info->name, parameters_of(info), info->summary);
    PyObject *holder = doc ? PyModule_Create(&holding) : NULL;
    PyObject *name = holder ? PyModule_GetNameObject(holder) : NULL, *function = NULL;
    if (name && PyModule_AddObjectRef(holder, "__doc__", doc) == 0) {
        *(op_entry **)PyModule_GetState(holder) = op;
        op->method = (PyMethodDef){info->name, METHOD(call_op), METH_FASTCALL, PyBytes_AsString(doc)};
        function = PyCFunction_NewEx(&op->method, holder, name);
    }
    bool ok = function && PyModule_AddObjectRef(module, info->name, function) == 0;
    Py_XDECREF(function);
    Py_XDECREF(name);
    Py_XDECREF(holder);
    Py_XDECREF(doc);
    return ok;
}

static PyObject *promote(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    lw_type types[MOST_INPUTS] = {LW_BOOL};
    if (!has_arguments(count, 2) || !read_type(arguments[0], &types[1]) ||
        !read_type(arguments[1], &types[2]))
        return NULL;
    lw_type type = result_type(entry_of(LW_OP_WHERE), types);
    return type ? Py_NewRef(dtype_of(type)) : NULL;
}

static PyMethodDef functions[] = {
    {"assign", METHOD(assign_value), METH_FASTCALL, NULL},
    {"promote", METHOD(promote), METH_FASTCALL, NULL},
    {0},
};

bool add_ops(PyObject *module)
{
    for (size_t i = 0; lw_op_at(i); i++) {
        const lw_op_info *info = lw_op_at(i);
        if ((int)info->op >= OP_LIMIT || info->output_count > 1)
            continue;
        entries[info->op].info = info;
        if (!add_function(module, &entries[info->op]))
            return false;
    }
    return PyModule_AddFunctions(module, functions) == 0;
}
