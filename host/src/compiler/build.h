/* The builders of typed values. Their arguments are arrays, unless a comment says otherwise. */
#pragma once
#include "array/view.h"
#include "compiler/typed.h"

/* ---- extent.c ---- */

lw_extent lw_extent_constant(lw_typed *t, int64_t constant);
lw_extent lw_extent_of_input(lw_typed *t, lw_term_kind kind, int input, int axis);
lw_extent lw_extent_op(lw_typed *t, lw_term_kind kind, lw_extent a, lw_extent b);
lw_extent lw_extent_fit(lw_typed *t, lw_extent extent, lw_type type);

#define lw_extent_add(t, a, b) lw_extent_op(t, LW_TERM_ADD, a, b)
#define lw_extent_subtract(t, a, b) lw_extent_op(t, LW_TERM_SUBTRACT, a, b)
#define lw_extent_multiply(t, a, b) lw_extent_op(t, LW_TERM_MULTIPLY, a, b)
#define lw_extent_min(t, a, b) lw_extent_op(t, LW_TERM_MINIMUM, a, b)
#define lw_extent_max(t, a, b) lw_extent_op(t, LW_TERM_MAXIMUM, a, b)

bool lw_extent_is_constant(const lw_typed *t, lw_extent extent);

/* Its value for the example. Only this reads an input's memory. */
int64_t lw_extent_example(lw_typed *t, lw_extent extent);

/* The extent that stands for all those known to equal this one. */
lw_extent lw_extent_root(const lw_typed *t, lw_extent extent);

/* Requires two extents to be equal from now on. False if they differ in the example. */
bool lw_extent_tie(lw_typed *t, lw_extent a, lw_extent b);

/* Adds a guard, and fails with its message if the example breaks it. */
void lw_typed_require(lw_typed *t, lw_guard guard);

/* ---- shape.c ---- */

static inline unsigned lw_all_axes(int rank) { return (1U << rank) - 1; }

/* With each extent as its root. */
lw_shape lw_shape_roots(const lw_typed *t, lw_shape shape);
lw_shape_string lw_shape_example(lw_typed *t, lw_shape shape);

/* The number of positions along some axes. */
lw_extent lw_shape_count(lw_typed *t, lw_shape shape, unsigned axes);
lw_shape lw_shape_with_ones(lw_shape shape, unsigned axes);

/* Adds a last axis, and fails if that is one too many. */
void lw_shape_append(lw_typed *t, lw_shape *shape, lw_extent extent);

/* The shape that the values broadcast to. */
lw_shape lw_shape_broadcast(lw_typed *t, const char *op, const int *values, int count);

/* Requires a shape to broadcast to another. False if the example's does not. */
bool lw_shape_stretch(lw_typed *t, lw_shape from, lw_shape to);

/* ---- literal.c ---- */

int lw_typed_literal(lw_typed *t, lw_type type, uint64_t bits);
int lw_typed_integer(lw_typed *t, lw_any_integer integer);
int lw_typed_float(lw_typed *t, double value);

/* A small integer as a constant of any type. */
int lw_typed_constant_of(lw_typed *t, int integer, lw_type type);

/* A literal if the extent is a constant. */
int lw_typed_extent(lw_typed *t, lw_extent extent);

/* Of an integer or bool literal. */
lw_any_integer lw_literal_integer(const lw_typed *t, int literal);
double lw_literal_float(const lw_typed *t, int literal);

/* A literal or constant cast to `type`. Unless it `rounds`, a narrow float keeps the precision of f32. */
int lw_typed_constant(lw_typed *t, int value, lw_type type, bool rounds);

/* An op on literals alone, computed in `type`. */
int lw_typed_fold(lw_typed *t, const lw_op_row *row, lw_type type, const int *args, int result);
void lw_typed_require_fit(lw_typed *t, int literal, lw_type type);

/* ---- cast.c: these take literals and extents too ---- */

/* An explicit cast, which rounds to a narrow type. */
int lw_typed_cast(lw_typed *t, int value, lw_type type);

/* An implicit one, which leaves a narrow float as its f32. */
int lw_typed_promote(lw_typed *t, int value, lw_type type);

/* The same, to the type that `type` is held in. */
int lw_typed_in_lanes(lw_typed *t, int value, lw_type type);

/* What NumPy's asarray makes of any value. The second leaves literals and extents as they are. */
int lw_typed_array(lw_typed *t, int value);
int lw_typed_operand(lw_typed *t, int value);

/* ---- untyped.c ---- */

/* A literal, an extent or an array as a float with no type yet. */
int lw_typed_untyped(lw_typed *t, int value);

/* An untyped value, computed in f32 or f64. */
int lw_typed_settle(lw_typed *t, int value, lw_type type);

/* ---- elementwise.c: these take literals and extents too ---- */

/* The type in which the values meet: LW_UNTYPED if that must be a float and none has a type. */
lw_type lw_common_type(lw_typed *t, const char *op, const int *values, int count, bool needs_float);

int lw_typed_op(lw_typed *t, int op, const int *args, int result);

/* On arguments that have the op's input types already. */
int lw_typed_op_in(lw_typed *t, int op, lw_type type, const int *args, int result);

#define lw_op(t, name, ...) lw_typed_op(t, LW_ID_##name, (const int[3]){__VA_ARGS__}, 0)

/* ---- compare.c ---- */

int lw_typed_compare(lw_typed *t, int op, int a, int b);

/* ---- reduce.c ---- */

/* Any public reduction. The axes become ones. */
int lw_typed_reduce(lw_typed *t, int op, int value, unsigned axes);

/* ---- product.c ---- */

/* The sum of a * b along axes of their broadcast shape, in the chain order. The axes become ones. */
int lw_typed_product(lw_typed *t, int a, int b, unsigned axes);

/* ---- views.c ---- */

/* The value itself if it has that shape already. */
int lw_typed_broadcast_like(lw_typed *t, int value, int like);
int lw_typed_broadcast(lw_typed *t, int value, lw_shape shape);

/* Axis i is the value's axis from[i], or a new one if that is -1. */
int lw_typed_transpose(lw_typed *t, int value, int rank, const int *from);
int lw_transposed_axis(const lw_value *transpose, int axis);

/* Of ones. The second's axes are counted in its result. */
int lw_typed_drop_axes(lw_typed *t, int value, unsigned axes);
int lw_typed_insert_axes(lw_typed *t, int value, unsigned axes);

/* Puts the axes last, in their order; or takes as many from the end and puts them back there. */
int lw_typed_move_last(lw_typed *t, int value, unsigned axes, bool back);

/* The caller has made sure that the section, the shape or the window fits. */
int lw_typed_slice(lw_typed *t, int value, lw_section section);
int lw_typed_reshape(lw_typed *t, int value, lw_shape shape);
int lw_typed_window(lw_typed *t, int value, int axis, lw_extent length);

/* Makes one axis of `count` neighbours, which may be none. */
int lw_typed_join_axes(lw_typed *t, int value, int first, int count);

/* `length` elements from `start`, along one axis. */
lw_section lw_section_along(lw_shape whole, int axis, lw_extent start, lw_extent length);
int lw_typed_narrow(lw_typed *t, int value, int axis, lw_extent start, lw_extent length);
int lw_typed_flip(lw_typed *t, int value, unsigned axes);

/* ---- building.c ---- */

int lw_typed_iota(lw_typed *t, lw_shape shape);
int lw_typed_empty(lw_typed *t, lw_type type, lw_shape shape);

/* `base` with a part replaced. The part has base's type, and broadcasts to the section. */
int lw_typed_update(lw_typed *t, int base, lw_section section, int part, bool was_empty);

/* The values have one type, and one shape but along the axis. */
int lw_typed_concat(lw_typed *t, const int *values, int count, int axis);

/* The items of a tuple, stacked along a new axis. */
int lw_typed_stack(lw_typed *t, int tuple, int axis);

/* `value` at the start of an array of this shape that is `fill` elsewhere. */
int lw_typed_extend(lw_typed *t, int value, lw_shape shape, int fill);

/* ---- indexing.c ---- */

/* Any value as i32 or i64 indices, which every call checks against an axis of this extent. */
int lw_typed_indices(lw_typed *t, int given, lw_extent extent);

/* As i64, with the negative ones counted from the end. */
int lw_typed_from_start(lw_typed *t, int indices, lw_extent extent);

/* For indices that are checked, or known to be in range. Those of the second broadcast to the table's other
 * axes. */
int lw_typed_take(lw_typed *t, int table, int axis, int indices);
int lw_typed_take_along(lw_typed *t, int table, int axis, int indices);

/* The reverse of a gather: sums `values`, in lanes, along `count` axes from `axis` into one of this extent.
 */
int lw_typed_scatter(lw_typed *t, int values, int indices, int axis, int count, lw_extent extent);

/* ---- scan.c ---- */

/* `op` is sum or prod. */
int lw_typed_scan(lw_typed *t, int op, int value, int axis);

/* ---- sorting.c ---- */

int lw_typed_sort(lw_typed *t, int x, int axis, bool descends);
int lw_typed_argsort(lw_typed *t, int x, int axis, bool descends);

/* key << 32 | position, sorted. */
int lw_sort_with_positions(lw_typed *t, int keys, int axis);

/* ---- transform.c ---- */

/* The shape of a transform's real values, or of all its complex ones. */
lw_shape lw_transform_space(const lw_value *transform);

/* ---- random.c ---- */

/* An output that `uniform` drew, capped so that rounding to the stored type cannot make it 1. Any other value
 * is as it was. */
int lw_keep_below_one(lw_typed *t, int value, lw_type stored);
