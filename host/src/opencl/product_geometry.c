#include "opencl/product_geometry.h"
#include "stage/product.h"

enum {
    FEWEST_COLUMNS = 4, /* that are worth being the lanes only because the output lies along them */
    FEWEST_ROWS_OF_GPU_TILES = 17, /* up to four thin passes cost less than a tile that is mostly empty */
    ITEMS_PER_GPU_UNIT = 512,
    UNITS_PER_CORE = 4,
    GROUPS_PER_CORE = 16,
    MOST_PARTIAL_BYTES = 64 << 20
};

/* -1 if there is none. */
static int longest_axis(const lw_box *box, unsigned axes)
{
    int longest = -1;
    for (; axes; axes &= axes - 1)
        if (longest < 0 || box->shape[__builtin_ctz(axes)] >= box->shape[longest])
            longest = __builtin_ctz(axes);
    return longest;
}

/* The outputs lie along the last kept axis. */
static int choose_columns(const lw_plan *plan, const lw_box *box, const lw_product_axes *axes)
{
    unsigned own = axes->own[0] | axes->own[1], candidates = own ? own : axes->shared;
    int last = plan->kept_rank - 1;
    return last >= 0 && last < LW_MAX_RANK && candidates >> last & 1 && box->shape[last] >= FEWEST_COLUMNS
               ? last
               : longest_axis(box, candidates);
}

static void arrange_kept_axes(const lw_plan *plan, const lw_box *box, lw_cl_product_geometry *g)
{
    lw_product_axes axes = lw_product_axes_of(plan);
    int columns = choose_columns(plan, box, &axes), slot = LW_SLOT_OF_BATCH;
    g->walk.row_factor = columns >= 0 && axes.own[0] >> columns & 1;
    g->walk.method = columns >= 0 && axes.shared >> columns & 1 ? LW_SUM_PAIRED : LW_SUM_OUTER;
    g->axes[LW_SLOT_OF_COLUMNS] = columns;
    g->axes[LW_SLOT_OF_ROWS] = longest_axis(box, axes.own[g->walk.row_factor]);
    g->walk.batches = 1;
    for (int axis = plan->kept_rank - 1; axis >= 0; axis--) {
        if (axis != columns && axis != g->axes[LW_SLOT_OF_ROWS]) {
            g->axes[slot++] = axis;
            g->walk.batches *= (unsigned)box->shape[axis];
        }
    }
    g->walk.batch_axes = (unsigned)(slot - LW_SLOT_OF_BATCH);
    while (slot < LW_PRODUCT_SLOTS)
        g->axes[slot++] = -1;
    for (slot = 0; slot < LW_PRODUCT_SLOTS; slot++)
        g->walk.extents[slot] = g->axes[slot] < 0 ? 1 : (unsigned)box->shape[g->axes[slot]];
}

lw_cl_product_geometry lw_cl_arrange_product(const lw_stage *stage, const lw_plan *plan, const lw_box *box)
{
    lw_cl_product_geometry g = {.walk = {.terms = lw_plan_row_length(plan), .inner_terms.extent = 1}};
    arrange_kept_axes(plan, box, &g);
    int reduced = g.walk.terms > 0 ? plan->rank - plan->kept_rank : 0;
    g.walk.outer_term_axes = reduced > 0 ? (unsigned)reduced - 1 : 0;
    for (unsigned role = 0; role < 2; role++) {
        int operand = lw_factor_operand(stage, (int)(role ^ g.walk.row_factor));
        const int64_t *strides = plan->operands[operand].strides,
                      size = (int64_t)lw_size_of(stage->operands[operand].type);
        for (int back = 0; back < reduced; back++) {
            lw_term_axis *axis = back ? &g.outer_terms[back - 1] : &g.walk.inner_terms;
            axis->extent = plan->shape[plan->rank - 1 - back];
            axis->strides[role] = strides[plan->rank - 1 - back] * size;
        }
        int side = g.axes[role == 1 || g.walk.method == LW_SUM_PAIRED ? LW_SLOT_OF_COLUMNS : LW_SLOT_OF_ROWS];
        g.walk.side_strides[role] = side < 0 ? 0 : strides[side] * size;
        g.walk.lies_along_terms[role] =
            side < 0 || (g.walk.inner_terms.strides[role] == size && g.walk.side_strides[role] != size);
    }
    return g;
}

bool lw_cl_product_suits_tiles(const lw_cl_device *device, const lw_product_walk *walk)
{
    int64_t shorter_side = lw_least(walk->extents[LW_SLOT_OF_ROWS], walk->extents[LW_SLOT_OF_COLUMNS]);
    return device->tuning.gpu_shape ? shorter_side >= FEWEST_ROWS_OF_GPU_TILES
                                    : walk->extents[LW_SLOT_OF_ROWS] > LW_THIN_ROWS;
}

static int64_t count_tiles(lw_product_walk *walk)
{
    walk->tiles_down = (unsigned)lw_divide_up(walk->extents[LW_SLOT_OF_ROWS], walk->tile_rows);
    walk->tiles_across = (unsigned)lw_divide_up(walk->vectors, walk->tile_vectors);
    return (int64_t)walk->tiles_down * walk->tiles_across * walk->batches;
}

/* Patches of equal height, and lower ones while that leaves a core without work. */
static void size_patches(const lw_cl_device *device, lw_product_walk *walk)
{
    int64_t rows = walk->extents[LW_SLOT_OF_ROWS], down = lw_divide_up(rows, LW_PATCH_ROWS);
    walk->tile_vectors = LW_PATCH_VECTORS;
    do
        walk->tile_rows =
            (unsigned)(lw_divide_up(lw_divide_up(rows, down++), LW_REGISTER_ROWS) * LW_REGISTER_ROWS);
    while (walk->tile_rows > LW_PATCH_ROWS / 4 && count_tiles(walk) < device->limits.compute_units);
}

static int64_t units_to_fill(const lw_cl_device *device, const lw_cl_form *form)
{
    return (int64_t)device->limits.compute_units * (form->is_tiled     ? 1
                                                    : form->group_bits ? ITEMS_PER_GPU_UNIT
                                                                       : UNITS_PER_CORE);
}

int64_t lw_cl_deal_product(const lw_cl_device *device, const lw_cl_form *form, lw_product_walk *walk)
{
    unsigned width = 1U << form->width_bits, side = 1U << form->group_bits / 2;
    walk->vectors = (unsigned)lw_divide_up(walk->extents[LW_SLOT_OF_COLUMNS], width);
    walk->tile_rows = form->is_tiled ? 2 * side * width : walk->method == LW_SUM_OUTER ? LW_THIN_ROWS : 1;
    walk->tile_vectors = form->is_tiled ? 2 * side : 1;
    if (form->is_tiled && form->group_bits == 0)
        size_patches(device, walk);
    int64_t tiles = count_tiles(walk);
    int64_t bytes =
        (int64_t)walk->batches * walk->extents[LW_SLOT_OF_ROWS] * walk->vectors * (int64_t)form->total_size;
    // NOLINTNEXTLINE(*DivideZero): an empty product has no launch
    int64_t most_parts = lw_least(MOST_PARTIAL_BYTES, (int64_t)device->base.max_allocation / 2) / bytes;
    bool splits_runs =
        tiles < units_to_fill(device, form) && lw_divide_up(walk->terms, LW_CHAIN_RUN) <= most_parts;
    walk->part_terms =
        splits_runs || walk->method == LW_SUM_PARTIALS ? LW_CHAIN_RUN : LW_CHAIN_RUN * LW_CHAIN_RUN;
    return tiles;
}

size_t lw_cl_product_groups(const lw_cl_device *device, const lw_cl_form *form, int64_t units,
                            lw_product_walk *walk)
{
    walk->units = (unsigned)units;
    walk->units_per_item =
        form->group_bits
            ? 1
            : (unsigned)lw_divide_up(units, (int64_t)device->limits.compute_units * GROUPS_PER_CORE);
    return (size_t)lw_divide_up(units, form->group_bits && !form->is_tiled ? 1U << form->group_bits
                                                                           : walk->units_per_item);
}
