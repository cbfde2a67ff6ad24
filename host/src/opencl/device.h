/* An OpenCL device: its queue, what it can do, and how its kernels are to be written. */
#pragma once
#include "opencl/conditions.h"
#include "opencl/driver.h"
#include "stage/backend.h"
#include "stage/shelf.h"
#include <pthread.h>

typedef struct lw_cl_identity {
    cl_platform_id platform;
    bool is_gpu;
    char name[256];
    char driver[512]; /* the platform's name, the driver's version and the platform's version */
} lw_cl_identity;

/* What the driver reports. */
typedef struct lw_cl_limits {
    bool is_cpu, has_host_memory;
    bool has_f64, has_i64, has_f16;
    bool has_exact_divide; /* of f32, and square root */
    bool has_doubtful_fma; /* in software, and without subnormals: rusticl's loses the sign of a zero */
    cl_uint compute_units;
    cl_uint native_width; /* of f32 */
    size_t max_group_size, argument_bytes;
    size_t max_item_sizes[3];
    cl_ulong local_memory, global_memory, max_allocation;
} lw_cl_limits;

/* How host arrays reach a kernel. */
typedef enum lw_cl_host_route {
    LW_CL_PINNED,  /* over a bus, to the device's own memory */
    LW_CL_MAPPED,  /* packed into buffers that are in host memory */
    LW_CL_IN_PLACE /* as they are; those that span more than an allocation are mapped */
} lw_cl_host_route;

/* No result depends on these. A test may change them between opening a device and its first use. */
typedef struct lw_cl_tuning {
    int width;        /* of the native form of the library's functions: 1 (none), 2, 4, 8 or 16 */
    bool gpu_shape;   /* neighbouring work-items take neighbouring elements */
    bool soft_divide; /* f32 divide and square root are rounded with fma, not by the device */
    lw_cl_host_route host_route;
} lw_cl_tuning;

/* The checks of indices that calls have left behind, oldest first, and the first that has failed. */
typedef struct lw_cl_checks {
    pthread_mutex_t lock;
    struct lw_cl_check_record *first, **end;
    lw_index_check failed; /* its subject is null if none has */
} lw_cl_checks;

/* So many threads can have calls with host arrays under way, and still not allocate. */
enum { LW_CL_SPARE_DEPOTS = 4 };

typedef struct lw_cl_device {
    lw_device base; /* with max_allocation, which a test may lower */
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    bool out_of_order;
    lw_cl_identity identity;
    lw_cl_limits limits;
    lw_cl_tuning tuning;
    lw_cl_conditions conditions; /* under which it was tested */

    atomic_int lost; /* the code with which enqueued work failed, or 0 */
    lw_cl_checks checks;
    struct lw_cl_programs *programs;
    struct lw_cl_depot *_Atomic spare_depots[LW_CL_SPARE_DEPOTS];
    lw_shelf transform_tables;
    char *_Atomic library; /* for lw_opencl_source */
} lw_cl_device;

static inline lw_cl_device *lw_cl_device_of(lw_device *device) { return (lw_cl_device *)device; }

/* Takes its own references to the queue and its context. `selector` must last. */
lw_status lw_cl_device_create(cl_command_queue queue, const char *selector, lw_device **device);

/* A device on a new queue like this one, and the move to the queue itself once the new one is idle. */
lw_status lw_cl_device_create_beside(cl_command_queue queue, lw_device **device);
lw_status lw_cl_device_move(lw_cl_device *device, cl_command_queue queue);

/* An error if the device is lost, or this process was forked. */
lw_status lw_cl_check_device(const lw_cl_device *device);

/* A buffer of any size up to max_allocation, zero included, that kernels may read and write. */
lw_status lw_cl_allocate(lw_cl_device *device, size_t bytes, cl_mem *buffer);

/* As in lw_backend. */
lw_status lw_cl_locate(lw_device *device, void *data, int64_t first, int64_t end, bool written,
                       lw_place *place);
