/* Runs a product: one launch over the terms, and if they were cut into parts, one for each level of their
 * sums. */
#include "opencl/kernel.h"
#include "opencl/product_geometry.h"
#include "opencl/staging.h"
#include <stdlib.h>

/* Keeps every count of a launch within 32 bits. */
enum { MOST_SUMS = 1 << 27, MOST_UNITS = 1 << 30 };

/* Each is built when a shape first needs it. */
typedef struct product_kernels {
    lw_cl_kernel *thin, *tiled;
} product_kernels;

typedef struct product_run {
    lw_cl_run_state run; /* first, so that staging's callback finds the rest */
    const product_kernels *kernels;
} product_run;

/* The start of this is lw_layout in clc/kernels/product/layout.h: the bases, and then the strides. */
typedef struct product_layout {
    lw_product_walk walk;
    lw_field fields[LW_MAX_OPERANDS * (1 + LW_PRODUCT_SLOTS)];
} product_layout;

typedef struct product_launch {
    const product_run *owner;
    const lw_plan *plan;
    product_layout layout;
    cl_mem outer_terms;
    lw_cl_partials partials;
} product_launch;

static void fill_fields(product_launch *self, const lw_box *box, const int *axes)
{
    const lw_plan *plan = self->plan;
    lw_field *strides = self->layout.fields + plan->operand_count;
    for (int i = 0; i < plan->operand_count; i++) {
        self->layout.fields[i] =
            lw_cl_base_of(&self->owner->run.kernel->stage->operands[i], &plan->operands[i], box, plan->rank);
        for (int slot = 0; slot < LW_PRODUCT_SLOTS; slot++)
            *strides++ = axes[slot] < 0 ? 0 : plan->operands[i].strides[axes[slot]];
    }
}

static int64_t count_parts(const lw_product_walk *walk)
{
    return lw_most(lw_divide_up(walk->terms, walk->part_terms), 1);
}

static lw_status launch_level(product_launch *self, lw_cl_kernel *kernel, int64_t tiles)
{
    lw_product_walk *walk = &self->layout.walk;
    lw_cl_run_state run = self->owner->run;
    run.kernel = kernel;
    int64_t parts = count_parts(walk), step = MOST_UNITS / tiles;
    for (int64_t first = 0; first < parts; first += step) {
        walk->first_part = (unsigned)first;
        size_t groups =
            lw_cl_product_groups(run.device, &kernel->form, lw_least(parts - first, step) * tiles, walk);
        LW_TRY(lw_cl_enqueue(&run, self->plan,
                             &(lw_cl_arguments){&self->layout, {self->partials.buffer, self->outer_terms}, 2},
                             groups));
    }
    return LW_OK;
}

/* The levels take turns between two places in the partials, of which the second is the smaller. */
static lw_status launch_levels(product_launch *self, lw_cl_kernel *first)
{
    const lw_cl_run_state *run = &self->owner->run;
    lw_cl_kernel *thin = self->owner->kernels->thin;
    lw_product_walk *walk = &self->layout.walk;
    int64_t tiles = lw_cl_deal_product(run->device, &first->form, walk), parts = count_parts(walk);
    int64_t sums = (int64_t)walk->batches * walk->extents[LW_SLOT_OF_ROWS] * walk->vectors,
            second_place = parts * sums;
    if (parts > 1) {
        LW_TRY(lw_cl_kernel_build(run->device, thin));
        size_t vectors = (size_t)(second_place + lw_divide_up(parts, LW_CHAIN_RUN) * sums);
        LW_TRY(lw_cl_take_partials(run, vectors * first->form.total_size, &self->partials));
    }
    walk->to = parts > 1 ? 0 : -1;
    LW_TRY(launch_level(self, first, tiles));
    for (; parts > 1; parts = count_parts(walk)) {
        walk->method = LW_SUM_PARTIALS;
        walk->terms = parts;
        walk->from = walk->to;
        walk->to = parts > LW_CHAIN_RUN ? second_place - walk->from : -1;
        LW_TRY(launch_level(self, thin, lw_cl_deal_product(run->device, &thin->form, walk)));
    }
    return LW_OK;
}

static lw_status choose_kernel(const product_run *owner, const lw_product_walk *walk, lw_cl_kernel **kernel)
{
    const product_kernels *kernels = owner->kernels;
    *kernel = lw_cl_product_suits_tiles(owner->run.device, walk) ? kernels->tiled : kernels->thin;
    LW_TRY(lw_cl_kernel_build(owner->run.device, *kernel));
    /* A GPU without room for tiles. */
    if ((*kernel)->form.group_bits == 0 && owner->run.device->tuning.gpu_shape)
        *kernel = kernels->thin;
    return lw_cl_kernel_build(owner->run.device, *kernel);
}

static lw_status launch_box(void *context, const lw_box *box)
{
    product_launch *self = context;
    const lw_cl_run_state *run = &self->owner->run;
    lw_cl_product_geometry geometry = lw_cl_arrange_product(run->kernel->stage, self->plan, box);
    lw_cl_kernel *kernel;
    LW_TRY(choose_kernel(self->owner, &geometry.walk, &kernel));
    self->layout.walk = geometry.walk;
    fill_fields(self, box, geometry.axes);
    self->outer_terms = NULL;
    if (geometry.walk.outer_term_axes > 0) {
        cl_int code;
        self->outer_terms = lw_cl.CreateBuffer(run->device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                               sizeof geometry.outer_terms, geometry.outer_terms, &code);
        LW_TRY(lw_cl_check("clCreateBuffer", code));
    }
    self->partials = (lw_cl_partials){0};
    lw_status status = launch_levels(self, kernel);
    if (self->partials.buffer)
        lw_cl_return_partials(run, &self->partials);
    if (self->outer_terms)
        lw_cl.ReleaseMemObject(self->outer_terms);
    return status;
}

static int cut(void *context, const lw_box *box)
{
    int kept_rank = ((const product_launch *)context)->plan->kept_rank;
    return lw_box_extent(box, 0, kept_rank) > MOST_SUMS ? lw_box_outer_axis(box, kept_rank) : -1;
}

/* Without 64-bit integers a kernel counts a factor's bytes in 32 bits. */
static lw_status check_reach(const lw_cl_run_state *run, const lw_plan *plan)
{
    for (int i = 0; i < plan->operand_count && !run->device->limits.has_i64; i++) {
        int64_t reach = llabs(plan->operands[i].offset);
        for (int axis = 0; axis < plan->rank; axis++)
            reach += llabs(plan->operands[i].strides[axis] * plan->shape[axis]) *
                     (int64_t)lw_size_of(run->kernel->stage->operands[i].type);
        if (lw_has_memory(&run->kernel->stage->operands[i]) &&
            (reach > INT32_MAX || lw_plan_row_length(plan) > INT32_MAX))
            return lw_fail(LW_ERR_UNSUPPORTED,
                           "\"%s\" has no 64-bit integers, and cannot multiply arrays of 2 GiB",
                           run->device->identity.name);
    }
    return LW_OK;
}

static lw_status launch(const lw_cl_run_state *run, const lw_plan *plan)
{
    LW_TRY(check_reach(run, plan));
    product_launch self; /* not zeroed, for its size */
    self.owner = (const product_run *)run;
    self.plan = plan;
    return lw_each_box(plan, cut, launch_box, &self);
}

static lw_status run_plan(lw_device *device, void *compiled, const lw_plan *plan, lw_submission *submission)
{
    const product_kernels *kernels = compiled;
    const product_run self = {{lw_cl_device_of(device), kernels->thin, submission, launch}, kernels};
    return lw_cl_needs_staging(kernels->thin->stage, plan) ? lw_cl_run_staged(&self.run, plan)
                                                           : launch(&self.run, plan);
}

static void release(lw_device *device, void *compiled)
{
    product_kernels *kernels = compiled;
    if (kernels->thin)
        lw_cl_kernel_release(device, kernels->thin);
    if (kernels->tiled)
        lw_cl_kernel_release(device, kernels->tiled);
    free(kernels);
}

static lw_status create_kernels(lw_cl_device *device, const lw_stage *stage, product_kernels *kernels)
{
    LW_TRY(lw_cl_kernel_create(device, stage, false, &kernels->thin));
    LW_TRY(lw_cl_kernel_create(device, stage, true, &kernels->tiled));
    if (!stage->is_prepared)
        return LW_OK;
    LW_TRY(lw_cl_kernel_build(device, kernels->thin));
    return lw_cl_kernel_build(device, kernels->tiled);
}

static lw_status compile(lw_device *device, const lw_stage *stage, void **kernel)
{
    product_kernels *kernels = calloc(1, sizeof *kernels);
    if (!kernels)
        return lw_out_of_memory();
    lw_status status = create_kernels(lw_cl_device_of(device), stage, kernels);
    if (status == LW_OK)
        *kernel = kernels;
    else
        release(device, kernels);
    return status;
}

const lw_stage_runner lw_cl_products = {.compile = compile, .release = release, .run = run_plan};
