/* How one launch walks its rows and columns. The host writes this, and the kernel reads it.
 *
 * A map's columns are one of its axes, and a reduction's are its reduced axes. The other axes make the rows.
 * Row axes fill the slots from 0 up and column axes from the last slot down, each innermost first, so that a
 * GPU finds either kind at a constant index. */
#pragma once

#ifndef __OPENCL_C_VERSION__
#include <stdint.h>
typedef int64_t lw_field;
#elif LW_HAS_I64
typedef long lw_field;
#define LW_FIELD(field) (field)
#else
typedef int2 lw_field;
#define LW_FIELD(field) (field).lo
#endif

enum {
    LW_SLOT_COUNT = 8,
    LW_COLUMN_SLOT = LW_SLOT_COUNT - 1,
    LW_LAUNCH_BITS = 30 /* bounds a map's offsets and elements, and the columns that one team reduces */
};

typedef struct lw_walk {
    lw_field extents[LW_SLOT_COUNT];
    lw_field columns;
    unsigned row_axes, column_axes;
    unsigned rows; /* counts vectors of rows if `across` */

    /* A work-group takes one tile. It is made of teams, whose members share a row. */
    unsigned tile_rows, tile_columns; /* a reduction's tile is one part wide */
    unsigned tiles_along;             /* a row in a map; a column in a reduction */
    unsigned team_bits;

    /* The rest is for reductions. */
    unsigned across;    /* whether a vector holds neighbouring rows rather than neighbouring columns */
    unsigned tree_bits; /* log2 of the tree's lanes that a row reaches */
    unsigned parts;     /* of a row; 0 if one team takes it through all passes */
    unsigned first_part;
    unsigned last_pass; /* with parts, earlier passes only join what earlier launches left */
} lw_walk;
