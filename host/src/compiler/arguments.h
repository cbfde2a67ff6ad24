/* The builtin functions, and how they read their arguments. Each of these fails if the argument is not what
 * it says, and then gives zeros. */
#pragma once
#include "compiler/build.h"

#define LW_BUILTIN(name, signature) int lw_call_##name(lw_typed *t, const int *args);
#include "language/functions.def"

int lw_call_reduction(lw_typed *t, int op, const int *args, bool takes_type);

int lw_typed_tuple(lw_typed *t, const int *items, int count);
int lw_tuple_append(lw_typed *t, int tuple, int item);

/* The items of a tuple, in an array that the caller frees. Any other value is one item. Null after
 * an error. */
int *lw_tuple_items(lw_typed *t, int value, int *count);

/* The same for up to `most` items; returns their number. */
int lw_items_argument(lw_typed *t, int value, int *items, int most);

/* Whether a subscript picks from a tuple as Python would, and not from the array that it stands for. */
bool lw_picks_from_tuple(const lw_typed *t, int value, int index);

/* An integer that is known before the program runs, or LW_NO_EXTENT. */
lw_extent lw_known_extent(lw_typed *t, int value);
lw_extent lw_extent_argument(lw_typed *t, int value);

/* One that may not be negative. */
lw_extent lw_size_argument(lw_typed *t, int value);
lw_shape lw_shape_argument(lw_typed *t, int value);

/* One that is the same for every call. */
int64_t lw_constant_argument(lw_typed *t, int value, const char *what);
bool lw_flag_argument(lw_typed *t, int value);
lw_type lw_type_argument(lw_typed *t, int value);

/* An axis of a shape that has `added` more. A negative one counts from the last. */
int lw_resolve_axis(lw_typed *t, int64_t axis, lw_shape shape, int added);
int lw_axis_argument(lw_typed *t, int value, lw_shape shape);

/* Makes *array an array, and gives one of its axes. For None it is flattened first. */
int lw_row_axis_argument(lw_typed *t, int *array, int axis);

/* One axis or several that differ, in their order; returns their number. */
int lw_axis_list_argument(lw_typed *t, int value, lw_shape shape, int added, int *axes);

/* The same as a bit for each. None is all of them. */
unsigned lw_axes_argument(lw_typed *t, int value, lw_shape shape);
