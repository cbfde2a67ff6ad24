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
    LW_LANE_SLOT = LW_SLOT_COUNT, /* only of strides: a copy of slot 0 if `across`, else of the column slot */
    LW_STRIDE_COUNT,
    LW_LAUNCH_BITS = 30,      /* bounds a map's offsets and elements, and the columns that one team reduces */
    LW_TRANSPOSED_VECTORS = 8 /* in a row of a GPU's transposed tile: a cache line */
};

/* How a GPU deals the columns of a part out as strands. Where the order does not matter, a block is as many
 * vectors wide as a team, so that every member has work. */
typedef struct lw_dealing {
    unsigned spacing_bits; /* log2 of the columns between a strand's vectors */
    unsigned block_bits;   /* log2 of the columns in a block */
    unsigned is_half;      /* whether two parts share a block, each with every other of its strands */
    unsigned strand_bits;  /* log2 of the part's strands in a block */
    unsigned strands;      /* in the longest part */
} lw_dealing;

/* A band is rows that are taken together. They are neighbours along slot 0, whose extent is rounded up to
 * whole bands. The rows that this adds are counted, and do not exist. */
typedef struct lw_walk {
    lw_field extents[LW_SLOT_COUNT];
    lw_field columns;
    unsigned row_axes, column_axes;
    unsigned rows;
    unsigned line;      /* the true extent of slot 0 */
    unsigned band_bits; /* log2 of the rows in a band */

    /* A work-group takes a tile. On a GPU it is made of teams, whose members share a row. */
    unsigned tile_rows, tile_columns; /* a reduction's tile is one part wide */
    unsigned tiles_along;             /* a row in a map; a column in a reduction */
    unsigned team_bits;

    /* For maps. */
    unsigned transposed;  /* a bit for each leading input that is read down the rows, and then transposed */
    unsigned group_tiles; /* on a CPU, a work-group takes this many tiles */

    /* For reductions. */
    unsigned across;    /* whether a vector holds neighbouring rows rather than neighbouring columns */
    unsigned goes_down; /* whether a CPU's inner loop goes through a band's rows */
    unsigned keeps;     /* whether a CPU has room to keep a band's costly values for later passes */
    unsigned rows_ahead, columns_ahead; /* how far a CPU prefetches */
    unsigned tree_bits;                 /* log2 of the tree's lanes that a row reaches */
    unsigned parts;                     /* of a row; 0 if one team takes it through all passes */
    unsigned first_part;
    unsigned last_pass;     /* with parts, earlier passes only join what earlier launches left */
    unsigned member_shift;  /* log2 of the distance between the work-items of neighbouring members */
    lw_dealing dealings[2]; /* for passes that take any order, and for those that follow the tree */
} lw_walk;
