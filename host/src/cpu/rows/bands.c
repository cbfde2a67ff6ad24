#include "cpu/rows/bands.h"
#include "base/error.h"
#include "base/float_modes.h"
#include <stdlib.h>

/* A thread must have several times the work that waking it costs. */
enum { WORK_PER_THREAD = 1 << 18 };

lw_status lw_row_kernel_create(lw_device *device, const lw_stage *stage, void **kernel)
{
    lw_row_kernel *made = malloc(sizeof *made);
    if (!made)
        return lw_out_of_memory();
    const lw_loops *loops = lw_cpu_isa(device)->loops;
    lw_type type = stage->operands[0].type;
    *made =
        (lw_row_kernel){stage, loops, loops->rows[lw_size_of(type) == 8], lw_lane_of(type), lw_size_of(type)};
    *kernel = made;
    return LW_OK;
}

void lw_row_kernel_release(lw_device *device, void *kernel)
{
    (void)device;
    free(kernel);
}

lw_bands lw_bands_along(const lw_row_kernel *kernel, const lw_plan *plan, int64_t least)
{
    int axis = lw_band_axis(plan, least);
    return (lw_bands){.kernel = kernel,
                      .plan = plan,
                      .axis = axis,
                      .line = axis < 0 ? 1 : plan->shape[axis],
                      .length = lw_plan_row_length(plan)};
}

void lw_set_band_width(lw_bands *bands, int64_t width)
{
    bands->width = lw_least(width, bands->line);
    bands->in_line = lw_divide_up(bands->line, bands->width);
    bands->count = lw_plan_rows(bands->plan) / bands->line * bands->in_line;
}

lw_grid lw_band_grid(const lw_bands *bands, int index, int64_t band)
{
    const lw_plan *plan = bands->plan;
    const lw_plan_operand *operand = &plan->operands[index];
    const lw_stage_operand *kind = &bands->kernel->stage->operands[index];
    int64_t size = (int64_t)lw_size_of(kind->type),
            between = bands->axis < 0 ? 1 : operand->strides[bands->axis];
    int64_t offset = band % bands->in_line * bands->width * between;
    band /= bands->in_line;
    for (int axis = plan->kept_rank - 1; axis >= 0 && band > 0; axis--) {
        if (axis != bands->axis) {
            offset += band % plan->shape[axis] * operand->strides[axis];
            band /= plan->shape[axis];
        }
    }
    int64_t along = lw_row_step(bands->kernel->stage, plan, index);
    return (lw_grid){(char *)operand->data + (operand->offset + offset * size), along * size, between * size};
}

/* ---- Threads ---- */

lw_gang lw_gang_for(lw_device *device, int64_t work)
{
    lw_runner *runner = lw_cpu_runner(device);
    return (lw_gang){.runner = runner,
                     .threads = (int)lw_most(1, lw_least(runner->threads, work / WORK_PER_THREAD))};
}

lw_status lw_gang_equip(lw_gang *gang, const lw_submission *submission, size_t each, size_t shared)
{
    gang->each = (each + LW_CACHE_LINE - 1) & -LW_CACHE_LINE;
    size_t bytes = (size_t)(gang->threads - 1) * gang->each + (shared ? gang->each + shared : each);
    gang->borrows = !submission->scratch || bytes > submission->scratch_size;
    gang->memory = gang->borrows ? lw_borrow_memory(gang->runner, bytes) : submission->scratch;
    return gang->memory ? LW_OK : lw_out_of_memory();
}

void lw_gang_release(const lw_gang *gang)
{
    if (gang->borrows)
        lw_return_memory(gang->runner, gang->memory);
}

typedef struct sharing {
    const lw_gang *gang;
    int64_t count;
    lw_gang_work *work;
    const void *job;
    _Atomic int64_t next;
} sharing;

/* Claims shrink with what is left, so that the threads end together. */
static void run_task(void *data, size_t thread)
{
    sharing *s = data;
    int64_t shares = s->gang->threads > 1 ? 2 * s->gang->threads : 1;
    lw_float_modes modes = lw_float_modes_enter();
    for (int64_t first; (first = atomic_load_explicit(&s->next, memory_order_relaxed)) < s->count;) {
        int64_t claim = lw_most(1, (s->count - first) / shares);
        first = atomic_fetch_add_explicit(&s->next, claim, memory_order_relaxed);
        if (first < s->count)
            s->work(s->job, s->gang->memory + thread * s->gang->each, first,
                    lw_least(first + claim, s->count));
    }
    lw_float_modes_leave(modes);
}

void lw_gang_share(const lw_gang *gang, int64_t count, lw_gang_work *work, const void *job)
{
    sharing s = {gang, count, work, job, 0};
    if (gang->threads > 1 && count > 1)
        gang->runner->parallel_for(gang->runner->scheduler, (size_t)lw_least(gang->threads, count), run_task,
                                   &s);
    else
        run_task(&s, 0);
}
