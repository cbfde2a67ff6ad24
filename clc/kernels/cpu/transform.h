/* The CPU's shell of a Fourier transform. One work-item has a tile in private memory. */
#include "kernels/transform/gates.h"

#define LW_EACH_ELEMENT(gate)                            \
    LW_NO_UNROLL for (uint t = 0; t < (gate).depth; t++) \
        LW_NO_UNROLL for (uint lane = 0; lane < 1U << walk->tile_bits; lane++)

LW_INLINE void lw_fill_tile(const lw_transform_walk *walk, const lw_tile *tile, const lw_gate_view *view,
                            const __global lw_pair *tables, lw_real *values)
{
    LW_EACH_ELEMENT(walk->in)
    {
        const lw_element e = lw_element_at(walk, tile, view->rows, lane, t);
        lw_fill_element(walk, tile, view, tables, values, &e);
    }
}

LW_INLINE void lw_empty_tile(const lw_transform_walk *walk, const lw_tile *tile, const lw_gate_view *view,
                             const __global lw_pair *tables, const lw_real *values)
{
    LW_EACH_ELEMENT(walk->out)
    {
        const lw_element e = lw_element_at(walk, tile, view->rows, lane, t);
        lw_empty_element(walk, tile, view, tables, values, &e);
    }
}

#include "kernels/transform/shell.h"
