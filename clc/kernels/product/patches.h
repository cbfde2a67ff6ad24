/* The kernel for a CPU, shaped like host/src/cpu/product/. A work-item takes a patch of sums. For each run it
 * packs the columns' factor into panels, and the rows' a slab at a time, and holds a few rows of chains in
 * registers. All of that is private, and fits the second-level cache. */
#include "kernels/product/squares.h"

enum {
    LW_PANEL_VECTORS = sizeof(lw_sums) == 64 ? 4 : 2, /* vectors so wide come with 32 registers */
    LW_SLAB_ROWS = 8 * LW_REGISTER_ROWS,              /* whole squares, at any width */
    LW_SLAB_PITCH = LW_CHAIN_RUN / LW_WIDTH + 1       /* the odd vector spreads the rows over the cache */
};

LW_COLD void lw_add_chains(const LW_SUM *slab, const lw_sums *panel, int terms, lw_sums *totals)
{
    lw_sums chains[LW_REGISTER_ROWS * LW_PANEL_VECTORS];
    LW_UNROLL
    for (int i = 0; i < LW_REGISTER_ROWS * LW_PANEL_VECTORS; i++)
        chains[i] = 0;
    LW_NO_UNROLL
    for (int t = 0; t < terms; t++, slab++, panel += LW_PANEL_VECTORS) {
        LW_UNROLL
        for (int i = 0; i < LW_REGISTER_ROWS * LW_PANEL_VECTORS; i++)
            chains[i] = lw_add_product((lw_sums)slab[i / LW_PANEL_VECTORS * LW_SLAB_PITCH * LW_WIDTH],
                                       panel[i % LW_PANEL_VECTORS], chains[i]);
    }
    LW_UNROLL
    for (int i = 0; i < LW_REGISTER_ROWS * LW_PANEL_VECTORS; i++)
        totals[i / LW_PANEL_VECTORS * LW_PATCH_VECTORS + i % LW_PANEL_VECTORS] += chains[i];
}

LW_INLINE int lw_round_up(int n, int unit) { return (n + unit - 1) / unit * unit; }

/* Adds one run to the totals of a patch, whose rows and vectors fill whole tiles of registers. */
LW_COLD void lw_add_run(const lw_factor *a, const lw_factor *b, int rows, int vectors, lw_offset first,
                        int terms, lw_sums *totals)
{
    lw_sums panels[LW_PATCH_VECTORS * LW_CHAIN_RUN], slab[LW_SLAB_ROWS * LW_SLAB_PITCH];
    for (int t = 0; t < terms; t += LW_WIDTH)
        for (int v = 0; v < vectors; v++) {
            int in_panel = v % LW_PANEL_VECTORS;
            lw_read_square(b, v * LW_WIDTH, first + t, terms - t, false,
                           panels + (v - in_panel) * LW_CHAIN_RUN + t * LW_PANEL_VECTORS + in_panel,
                           LW_PANEL_VECTORS);
        }
    for (int top = 0; top < rows; top += LW_SLAB_ROWS) {
        const int height = min(rows - top, (int)LW_SLAB_ROWS);
        for (int r = 0; r < height; r += LW_WIDTH)
            for (int t = 0; t < terms; t += LW_WIDTH)
                lw_read_square(a, top + r, first + t, terms - t, true,
                               slab + r * LW_SLAB_PITCH + t / LW_WIDTH, LW_SLAB_PITCH);
        for (int r = 0; r < height; r += LW_REGISTER_ROWS)
            for (int v = 0; v < vectors; v += LW_PANEL_VECTORS)
                lw_add_chains((const LW_SUM *)(slab + r * LW_SLAB_PITCH), panels + v * LW_CHAIN_RUN, terms,
                              totals + (top + r) * LW_PATCH_VECTORS + v);
    }
}

LW_SLOW_PATH void lw_work(LW_WORK_PARAMETERS)
{
    const uint each = layout->walk.units_per_item, first = item * each;
    lw_sums totals[LW_PATCH_ROWS * LW_PATCH_VECTORS];
    LW_MAP_CONSTANTS();
    for (uint index = first; index - first < each && index < layout->walk.units; index++) {
        const lw_unit unit = lw_unit_at(layout, index);
        const lw_origin origin = lw_origin_of(layout, unit.batch);
        const lw_factor a = LW_FACTOR_AT(false, unit.row, layout->walk.extents[LW_SLOT_OF_ROWS]);
        const lw_factor b =
            LW_FACTOR_AT(true, unit.vector * LW_WIDTH, layout->walk.extents[LW_SLOT_OF_COLUMNS]);
        const int rows = min(a.side, (int)layout->walk.tile_rows),
                  whole_rows = lw_round_up(rows, LW_REGISTER_ROWS);
        const int vectors = (int)min(layout->walk.vectors - unit.vector, layout->walk.tile_vectors);
        for (int i = 0; i < whole_rows * LW_PATCH_VECTORS; i++)
            totals[i] = 0;
        for (int run = 0; run < unit.terms; run += LW_CHAIN_RUN)
            lw_add_run(&a, &b, whole_rows, lw_round_up(vectors, LW_PANEL_VECTORS), unit.first_term + run,
                       min(unit.terms - run, LW_CHAIN_RUN), totals);
        for (int r = 0; r < rows; r++) {
            LW_NO_UNROLL
            for (int v = 0; v < vectors; v++)
                LW_DELIVER((uint)r, (uint)v, totals[r * LW_PATCH_VECTORS + v]);
        }
    }
}

LW_KERNEL void lw_stage(LW_PARAMETERS) { lw_work(LW_WORK_ARGUMENTS); }
