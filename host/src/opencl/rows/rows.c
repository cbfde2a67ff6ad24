#include "opencl/rows/rows.h"
#include "opencl/staging.h"

/* A box has one row, or at most so many elements. That bounds its partials, its counts, and a launch's time.
 */
enum { MOST_ELEMENTS = 1 << 26, WORK_PER_ITEM = 1 << 14, ITEMS_PER_UNIT = 8 };

void lw_cl_set_bands(lw_rows *rows, int band_bits)
{
    rows->band_bits = (unsigned)band_bits;
    rows->bands = rows->bands_in_line = ((rows->extents[0] - 1) >> band_bits) + 1;
    for (unsigned axis = 1; axis < rows->axes; axis++)
        rows->bands *= rows->extents[axis];
}

size_t lw_cl_batch_bands(const lw_cl_rows_job *job, lw_rows *rows, int64_t work_in_band)
{
    int64_t items = (int64_t)job->run->device->limits.compute_units * ITEMS_PER_UNIT;
    rows->batch = (unsigned)lw_most(lw_divide_up(rows->bands, items),
                                    lw_divide_up(WORK_PER_ITEM, lw_most(work_in_band, 1)));
    return (size_t)lw_divide_up(rows->bands, rows->batch);
}

lw_status lw_cl_launch_rows(const lw_cl_rows_job *job, const lw_plan *plan, const void *walk, size_t groups)
{
    return lw_cl_enqueue(job->run, plan, &(lw_cl_arguments){walk, {job->partials.buffer}, 1}, groups);
}

static void add_axis(lw_cl_rows_job *job, const lw_box *box, int axis)
{
    if (axis < 0 || box->shape[axis] == 1)
        return;
    for (int i = 0; i < job->plan->operand_count; i++)
        lw_cl_track(&job->rows, i)[job->rows.axes] = job->plan->operands[i].strides[axis];
    job->rows.extents[job->rows.axes++] = (unsigned)box->shape[axis];
}

static lw_status (*const launchers[])(lw_cl_rows_job *job) = {[LW_STAGE_SCAN] = lw_cl_scan,
                                                              [LW_STAGE_SORT] = lw_cl_sort,
                                                              [LW_STAGE_SCATTER] = lw_cl_scatter,
                                                              [LW_STAGE_TRANSFORM] = lw_cl_transform};

static lw_status launch_box(void *context, const lw_box *box)
{
    lw_cl_rows_job job = *(const lw_cl_rows_job *)context;
    const lw_plan *plan = job.plan;
    const lw_stage *stage = job.run->kernel->stage;
    job.count = lw_box_extent(box, 0, plan->kept_rank);
    job.rows = (lw_rows){.length = lw_plan_row_length(plan), .extents = {1}};
    job.rows.start = (lw_field)lw_chain_start(stage->kind == LW_STAGE_SCAN ? stage->variant : LW_ID_sum,
                                              lw_lane_of(stage->operands[0].type));
    for (int i = 0; i < plan->operand_count; i++) {
        job.rows.bases[i] = lw_cl_base_of(&stage->operands[i], &plan->operands[i], box, plan->rank);
        job.rows.steps[i] = lw_row_step(stage, plan, i);
    }
    int band_axis = lw_band_axis(plan, (int64_t)1 << job.form->width_bits);
    add_axis(&job, box, band_axis);
    for (int axis = plan->kept_rank - 1; axis >= 0; axis--)
        add_axis(&job, box, axis == band_axis ? -1 : axis);
    lw_status status = launchers[stage->kind](&job);
    if (job.partials.buffer)
        lw_cl_return_partials(job.run, &job.partials);
    return status;
}

static int cut(void *context, const lw_box *box)
{
    const lw_cl_rows_job *job = context;
    const lw_plan *plan = job->plan;
    int64_t longest =
        lw_most(lw_plan_row_length(plan), plan->operands[plan->operand_count - 1].indexed_extent);
    int64_t most = job->run->kernel->stage->kind == LW_STAGE_TRANSFORM
                       ? lw_cl_most_transform_rows(job->run, lw_plan_row_length(plan))
                       : MOST_ELEMENTS / longest;
    return lw_box_extent(box, 0, plan->kept_rank) > most ? lw_box_outer_axis(box, plan->kept_rank) : -1;
}

static lw_status launch(const lw_cl_run_state *run, const lw_plan *plan)
{
    return lw_each_box(plan, cut, launch_box,
                       &(lw_cl_rows_job){.run = run, .plan = plan, .form = &run->kernel->form});
}

static lw_status run_plan(lw_device *device, void *compiled, const lw_plan *plan, lw_submission *submission)
{
    const lw_cl_run_state run = {lw_cl_device_of(device), compiled, submission, launch};
    const lw_stage *stage = run.kernel->stage;
    int output = plan->operand_count - 1;
    if ((stage->operands[output].is_indexed ? plan->operands[output].indexed_extent
                                            : lw_plan_row_length(plan)) == 0)
        return LW_OK;
    return lw_cl_needs_staging(stage, plan) ? lw_cl_run_staged(&run, plan) : launch(&run, plan);
}

const lw_stage_runner lw_cl_whole_rows = {
    .compile = lw_cl_kernel_compile, .release = lw_cl_kernel_release, .run = run_plan};
