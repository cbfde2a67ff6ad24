/* Takes a stage's boxes, and their pieces, to the device and back. */
#include "opencl/staging/in_place.h"
#include "opencl/staging/stager.h"
#include <stdlib.h>

typedef struct journey {
    lw_cl_stager *stager;
    lw_box box;
    lw_plan on_device; /* the box */
    lw_cl_split split;
    int pass;
    int64_t first, end; /* the columns of the piece */
    lw_cl_trip trip;    /* the next, as far as it is loaded */
    lw_cl_parcel inputs[LW_MAX_OPERANDS], outputs[LW_MAX_OPERANDS];
    lw_plan_operand places[LW_MAX_OPERANDS];
} journey;

bool lw_cl_needs_staging(const lw_stage *stage, const lw_plan *plan)
{
    for (int i = 0; i < plan->operand_count; i++)
        if (lw_cl_is_staged(stage, plan, i))
            return true;
    return false;
}

/* ---- Loading a trip ---- */

static void add_parcel(journey *self, int i, lw_cl_parcel parcel)
{
    if (self->stager->stage->operands[i].role == LW_ROLE_INPUT)
        self->inputs[self->trip.input_count++] = parcel;
    else
        self->outputs[self->trip.output_count++] = parcel;
}

/* Its `count` elements from `first` go in the array's other room. The kernel counts from element 0. */
static void load_stream(journey *self, int i, int64_t first, int64_t count)
{
    lw_cl_staged *array = &self->stager->arrays[i];
    lw_cl_spot room = array->rooms[array->turn ^= 1];
    self->places[i].data = room.buffer;
    self->places[i].offset = room.offset - first * (int64_t)array->view.element_size;
    add_parcel(self, i, (lw_cl_parcel){array->view, first, count, room});
}

static void load_whole_streams(journey *self, lw_role role)
{
    for (int i = 0; i < self->on_device.operand_count; i++) {
        const lw_cl_staged *array = &self->stager->arrays[i];
        if (array->streams && !array->goes_in_pieces && self->stager->stage->operands[i].role == role)
            load_stream(self, i, 0, array->count);
    }
}

/* A replica is filled from its start, and no further than a trip reads, so the rest can overlap kernels. */
static void load_replicas(journey *self, const lw_box *read)
{
    for (int i = 0; i < self->on_device.operand_count; i++) {
        const lw_cl_staged *array = &self->stager->arrays[i];
        lw_cl_replica *replica = array->replica;
        if (!replica)
            continue;
        int64_t size = (int64_t)replica->footprint.element_size;
        int64_t end = array->in_replica.offset / size +
                      lw_box_offset(read, self->on_device.rank, &array->in_replica) + 1;
        for (int axis = 0; axis < self->on_device.rank; axis++)
            end += (read->shape[axis] - 1) * lw_most(array->in_replica.strides[axis], 0);
        end += lw_most(array->in_replica.indexed_extent - 1, 0) *
               lw_most(array->in_replica.strides[LW_INDEXED_AXIS], 0);
        if (end <= replica->filled)
            continue;
        add_parcel(self, i, lw_cl_replica_parcel(replica, replica->filled, end));
        replica->filled = end;
    }
}

static lw_status depart(journey *self, lw_status (*launch)(void *context))
{
    self->trip.launch = launch;
    LW_TRY(lw_cl_travel(self->stager->depot, self->stager->run, &self->trip));
    self->trip.input_count = self->trip.output_count = 0;
    return LW_OK;
}

/* ---- Boxes ---- */

/* A room has the array's own order of axes, so that a dense array is one copy. */
static void lay_out(journey *self, int i)
{
    const lw_plan *plan = self->stager->plan;
    const lw_plan_operand *operand = &plan->operands[i];
    const lw_box *box = &self->box;
    lw_cl_staged *array = &self->stager->arrays[i];
    int order[LW_MAX_RANK + 1], rank = 0, sorted_end = array->goes_in_pieces ? plan->kept_rank : plan->rank;
    for (int axis = sorted_end; axis < plan->rank; axis++)
        order[rank++] = axis;
    unsigned left = lw_axes_below(sorted_end);
    for (int axis; (axis = lw_cl_extreme_axis(operand, box, left, true)) >= 0; left &= ~(1U << axis))
        order[rank++] = axis;
    if (lw_cl_indexed_count(operand) > 1) {
        int at = rank++;
        for (; at > 0 && llabs(operand->strides[order[at - 1]]) < llabs(operand->strides[LW_INDEXED_AXIS]);
             at--)
            order[at] = order[at - 1];
        order[at] = LW_INDEXED_AXIS;
    }
    int64_t extents[LW_MAX_RANK + 1];
    for (int k = 0; k < rank; k++)
        extents[k] = order[k] == LW_INDEXED_AXIS ? operand->indexed_extent : box->shape[order[k]];

    array->view = (lw_host_view){.data = (char *)operand->data + self->places[i].offset,
                                 .element_size = lw_size_of(self->stager->stage->operands[i].type)};
    array->count = lw_cl_streamed_count(self->stager, i, box);
    for (int k = 0; k < rank; k++)
        lw_host_view_append(&array->view, extents[k], operand->strides[order[k]]);
    self->places[i] = (lw_plan_operand){.data = array->rooms[0].buffer,
                                        .offset = array->rooms[0].offset,
                                        .indexed_extent = operand->indexed_extent,
                                        .memory = LW_MEMORY_OPENCL};
    int64_t stride = 1;
    for (int k = rank - 1; k >= 0; stride *= extents[k--])
        self->places[i].strides[order[k]] = stride;
}

static void enter_box(journey *self, const lw_box *box)
{
    const lw_plan *plan = self->stager->plan;
    self->box = *box;
    for (int axis = 0; axis < plan->rank; axis++)
        self->on_device.shape[axis] = box->shape[axis];
    for (int i = 0; i < plan->operand_count; i++) {
        const lw_stage_operand *operand = &self->stager->stage->operands[i];
        const lw_cl_staged *array = &self->stager->arrays[i];
        int64_t unit = operand->role == LW_ROLE_INDEX ? 1 : (int64_t)lw_size_of(operand->type);
        self->places[i] = array->replica ? array->in_replica : plan->operands[i];
        self->places[i].offset += lw_box_offset(box, plan->rank, &self->places[i]) * unit;
        if (array->streams)
            lay_out(self, i);
    }
}

static lw_status launch_box(void *context)
{
    const journey *self = context;
    return self->stager->run->launch(self->stager->run, &self->on_device);
}

static lw_status launch_piece(void *context)
{
    journey *self = context;
    return lw_cl_split_pass(self->stager->run, &self->split, &self->on_device, self->pass, self->first,
                            self->end);
}

static lw_status launch_row_stores(void *context)
{
    journey *self = context;
    return lw_cl_split_finish(self->stager->run, &self->split, &self->on_device);
}

static lw_status run_piece(journey *self)
{
    const lw_stage *stage = self->stager->stage;
    for (int i = 0; i < self->on_device.operand_count; i++) {
        const lw_cl_staged *array = &self->stager->arrays[i];
        if (array->goes_in_pieces &&
            (stage->operands[i].role == LW_ROLE_INPUT || self->pass + 1 == stage->pass_count))
            load_stream(self, i, self->first * array->count, (self->end - self->first) * array->count);
    }
    int outer = self->on_device.kept_rank;
    lw_box read = self->box;
    read.shape[outer] = lw_divide_up(self->end, lw_box_extent(&read, outer + 1, self->on_device.rank));
    load_replicas(self, &read);
    return depart(self, launch_piece);
}

static lw_status run_pieces(journey *self)
{
    const lw_cl_stager *stager = self->stager;
    int64_t columns = lw_plan_row_length(stager->plan), piece = (int64_t)1 << stager->piece_bits;
    LW_TRY(lw_cl_split_open(stager->run, &self->on_device, stager->piece_bits, &self->split));
    for (self->pass = 0; self->pass < stager->stage->pass_count; self->pass++)
        for (self->first = 0; self->first < columns; self->first += piece) {
            self->end = lw_least(self->first + piece, columns);
            LW_TRY(run_piece(self));
        }
    load_whole_streams(self, LW_ROLE_OUTPUT);
    return depart(self, launch_row_stores);
}

static lw_status run_box(void *context, const lw_box *box)
{
    journey *self = context;
    enter_box(self, box);
    load_whole_streams(self, LW_ROLE_INPUT);
    if (self->stager->piece_bits) {
        lw_status status = run_pieces(self);
        lw_cl_return_partials(self->stager->run, &self->split.partials);
        return status;
    }
    load_replicas(self, box);
    load_whole_streams(self, LW_ROLE_OUTPUT);
    return depart(self, launch_box);
}

static int axis_beyond_tile(void *context, const lw_box *box)
{
    const lw_cl_stager *stager = ((const journey *)context)->stager;
    for (int axis = 0; axis < stager->plan->kept_rank; axis++)
        if (box->shape[axis] > stager->tile.shape[axis])
            return axis;
    return -1;
}

/* ---- The stage ---- */

static lw_status fetch_replicated_outputs(journey *self)
{
    for (int i = 0; i < self->on_device.operand_count; i++)
        if (self->stager->arrays[i].written.count > 0)
            add_parcel(self, i, self->stager->arrays[i].written);
    return depart(self, NULL);
}

static lw_status run_stage(journey *self, lw_cl_stager *stager)
{
    self->stager = stager;
    self->on_device = *stager->plan;
    self->on_device.operands = self->places;
    self->trip = (lw_cl_trip){.inputs = self->inputs, .outputs = self->outputs, .context = self};
    LW_TRY(lw_cl_enter_depot(stager->run, &stager->depot));
    for (int i = 0; i < stager->plan->operand_count; i++)
        stager->arrays[i].streams = lw_cl_is_staged(stager->stage, stager->plan, i);
    LW_TRY(lw_cl_assign_replicas(stager));
    LW_TRY(lw_cl_cut_for_streaming(stager));
    LW_TRY(lw_each_box(stager->plan, axis_beyond_tile, run_box, self));
    LW_TRY(fetch_replicated_outputs(self));
    LW_TRY(lw_cl_await_trips(stager->depot, stager->run));
    lw_cl_prune_replicas(stager);
    return LW_OK;
}

lw_status lw_cl_run_staged(const lw_cl_run_state *run, const lw_plan *plan)
{
    bool is_done = false;
    if (run->device->tuning.host_route == LW_CL_IN_PLACE && !lw_cl_has_replicas(run))
        LW_TRY(lw_cl_try_in_place(run, plan, &is_done));
    if (is_done)
        return LW_OK;

    lw_cl_stager *stager = calloc(1, sizeof *stager + (size_t)plan->operand_count * sizeof *stager->arrays);
    journey *self = stager ? malloc(sizeof *self) : NULL;
    if (!self) {
        free(stager);
        return lw_out_of_memory();
    }
    stager->run = run;
    stager->stage = run->kernel->stage;
    stager->plan = plan;
    lw_status status = run_stage(self, stager);
    for (int i = 0; i < stager->block_count; i++)
        lw_cl_return_block(stager->depot, &stager->blocks[i]);
    free(self);
    free(stager);
    return status;
}
