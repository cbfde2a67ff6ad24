/* Runs a program on OpenCL and on the CPU, and compares every byte of every allocation. */
#pragma once
#include "opencl_kernels/spy.h"
#include "support/random.h"
#include "support/suite.h"

typedef enum kernel_shape { CPU_SHAPE, GPU_SHAPE, SHAPE_COUNT } kernel_shape;

typedef struct extents {
    int rank;
    int64_t of[LW_MAX_RANK];
} extents;

#define EXTENTS(...) ((extents){(int)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)), {__VA_ARGS__}})
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

typedef enum arrangement {
    ROW_MAJOR,    /* fills its allocation exactly */
    COLUMN_MAJOR, /* likewise */
    SHIFTED,      /* row-major, a few elements into its allocation */
    SCATTERED     /* axes in any order and direction, with gaps; in an input, some repeat */
} arrangement;

typedef enum contents {
    NEAR_ONE,    /* floats of either sign, whose sums and products stay finite and depend on their order */
    RANDOM_BITS, /* NaNs, subnormals and all */
    FEW_VALUES   /* so that there are ties: zeros of both signs, a few others, and now and then a NaN */
} contents;

typedef struct allocation {
    unsigned char *expected, *actual;
    size_t size;
    cl_mem buffer; /* null if OpenCL is given `actual` */
} allocation;

enum { MOST_ARRAYS = 128 };

/* Each view's `data` is its allocation. */
typedef struct binding_list {
    lw_binding at[MOST_ARRAYS];
    size_t count;
} binding_list;

typedef struct trial {
    lw_device *cpu, *device;
    lw_cl_device *opencl;
    lw_program *on_cpu, *on_device;
    const char *text;
    bool is_slow; /* an emulator, on which large cases are left out */

    uint64_t random;
    contents contents;
    int host_percent; /* of new allocations, the share that OpenCL finds in host memory */
    allocation allocations[MOST_ARRAYS];
    int allocation_count;
    binding_list inputs, outputs;
} trial;

/* Null after a visible skip. The device is taken for one of eight compute units, whatever it has. */
trial *open_trial(kernel_shape shape);
void close_trial(trial *t);

/* `text` must last until the next. */
void use_program(trial *t, const char *text);

/* These return the view, which the caller may change within its allocation. */
lw_array *add_input(trial *t, const char *name, lw_type type, extents shape, arrangement order);
lw_array *add_output(trial *t, const char *name, arrangement order); /* of the result's type and shape */
lw_array *add_view(binding_list *list, const char *name, lw_array view);

/* Leaves in `seen` what the run asked of the driver, and forgets the arrays. */
void expect_same_bytes(trial *t);

/* Whether the device should be given this many elements. */
bool can_afford(const trial *t, extents shape);

void add_limit_tests(Suite *suite);
void add_map_tests(Suite *suite);
void add_reduction_tests(Suite *suite);
void add_staging_tests(Suite *suite);
void add_thread_tests(Suite *suite);
