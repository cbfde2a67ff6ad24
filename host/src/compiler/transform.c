/* Fourier transforms: their lengths, their scales and their gradients. */
#include "stage/transform.h"
#include "compiler/arguments.h"
#include "compiler/complex.h"
#include "compiler/gradient.h"

/* The parameters of LW_FFT_SIGNATURE. */
enum { VALUES, LENGTH, AXIS, NORM };

typedef struct transform {
    lw_transform_kind kind;
    bool is_inverse;
    int axis;
    lw_extent length;
} transform;

lw_shape lw_transform_space(const lw_value *value)
{
    lw_shape space = value->shape;
    space.extent[value->variant] = (lw_extent)value->bits;
    return space;
}

static int argument_count(const transform *f) { return f->kind == LW_TRANSFORM_FROM_REAL ? 1 : 2; }
static int result_count(const transform *f) { return f->kind == LW_TRANSFORM_TO_REAL ? 1 : 2; }

static lw_extent spectrum_length(lw_typed *t, lw_extent length)
{
    return lw_extent_add(t, lw_extent_op(t, LW_TERM_FLOOR_DIVIDE, length, lw_extent_constant(t, 2)), LW_ONE);
}

/* Replaces the arguments by the results, which are not scaled. */
static void apply(lw_typed *t, const transform *f, int parts[2])
{
    int first = f->kind == LW_TRANSFORM_COMPLEX && f->is_inverse; /* the inverse exchanges the parts */
    lw_value value = lw_typed_derive(t, LW_VALUE_TRANSFORM, parts[first]);
    if (argument_count(f) == 2)
        value.arg[value.arg_count++] = parts[!first];
    value.id = (int)f->kind;
    value.variant = (uint8_t)f->axis;
    value.bits = (uint64_t)f->length;
    value.shape.extent[f->axis] =
        f->kind == LW_TRANSFORM_FROM_REAL ? spectrum_length(t, f->length) : f->length;
    parts[first] = lw_typed_add(t, value);
    if (result_count(f) == 2)
        parts[!first] = lw_typed_add(t, lw_typed_derive(t, LW_VALUE_SECOND, parts[first]));
}

/* ---- Calls ---- */

/* Cut, or padded with zeros. One form does both, so that every length has the same schedule. */
static int resized(lw_typed *t, int x, int axis, lw_extent length)
{
    lw_shape shape = lw_shape_of(t, x);
    lw_extent kept = lw_extent_min(t, shape.extent[axis], length);
    int start = lw_typed_narrow(t, x, axis, LW_ZERO, kept);
    if (kept == length)
        return start;
    shape.extent[axis] = length;
    int whole = lw_typed_update(t, lw_typed_empty(t, lw_type_of(t, x), shape),
                                lw_section_along(shape, axis, LW_ZERO, kept), start, true);
    return lw_typed_update(t, whole, lw_section_along(shape, axis, kept, lw_extent_subtract(t, length, kept)),
                           lw_typed_constant_of(t, 0, lw_type_of(t, x)), true);
}

static lw_extent length_argument(lw_typed *t, const transform *f, int given, lw_extent extent)
{
    lw_extent length =
        !lw_is_none(t, given) ? lw_extent_argument(t, given)
        : f->kind == LW_TRANSFORM_TO_REAL
            ? lw_extent_multiply(t, lw_extent_subtract(t, extent, LW_ONE), lw_extent_constant(t, 2))
            : extent;
    lw_typed_require(
        t, (lw_guard){.a = LW_ZERO,
                      .b = length,
                      .relation = LW_BELOW,
                      .subject = t->function,
                      .format = ": the length n must be at least 1, and is %lld for an axis of %lld",
                      .shown = {length, extent}});
    lw_typed_require(t, (lw_guard){.a = length,
                                   .b = lw_extent_constant(t, LW_LONGEST_TRANSFORM),
                                   .relation = LW_AT_MOST,
                                   .is_limit = true,
                                   .subject = t->function,
                                   .format = ": the length n must be at most 2^30, and is %lld",
                                   .shown = {length}});
    return length;
}

/* Dividing rounds once, where multiplying by 1/n would round twice. */
static int scaled(lw_typed *t, const transform *f, int64_t norm, int x)
{
    if (norm == (f->is_inverse ? LW_FFT_FORWARD : LW_FFT_BACKWARD))
        return x;
    int length = lw_typed_promote(t, lw_typed_extent(t, f->length), lw_type_of(t, x));
    return lw_op(t, divide, x, norm == LW_FFT_ORTHO ? lw_op(t, sqrt, length) : length);
}

static int call(lw_typed *t, transform f, const int *args)
{
    int z = lw_complex_operand(t, args[VALUES]), parts[2] = {0};
    lw_shape shape = lw_shape_of(t, z);
    f.axis = lw_axis_argument(t, args[AXIS], shape);
    f.length = length_argument(t, &f, args[LENGTH], shape.extent[f.axis]);
    int64_t norm = lw_constant_argument(t, args[NORM], "norm");
    if (!lw_typed_ok(t))
        return 0;
    for (int part = 0; part < argument_count(&f); part++) {
        parts[part] = lw_typed_part(t, z, part);
        if (!lw_is_none(t, args[LENGTH]))
            parts[part] = resized(t, parts[part], f.axis,
                                  f.kind == LW_TRANSFORM_TO_REAL ? spectrum_length(t, f.length) : f.length);
    }
    apply(t, &f, parts);
    int real = scaled(t, &f, norm, parts[LW_REAL]);
    return result_count(&f) == 1 ? real : lw_typed_complex(t, real, scaled(t, &f, norm, parts[LW_IMAGINARY]));
}

int lw_call_fft(lw_typed *t, const int *args)
{
    return call(t, (transform){.kind = LW_TRANSFORM_COMPLEX}, args);
}

int lw_call_ifft(lw_typed *t, const int *args)
{
    return call(t, (transform){.kind = LW_TRANSFORM_COMPLEX, .is_inverse = true}, args);
}

int lw_call_rfft(lw_typed *t, const int *args)
{
    return call(t, (transform){.kind = LW_TRANSFORM_FROM_REAL}, args);
}

int lw_call_irfft(lw_typed *t, const int *args)
{
    return call(t, (transform){.kind = LW_TRANSFORM_TO_REAL, .is_inverse = true}, args);
}

/* ---- Gradients ---- */

/* Scales the elements of a spectrum that also stand for their mirror images: all but those at 0 and n/2. */
static void weigh_mirrored(lw_typed *t, const transform *f, double weight, int parts[2])
{
    int place = lw_typed_iota(t, lw_shape_with_ones(lw_shape_of(t, parts[0]), ~(1U << f->axis)));
    int is_first = lw_op(t, equal, place, lw_typed_integer(t, 0)), twice = lw_op(t, add, place, place);
    int is_end = lw_op(t, logical_or, is_first, lw_op(t, equal, twice, lw_typed_extent(t, f->length)));
    int factor = lw_typed_float(t, weight);
    for (int part = 0; part < 2; part++) {
        int at_end = part == LW_REAL ? parts[part] : lw_typed_integer(t, 0);
        parts[part] = lw_op(t, where, is_end, at_end, lw_op(t, multiply, parts[part], factor));
    }
}

/* The transpose of a transform is the one in the other direction. */
void lw_transform_gradient(lw_typed *t, int index, int gradients[2])
{
    static const lw_transform_kind transposes[] = {[LW_TRANSFORM_COMPLEX] = LW_TRANSFORM_COMPLEX,
                                                   [LW_TRANSFORM_FROM_REAL] = LW_TRANSFORM_TO_REAL,
                                                   [LW_TRANSFORM_TO_REAL] = LW_TRANSFORM_FROM_REAL};
    const lw_value value = *lw_value_at(t, index);
    transform back = {transposes[value.id], value.id != LW_TRANSFORM_TO_REAL, value.variant,
                      (lw_extent)value.bits};
    for (int part = 0; part < argument_count(&back); part++)
        gradients[part] = lw_typed_broadcast_like(
            t, gradients[part] == LW_NO_GRADIENT ? lw_typed_constant_of(t, 0, value.type) : gradients[part],
            index);
    if (back.kind == LW_TRANSFORM_TO_REAL)
        weigh_mirrored(t, &back, 0.5, gradients);
    apply(t, &back, gradients);
    if (back.kind != LW_TRANSFORM_FROM_REAL)
        return;
    /* The same number, which the argument may have by another name. */
    lw_extent_tie(t, lw_shape_of(t, gradients[0]).extent[back.axis],
                  lw_shape_of(t, value.arg[0]).extent[back.axis]);
    weigh_mirrored(t, &back, 2, gradients);
}
