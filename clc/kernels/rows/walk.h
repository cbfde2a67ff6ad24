/* How one launch of a scan, a sort or a scatter walks its rows. The host writes this, and the kernel reads
 * it.
 *
 * A track is something that moves by strides from row to row: an operand, or a count. A band is rows that are
 * neighbours along axis 0. */
#pragma once
#include "kernels/walk.h"
#include "sort_network.h"

enum {
    LW_TRACKS = 4,
    LW_ROW_AXES = 8,
    LW_MOST_CARRIES = 4, /* so a scanned row has at most 2^40 elements */
    LW_TILE_VECTORS = 2  /* that each of a GPU's work-items moves of a scan's tile */
};

typedef struct lw_rows {
    lw_field bases[LW_TRACKS], steps[LW_TRACKS]; /* in elements; a step goes along the row */
    lw_field strides[LW_TRACKS * LW_ROW_AXES];
    lw_field length;
    lw_field start; /* the bits that a sum or a product starts from */
    unsigned extents[LW_ROW_AXES];
    unsigned axes;
    unsigned band_bits, bands_in_line, bands;
    unsigned batch; /* on a CPU, the items of work that one work-item takes */
} lw_rows;

/* The rows of a scan's launch are runs. Its tracks are the terms, the results, and the numbers of each run's
 * row, and of the run in that. Each level above the first has a place in the partials, with a total or a
 * carry for each run of the level below. */
enum { LW_TERMS, LW_RESULTS, LW_ROW_NUMBER, LW_RUN_NUMBER };

typedef struct lw_scan_level {
    lw_field place, runs; /* in all rows, and in one */
} lw_scan_level;

typedef struct lw_scan_walk {
    lw_rows rows;
    lw_scan_level totals; /* with no runs, none are left */
    lw_scan_level carries[LW_MOST_CARRIES];
    unsigned carry_count;
    unsigned writes, excludes; /* whether it has results, and whether each leaves out its own term */
    unsigned across[2];        /* whether the runs of a band are closer together than the terms of a run */
    unsigned term_bits;        /* log2 of the terms in a GPU's tile */
} lw_scan_walk;

/* A sort's launch takes chunks of vectors into local memory, and through some passes there. The decks of
 * stage/sort.h count as 2^deck_bits vectors each. A chunk has the lowest `network.floor` bits of a vector's
 * number, and then `skipped` are left out; with a flip, those are mirrored in its upper half. */
typedef struct lw_sort_walk {
    lw_rows rows;
    lw_field vectors;   /* in a deck */
    lw_network network; /* as the chunk sees it */
    int chunk_bits;
    int block_bits; /* as the deck does */
    unsigned deck_bits, skipped, mirrors, passes;
    unsigned loads,
        stores; /* whether the chunks come from the input and go to the output, not the partials */
} lw_sort_walk;

/* A scatter's tracks are its three operands. */
enum { LW_VALUES, LW_INDICES, LW_SUMS };

typedef struct lw_scatter_walk {
    lw_rows rows;
    lw_field extent;
    lw_field room;        /* of each band in the partials, in their elements */
    int level;            /* of a sorted one; -1 fills the sums with their start */
    unsigned goes_across; /* whether neighbouring work-items take neighbouring bands, and not positions */
    unsigned items;
} lw_scatter_walk;
