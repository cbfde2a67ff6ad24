#include "opencl/device.h"
#include "base/types.h"
#include "opencl/build.h"
#include "opencl/deferred.h"
#include "opencl/kernel.h"
#include "opencl/probes.h"
#include "opencl/properties.h"
#include "opencl/rows/rows.h"
#include "opencl/staging.h"
#include "opencl/staging/in_place.h"
#include "opencl/submission.h"
#include <stdlib.h>

static void destroy(lw_device *device)
{
    lw_cl_device *self = lw_cl_device_of(device);
    lw_cl_free_checks(self);
    lw_cl_programs_destroy(self);
    lw_cl_free_depots(self);
    lw_shelf_clear(&self->transform_tables);
    if (self->queue && !lw_cl_forked())
        lw_cl.ReleaseCommandQueue(self->queue);
    if (self->context && !lw_cl_forked())
        lw_cl.ReleaseContext(self->context);
    free(atomic_load(&self->library));
    free(self);
}

static lw_status allocate(lw_device *device, size_t bytes, void **data)
{
    cl_mem buffer;
    LW_TRY(lw_cl_allocate(lw_cl_device_of(device), bytes, &buffer));
    *data = buffer;
    return LW_OK;
}

static lw_status copy(lw_device *device, void *from, int64_t first, size_t bytes, void *to,
                      lw_submission *submission)
{
    if (bytes == 0)
        return LW_OK;
    lw_cl_device *self = lw_cl_device_of(device);
    lw_cl_order order = lw_cl_next(self, submission);
    cl_int code = lw_cl.EnqueueCopyBuffer(self->queue, from, to, (size_t)first, 0, bytes, order.wait_count,
                                          order.wait, order.event);
    return lw_cl_enqueued(self, submission, "clEnqueueCopyBuffer", code);
}

static lw_status end(lw_device *device, lw_submission *submission, lw_status status)
{
    lw_cl_end_staging(lw_cl_device_of(device), submission, status);
    return lw_cl_end(device, submission, status);
}

static bool sorts_to_scatter(const lw_device *device)
{
    return ((const lw_cl_device *)device)->tuning.gpu_shape;
}

static const lw_backend backend = {
    .destroy = destroy,
    .probe = lw_cl_probe,
    .runners = {[LW_STAGE_MAP] = &lw_cl_map_and_reduce,
                [LW_STAGE_REDUCE] = &lw_cl_map_and_reduce,
                [LW_STAGE_PRODUCT] = &lw_cl_products,
                [LW_STAGE_SCAN] = &lw_cl_whole_rows,
                [LW_STAGE_SORT] = &lw_cl_whole_rows,
                [LW_STAGE_SCATTER] = &lw_cl_whole_rows,
                [LW_STAGE_TRANSFORM] = &lw_cl_whole_rows},
    .begin = lw_cl_begin,
    .end = end,
    .dispose = lw_cl_dispose,
    .finish = lw_cl_finish,
    .catch_up = lw_cl_catch_up,
    .allocate = allocate,
    .locate = lw_cl_locate,
    .copy = copy,
    .read = lw_cl_read,
    .defer_check = lw_cl_defer_check,
    .take_failed_check = lw_cl_take_failed_check,
    .sorts_to_scatter = sorts_to_scatter,
};

static lw_status read_queue(cl_command_queue queue, cl_command_queue_info property, size_t size, void *value)
{
    cl_int code = lw_cl.GetCommandQueueInfo(queue, property, size, value, NULL);
    if (code == CL_INVALID_COMMAND_QUEUE)
        return lw_fail(LW_ERR_ARGUMENT, "the queue is not a valid cl_command_queue");
    return lw_cl_check("clGetCommandQueueInfo", code);
}

/* A queue does not keep its context alive on every driver. */
static lw_status hold_queue(lw_cl_device *self, cl_command_queue queue)
{
    cl_context context;
    cl_command_queue_properties properties;
    LW_TRY(read_queue(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context));
    LW_TRY(read_queue(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&self->id));
    LW_TRY(read_queue(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties));
    self->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    LW_TRY(LW_CL(RetainContext, context));
    self->context = context;
    LW_TRY(LW_CL(RetainCommandQueue, queue));
    self->queue = queue;
    return LW_OK;
}

/* A CPU device without native vectors, such as llvmpipe, runs work-items in SIMD lanes as a GPU does. */
static lw_cl_tuning tuning_for(const lw_cl_limits *limits)
{
    int width = 1;
    while (limits->is_cpu && width < 16 && 2U * width <= limits->native_width)
        width *= 2;
    return (lw_cl_tuning){.width = width, .gpu_shape = width == 1, .soft_divide = !limits->has_exact_divide};
}

/* Even where memory is shared, a GPU's driver would pin all that a buffer wraps, for each call. */
static lw_status choose_host_route(lw_cl_device *self)
{
    bool in_place = false;
    if (self->limits.has_host_memory && self->limits.is_cpu)
        LW_TRY(lw_cl_wraps_in_place(self, &in_place));
    self->tuning.host_route = in_place                       ? LW_CL_IN_PLACE
                              : self->limits.has_host_memory ? LW_CL_MAPPED
                                                             : LW_CL_PINNED;
    return LW_OK;
}

static uint32_t types_for(const lw_cl_limits *limits)
{
    uint32_t types = 0;
    for (lw_type type = LW_BOOL; type <= LW_F64; type++)
        if (lw_size_of(type) < 8 || (type == LW_F64 ? limits->has_f64 : limits->has_i64))
            types |= 1U << type;
    return types;
}

static lw_status set_up(lw_cl_device *self, cl_command_queue queue, const char *selector)
{
    LW_TRY(hold_queue(self, queue));
    LW_TRY(lw_cl_identify(self->id, &self->identity));
    LW_TRY(lw_cl_read_limits(self->id, &self->limits));
    self->tuning = tuning_for(&self->limits);
    LW_TRY(choose_host_route(self));
    self->conditions = lw_cl_conditions_now();
    self->base.backend = &backend;
    self->base.max_allocation = self->limits.max_allocation;
    self->base.info = (lw_device_info){.size = sizeof(lw_device_info),
                                       .memory = LW_MEMORY_OPENCL,
                                       .selector = selector,
                                       .name = self->identity.name,
                                       .driver = self->identity.driver,
                                       .types = types_for(&self->limits),
                                       .is_gpu = self->identity.is_gpu};
    self->programs = lw_cl_programs_create();
    return self->programs ? LW_OK : lw_out_of_memory();
}

lw_status lw_cl_device_create(cl_command_queue queue, const char *selector, lw_device **device)
{
    lw_cl_device *self = calloc(1, sizeof *self);
    if (!self)
        return lw_out_of_memory();
    self->checks = (lw_cl_checks){.lock = PTHREAD_MUTEX_INITIALIZER, .end = &self->checks.first};
    lw_status status = set_up(self, queue, selector);
    if (status == LW_OK)
        *device = &self->base;
    else
        destroy(&self->base);
    return status;
}

lw_status lw_cl_device_create_beside(cl_command_queue queue, lw_device **device)
{
    cl_context context;
    cl_device_id id;
    LW_TRY(lw_cl_load());
    LW_TRY(read_queue(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context));
    LW_TRY(read_queue(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&id));
    cl_int code;
    cl_command_queue own = lw_cl.CreateCommandQueue(context, id, 0, &code);
    LW_TRY(lw_cl_check("clCreateCommandQueue", code));
    lw_status status = lw_cl_device_create(own, "opencl", device);
    lw_cl.ReleaseCommandQueue(own);
    return status;
}

lw_status lw_cl_device_move(lw_cl_device *device, cl_command_queue queue)
{
    cl_command_queue_properties properties;
    LW_TRY(lw_cl_finish(&device->base));
    LW_TRY(read_queue(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties));
    LW_TRY(LW_CL(RetainCommandQueue, queue));
    lw_cl.ReleaseCommandQueue(device->queue);
    device->queue = queue;
    device->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return LW_OK;
}

lw_status lw_cl_check_device(const lw_cl_device *device)
{
    LW_TRY(lw_cl_check_process());
    cl_int code = atomic_load_explicit(&device->lost, memory_order_relaxed);
    if (code == CL_SUCCESS)
        return LW_OK;
    lw_cl_failure("its queue", code);
    return lw_fail(LW_ERR_DEVICE, "the device \"%s\" is lost: %s. Close it, and open it again",
                   device->identity.name, lw_last_error());
}
