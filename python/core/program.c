/* Programs, and `call`, which runs one expression of the language or records it in the trace. */
#include "core.h"

enum { MOST_TEMPLATES = 1024, MOST_SIGNATURES = 64 };

PyTypeObject *program_type;

static bool check(const program_object *program, lw_status status)
{
    return program->is_users ? succeeded(status) : succeeded_inside(status);
}

static void program_free(PyObject *self)
{
    program_object *program = (program_object *)self;
    lw_program_release(program->handle);
    Py_XDECREF(program->output_names);
    Py_XDECREF(program->input_names);
    Py_XDECREF(program->layouts);
    PyObject_Free(self);
    Py_DECREF(program_type);
}

static PyObject *list_names(const lw_program *program, const char *(*name_at)(const lw_program *, size_t),
                            size_t first)
{
    size_t end = first;
    while (name_at(program, end))
        end++;
    PyObject *names = PyTuple_New((Py_ssize_t)(end - first));
    for (size_t i = first; names && i < end; i++) {
        PyObject *name = PyUnicode_FromString(name_at(program, i));
        if (!name || PyTuple_SetItem(names, (Py_ssize_t)(i - first), name) < 0)
            Py_CLEAR(names);
    }
    return names;
}

/* (device, text, input names, output names, is_users). Output names of None are the last statement's. */
static PyObject *program_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    device_object *device;
    const char *text;
    PyObject *inputs, *outputs;
    int is_users = 0;
    if (!PyArg_ParseTuple(arguments, "O!sO!O|p", device_type, &device, &text, &PyTuple_Type, &inputs,
                          &outputs, &is_users))
        return NULL;
    program_object *program = (program_object *)PyType_GenericAlloc(type, 0);
    if (!program)
        return NULL;
    program->device = device;
    program->is_users = is_users;
    program->input_names = Py_NewRef(inputs);
    if (check(program, lw_program_compile(device->handle, text, &program->handle)))
        program->output_names = outputs != Py_None ? PySequence_Tuple(outputs)
                                                   : list_names(program->handle, lw_program_output_at,
                                                                lw_program_last_statement(program->handle));
    program->layouts = program->output_names ? PyDict_New() : NULL;
    if (!program->layouts)
        Py_CLEAR(program);
    return (PyObject *)program;
}

bool reserve_bindings(bindings *bound, size_t input_count, size_t output_count)
{
    size_t count = input_count + output_count;
    bound->input_count = input_count;
    bound->output_count = output_count;
    bound->all = count <= FEW_BINDINGS ? bound->few : PyMem_Malloc(count * sizeof *bound->all);
    if (!bound->all)
        PyErr_NoMemory();
    return bound->all;
}

void unbind(bindings *bound)
{
    if (bound->all != bound->few)
        PyMem_Free(bound->all);
}

bool bind_input(const program_object *program, PyObject *input, lw_array *view)
{
    if (PyLong_CheckExact(input)) {
        /* A 0-d view has no use for its shape, which is room for the value. */
        *view = lw_scalar(LW_I64, view->shape);
        view->shape[0] = PyLong_AsLongLong(input);
        return view->shape[0] != -1 || !PyErr_Occurred();
    }
    const array_object *array = as_array(input);
    device_object *device = program->device;
    if (array)
        *view = array->view;
    return array && join_device(&device, array);
}

bool bind_names(const program_object *program, bindings *bound)
{
    Py_ssize_t input_count = PyTuple_Size(program->input_names),
               output_count = PyTuple_Size(program->output_names);
    if (!reserve_bindings(bound, (size_t)input_count, (size_t)output_count))
        return false;
    for (Py_ssize_t i = 0; i < input_count + output_count; i++) {
        PyObject *name = i < input_count ? PyTuple_GetItem(program->input_names, i)
                                         : PyTuple_GetItem(program->output_names, i - input_count);
        bound->all[i].name = PyUnicode_AsUTF8AndSize(name, NULL);
        if (!bound->all[i].name)
            return false;
    }
    return true;
}

static bool bind(const program_object *program, PyObject *inputs, bindings *bound)
{
    if (!bind_names(program, bound) || !has_arguments(PyTuple_Size(inputs), (Py_ssize_t)bound->input_count))
        return false;
    for (size_t i = 0; i < bound->input_count; i++)
        if (!bind_input(program, PyTuple_GetItem(inputs, (Py_ssize_t)i), &bound->all[i].array))
            return false;
    return true;
}

static PyObject *describe(const program_object *program, bindings *bound)
{
    lw_binding *outputs = bound->all + bound->input_count;
    if (!check(program, lw_program_results(program->handle, bound->all, bound->input_count, outputs,
                                           bound->output_count)))
        return NULL;
    PyObject *blanks = PyTuple_New((Py_ssize_t)bound->output_count);
    for (size_t i = 0; blanks && i < bound->output_count; i++) {
        const lw_array *view = &outputs[i].array;
        array_object *blank = new_blank(program->device, view->type, view->rank, view->shape);
        if (!blank || PyTuple_SetItem(blanks, (Py_ssize_t)i, &blank->ob_base) < 0)
            Py_CLEAR(blanks);
    }
    return blanks;
}

/* The types and shapes of the inputs, and the values of those that may be sizes. In a template, only Python's
 * integers are. */
static PyObject *signature_of(const program_object *program, const bindings *bound)
{
    size_t count = 0;
    for (size_t i = 0; i < bound->input_count; i++)
        count += 2 + (size_t)bound->all[i].array.rank;
    PyObject *signature = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(int64_t)));
    char *next = signature ? PyBytes_AsString(signature) : NULL;
    for (size_t i = 0; next && i < bound->input_count; i++) {
        const lw_array *view = &bound->all[i].array;
        int64_t head[2] = {(view->flags << 8 | view->type) << 8 | (unsigned)view->rank};
        if (view->data == view->shape || (program->is_users && view->rank == 0 && view->data &&
                                          view->memory == LW_MEMORY_HOST && is_integer_type(view->type)))
            memcpy(&head[1], first_byte(view), lw_type_size(view->type));
        next = mempcpy(mempcpy(next, head, sizeof head), view->shape, (size_t)view->rank * sizeof(int64_t));
    }
    return signature;
}

static PyObject *layouts_for(const program_object *program, bindings *bound)
{
    PyObject *signature = signature_of(program, bound);
    if (!signature)
        return NULL;
    PyObject *blanks = Py_XNewRef(PyDict_GetItem(program->layouts, signature));
    if (!blanks) {
        if (PyDict_Size(program->layouts) >= MOST_SIGNATURES)
            PyDict_Clear(program->layouts);
        blanks = describe(program, bound);
        if (blanks && PyDict_SetItem(program->layouts, signature, blanks) < 0)
            Py_CLEAR(blanks);
    }
    Py_DECREF(signature);
    return blanks;
}

PyObject *run_bound(const program_object *program, bindings *bound, PyObject *blanks)
{
    Py_ssize_t count = PyTuple_Size(blanks);
    lw_binding *written = bound->all + bound->input_count;
    PyObject *results = PyTuple_New(count);
    for (Py_ssize_t i = 0; results && i < count; i++) {
        array_object *array = as_array(PyTuple_GetItem(blanks, i));
        if (array)
            array = new_array(program->device, array->view.type, array->view.rank, array->view.shape);
        if (array && PyTuple_SetItem(results, i, &array->ob_base) == 0)
            written[i].array = array->view;
        else
            Py_CLEAR(results);
    }
    if (!results)
        return NULL;
    /* Small operands can ask for long work, so the GIL always goes. */
    PyThreadState *thread = PyEval_SaveThread();
    lw_status status =
        lw_program_run(program->handle, bound->all, bound->input_count, written, bound->output_count, NULL);
    PyEval_RestoreThread(thread);
    if (!check(program, status))
        Py_CLEAR(results);
    return results;
}

static bool all_have_data(const bindings *bound, PyObject *inputs)
{
    for (size_t i = 0; i < bound->input_count; i++)
        if (!bound->all[i].array.data && !has_data((array_object *)PyTuple_GetItem(inputs, (Py_ssize_t)i)))
            return false;
    return true;
}

/* Gives the results, or without running only their blanks. */
static PyObject *use(const program_object *program, PyObject *inputs, bool runs)
{
    bindings bound;
    PyObject *results = bind(program, inputs, &bound) ? layouts_for(program, &bound) : NULL;
    if (results && runs) {
        PyObject *blanks = results;
        results = all_have_data(&bound, inputs) ? run_bound(program, &bound, blanks) : NULL;
        Py_DECREF(blanks);
    }
    unbind(&bound);
    return results;
}

static PyObject *program_run(PyObject *self, PyObject *inputs)
{
    return use((program_object *)self, inputs, true);
}

static PyObject *program_layouts(PyObject *self, PyObject *inputs)
{
    return use((program_object *)self, inputs, false);
}

/* (inputs, all that is assigned, the outputs that are bound) */
static PyObject *program_names(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    const program_object *program = (program_object *)self;
    return Py_BuildValue("NNO", list_names(program->handle, lw_program_input_at, 0),
                         list_names(program->handle, lw_program_output_at, 0), program->output_names);
}

static PyObject *program_for(device_object *device, PyObject *template, Py_ssize_t operand_count)
{
    PyObject *program = Py_XNewRef(PyDict_GetItem(device->programs, template));
    if (program)
        return program;
    if (PyDict_Size(device->programs) >= MOST_TEMPLATES)
        PyDict_Clear(device->programs);
    program = PyObject_CallMethod((PyObject *)program_type, "from_template", "OOn", device, template,
                                  operand_count);
    if (program && PyDict_SetItem(device->programs, template, program) < 0)
        Py_CLEAR(program);
    return program;
}

/* (device or None, template, operands...). Gives an array, or a tuple if the template has several results. */
static PyObject *call(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    if (count < 2 && !has_arguments(count, 2))
        return NULL;
    device_object *device = NULL;
    for (Py_ssize_t i = 2; !device && arguments[0] == Py_None && i < count; i++)
        device = is_array(arguments[i]) ? ((array_object *)arguments[i])->device : NULL;
    if (!device)
        device = as_device(arguments[0]);
    PyObject *program = device ? program_for(device, arguments[1], count - 2) : NULL;
    PyObject *inputs = program ? tuple_of_objects(arguments + 2, count - 2) : NULL;
    PyObject *trace = current_trace();
    PyObject *results = inputs ? use((program_object *)program, inputs, !trace) : NULL;
    if (results && trace)
        results = PyObject_CallMethod(trace, "call", "ONO", arguments[1], results, inputs);
    Py_XDECREF(inputs);
    Py_XDECREF(program);
    if (!results || PyTuple_Size(results) != 1)
        return results;
    PyObject *result = Py_NewRef(PyTuple_GetItem(results, 0));
    Py_DECREF(results);
    return result;
}

static PyMethodDef methods[] = {
    {"run", program_run, METH_O, NULL},
    {"layouts", program_layouts, METH_O, NULL},
    {"names", program_names, METH_NOARGS, NULL},
    {0},
};

static PyMethodDef functions[] = {
    {"call", METHOD(call), METH_FASTCALL, NULL},
    {"call_for_pair", METHOD(call), METH_FASTCALL, NULL}, /* the same, with another type in _core.pyi */
    {0},
};

bool add_programs(PyObject *module)
{
    static PyType_Slot slots[] = {
        {Py_tp_new, program_new}, {Py_tp_dealloc, program_free}, {Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {"lanewise._core.Program", sizeof(program_object), 0, Py_TPFLAGS_DEFAULT,
                               slots};
    program_type = add_type(module, &spec);
    return program_type && PyModule_AddFunctions(module, functions) == 0;
}
