/* Builds paths. Equal ones have one number. */
#pragma once
#include "compiler/build.h"
#include "compiler/path.h"

typedef struct lw_path_table {
    lw_typed *t;
    lw_pool paths, compositions;
} lw_path_table;

lw_path_table lw_path_table_new(lw_typed *t);
void lw_path_table_free(lw_path_table *table);

/* It moves when another path is added. */
static inline const lw_path *lw_path_at(const lw_path_table *table, int path)
{
    return LW_ITEMS(lw_path, table->paths) + path;
}

/* The roots of the extents, but for those that are LW_ONE. */
lw_shape lw_varying_axes(const lw_typed *t, lw_shape shape);

/* A mask over all of a shape's axes, as one over those. */
unsigned lw_among_varying(const lw_typed *t, lw_shape shape, unsigned axes);

int lw_path_identity(const lw_path_table *table, int value);

/* Each goes from its first shape to its second. */
int lw_path_broadcasting(lw_path_table *table, lw_shape wide, lw_shape narrow);
int lw_path_into_section(lw_path_table *table, lw_section section, lw_shape whole);
int lw_path_reshaping(lw_path_table *table, lw_shape view, lw_shape source);

/* From a space of this rank to some of its axes. */
int lw_path_to_axes(lw_path_table *table, int rank, unsigned axes);

/* From an elementwise value or a view to its argument. */
int lw_path_to_argument(lw_path_table *table, int value, int argument);

/* To an array that has one axis in place of some of the shape's, at the start of that axis. */
int lw_path_beside_axis(lw_path_table *table, lw_shape shape, lw_shape array, int axis);

/* From a line to that axis of an array. */
int lw_path_along_axis(lw_path_table *table, lw_shape array, int axis);

/* The way back, if the path only reorders axes; else LW_NO_PATH. */
int lw_path_inverse(lw_path_table *table, int path);

/* `first`, and on from there by `second`. */
int lw_path_compose(lw_path_table *table, int first, int second);
