#include "cpu/product/blocking.h"
#include "cpu/arena.h"
#include "stage/product.h"
#include <stdlib.h>

/* Rough costs in cycles, where a vector of fma takes 1. They only have to rank the ways to lay out
 * a product. */
enum {
    CHAIN_LATENCY = 4,
    COPY_COST = 2,      /* of a vector */
    TRANSPOSE_COST = 4, /* of a vector */
    PATCH_COST = 200,
    COST_PER_THREAD = 12000 /* several times that of waking one */
};

enum {
    THIN_ROWS = 48,
    NARROW_FORM_TILES = 2,   /* with more tiles of rows than this, widening a panel once is cheaper */
    NEAR_BYTES = 16 << 10,   /* of a block that is packed and then used at once, from the first cache */
    BLOCK_BYTES = 256 << 10, /* of a block that many rows use */
    CLOSE_PITCH = 512,       /* rows of a factor this close are as good as packed */
    STREAMS = 8,             /* rows far apart that the processor prefetches best */
    SHALLOWEST = 16,         /* terms in a block, so that its chains are not stored too often */
    LONGEST_LINE = 4096      /* in elements */
};

typedef struct choice {
    lw_method method;
    int column_factor;
    unsigned rows, columns;
    double cost;
} choice;

static int64_t round_up(int64_t n, int64_t unit) { return lw_divide_up(n, unit) * unit; }

static int64_t innermost_stride(const lw_plan_operand *operand, unsigned axes)
{
    return axes == 0 ? 1 : operand->strides[31 - __builtin_clz(axes)];
}

/* Of bringing a vector of a factor to the lanes. */
static double fetch_cost(const lw_factor_type *type, const lw_plan *plan, int which, unsigned columns)
{
    const lw_plan_operand *factor = &plan->operands[plan->operand_count - 2 + which];
    if (columns != 0 && innermost_stride(factor, columns) == 1)
        return lw_needs_widening(type) ? COPY_COST : 1;
    return innermost_stride(factor, lw_reduced_axes(plan)) == 1 ? TRANSPOSE_COST : (double)type->lanes;
}

static double cost_of(const choice *c, const lw_product_types *types, const lw_plan *plan)
{
    const lw_factor_type *type = &types->factors[c->column_factor];
    const int64_t rows = lw_extent_of_axes(plan, c->rows), columns = lw_extent_of_axes(plan, c->columns);
    const double terms = (double)lw_plan_row_length(plan), lanes = (double)type->lanes;
    const double batches =
        (double)lw_extent_of_axes(plan, ((1U << plan->kept_rank) - 1) ^ c->rows ^ c->columns);
    if (c->method == LW_DOTS) {
        double each = 0;
        for (int which = 0; which < 2; which++)
            each += fetch_cost(&types->factors[which], plan, which, 0);
        double groups = (double)lw_divide_up(lw_plan_row_length(plan), type->lanes * LW_CHAIN_RUN);
        return batches * (PATCH_COST + each * (terms < LW_CHAIN_RUN ? terms : groups * LW_CHAIN_RUN));
    }
    const double vectors = (double)lw_divide_up(columns, type->lanes), sums = (double)rows * vectors;
    double waits = CHAIN_LATENCY * (double)lw_divide_up(rows, LW_TILE_ROWS) * (vectors + 3) / 4;
    double per_term =
        (sums > waits ? sums : waits) + vectors * fetch_cost(type, plan, c->column_factor, c->columns);
    int other = 1 - c->column_factor;
    if (c->method == LW_PAIRED)
        per_term += vectors * fetch_cost(&types->factors[other], plan, other, c->columns);
    else if (lw_needs_widening(&types->factors[other]) ||
             innermost_stride(&plan->operands[plan->operand_count - 2 + other], lw_reduced_axes(plan)) != 1)
        per_term += (double)rows * TRANSPOSE_COST / lanes;
    bool stores_vectors = plan->kept_rank == 0 || c->columns >> (plan->kept_rank - 1);
    double storing = stores_vectors ? sums * COPY_COST : (double)rows * (double)columns;
    return batches * (PATCH_COST + terms * per_term + storing);
}

static choice choose(const lw_product_types *types, const lw_plan *plan)
{
    lw_product_axes axes = lw_product_axes_of(plan);
    choice ways[] = {{LW_OUTER, 1, axes.own[0], axes.own[1], 0},
                     {LW_OUTER, 0, axes.own[1], axes.own[0], 0},
                     {LW_PAIRED, 1, 0, axes.shared, 0},
                     {LW_DOTS, 1, 0, 0, 0}};
    const choice *best = NULL;
    for (choice *c = ways; c < ways + sizeof ways / sizeof *ways; c++) {
        if (c->method != LW_DOTS && c->columns == 0)
            continue;
        c->cost = cost_of(c, types, plan);
        if (!best || c->cost < best->cost)
            best = c;
    }
    return *best;
}

static void view_factor(lw_factor *factor, const lw_blocking *blocking, const lw_plan *plan, int which,
                        unsigned side)
{
    const lw_plan_operand *operand = &plan->operands[plan->operand_count - 2 + which];
    factor->type = &blocking->types->factors[which];
    /* With no terms, a factor has no memory, and may have no address. */
    factor->data = blocking->terms > 0 ? (const char *)operand->data + operand->offset : "";
    int64_t size = blocking->terms > 0 ? factor->type->size : 0;
    lw_strided_init(&factor->batch, plan, blocking->batch_axes, operand->strides, size);
    lw_strided_init(&factor->side, plan, side, operand->strides, size);
    lw_strided_init(&factor->terms, plan, lw_reduced_axes(plan), operand->strides, size);
}

static int most_rows(const lw_blocking *blocking, int form, int width)
{
    return form < LW_PANEL_FORM_COUNT ? blocking->types->tiles->outer[form][width].most_rows : 0;
}

static void choose_panels(lw_blocking *blocking)
{
    enum { WIDEST = LW_TILE_WIDTHS - 1 };
    const lw_factor *factor = &blocking->column_factor;
    const lw_factor_type *type = factor->type;
    blocking->is_thin = blocking->rows <= THIN_ROWS;
    blocking->form = LW_PANEL_LANES;
    blocking->width = WIDEST;
    bool lies_across = lw_inner_stride(&factor->side) == type->size;
    bool is_narrow = blocking->method == LW_OUTER && lw_needs_widening(type) &&
                     blocking->rows <= (int64_t)NARROW_FORM_TILES * most_rows(blocking, type->form, WIDEST);
    if (is_narrow && lies_across)
        blocking->form = type->form;
    else if (is_narrow && lw_inner_stride(&factor->terms) == type->size)
        blocking->form = type->form + (LW_PANEL_F16_WORDS - LW_PANEL_F16);
    else if (lw_least(blocking->rows, most_rows(blocking, blocking->form, WIDEST - 1)) >
             most_rows(blocking, blocking->form, WIDEST))
        blocking->width = WIDEST - 1;
    blocking->reads_in_place = lies_across && blocking->form == type->form &&
                               (blocking->is_thin || llabs(lw_inner_stride(&factor->terms)) <= CLOSE_PITCH);
}

/* Sets the depth, and returns the most columns. */
static int64_t choose_block(lw_blocking *blocking)
{
    const lw_factor *factor = &blocking->column_factor;
    const int64_t panel = lw_panel_width(blocking), size = factor->type->sum_size;
    int64_t bytes = BLOCK_BYTES, term_size = size;
    blocking->depth = LW_CHAIN_RUN;
    if (blocking->is_thin && lw_lies_along_terms(factor)) {
        bytes = NEAR_BYTES;
        term_size = blocking->form == LW_PANEL_LANES ? size : factor->type->size;
        blocking->depth =
            lw_most(SHALLOWEST, lw_least(LW_CHAIN_RUN, lw_power_of_two_within(bytes / panel / term_size)));
    } else if (blocking->is_thin && llabs(lw_inner_stride(&factor->terms)) > CLOSE_PITCH) {
        blocking->depth = blocking->rows <= LW_TILE_ROWS ? STREAMS : SHALLOWEST;
    }
    /* Whatever is planned, any block may have to be packed as lanes, for both factors if they are paired. */
    int64_t room = blocking->method == LW_PAIRED ? BLOCK_BYTES / 2 : BLOCK_BYTES;
    blocking->depth = lw_least(blocking->depth, lw_power_of_two_within(room / panel / size));
    int64_t depth = round_up(lw_most(1, lw_least(blocking->depth, blocking->terms)), LW_CACHE_LINE / size);
    int64_t columns = lw_least(LONGEST_LINE, lw_least(bytes / depth / term_size, room / depth / size));
    return lw_most(panel, columns / panel * panel);
}

static bool goes_by_lines(const lw_blocking *blocking)
{
    const lw_factor *factor = &blocking->column_factor;
    const lw_factor_type *type = factor->type;
    return blocking->method == LW_OUTER && blocking->rows == 1 && !blocking->types->is_integer &&
           type->form <= LW_PANEL_I8 && type->packing->by_lines[type->form] && factor->side.rank == 1 &&
           factor->terms.rank == 1 && lw_inner_stride(&factor->terms) == type->size &&
           blocking->terms <= LW_SEGMENT &&
           (blocking->terms + LW_CACHE_LINE) * type->sum_size <= LW_PANEL_BYTES;
}

static void find_output(lw_blocking *blocking, const lw_plan *plan)
{
    blocking->sums_in_output = false;
    if (!blocking->types->stores_sums || blocking->terms > LW_SEGMENT)
        return;
    const int64_t *strides = plan->operands[1].strides, size = blocking->column_factor.type->sum_size;
    lw_strided rows, columns;
    lw_strided_init(&rows, plan, blocking->row_axes, strides, size);
    lw_strided_init(&columns, plan, blocking->column_axes, strides, size);
    lw_strided_init(&blocking->output_batch, plan, blocking->batch_axes, strides, size);
    blocking->output_pitch = rows.strides[0];
    blocking->sums_in_output = rows.rank == 1 && columns.rank == 1 && columns.strides[0] == size;
}

static void cut(lw_blocking *blocking, int64_t row_patches, int64_t column_patches)
{
    int64_t rows = lw_divide_up(blocking->rows, row_patches),
            columns = lw_divide_up(blocking->columns, column_patches);
    blocking->patch_rows =
        lw_most(1, row_patches == 1 ? rows : lw_least(blocking->rows, round_up(rows, LW_TILE_ROWS)));
    blocking->patch_columns =
        blocking->method == LW_DOTS ? 1 : lw_most(1, round_up(columns, lw_panel_width(blocking)));
    blocking->row_patches = lw_divide_up(blocking->rows, blocking->patch_rows);
    blocking->column_patches = lw_divide_up(blocking->columns, blocking->patch_columns);
}

static void cut_into_patches(lw_blocking *blocking, int64_t most_columns)
{
    const int64_t panel = lw_panel_width(blocking), size = blocking->column_factor.type->sum_size;
    int64_t most_rows = blocking->rows;
    int64_t buffers =
        lw_holds_chains(blocking) + !blocking->sums_in_output + lw_upper_levels(blocking->terms);
    if (buffers > 0) {
        int64_t sums = LW_SUM_BYTES / buffers / size;
        int64_t wanted_rows = lw_least(blocking->rows, THIN_ROWS);
        most_columns = lw_least(most_columns, lw_most(panel, sums / wanted_rows / panel * panel));
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): an empty product has no patches */
        most_rows = sums / lw_least(most_columns, round_up(blocking->columns, panel));
        if (most_rows < blocking->rows)
            most_rows -= most_rows % LW_TILE_ROWS;
    }
    int64_t down = lw_divide_up(blocking->rows, most_rows),
            across = lw_divide_up(blocking->columns, most_columns);
    cut(blocking, down, across);

    /* Another cut across repeats the reading of the rows, and one down the packing of the columns. */
    for (;;) {
        int64_t patches = blocking->batches * blocking->row_patches * blocking->column_patches;
        bool can_cut_across = blocking->patch_columns > panel,
             can_cut_down = blocking->patch_rows > LW_TILE_ROWS;
        if (lw_shares_evenly(patches, blocking->threads) || (!can_cut_across && !can_cut_down))
            return;
        if (can_cut_across && (!can_cut_down || blocking->patch_columns >= blocking->patch_rows))
            across++;
        else
            down++;
        cut(blocking, down, across);
    }
}

void lw_choose_blocking(lw_blocking *blocking, const lw_product_types *types, const lw_plan *plan,
                        int threads)
{
    choice way = choose(types, plan);
    blocking->types = types;
    blocking->method = way.method;
    blocking->row_axes = way.rows;
    blocking->column_axes = way.columns;
    blocking->batch_axes = ((1U << plan->kept_rank) - 1) ^ way.rows ^ way.columns;
    blocking->batches = lw_extent_of_axes(plan, blocking->batch_axes);
    blocking->rows = lw_extent_of_axes(plan, way.rows);
    blocking->columns = lw_extent_of_axes(plan, way.columns);
    blocking->terms = lw_plan_row_length(plan);
    blocking->threads = way.cost >= (double)threads * COST_PER_THREAD
                            ? threads
                            : (int)lw_most(1, (int64_t)way.cost / COST_PER_THREAD);
    view_factor(&blocking->column_factor, blocking, plan, way.column_factor, way.columns);
    view_factor(&blocking->row_factor, blocking, plan, 1 - way.column_factor,
                way.method == LW_PAIRED ? way.columns : way.rows);
    find_output(blocking, plan);
    if (way.method == LW_DOTS) {
        blocking->depth = LW_CHAIN_RUN;
        blocking->goes_by_lines = false;
        cut(blocking, 1, 1);
        return;
    }
    choose_panels(blocking);
    int64_t most_columns = choose_block(blocking);
    blocking->goes_by_lines = goes_by_lines(blocking);
    cut_into_patches(blocking, blocking->goes_by_lines ? LONGEST_LINE : most_columns);
}
