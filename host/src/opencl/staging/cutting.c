/* How much one trip takes. The kept axes are cut into boxes, until the arrays that stream are small. If rows
 * are still too long, their columns go in pieces that are subtrees. An input that more than one box, piece or
 * pass would upload moves to a replica, where there is room. */
#include "opencl/staging/stager.h"
#include "tree.h"
#include <stdlib.h>

enum {
    ROOM_BYTES = 16 << 20, /* for all the arrays of a stage, in all trips that are under way */
    ROOM_ALIGNMENT = 256,
    /* Each box of a product reads a whole factor, so there are only enough for transfers to overlap. */
    PRODUCT_BOXES = 8,
    /* The totals of a piece this long take under 1% of its memory. */
    USUAL_LEAST_COLUMNS = 4 * LW_TREE_BLOCK
};

static bool needs_whole_rows(const lw_cl_stager *self) { return self->stage->kind >= LW_STAGE_PRODUCT; }

static bool varies_along_rows(const lw_cl_stager *self, int i)
{
    if (self->stage->kind == LW_STAGE_PRODUCT)
        return i >= self->stage->operand_count - 2;
    return self->stage->kind != LW_STAGE_MAP && self->stage->operands[i].level == LW_LEVEL_ELEMENT;
}

static int64_t size_of(const lw_cl_stager *self, int i)
{
    return (int64_t)lw_size_of(self->stage->operands[i].type);
}

int64_t lw_cl_streamed_count(const lw_cl_stager *self, int operand, const lw_box *box)
{
    bool takes_rows = varies_along_rows(self, operand) && !self->arrays[operand].goes_in_pieces;
    int64_t count = lw_cl_indexed_count(&self->plan->operands[operand]);
    for (int axis = 0; axis < (takes_rows ? self->plan->rank : self->plan->kept_rank); axis++)
        if (self->plan->operands[operand].strides[axis] || box->shape[axis] == 0)
            count *= box->shape[axis];
    return count;
}

int lw_cl_extreme_axis(const lw_plan_operand *operand, const lw_box *box, unsigned axes, bool longest)
{
    int found = -1;
    for (int axis = 0; axis < LW_MAX_RANK; axis++)
        if (axes >> axis & 1 && operand->strides[axis] && box->shape[axis] > 1 &&
            (found < 0 || (llabs(operand->strides[axis]) > llabs(operand->strides[found])) == longest))
            found = axis;
    return found;
}

static int trips_under_way(const lw_cl_stager *self) { return self->depot->bus ? 2 : 1; }

/* An array has room for at least one block, the shortest piece of a row. */
static void set_capacities(lw_cl_stager *self)
{
    int64_t arrays = 0, largest = 0, limit = (int64_t)self->run->device->base.max_allocation;
    for (int i = 0; i < self->plan->operand_count; i++)
        if (self->arrays[i].streams) {
            arrays++;
            largest = lw_most(largest,
                              lw_least(lw_cl_streamed_count(self, i, &self->tile), limit) * size_of(self, i));
        }
    int64_t bytes =
        lw_least(ROOM_BYTES, limit) / trips_under_way(self) / lw_most(arrays, 1) & -ROOM_ALIGNMENT;
    if (self->stage->kind == LW_STAGE_PRODUCT)
        bytes = self->depot->bus ? lw_most(bytes, lw_least(largest, limit) / PRODUCT_BOXES) : limit;
    for (int i = 0; i < self->plan->operand_count; i++)
        if (self->arrays[i].streams)
            self->arrays[i].capacity = lw_most(bytes / size_of(self, i), LW_TREE_BLOCK);
}

static bool is_too_large(const lw_cl_stager *self, int i)
{
    return self->arrays[i].streams && lw_cl_streamed_count(self, i, &self->tile) > self->arrays[i].capacity;
}

static bool any_is_too_large(const lw_cl_stager *self)
{
    for (int i = 0; i < self->plan->operand_count; i++)
        if (is_too_large(self, i))
            return true;
    return false;
}

/* Its outer kept axis; or -1, also if its rows are neighbours in memory, which stay together and go in
 * pieces. */
static int axis_that_shrinks(const lw_cl_stager *self, int i)
{
    const lw_plan *plan = self->plan;
    int inner = lw_cl_extreme_axis(&plan->operands[i], &self->tile, lw_axes_below(plan->rank), false);
    if (!needs_whole_rows(self) && varies_along_rows(self, i) && inner < plan->kept_rank)
        return -1;
    return lw_cl_extreme_axis(&plan->operands[i], &self->tile, lw_axes_below(plan->kept_rank), true);
}

/* The largest array decides, since it is the least likely to find room in a replica. */
static int axis_to_cut(const lw_cl_stager *self)
{
    const lw_plan *plan = self->plan;
    const lw_box *tile = &self->tile;
    int chosen = -1;
    int64_t most = 0;
    for (int i = 0; i < plan->operand_count; i++) {
        int axis = is_too_large(self, i) ? axis_that_shrinks(self, i) : -1;
        if (axis >= 0 && lw_cl_streamed_count(self, i, tile) > most) {
            most = lw_cl_streamed_count(self, i, tile);
            chosen = axis;
        }
    }
    if (chosen >= 0)
        return chosen;
    if (needs_whole_rows(self) || !any_is_too_large(self))
        return -1;
    for (int i = 0; i < plan->operand_count; i++)
        if (self->arrays[i].streams && varies_along_rows(self, i) &&
            lw_box_extent(tile, 0, plan->kept_rank) > self->arrays[i].capacity / USUAL_LEAST_COLUMNS)
            return lw_box_outer_axis(tile, plan->kept_rank);
    return -1;
}

static bool is_streaming_input(const lw_cl_stager *self, int i)
{
    return self->arrays[i].streams && self->stage->operands[i].role == LW_ROLE_INPUT;
}

/* Cuts at a power of two, as lw_each_box will. */
static lw_status cut_into_boxes(lw_cl_stager *self)
{
    for (int axis; (axis = axis_to_cut(self)) >= 0;) {
        bool is_first_cut = self->tile.shape[axis] == self->plan->shape[axis];
        self->tile.shape[axis] = (int64_t)1 << lw_floor_log2((uint64_t)self->tile.shape[axis] - 1);
        for (int i = 0; i < self->plan->operand_count && is_first_cut; i++)
            if (is_streaming_input(self, i) && !self->plan->operands[i].strides[axis] &&
                lw_cl_streamed_count(self, i, &self->tile) > 0)
                LW_TRY(lw_cl_replicate_operand(self, i));
    }
    return LW_OK;
}

static bool pieces_would_repeat(const lw_cl_stager *self, int i)
{
    bool repeats = self->stage->pass_count > 1;
    for (int axis = self->plan->kept_rank; axis < self->plan->rank; axis++)
        repeats |= !self->plan->operands[i].strides[axis];
    return repeats && is_streaming_input(self, i) && varies_along_rows(self, i);
}

static lw_status cut_into_pieces(lw_cl_stager *self)
{
    for (int i = 0; i < self->plan->operand_count; i++)
        if (pieces_would_repeat(self, i))
            LW_TRY(lw_cl_replicate_operand(self, i));
    if (!any_is_too_large(self))
        return LW_OK;
    int64_t columns = INT64_MAX;
    for (int i = 0; i < self->plan->operand_count; i++) {
        lw_cl_staged *array = &self->arrays[i];
        array->goes_in_pieces = array->streams && varies_along_rows(self, i);
        if (array->goes_in_pieces)
            columns = lw_least(columns, array->capacity / lw_cl_streamed_count(self, i, &self->tile));
    }
    self->piece_bits = lw_floor_log2((uint64_t)columns);
    return LW_OK;
}

/* ---- Rooms ---- */

/* Past any allocation, if the count is. */
static int64_t room_bytes(const lw_cl_stager *self, int i)
{
    if (!self->arrays[i].streams)
        return 0;
    int64_t count = lw_cl_streamed_count(self, i, &self->tile)
                    << (self->arrays[i].goes_in_pieces ? self->piece_bits : 0);
    count = lw_least(lw_most(count, 1), (int64_t)self->run->device->base.max_allocation + 1);
    return (count * size_of(self, i) + ROOM_ALIGNMENT - 1) & -ROOM_ALIGNMENT;
}

static bool rooms_can_be_allocated(const lw_cl_stager *self)
{
    for (int i = 0; i < self->plan->operand_count; i++)
        if ((uint64_t)room_bytes(self, i) > self->run->device->base.max_allocation)
            return false;
    return true;
}

/* Leaves spot->buffer null if an optional block has no room. */
static lw_status add_block(lw_cl_stager *self, int64_t bytes, bool is_optional, lw_cl_spot *spot)
{
    lw_cl_block *block = &self->blocks[self->block_count++];
    LW_TRY(lw_cl_take_block(self->depot, (size_t)bytes, is_optional, block));
    *spot = (lw_cl_spot){block->buffer, 0};
    return LW_OK;
}

/* The rooms share one block, if the device allocates that much at once. */
static lw_status take_rooms(lw_cl_stager *self, bool is_optional, bool *are_taken)
{
    int kept_rank = self->plan->kept_rank;
    bool is_one_trip =
        !self->piece_bits && lw_box_extent(&self->tile, 0, kept_rank) == lw_plan_rows(self->plan);
    int turns = is_one_trip ? 1 : trips_under_way(self);
    int64_t total = 0;
    for (int i = 0; i < self->plan->operand_count; i++)
        total += turns * room_bytes(self, i);
    bool share = (uint64_t)total <= self->run->device->base.max_allocation;
    lw_cl_spot next = {0};
    *are_taken = true;
    for (int i = 0; i < self->plan->operand_count; i++) {
        for (int turn = 0; turn < turns && self->arrays[i].streams && *are_taken; turn++) {
            if (!share || !next.buffer)
                LW_TRY(add_block(self, share ? total : room_bytes(self, i), is_optional, &next));
            *are_taken = next.buffer != NULL;
            self->arrays[i].rooms[turn] = self->arrays[i].rooms[1] = next;
            next.offset += room_bytes(self, i);
        }
    }
    while (!*are_taken && self->block_count > 0)
        lw_cl_return_block(self->depot, &self->blocks[--self->block_count]);
    return LW_OK;
}

lw_status lw_cl_cut_for_streaming(lw_cl_stager *self)
{
    self->tile = lw_whole_box(self->plan);
    set_capacities(self);
    LW_TRY(cut_into_boxes(self));
    bool are_taken = false, has_long_rows = any_is_too_large(self);
    if (has_long_rows && needs_whole_rows(self) && !rooms_can_be_allocated(self))
        return lw_fail(
            LW_ERR_UNSUPPORTED,
            "one row of a product, a scan, a sort or a transform is larger than \"%s\" allocates at once",
            self->run->device->identity.name);
    if (has_long_rows && !needs_whole_rows(self)) {
        /* Rooms for whole rows serve all passes with one upload. */
        if (self->stage->pass_count > 1)
            LW_TRY(take_rooms(self, true, &are_taken));
        if (!are_taken)
            LW_TRY(cut_into_pieces(self));
    }
    return are_taken ? LW_OK : take_rooms(self, false, &are_taken);
}
