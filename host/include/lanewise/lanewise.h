/* lanewise: array math that gives the same bits on every device.
 *
 * There are three levels, simplest first:
 *
 *   1. Plain pointers      lw_exp_f32(n, x, y)          declared in <lanewise/ops.h>, included here
 *   2. One op on arrays    lw_apply, lw_reduce, ...     any layout, type and device
 *   3. Programs            lw_program_compile, _run     whole formulas, fused, with gradients
 *
 * Rules for every function at levels 2 and 3:
 *
 *   - A failure returns a status and leaves its cause in lw_last_error(). Arguments are checked before
 *     anything is written, so only LW_ERR_DEVICE and LW_ERR_MEMORY can leave an output partly written, and
 *     LW_ERR_INDEX in the two cases that docs/indexing.md gives.
 *   - A pointer argument may be null only where its comment says so. Nothing keeps a pointer to an argument,
 *     but for a device's scheduler.
 *   - Devices and programs may be shared between threads. A handle keeps alive what it depends on, so
 *     handles can be released in any order. Releasing a null handle does nothing.
 *   - A struct with a `size` field can grow: zero it, and set `size` to its sizeof.
 *   - The library never prints, aborts or raises a signal. Results do not depend on the caller's
 *     floating-point modes, which are left as they were; the exception flags may change.
 *   - A call needs up to 128 KiB of stack, and lw_call_run on the CPU up to 32 KiB.
 *   - An enum may gain values. Its ..._MAX_ENUM is not one: it only fixes the size at 32 bits.
 */
#ifndef LANEWISE_LANEWISE_H
#define LANEWISE_LANEWISE_H

#include <lanewise/ops.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Versions and errors ---- */

#define LW_VERSION_MAJOR 1
#define LW_VERSION_MINOR 2
#define LW_VERSION_PATCH 0

/* The running library's version, such as "1.2.0". */
LW_API const char *lw_version(void);

/* Goes up whenever any result bit changes. Two machines with the same number compute the same bits. */
LW_API int lw_numerics_version(void);

typedef enum lw_status {
    LW_OK = 0,
    LW_ERR_ARGUMENT = 1,    /* a null pointer, a bad view, an unknown name, outputs that overlap */
    LW_ERR_PROGRAM = 2,     /* wrong program text; the message has the line and column */
    LW_ERR_SHAPE = 3,       /* shapes that do not fit together, a bad axis, or sizes that overflow */
    LW_ERR_TYPE = 4,        /* types that an op does not take */
    LW_ERR_UNSUPPORTED = 5, /* valid, but beyond this device or a stated limit */
    LW_ERR_MEMORY = 6,      /* host or device memory ran out */
    LW_ERR_DEVICE = 7,      /* no such device, or its driver failed */
    LW_ERR_INDEX = 8,       /* an array holds an index that is out of range; the message names it */
    LW_STATUS_MAX_ENUM = 0x7fffffff
} lw_status;

/* The cause of this thread's last failure, or "". Valid until the thread fails again or ends. Keeping it
 * takes no allocation, even after a dlopen, unless over 256 threads that have failed are alive at once. */
LW_API const char *lw_last_error(void);

/* ---- Types and ops ---- */

typedef enum lw_type {
    LW_BOOL = 1, /* one byte; any value but 0 is read as true, and true is written as 1 */
    LW_I8 = 2,
    LW_I16 = 3,
    LW_I32 = 4,
    LW_I64 = 5,
    LW_U8 = 6,
    LW_U16 = 7,
    LW_U32 = 8,
    LW_U64 = 9,
    LW_F16 = 10,
    LW_BF16 = 11,
    LW_F32 = 12,
    LW_F64 = 13,
    LW_C64 = 14,  /* two f32, the real part first, as in C's float complex; aligned as one f32 */
    LW_C128 = 15, /* the same of two f64 */
    LW_TYPE_MAX_ENUM = 0x7fffffff
} lw_type;

/* A type's name in programs, such as "f32"; null if `type` is not one. */
LW_API const char *lw_type_name(lw_type type);

/* An element's size in bytes; 0 if `type` is not one. */
LW_API size_t lw_type_size(lw_type type);

typedef enum lw_accuracy {
    LW_ACCURACY_EXACT = 1,   /* exact, or correctly rounded */
    LW_ACCURACY_ULP = 2,     /* within `ulp` in f32 and f64, and within 0.501 ULP in f16 and bf16 */
    LW_ACCURACY_FORMULA = 3, /* exactly the formula in `summary` */
    LW_ACCURACY_STATED = 4,  /* within the bound that the manual states for the op */
    LW_ACCURACY_MAX_ENUM = 0x7fffffff
} lw_accuracy;

/* Owned by the library, and valid while it is loaded. Later versions may add fields. */
typedef struct lw_op_info {
    const char *name;
    const char *summary;
    lw_op op;
    int32_t input_count;
    int32_t output_count;
    int32_t is_reduction;
    uint32_t types; /* bit (1 << type) for each real type that the op computes in; others are promoted */
    lw_accuracy accuracy;
    double ulp;
} lw_op_info;

/* The ops in turn, from index 0; null past the last. */
LW_API const lw_op_info *lw_op_at(size_t index);

/* The op of this name, or null. LW_OP_CAST has no entry. */
LW_API const lw_op_info *lw_op_find(const char *name);

/* ---- Arrays ---- */

#define LW_MAX_RANK 8

typedef enum lw_memory {
    LW_MEMORY_HOST = 0,   /* `data` is a pointer */
    LW_MEMORY_OPENCL = 1, /* `data` is a cl_mem */
    LW_MEMORY_MAX_ENUM = 0x7fffffff
} lw_memory;

typedef enum lw_array_flag {
    LW_ARRAY_READ_ONLY = 1, /* refused as an output, as is every view that is made from it */
    LW_ARRAY_UNTYPED = 2,   /* a float or complex input that, like a literal, takes the type that it meets */
    LW_ARRAY_FLAG_MAX_ENUM = 0x7fffffff
} lw_array_flag;

/* A view that owns nothing. Element (i, j, ...) is `offset` bytes into `data`, and then
 * i*strides[0] + j*strides[1] + ... elements further. It needs only the alignment of one element.
 * Make one with a helper below, or zero it and fill it in. */
typedef struct lw_array {
    void *data;
    int64_t offset;
    lw_memory memory;
    lw_type type;
    int32_t rank;   /* 0 to LW_MAX_RANK */
    uint32_t flags; /* of lw_array_flag */
    int64_t shape[LW_MAX_RANK];
    int64_t strides[LW_MAX_RANK]; /* in elements; may be negative, and in an input zero */
    uint64_t reserved[2];         /* reserved fields must be zero */
} lw_array;

/* Keeps gcc from warning about a view of an output that holds nothing yet. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
#define LW_DATA_UNREAD __attribute__((access(none, 2)))
#else
#define LW_DATA_UNREAD
#endif

/* Row-major views of host memory. They cannot fail: a bad argument makes a view that every call refuses.
 * `data` is const so that inputs need no cast; it is written only where the view is given as an output. */
LW_API lw_array lw_scalar(lw_type type, const void *data) LW_DATA_UNREAD;
LW_API lw_array lw_array_1d(lw_type type, const void *data, int64_t n) LW_DATA_UNREAD;
LW_API lw_array lw_array_2d(lw_type type, const void *data, int64_t rows, int64_t columns) LW_DATA_UNREAD;
LW_API lw_array lw_array_nd(lw_type type, const void *data, int rank, const int64_t *shape) LW_DATA_UNREAD;
#undef LW_DATA_UNREAD

/* The number of elements, or -1 if the shape is not valid. */
LW_API int64_t lw_array_count(const lw_array *array);

/* These make a view of the same memory, on any device. `view` may be `array`, and is unchanged on failure.
 * A negative axis counts from the last. */

/* Python's array[start:stop:step] along one axis: negative bounds count from the end, and bounds past an end
 * stop there. So 0, INT64_MAX, 2 takes the even elements, and INT64_MAX, INT64_MIN, -1 reverses. */
LW_API lw_status lw_array_slice(const lw_array *array, int axis, int64_t start, int64_t stop, int64_t step,
                                lw_array *view);

/* Picks one position along an axis, and drops that axis. A negative index counts from the end, and one that
 * is out of range is LW_ERR_SHAPE. */
LW_API lw_status lw_array_index(const lw_array *array, int axis, int64_t index, lw_array *view);

/* Axis i of the view is axis axes[i] of the array. Null `axes` reverses them: a transpose. */
LW_API lw_status lw_array_permute(const lw_array *array, const int *axes, lw_array *view);

/* The same elements in row-major order. One size may be -1. LW_ERR_SHAPE if that would need a copy. */
LW_API lw_status lw_array_reshape(const lw_array *array, int rank, const int64_t *shape, lw_array *view);

/* Repeats the array to fill `shape`, by NumPy's rules, with strides of zero. */
LW_API lw_status lw_array_broadcast(const lw_array *array, int rank, const int64_t *shape, lw_array *view);

/* The same bytes as another type. If the sizes differ, the last axis must be contiguous, and is rescaled. */
LW_API lw_status lw_array_reinterpret(const lw_array *array, lw_type type, lw_array *view);

/* ---- Devices ---- */

typedef struct lw_device lw_device;

/* The caller's own scheduler. It must call task(task_data, i) once for each i below `count`, on any threads
 * and in any order, and return when all are done. Threads that share the device call it at the same time,
 * and it must stay valid until the device and all that was made from it are released. */
typedef void lw_parallel_for(void *scheduler, size_t count, void (*task)(void *task_data, size_t i),
                             void *task_data);

typedef struct lw_device_options {
    uint32_t size;
    int32_t threads;               /* CPU: the most to use; 0 is as many as the affinity mask allows */
    lw_parallel_for *parallel_for; /* CPU: null uses the library's threads, started when first needed */
    void *scheduler;               /* the first argument of parallel_for */
} lw_device_options;

/* Opens "cpu", "cpu:scalar|avx2|avx512|neon|sve", "opencl", "opencl:INDEX", "opencl:NAME-PART" or "auto": the
 * first exact GPU, else the CPU. LANEWISE_DEVICE overrides "auto". A selector that cannot be met is an error.
 * So is an OpenCL device that the self-test does not class as exact, unless its selector ends in "+inexact".
 * A GPU that "auto" chose leaves each call whose arrays are all in host memory to the CPU, with `options`.
 * `options` may be null. On failure *device is null. */
LW_API lw_status lw_device_open(const char *selector, const lw_device_options *options, lw_device **device);

/* Gives up the handle. Work that is already enqueued still runs; only checks of indices are waited for. */
LW_API void lw_device_close(lw_device *device);

/* Waits until all work enqueued on the device is done. LW_ERR_INDEX if some of it met a bad index. */
LW_API lw_status lw_device_finish(lw_device *device);

/* The selectors of this machine's devices in turn, from index 0, the CPU's first; null past the last. The
 * string is the library's. Going past the CPU's loads OpenCL; opening "opencl" says why there is none. */
LW_API const char *lw_device_selector_at(size_t index);

typedef enum lw_exactness {
    LW_EXACT = 1,                    /* the same bits as the CPU */
    LW_EXACT_BUT_FOR_SUBNORMALS = 2, /* differs only where a value is subnormal */
    LW_INEXACT = 3,
    LW_EXACTNESS_MAX_ENUM = 0x7fffffff
} lw_exactness;

/* The strings are the device's, and last as long as it does. */
typedef struct lw_device_info {
    uint32_t size;
    lw_memory memory; /* of the arrays that it allocates */
    const char *selector;
    const char *name;
    const char *driver;
    uint32_t types;  /* bit (1 << type) for each real type that it has; c64 goes with f32, c128 with f64 */
    int32_t threads; /* 0 on OpenCL */
    int32_t is_gpu;
    int32_t reserved;
} lw_device_info;

/* Fills in *info, whose `size` must be set. Fields that this version does not know become zero. */
LW_API lw_status lw_device_describe(const lw_device *device, lw_device_info *info);

/* The class that the self-test gave the device when it was opened. *reason says what decided it, and lasts
 * as long as the device; `reason` may be null. */
LW_API lw_status lw_device_exactness(lw_device *device, lw_exactness *exactness, const char **reason);

/* Allocates a row-major array in the device's own memory, with unspecified contents. */
LW_API lw_status lw_array_alloc(lw_device *device, lw_type type, int rank, const int64_t *shape,
                                lw_array *array);

/* Allocates a row-major array on the device, and copies a host array of any layout and alignment into it.
 * Blocks. */
LW_API lw_status lw_array_upload(lw_device *device, const lw_array *host, lw_array *array);

/* Copies an array on the device into a host array of the same shape and any alignment, cast to the host
 * array's type. Blocks, and reports a bad index in earlier work as lw_device_finish does. */
LW_API lw_status lw_array_download(lw_device *device, const lw_array *array, const lw_array *host);

/* Frees an array from lw_array_alloc or lw_array_upload, or any view of it, and zeroes *array. The device may
 * be closed already, and enqueued work may still use the array. A null or zeroed array is left alone. */
LW_API void lw_array_free(lw_array *array);

/* ---- One op on arrays ---- */

struct _cl_event; /* NOLINT(bugprone-reserved-identifier): OpenCL's own name */

/* On OpenCL, a call whose arrays are all in device memory only enqueues, and a host input of one element is
 * read at once. Any other host array is staged through the device, and then the call blocks. The CPU takes
 * host arrays only, and no events. The caller releases *done, which may not be an element of `wait`. */
typedef struct lw_events {
    uint32_t size;
    uint32_t wait_count;
    struct _cl_event *const *wait; /* cl_events that must finish before the call's work starts */
    struct _cl_event **done;       /* if not null, receives the whole call's cl_event, or null on failure */
} lw_events;

/* outputs = op(inputs). Inputs broadcast together and are promoted to one type. Each output has the result's
 * shape, and may have any type: the result is cast to it. LW_OP_CAST does only that, and a reduction reduces
 * all elements. Inputs may overlap outputs in any way: all are read before any is written. Outputs may not
 * overlap each other or themselves. `events` may be null. */
LW_API lw_status lw_apply(lw_device *device, lw_op op, const lw_array *inputs, size_t input_count,
                          const lw_array *outputs, size_t output_count, const lw_events *events);

/* Reduces along `axes`. With an `axis_count` of 0, that is along all if `axes` is null, and otherwise along
 * none. The output has the input's shape without those axes, or with `keepdims` a size of 1 there. Indices
 * count row-major through the reduced axes. min, max, argmin and argmax refuse to reduce no elements.
 * Otherwise as lw_apply. */
LW_API lw_status lw_reduce(lw_device *device, lw_op op, const lw_array *input, const int *axes,
                           size_t axis_count, bool keepdims, const lw_array *output, const lw_events *events);

/* output = a @ b, with NumPy's rules for batches and for operands of one axis. Each element is summed in the
 * chain order of docs/same-bits.md, so its bits depend on its own row and column alone. Floats accumulate in
 * f32 or f64, and integers in 64 bits. Otherwise as lw_apply. */
LW_API lw_status lw_matmul(lw_device *device, const lw_array *a, const lw_array *b, const lw_array *output,
                           const lw_events *events);

/* The dot products along the last axis; the other axes broadcast. A complex `a` is conjugated. Otherwise as
 * lw_matmul. */
LW_API lw_status lw_vecdot(lw_device *device, const lw_array *a, const lw_array *b, const lw_array *output,
                           const lw_events *events);

/* Which direction of a Fourier transform of length n is scaled. */
typedef enum lw_fft_norm {
    LW_FFT_BACKWARD = 0, /* the inverse, by 1/n */
    LW_FFT_ORTHO = 1,    /* both, by 1/sqrt(n) */
    LW_FFT_FORWARD = 2,  /* the forward one, by 1/n */
    LW_FFT_NORM_MAX_ENUM = 0x7fffffff
} lw_fft_norm;

/* The discrete Fourier transform of length `n` along an axis, and its inverse, as in NumPy. The input is cut,
 * or padded with zeros, to n; an n of 0 takes it as it is. The output has the input's shape, with n along
 * that axis. Otherwise as lw_apply. */
LW_API lw_status lw_fft(lw_device *device, const lw_array *input, int64_t n, int axis, lw_fft_norm norm,
                        const lw_array *output, const lw_events *events);
LW_API lw_status lw_ifft(lw_device *device, const lw_array *input, int64_t n, int axis, lw_fft_norm norm,
                         const lw_array *output, const lw_events *events);

/* The same between n real values and the first n/2 + 1 of their transform. lw_irfft ignores the imaginary
 * parts at 0 and, for an even n, at n/2; with m inputs, its n of 0 stands for 2(m - 1). */
LW_API lw_status lw_rfft(lw_device *device, const lw_array *input, int64_t n, int axis, lw_fft_norm norm,
                         const lw_array *output, const lw_events *events);
LW_API lw_status lw_irfft(lw_device *device, const lw_array *input, int64_t n, int axis, lw_fft_norm norm,
                          const lw_array *output, const lw_events *events);

/* ---- Programs ---- */

typedef struct lw_program lw_program;

typedef struct lw_binding {
    const char *name;
    lw_array array;
} lw_binding;

/* Parses statements such as "y = x * rsqrt(mean(x*x, axis=-1, keepdims=true) + eps) * w". Kernels are built
 * when a run first needs them; new sizes, pointers and values never build another. On failure *program is
 * null. */
LW_API lw_status lw_program_compile(lw_device *device, const char *text, lw_program **program);

/* A name that stands for a literal: `value` is one number, or inf, nan, pi, true or false, with an optional
 * sign; or a complex number such as 2j or 1-0.5j. */
typedef struct lw_literal {
    const char *name;
    const char *value;
} lw_literal;

typedef struct lw_program_options {
    uint32_t size;
    uint32_t literal_count;
    const lw_literal *literals; /* names that are typed by what they meet, instead of being inputs */
} lw_program_options;

/* As lw_program_compile. `options` may be null. */
LW_API lw_status lw_program_compile_with(lw_device *device, const char *text,
                                         const lw_program_options *options, lw_program **program);

/* Gives up the handle. Calls that were prepared from it still run. */
LW_API void lw_program_release(lw_program *program);

/* The names that the program reads before it assigns them, in order of first use; null past the last. Names
 * last as long as the program. */
LW_API const char *lw_program_input_at(const lw_program *program, size_t index);

/* The names that it assigns, in order of last assignment; null past the last. A bare last expression is
 * "out". */
LW_API const char *lw_program_output_at(const lw_program *program, size_t index);

/* The index among those of the first name that the last statement assigns; the rest of its names follow.
 * 0 if `program` is null. */
LW_API size_t lw_program_last_statement(const lw_program *program);

/* Sets *result to a row-major view, with null data, of the type and shape that the output `name` has for
 * these inputs. Only their types and shapes are read, and the values of those that decide a size or a
 * position, so a run may still refuse their memory. */
LW_API lw_status lw_program_result(const lw_program *program, const lw_binding *inputs, size_t input_count,
                                   const char *name, lw_array *result);

/* The same for many outputs at once: sets each binding's array, by its name. They are unchanged on
 * failure. */
LW_API lw_status lw_program_results(const lw_program *program, const lw_binding *inputs, size_t input_count,
                                    lw_binding *outputs, size_t output_count);

/* Runs what the bound outputs need, and nothing else. Only the inputs that they need must be bound. Any
 * assigned names may be outputs, and one name may be in both lists. Otherwise as lw_apply. */
LW_API lw_status lw_program_run(lw_program *program, const lw_binding *inputs, size_t input_count,
                                const lw_binding *outputs, size_t output_count, const lw_events *events);

/* A program made ready for a hot loop. It owns its scratch memory, and serves one thread at a time. */
typedef struct lw_call lw_call;

/* Fixes the order, types and ranks of the operands and which axes broadcast, and takes these shapes as the
 * largest. `data` may be null, but for an input that decides a size or a position: give that its largest
 * value. On failure *call is null. */
LW_API lw_status lw_program_prepare(lw_program *program, const lw_binding *inputs, size_t input_count,
                                    const lw_binding *outputs, size_t output_count, lw_call **call);

/* As lw_program_run, with arrays in the order given to lw_program_prepare and within its bounds. It never
 * compiles. On a CPU device opened with `threads` of 1 it never allocates or locks. There, updating an input
 * in place under its own name always works, and any other overlap that needs a copy is LW_ERR_UNSUPPORTED.
 * On a GPU that "auto" chose, a call is prepared for the CPU if all its arrays are in host memory, and else
 * for the GPU; a run whose arrays belong on the other may compile, once. */
LW_API lw_status lw_call_run(lw_call *call, const lw_array *inputs, size_t input_count,
                             const lw_array *outputs, size_t output_count, const lw_events *events);

LW_API void lw_call_release(lw_call *call);

#ifdef __cplusplus
}
#endif
#endif
