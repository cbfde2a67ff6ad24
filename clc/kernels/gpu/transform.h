/* The GPU's shell of a Fourier transform. A tile is in local memory, and all the work-items of its group move
 * it, in the order of global memory. */
#include "kernels/transform/gates.h"

enum { LW_LOADS_AHEAD = 4 };

#define LW_EACH_NUMBER(gate, at_once)                                                  \
    LW_NO_UNROLL for (uint number = LW_ITEM; number < (gate).depth << walk->tile_bits; \
                      number += (at_once)*LW_GROUP_SIZE)

LW_INLINE void lw_fill_plainly(const lw_transform_walk *walk, const lw_tile *tile, const lw_gate_view *view,
                               const __global lw_pair *tables, __local lw_real *values, uint packing)
{
    const uint last = (walk->in.depth << walk->tile_bits) - 1;
    LW_EACH_NUMBER(walk->in, LW_LOADS_AHEAD)
    {
        lw_pair loaded[LW_LOADS_AHEAD];
        uint slots[LW_LOADS_AHEAD];
        LW_UNROLL
        for (uint i = 0; i < LW_LOADS_AHEAD; i++) {
            const lw_element e =
                lw_element_of(walk, &walk->in, tile, view->rows, min(number + i * LW_GROUP_SIZE, last));
            loaded[i] =
                e.exists ? lw_fetch(view, packing, e.row, lw_input_index(walk, tile, &e)) : (lw_pair)0;
            slots[i] = lw_first_slot(walk, tables, &e);
        }
        LW_UNROLL
        for (uint i = 0; i < LW_LOADS_AHEAD; i++)
            if (number + i * LW_GROUP_SIZE <= last)
                lw_keep(values, slots[i], loaded[i]);
    }
}

LW_INLINE void lw_fill_tile(const lw_transform_walk *walk, const lw_tile *tile, const lw_gate_view *view,
                            const __global lw_pair *tables, __local lw_real *values)
{
    if (lw_is_plain(&walk->in) && walk->in.packing == LW_PAIRED) {
        lw_fill_plainly(walk, tile, view, tables, values, LW_PAIRED);
    } else if (lw_is_plain(&walk->in) && walk->in.packing == LW_SWAPPED) {
        lw_fill_plainly(walk, tile, view, tables, values, LW_SWAPPED);
    } else if (lw_is_plain(&walk->in)) {
        lw_fill_plainly(walk, tile, view, tables, values, LW_APART);
    } else {
        LW_EACH_NUMBER(walk->in, 1)
        {
            const lw_element e = lw_element_of(walk, &walk->in, tile, view->rows, number);
            lw_fill_element(walk, tile, view, tables, values, &e);
        }
    }
}

LW_INLINE void lw_empty_tile(const lw_transform_walk *walk, const lw_tile *tile, const lw_gate_view *view,
                             const __global lw_pair *tables, const __local lw_real *values)
{
    LW_EACH_NUMBER(walk->out, 1)
    {
        const lw_element e = lw_element_of(walk, &walk->out, tile, view->rows, number);
        lw_empty_element(walk, tile, view, tables, values, &e);
    }
}

#include "kernels/transform/shell.h"
