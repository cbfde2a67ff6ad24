/* A program with all bound that is the same in each call of a compiled function. */
#include "core.h"

/* The program's inputs are the arguments at `positions`, then the fixed ones, then the sizes of a call. Its
 * outputs are new arrays like the blanks, then the inputs at `targets`. */
typedef struct launch_object {
    PyObject ob_base;
    PyObject *parts; /* the constructor's arguments, which keep all alive that is borrowed here */
    program_object *program;
    PyObject *blanks;
    bindings bound;
    Py_ssize_t position_count, fixed_count, blank_count;
    Py_ssize_t *positions, *targets;
} launch_object;

static void launch_free(PyObject *self)
{
    launch_object *launch = (launch_object *)self;
    PyTypeObject *type = Py_TYPE(self);
    unbind(&launch->bound);
    PyMem_Free(launch->positions);
    PyMem_Free(launch->targets);
    Py_XDECREF(launch->parts);
    PyObject_Free(self);
    Py_DECREF(type);
}

static Py_ssize_t *read_places(PyObject *tuple)
{
    Py_ssize_t *places = PyMem_Calloc((size_t)PyTuple_Size(tuple) + 1, sizeof *places);
    if (!places)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; places && i < PyTuple_Size(tuple); i++)
        places[i] = PyLong_AsSsize_t(PyTuple_GetItem(tuple, i));
    return places;
}

static bool bind_inputs(const program_object *program, PyObject *inputs, lw_binding *first)
{
    for (Py_ssize_t i = 0, end = PyTuple_Size(inputs); i < end; i++)
        if (!bind_input(program, PyTuple_GetItem(inputs, i), &first[i].array))
            return false;
    return true;
}

/* (program, positions, fixed inputs, blanks, targets) */
static PyObject *launch_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    PyObject *program, *positions, *fixed, *blanks, *targets;
    if (!PyArg_ParseTuple(arguments, "O!O!O!O!O!", program_type, &program, &PyTuple_Type, &positions,
                          &PyTuple_Type, &fixed, &PyTuple_Type, &blanks, &PyTuple_Type, &targets))
        return NULL;
    launch_object *launch = (launch_object *)PyType_GenericAlloc(type, 0);
    if (!launch)
        return NULL;
    launch->parts = Py_NewRef(arguments);
    launch->program = (program_object *)program;
    launch->blanks = blanks;
    launch->position_count = PyTuple_Size(positions);
    launch->fixed_count = PyTuple_Size(fixed);
    launch->blank_count = PyTuple_Size(blanks);
    launch->positions = read_places(positions);
    launch->targets = read_places(targets);
    if (PyErr_Occurred() || !bind_names(launch->program, &launch->bound) ||
        !has_arguments(launch->blank_count + PyTuple_Size(targets), (Py_ssize_t)launch->bound.output_count) ||
        !bind_inputs(launch->program, fixed, launch->bound.all + launch->position_count))
        Py_CLEAR(launch);
    return (PyObject *)launch;
}

static bool bind_arguments(const launch_object *launch, PyObject *arguments, lw_binding *inputs)
{
    for (Py_ssize_t i = 0; i < launch->position_count; i++) {
        PyObject *argument = PyList_GetItem(arguments, launch->positions[i]);
        const array_object *array = argument ? as_array(argument) : NULL;
        if (!array || !has_data(array))
            return false;
        inputs[i].array = array->view;
    }
    return true;
}

static PyObject *run(const launch_object *launch, bindings *bound, PyObject *arguments, PyObject *sizes,
                     PyObject *blanks)
{
    Py_ssize_t first_size = launch->position_count + launch->fixed_count;
    if (!has_arguments(first_size + (sizes ? PyTuple_Size(sizes) : 0), (Py_ssize_t)bound->input_count) ||
        !has_arguments(PyTuple_Size(blanks), launch->blank_count))
        return NULL;
    memcpy(bound->all, launch->bound.all, (bound->input_count + bound->output_count) * sizeof *bound->all);
    if (!bind_arguments(launch, arguments, bound->all) ||
        (sizes && !bind_inputs(launch->program, sizes, bound->all + first_size)))
        return NULL;
    lw_binding *updated = bound->all + bound->input_count + launch->blank_count;
    for (Py_ssize_t i = 0; i < (Py_ssize_t)bound->output_count - launch->blank_count; i++)
        updated[i].array = bound->all[launch->targets[i]].array;
    return run_bound(launch->program, bound, blanks);
}

/* (list of arguments) or (list of arguments, sizes, blanks) */
static PyObject *launch_run(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    const launch_object *launch = (launch_object *)self;
    bindings bound;
    if ((count != 1 && !has_arguments(count, 3)) ||
        !reserve_bindings(&bound, launch->bound.input_count, launch->bound.output_count))
        return NULL;
    PyObject *results = run(launch, &bound, arguments[0], count == 3 ? arguments[1] : NULL,
                            count == 3 ? arguments[2] : launch->blanks);
    unbind(&bound);
    return results;
}

bool add_launches(PyObject *module)
{
    static PyMethodDef methods[] = {{"run", METHOD(launch_run), METH_FASTCALL, NULL}, {0}};
    static PyType_Slot slots[] = {
        {Py_tp_new, launch_new}, {Py_tp_dealloc, launch_free}, {Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {"lanewise._core.Launch", sizeof(launch_object), 0, Py_TPFLAGS_DEFAULT, slots};
    return add_type(module, &spec);
}
