/* What the files of the extension share. Everything here runs with the GIL held, which guards its caches.
 * A function that gives a pointer gives null, and one that gives bool gives false, with an exception set. */
#ifndef LANEWISE_PYTHON_CORE_H
#define LANEWISE_PYTHON_CORE_H

#include <Python.h>
#include <lanewise/lanewise.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TYPE_LIMIT = LW_C128 + 1, ALIGNMENT = 64, INLINE_BYTES = 128 };

/* There is one for each selector and number of threads, and it lasts as long as the process. */
typedef struct device_object {
    PyObject ob_base;
    lw_device *handle;
    lw_device_info info;
    int threads;        /* as asked for */
    PyObject *programs; /* by template */
} device_object;

/* A blank has a layout and no data. A traced array is a blank with a cell. */
typedef struct array_object {
    PyObject ob_base;
    lw_array view;
    device_object *device; /* null for a Python number, which goes with any device */
    PyObject *owner;       /* keeps another's memory alive */
    PyObject *cell;
    PyObject *weak_references;
    Py_ssize_t first_place; /* scratch for `signature` */
    size_t owned_bytes;     /* of the block at view.data, if that is this array's to free */
    char room[INLINE_BYTES + ALIGNMENT];
} array_object;

extern PyTypeObject *array_type, *device_type;
extern PyObject *axis_error;

static inline bool is_array(PyObject *object) { return Py_TYPE(object) == array_type; }
static inline bool is_integer_type(lw_type type) { return type >= LW_I8 && type <= LW_U64; }
static inline bool is_complex_type(lw_type type) { return type >= LW_C64; }
static inline bool is_floating_type(lw_type type) { return type >= LW_F16; }
static inline char *first_byte(const lw_array *view) { return (char *)view->data + view->offset; }

#define METHOD(function) ((PyCFunction)(void (*)(void))(function))

/* module.c */
bool succeeded(lw_status status);
bool succeeded_inside(lw_status status); /* leaves out the place in a text that the user never saw */
bool has_arguments(Py_ssize_t given, Py_ssize_t wanted);
PyTypeObject *add_type(PyObject *module, PyType_Spec *spec);
PyObject *current_trace(void); /* borrowed; null, with no exception, if this thread is not tracing */
PyObject *tuple_of_objects(PyObject *const *objects, Py_ssize_t count);

/* device.c */
bool add_devices(PyObject *module);
device_object *as_device(PyObject *object);
bool join_device(device_object **device, const array_object *array);
device_object *default_device(void);

/* memory.c */
bool allocate_data(array_object *array, size_t bytes);
void free_data(array_object *array);

/* array.c */
bool add_arrays(PyObject *module);
array_object *new_blank(device_object *device, lw_type type, int rank, const int64_t *shape);
array_object *new_array(device_object *device, lw_type type, int rank, const int64_t *shape);
array_object *new_view(array_object *of, const lw_array *view);
array_object *wrap_memory(device_object *device, const lw_array *view, PyObject *owner);
array_object *as_array(PyObject *object); /* borrowed */
bool has_data(const array_object *array);
bool is_row_major(const lw_array *view);
int64_t element_count(const lw_array *view);
bool read_type(PyObject *code, lw_type *type);
bool read_integers(PyObject *tuple, int *count, int64_t *integers);
PyObject *tuple_of_integers(int count, const int64_t *integers);
PyObject *dtype_of(lw_type type); /* borrowed */

/* numbers.c */
bool add_numbers(PyObject *module);
bool is_number(PyObject *object);
lw_type type_beside(PyObject *number, lw_type other); /* `other` is 0 if the number stands alone */
bool store_number(PyObject *number, lw_type type, void *element);
array_object *new_number(PyObject *number, lw_type type);

/* views.c */
bool add_views(PyObject *module);
PyObject *array_getitem(PyObject *self, PyObject *key);
int array_setitem(PyObject *self, PyObject *key, PyObject *value);

/* ops.c */
typedef struct op_entry op_entry;
bool add_ops(PyObject *module);
op_entry *entry_of(lw_op op);
PyObject *apply_op(op_entry *op, PyObject *const *arguments, array_object *target, bool is_operator);
bool assign(array_object *target, PyObject *value);
PyThreadState *leave_python_if_long(const device_object *device, int64_t count); /* null if it stays */
bool return_to_python(PyThreadState *thread, lw_status status);

/* shortcuts.c */
bool add_shortcuts(PyObject *module);
PyObject *array_reshape(PyObject *self, PyObject *const *arguments, Py_ssize_t count);
PyObject *array_transposed(PyObject *self, void *closure);
PyObject *array_matrix_transposed(PyObject *self, void *closure);
PyObject *try_mask(PyObject *self, PyObject *key);

/* operators.c */
extern const PyType_Slot operator_slots[];

/* program.c */
typedef struct program_object {
    PyObject ob_base;
    lw_program *handle;
    device_object *device;
    bool is_users;          /* so a message's line and column mean something */
    PyObject *output_names; /* a tuple of those that are bound */
    PyObject *input_names;  /* the same */
    PyObject *layouts;      /* the blanks of the outputs, by the signature of the inputs */
} program_object;

enum { FEW_BINDINGS = 24 };

/* The inputs, then the outputs. An input that is a Python integer is a size. */
typedef struct bindings {
    size_t input_count, output_count;
    lw_binding *all, few[FEW_BINDINGS];
} bindings;

extern PyTypeObject *program_type;
bool add_programs(PyObject *module);
bool reserve_bindings(bindings *bound, size_t input_count, size_t output_count);
bool bind_names(const program_object *program, bindings *bound); /* reserves them too */
bool bind_input(const program_object *program, PyObject *input, lw_array *view);
void unbind(bindings *bound);
/* The first outputs are new arrays like the blanks, and it gives those. Any others are bound already. */
PyObject *run_bound(const program_object *program, bindings *bound, PyObject *blanks);

/* launch.c */
bool add_launches(PyObject *module);

/* arguments.c */
bool add_arguments(PyObject *module);

/* trees.c */
bool add_trees(PyObject *module);

/* scatter.c */
bool add_scatter(PyObject *module);

/* buffer.c */
bool add_buffers(PyObject *module);
int array_get_buffer(PyObject *self, Py_buffer *buffer, int flags);
void array_release_buffer(PyObject *self, Py_buffer *buffer);

/* dlpack.c */
bool add_dlpack(PyObject *module);

#endif
