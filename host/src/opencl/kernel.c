#include "opencl/kernel.h"
#include "opencl/build.h"
#include "opencl/stage_source.h"
#include "opencl/staging.h"
#include <inttypes.h>
#include <stdlib.h>

/* ---- Building ---- */

static lw_status create_handle(lw_cl_device *device, const lw_cl_kernel *kernel, cl_kernel *handle)
{
    char *source;
    LW_TRY(lw_cl_stage_source(kernel->stage, &kernel->form, &source));
    cl_program program;
    lw_status status = lw_cl_build(device, source, &program);
    free(source);
    LW_TRY(status);
    cl_int code;
    *handle = lw_cl.CreateKernel(program, LW_CL_KERNEL_NAME, &code);
    lw_cl.ReleaseProgram(program);
    return lw_cl_check("clCreateKernel", code);
}

/* A kernel that needs many registers may allow smaller groups than its device does. */
static lw_status build_within_limit(lw_cl_device *device, lw_cl_kernel *kernel)
{
    for (;;) {
        cl_kernel handle;
        size_t limit = 0;
        LW_TRY(create_handle(device, kernel, &handle));
        lw_status status = LW_CL(GetKernelWorkGroupInfo, handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                 sizeof limit, &limit, NULL);
        bool is_fixed = kernel->form.is_tiled || lw_is_row_kind(kernel->stage->kind);
        int least_bits = is_fixed ? kernel->form.group_bits : LW_CL_SMALLEST_GROUP_BITS;
        if (status == LW_OK && (limit >> least_bits || kernel->form.group_bits == 0)) {
            kernel->form.group_bits = (int)lw_least(kernel->form.group_bits, lw_floor_log2(limit));
            kernel->handle = handle;
            return LW_OK;
        }
        lw_cl.ReleaseKernel(handle);
        LW_TRY(status);
        LW_TRY(lw_cl_choose_form(device, kernel->stage, limit, &kernel->form));
    }
}

lw_status lw_cl_kernel_build(lw_cl_device *device, lw_cl_kernel *kernel)
{
    if (kernel->handle)
        return LW_OK;
    pthread_mutex_lock(&kernel->lock);
    lw_status status = kernel->handle ? LW_OK : build_within_limit(device, kernel);
    pthread_mutex_unlock(&kernel->lock);
    return status;
}

static bool is_copy(const lw_stage *stage)
{
    return stage->step_count == 2 && stage->operand_count == 2 && stage->steps[0].kind == LW_STEP_LOAD &&
           !lw_reduces(stage);
}

void lw_cl_kernel_release(lw_device *device, void *compiled)
{
    lw_cl_kernel *kernel = compiled;
    (void)device;
    if (!lw_cl_forked()) {
        if (kernel->handle)
            lw_cl.ReleaseKernel(kernel->handle);
        if (kernel->spare)
            lw_cl.ReleaseMemObject(kernel->spare);
        pthread_mutex_destroy(&kernel->lock);
    }
    free(kernel);
}

lw_status lw_cl_kernel_create(lw_cl_device *device, const lw_stage *stage, bool is_tiled,
                              lw_cl_kernel **kernel)
{
    LW_TRY(lw_cl_check_device(device));
    lw_cl_form form = {.is_tiled = is_tiled};
    size_t group_limit =
        (size_t)lw_least((int64_t)device->limits.max_group_size, (int64_t)device->limits.max_item_sizes[0]);
    LW_TRY(lw_cl_choose_form(device, stage, group_limit, &form));
    *kernel = calloc(1, sizeof **kernel);
    if (!*kernel)
        return lw_out_of_memory();
    (*kernel)->stage = stage;
    (*kernel)->form = form;
    pthread_mutex_init(&(*kernel)->lock, NULL);
    return LW_OK;
}

lw_status lw_cl_kernel_compile(lw_device *device, const lw_stage *stage, void **kernel)
{
    lw_cl_kernel *made;
    LW_TRY(lw_cl_kernel_create(lw_cl_device_of(device), stage, false, &made));
    /* Most copies are uploads and downloads, which need no kernel. */
    lw_status status =
        is_copy(stage) && !stage->is_prepared ? LW_OK : lw_cl_kernel_build(lw_cl_device_of(device), made);
    if (status == LW_OK)
        *kernel = made;
    else
        lw_cl_kernel_release(device, made);
    return status;
}

/* ---- Running ---- */

/* Without 64-bit integers a kernel counts in 32 bits, and only a map can be cut to fit them. */
static lw_status check_reach(const lw_cl_device *device, const lw_stage *stage, const lw_plan *plan)
{
    if (lw_reduces(stage) && !device->limits.has_i64 && lw_plan_row_length(plan) >> LW_LAUNCH_BITS)
        return lw_fail(LW_ERR_UNSUPPORTED,
                       "\"%s\" has no 64-bit integers, and cannot reduce %" PRId64 " elements",
                       device->identity.name, lw_plan_row_length(plan));
    return LW_OK;
}

static lw_status run_plan(lw_device *device, void *compiled, const lw_plan *plan, lw_submission *submission)
{
    lw_cl_kernel *kernel = compiled;
    const lw_cl_run_state run = {lw_cl_device_of(device), kernel, submission, lw_cl_launch};
    bool is_done = false;
    if (is_copy(kernel->stage))
        LW_TRY(lw_cl_try_transfer(&run, plan, &is_done));
    if (is_done)
        return LW_OK;
    LW_TRY(check_reach(run.device, kernel->stage, plan));
    LW_TRY(lw_cl_kernel_build(run.device, kernel));
    return lw_cl_needs_staging(kernel->stage, plan) ? lw_cl_run_staged(&run, plan) : lw_cl_launch(&run, plan);
}

const lw_stage_runner lw_cl_map_and_reduce = {
    .compile = lw_cl_kernel_compile, .release = lw_cl_kernel_release, .run = run_plan};
