/* All that the engine asks of a backend. Any function may be called from several threads at once. */
#pragma once
#include "stage/index_check.h"
#include "stage/plan.h"
#include <stdatomic.h>

/* The stages of one call, run in order. It starts zeroed. A prepared call reuses its own, and with it the
 * temporary arrays, so each of its runs must also follow the one before. */
typedef struct lw_submission {
    const lw_events *events; /* checked already; may be null */
    void *scratch;           /* null, or the largest scratch_size of its kernels, aligned to 64 bytes */
    size_t scratch_size;
    void *state; /* the backend's */
} lw_submission;

/* Which allocation a device array is in, for overlap tests: sub-buffers give their parent and
 * their origin. */
typedef struct lw_place {
    const void *allocation;
    int64_t origin;
} lw_place;

/* How a backend runs one kind of stage. A kernel is the stage, made ready for one device. */
typedef struct lw_stage_runner {
    /* `stage` outlives the kernel. */
    lw_status (*compile)(lw_device *device, const lw_stage *stage, void **kernel);
    void (*release)(lw_device *device, void *kernel);

    /* The plan has at least one row. Its outputs overlap nothing, except where `in_place` says so. */
    lw_status (*run)(lw_device *device, void *kernel, const lw_plan *plan, lw_submission *submission);

    /* With this much scratch, a run on one thread neither allocates nor locks, if its rows and its last
     * operand's indexed axis are no longer than these. May be null. */
    size_t (*scratch_size)(const void *kernel, int64_t row_length, int64_t indexed_extent);

    /* For the kernel of a prepared call, which one thread runs at a time: sets aside what must last from run
     * to run, for rows of up to this length. The promise above needs it. May be null. */
    lw_status (*reserve)(void *kernel, int64_t row_length);
} lw_stage_runner;

typedef struct lw_backend {
    const lw_stage_runner *runners[LW_STAGE_KIND_COUNT];

    /* Called when the last reference goes. */
    void (*destroy)(lw_device *device);

    /* The rest may be null. */

    /* Computes stage/probes.h with the device's compiler as it is now. Null for the CPU, the reference. */
    lw_status (*probe)(lw_device *device, lw_lane lane, const void *operands, void *results);

    /* Around the runs of one call, of which there may be none. `end` is called if `begin` succeeded; it is
     * given the status of the runs and returns the call's. `dispose` frees the submission's state. */
    lw_status (*begin)(lw_device *device, lw_submission *submission);
    lw_status (*end)(lw_device *device, lw_submission *submission, lw_status status);
    void (*dispose)(lw_device *device, lw_submission *submission);

    lw_status (*finish)(lw_device *device);

    /* Blocks until what the call must follow is over, since that may be writing a host array. */
    lw_status (*catch_up)(lw_device *device, lw_submission *submission);

    /* Device memory. `locate` refuses a foreign buffer, one whose flags forbid the access, and a view whose
     * bytes [first, end) leave it; its message does not name the operand. */
    lw_status (*allocate)(lw_device *device, size_t bytes, void **data);
    lw_status (*locate)(lw_device *device, void *data, int64_t first, int64_t end, bool written,
                        lw_place *place);

    /* Enqueues a copy of `bytes` from `first` in one buffer to the start of another, as part of the call. */
    lw_status (*copy)(lw_device *device, void *from, int64_t first, size_t bytes, void *to,
                      lw_submission *submission);

    /* These read the first `bytes` of a buffer, as part of the call. The first blocks. The second reads them
     * as the `worst` of a copy of the check, which the device keeps until it has passed. */
    lw_status (*read)(lw_device *device, void *from, size_t bytes, void *to, lw_submission *submission);
    lw_status (*defer_check)(lw_device *device, void *from, size_t bytes, const lw_index_check *check,
                             lw_submission *submission);

    /* Gives the first of those that is known to have failed, and forgets it and the other failures. */
    bool (*take_failed_check)(lw_device *device, lw_index_check *check);

    /* Whether it takes the variant of LW_STAGE_SCATTER that is sorted. */
    bool (*sorts_to_scatter)(const lw_device *device);
} lw_backend;

/* The first member of each backend's own device. Its opener zeroes it, and sets the first three fields. */
struct lw_device {
    const lw_backend *backend;
    lw_device_info info;
    uint64_t max_allocation;
    bool is_real_time;      /* its prepared calls may neither allocate nor lock */
    lw_exactness exactness; /* 0 until the self-test, which also writes the reason */
    char reason[768];
    bool is_on_trial; /* during the self-test, when no stored kernel may stand in for the compiler */
    atomic_long extra_references;
    atomic_bool shares_queue; /* the application has asked for the queue, and may have commands in it */
    atomic_bool has_deferred_checks;
    /* The runtime's. */
    lw_device *deputy, *principal; /* see runtime/deputy.h; a deputy points back to its owner */
    struct lw_op_cache *_Atomic op_cache;
    struct lw_workspace *_Atomic spare_workspace;
};

/* `selector` starts with "cpu". `options` is whole, with defaults filled in. */
lw_status lw_cpu_open(const char *selector, const lw_device_options *options, lw_device **device);

/* `selector` starts with "opencl". The device has not been tested yet. */
lw_status lw_opencl_open(const char *selector, lw_device **device);

/* The first GPU that `is_fit` accepts, or null. It leaves lw_last_error() as it was. */
lw_device *lw_opencl_open_gpu(bool (*is_fit)(lw_device *device));

const char *lw_opencl_selector_at(size_t index);
void lw_opencl_free(void *buffer);
