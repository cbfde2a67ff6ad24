/* Which host elements stay on the device, so that a call uploads none twice. */
#include "opencl/staging/stager.h"
#include <stdlib.h>

static bool has_role(const lw_cl_stager *self, int i, lw_role role)
{
    return lw_cl_is_staged(self->stage, self->plan, i) && self->stage->operands[i].role == role;
}

static lw_host_view footprint_of(const lw_cl_stager *self, int i)
{
    lw_host_view view = lw_host_view_of_operand(self->stage, self->plan, i);
    return lw_footprint(&view);
}

static bool find_in(lw_cl_stager *self, int i, const lw_host_view *footprint)
{
    lw_host_view view = lw_host_view_of_operand(self->stage, self->plan, i);
    self->arrays[i].in_replica.indexed_extent = self->plan->operands[i].indexed_extent;
    return lw_find_in_footprint(footprint, &view, &self->arrays[i].in_replica);
}

static void settle(lw_cl_staged *array, lw_cl_replica *replica)
{
    array->replica = replica;
    array->in_replica.data = replica->block.buffer;
    array->in_replica.memory = LW_MEMORY_OPENCL;
    array->streams = false;
}

/* Does nothing if the operand has a replica, is not in the footprint, or finds no room. */
static lw_status add_replica(lw_cl_stager *self, int i, lw_host_view footprint, bool is_optional)
{
    if (self->arrays[i].replica || !find_in(self, i, &footprint))
        return LW_OK;
    lw_cl_replica made = {.next = self->depot->replicas, .footprint = footprint};
    LW_TRY(lw_cl_take_block(self->depot, (size_t)lw_host_view_count(&footprint) * footprint.element_size,
                            is_optional, &made.block));
    if (!made.block.buffer)
        return LW_OK;
    lw_cl_replica *replica = malloc(sizeof *replica);
    if (!replica) {
        lw_cl_return_block(self->depot, &made.block);
        return lw_out_of_memory();
    }
    *replica = made;
    self->depot->replicas = replica;
    settle(&self->arrays[i], replica);
    return LW_OK;
}

static lw_status try_replica(lw_cl_stager *self, int i, lw_host_view footprint)
{
    return add_replica(self, i, footprint, true);
}

lw_status lw_cl_replicate_operand(lw_cl_stager *self, int operand)
{
    return try_replica(self, operand, footprint_of(self, operand));
}

/* The inputs of a stage whose memory meets one's own, itself included, as the slices of a stencil do. */
typedef struct neighbours {
    int64_t reads;     /* the elements that they would upload, each by itself */
    lw_host_view hull; /* dense, from the first of their elements to the last */
    bool are_dense, have_one_array;
} neighbours;

static neighbours neighbours_of(const lw_cl_stager *self, int i, const lw_host_view *own)
{
    neighbours found = {.are_dense = true, .have_one_array = true};
    char *first = own->data, *end = lw_footprint_end(own);
    for (int other = 0; other < self->plan->operand_count; other++) {
        if (!has_role(self, other, LW_ROLE_INPUT))
            continue;
        lw_host_view view = lw_host_view_of_operand(self->stage, self->plan, other),
                     print = lw_footprint(&view);
        if (print.element_size != own->element_size || !lw_footprints_meet(&print, own))
            continue;
        found.reads += lw_least(lw_host_view_count(&view), INT64_MAX / 2 / LW_MAX_OPERANDS);
        found.are_dense &= lw_footprint_is_dense(&print);
        found.have_one_array &= self->plan->operands[other].array == self->plan->operands[i].array;
        first = print.data < first ? print.data : first;
        end = lw_footprint_end(&print) > end ? lw_footprint_end(&print) : end;
    }
    found.hull =
        (lw_host_view){first, own->element_size, 1, {(end - first) / (int64_t)own->element_size}, {1}};
    return found;
}

static lw_host_view footprint_of_array(const lw_array *array)
{
    lw_host_view view = lw_host_view_of_array(array);
    return lw_footprint(&view);
}

/* Other stages may take other views, so the whole array is best, unless this stage reads little of it. */
static lw_status replica_if_read_again(lw_cl_stager *self, int i)
{
    const lw_plan_operand *operand = &self->plan->operands[i];
    lw_host_view own = footprint_of(self, i);
    neighbours near = neighbours_of(self, i, &own);
    if (!operand->is_read_later && near.reads == lw_host_view_count(&own))
        return LW_OK;
    bool hull_is_readable = near.are_dense;
    if (operand->array && near.have_one_array) {
        lw_host_view whole = footprint_of_array(operand->array);
        if (lw_host_view_count(&whole) <= 2 * near.reads)
            LW_TRY(try_replica(self, i, whole));
        hull_is_readable |= lw_footprint_is_dense(&whole);
    }
    if (hull_is_readable && lw_host_view_count(&near.hull) <= near.reads)
        LW_TRY(try_replica(self, i, near.hull));
    return try_replica(self, i, own);
}

static lw_status assign_input(lw_cl_stager *self, int i)
{
    for (lw_cl_replica *replica = self->depot->replicas; replica; replica = replica->next)
        if (find_in(self, i, &replica->footprint)) {
            settle(&self->arrays[i], replica);
            return LW_OK;
        }
    return replica_if_read_again(self, i);
}

/* Whether an output would be one run of a packed footprint, which can be downloaded as it is. */
static bool find_run(lw_cl_stager *self, int i, const lw_host_view *footprint, int64_t *first, int64_t *end)
{
    lw_host_view own = footprint_of(self, i);
    lw_plan_operand place;
    if (!lw_find_in_footprint(footprint, &own, &place) || !find_in(self, i, footprint))
        return false;
    *first = place.offset / (int64_t)own.element_size;
    int64_t count = 1;
    for (int axis = own.rank - 1; axis >= 0; count *= own.shape[axis--])
        if (place.strides[axis] != count)
            return false;
    *end = *first + count;
    return true;
}

static bool has_input_in(const lw_cl_stager *self, const lw_cl_replica *replica)
{
    for (int i = 0; i < self->plan->operand_count; i++)
        if (self->arrays[i].replica == replica && has_role(self, i, LW_ROLE_INPUT))
            return true;
    return false;
}

/* An output may replace what a replica holds, or continue it, as the parts of a concatenation do. It may not
 * pass for elements that an input has yet to upload. */
static lw_status assign_output(lw_cl_stager *self, int i)
{
    lw_cl_staged *array = &self->arrays[i];
    int64_t first = 0, end = 0;
    for (lw_cl_replica *replica = self->depot->replicas; replica && !array->replica; replica = replica->next)
        if (find_run(self, i, &replica->footprint, &first, &end) &&
            (has_input_in(self, replica) ? end : first) <= replica->filled)
            settle(array, replica);
    const lw_host_view choices[] = {footprint_of_array(self->plan->operands[i].array), footprint_of(self, i)};
    for (int k = 0; k < 2 && !array->replica; k++)
        if (find_run(self, i, &choices[k], &first, &end) && first == 0)
            LW_TRY(try_replica(self, i, choices[k]));
    lw_cl_replica *replica = array->replica;
    if (replica) {
        replica->filled = lw_most(replica->filled, end);
        array->written = lw_cl_replica_parcel(replica, first, end);
    }
    return LW_OK;
}

/* Any trip may look up any element along an indexed axis, so such an input cannot stream. In a stage of whole
 * rows, each row has its own. */
static lw_status assign_indexed(lw_cl_stager *self, int i)
{
    lw_host_view own = footprint_of(self, i);
    if (!self->arrays[i].replica &&
        (uint64_t)lw_host_view_count(&own) <= self->run->device->base.max_allocation / own.element_size) {
        LW_TRY(add_replica(self, i, own, false));
        /* Windows that overlap may not be found in their own footprint. */
        if (self->plan->operands[i].array)
            LW_TRY(try_replica(self, i, footprint_of_array(self->plan->operands[i].array)));
    }
    if (self->arrays[i].replica)
        return LW_OK;
    return lw_fail(LW_ERR_UNSUPPORTED, "an indexed array is larger than \"%s\" allocates at once",
                   self->run->device->identity.name);
}

/* The outputs come last, so that no input is found in a replica that the stage has yet to write. */
lw_status lw_cl_assign_replicas(lw_cl_stager *self)
{
    bool has_elements = lw_plan_row_length(self->plan) > 0;
    for (int i = 0; i < self->plan->operand_count; i++) {
        if (has_elements && has_role(self, i, LW_ROLE_INPUT))
            LW_TRY(assign_input(self, i));
        if (self->stage->operands[i].is_indexed && has_role(self, i, LW_ROLE_INPUT) &&
            !lw_is_row_kind(self->stage->kind))
            LW_TRY(assign_indexed(self, i));
    }
    for (int i = 0; has_elements && i < self->plan->operand_count; i++)
        if (has_role(self, i, LW_ROLE_OUTPUT) && self->plan->operands[i].is_read_later)
            LW_TRY(assign_output(self, i));
    return LW_OK;
}

static bool is_worth_keeping(const lw_cl_stager *self, const lw_cl_replica *replica)
{
    bool is_used = false, is_read_later = false;
    for (int i = 0; i < self->plan->operand_count; i++) {
        if (self->arrays[i].replica == replica) {
            is_used = true;
            is_read_later |= self->plan->operands[i].is_read_later;
        } else if (has_role(self, i, LW_ROLE_OUTPUT)) {
            lw_host_view written = footprint_of(self, i);
            if (lw_footprints_meet(&written, &replica->footprint))
                return false;
        }
    }
    return is_read_later || !is_used;
}

void lw_cl_prune_replicas(lw_cl_stager *self)
{
    for (lw_cl_replica **link = &self->depot->replicas; *link;) {
        if (is_worth_keeping(self, *link))
            link = &(*link)->next;
        else
            lw_cl_drop_replica(self->depot, link);
    }
}
