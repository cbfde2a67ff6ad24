/* One launch of a Fourier transform: some consecutive passes. The host writes this, and the kernel reads it.
 *
 * The passes before have left transforms of `lines` elements, and these join each `depth` of them. A column
 * is the `depth` elements that meet in them, which are period / depth apart. A group takes a tile of columns
 * through all the passes: neighbours in a row, in each row of a band. */
#pragma once
#include "kernels/rows/walk.h"

/* The tracks of lw_rows. Real rows of an even length have their odd elements as the imaginary parts. */
enum { LW_IN_RE, LW_IN_IM, LW_OUT_RE, LW_OUT_IM };

/* Whether the parts of each value are one aligned access, and in which order. */
enum { LW_APART, LW_PAIRED, LW_SWAPPED };

/* What is done to elements on their way in and out. */
enum {
    LW_AS_THEY_ARE,
    LW_ODD_LENGTH, /* of real rows; or of their spectra, which are half there */
    LW_TANGLING    /* to or from the spectrum of real rows of an even length */
};

typedef struct lw_transform_gate {
    lw_field in_partials; /* where it starts there, in complex values; or -1 for the operands */
    lw_field factors;     /* where the tables have what each element is multiplied by; or 0 */
    unsigned count;       /* of elements in a row; the rest are zeros, or are dropped */
    unsigned packing, treatment;
    unsigned across;                  /* whether neighbours in memory are in different columns */
    unsigned depth, depth_reciprocal; /* the elements of a column, and 2^31 over that, rounded up */
} lw_transform_gate;

/* The tables are complex values. At t * span + k is the twiddle of leg t, for element k of transforms of
 * `span`. */
typedef struct lw_transform_walk {
    lw_rows rows;
    lw_transform_gate in, out;
    lw_field radices;           /* a byte for each, from the lowest */
    lw_field roots, untangling; /* in the tables; each large prime in turn has its roots of unity */
    lw_field places;            /* there too, as unsigned integers: where each element of a column starts */
    unsigned period, points, lines;
    unsigned columns, tiles, sheets; /* a row is sheets of so many columns, which make so many tiles */
    unsigned tile_bits;              /* log2 of a tile's columns, in all its rows */
    unsigned swaps;                  /* whether the results' parts are swapped before they are multiplied */
} lw_transform_walk;
