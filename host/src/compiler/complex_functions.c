/* What the functions and reductions of the language do with complex arguments. Most call the real function
 * once for each part. */
#include "compiler/arguments.h"
#include "compiler/complex.h"
#include "compiler/infer.h"
#include <string.h>

typedef struct call {
    lw_function function;
    int count, args[LW_MAX_PARAMETERS];
} call;

/* Sets of parameters. */
enum { FIRST = 1, SECOND = 2, THIRD = 4 };

static int call_real(lw_typed *t, const call *c)
{
    return lw_any_has_complex(t, c->args, c->count) ? lw_refuse_complex(t)
                                                    : lw_infer_call(t, c->function, c->args);
}

static int call_on_part(lw_typed *t, call c, unsigned places, int part)
{
    for (int i = 0; i < c.count; i++)
        if (places >> i & 1 && !lw_is_none(t, c.args[i]))
            c.args[i] = lw_typed_part(t, c.args[i], part);
    return call_real(t, &c);
}

/* For a function that is linear in those parameters together, or takes its type from them. */
static int call_on_parts(lw_typed *t, const call *c, unsigned places)
{
    int real = call_on_part(t, *c, places, LW_REAL);
    return lw_typed_complex(t, real, call_on_part(t, *c, places, LW_IMAGINARY));
}

/* The value, in the type that a `dtype` argument asks for. */
static int in_type(lw_typed *t, int value, int dtype)
{
    if (lw_is_none(t, dtype))
        return lw_complex_operand(t, value);
    return lw_complex_cast(t, value, lw_type_argument(t, dtype));
}

static int product_of_parts(lw_typed *t, call c, int first, int second)
{
    c.args[0] = lw_typed_part(t, c.args[0], first);
    c.args[1] = lw_typed_part(t, c.args[1], second);
    return call_real(t, &c);
}

/* Each part of the result is made of two real products, or of one if a factor is real. */
static int multiply_out(lw_typed *t, call c, bool conjugates_first)
{
    bool is_first_complex = lw_has_complex(t, c.args[0]), is_second_complex = lw_has_complex(t, c.args[1]);
    int real = product_of_parts(t, c, LW_REAL, LW_REAL);
    if (!is_first_complex)
        return lw_typed_complex(t, real, product_of_parts(t, c, LW_REAL, LW_IMAGINARY));
    int imaginary = product_of_parts(t, c, LW_IMAGINARY, LW_REAL);
    if (!is_second_complex)
        return lw_typed_complex(
            t, real, conjugates_first ? lw_op(t, subtract, lw_typed_integer(t, 0), imaginary) : imaginary);
    int both = product_of_parts(t, c, LW_IMAGINARY, LW_IMAGINARY),
        crossed = product_of_parts(t, c, LW_REAL, LW_IMAGINARY);
    real = conjugates_first ? lw_op(t, add, real, both) : lw_op(t, subtract, real, both);
    return lw_typed_complex(t, real,
                            conjugates_first ? lw_op(t, subtract, crossed, imaginary)
                                             : lw_op(t, add, crossed, imaginary));
}

/* The second place holds values that go into the first, whose type stays, if it has one. */
static int put_into(lw_typed *t, call c, int place)
{
    c.args[0] = lw_any_operand(t, c.args[0]);
    if (!lw_has_complex(t, c.args[0]) && lw_has_complex(t, c.args[place])) {
        lw_type type = lw_type_of(t, lw_typed_array(t, c.args[0]));
        if (type != LW_UNTYPED)
            return lw_refuse_to_drop_imaginary(t, type);
    }
    return call_on_parts(t, &c, FIRST | 1U << place);
}

static int fill(lw_typed *t, call c)
{
    if (c.function == LW_FUNCTION_full_like) {
        int like = lw_any_operand(t, c.args[0]);
        if (lw_is_none(t, c.args[2]))
            c.args[2] = lw_has_complex(t, like) ? lw_complex_call(t, LW_FUNCTION__dtype, &like, 1)
                                                : lw_call__dtype(t, &like);
        c.args[0] = lw_typed_part(t, like, LW_REAL);
    }
    if (!lw_has_complex(t, c.args[1]) && !lw_has_complex(t, c.args[2]))
        return call_real(t, &c);
    c.args[1] = in_type(t, c.args[1], c.args[2]);
    return lw_has_complex(t, c.args[1]) ? call_on_parts(t, &c, SECOND | THIRD) : call_real(t, &c);
}

static int accumulate(lw_typed *t, call c)
{
    c.args[0] = in_type(t, c.args[0], c.args[2]);
    if (!lw_has_complex(t, c.args[0]))
        return call_real(t, &c);
    if (c.function == LW_FUNCTION_cumulative_sum)
        return call_on_parts(t, &c, FIRST | THIRD);
    int parts[2], axis = 0;
    for (int part = 0; part < 2; part++) {
        parts[part] = lw_typed_part(t, c.args[0], part);
        axis = lw_row_axis_argument(t, &parts[part], c.args[1]);
    }
    return lw_complex_cumulative_prod(t, lw_typed_complex(t, parts[0], parts[1]), axis,
                                      lw_flag_argument(t, c.args[3]));
}

static int deviation(lw_typed *t, const call *c)
{
    int real = call_on_part(t, *c, FIRST, LW_REAL), imaginary = call_on_part(t, *c, FIRST, LW_IMAGINARY);
    /* hypot would let an infinity hide a NaN. */
    int both = lw_op(t, add, real, imaginary), is_lost = lw_op(t, isnan, both);
    return lw_op(t, where, is_lost, both, lw_op(t, hypot, real, imaginary));
}

static int convert(lw_typed *t, const call *c)
{
    int z = in_type(t, c->args[0], c->args[1]);
    if (!lw_has_complex(t, z))
        return z;
    int real = lw_typed_array(t, lw_typed_part(t, z, LW_REAL));
    return lw_typed_complex(t, real, lw_typed_part(t, z, LW_IMAGINARY));
}

int lw_complex_call(lw_typed *t, lw_function function, const int *args, int count)
{
    call c = {.function = function, .count = count};
    memcpy(c.args, args, (size_t)count * sizeof *args);
    bool is_tuple = lw_kind_of(t, args[0]) == LW_VALUE_TUPLE;
    switch (function) {
    case LW_FUNCTION_real:
    case LW_FUNCTION_imag:
    case LW_FUNCTION_conj:
    case LW_FUNCTION_fft:
    case LW_FUNCTION_ifft:
    case LW_FUNCTION_irfft:
    case LW_FUNCTION__power:
        return lw_infer_call(t, function, args);
    case LW_FUNCTION_shape:
    case LW_FUNCTION_size:
    case LW_FUNCTION_len:
    case LW_FUNCTION_iota:
        return call_on_part(t, c, FIRST, LW_REAL);
    case LW_FUNCTION__dtype:
        return lw_typed_add(t, (lw_value){.kind = LW_VALUE_TYPE,
                                          .type = (uint8_t)lw_type_of(t, lw_complex_operand(t, args[0]))});
    case LW_FUNCTION_astype:
    case LW_FUNCTION_asarray:
        return convert(t, &c);
    case LW_FUNCTION__unpack:
        return is_tuple ? lw_call__unpack(t, args) : call_on_parts(t, &c, FIRST);
    case LW_FUNCTION__subscript:
        return lw_picks_from_tuple(t, args[0], args[1]) ? lw_call__subscript(t, args)
                                                        : call_on_parts(t, &c, FIRST);
    case LW_FUNCTION_stop_gradient:
    case LW_FUNCTION_reshape:
    case LW_FUNCTION_permute_dims:
    case LW_FUNCTION_moveaxis:
    case LW_FUNCTION_swapaxes:
    case LW_FUNCTION_expand_dims:
    case LW_FUNCTION_squeeze:
    case LW_FUNCTION_flip:
    case LW_FUNCTION_broadcast_to:
    case LW_FUNCTION_sliding_window_view:
    case LW_FUNCTION_concat:
    case LW_FUNCTION_stack:
    case LW_FUNCTION_roll:
    case LW_FUNCTION_take:
    case LW_FUNCTION_take_along_axis:
        return call_on_parts(t, &c, FIRST);
    case LW_FUNCTION_index_add:
        return call_on_parts(t, &c, FIRST | THIRD);
    case LW_FUNCTION__update:
        return put_into(t, c, 2);
    case LW_FUNCTION_pad:
        return put_into(t, c, 3);
    case LW_FUNCTION_full:
    case LW_FUNCTION_full_like:
        return fill(t, c);
    case LW_FUNCTION_arange:
        c.args[3] = lw_typed_add(t, (lw_value){.kind = LW_VALUE_NONE});
        return in_type(t, call_real(t, &c), args[3]);
    case LW_FUNCTION_matmul:
    case LW_FUNCTION_vecdot:
    case LW_FUNCTION_tensordot:
    case LW_FUNCTION_convolve:
        return multiply_out(t, c, function == LW_FUNCTION_vecdot);
    case LW_FUNCTION_cumulative_sum:
    case LW_FUNCTION_cumulative_prod:
        return accumulate(t, c);
    case LW_FUNCTION_var:
        return lw_infer_call(t, LW_FUNCTION__complex_var, args);
    case LW_FUNCTION_std:
        return deviation(t, &c);
    case LW_FUNCTION_vector_norm:
    case LW_FUNCTION_norm:
        c.args[0] = lw_op(t, abs, args[0]);
        return call_real(t, &c);
    default:
        return lw_function_rows[function].formula ? lw_infer_call(t, function, args) : lw_refuse_complex(t);
    }
}

/* ---- Reductions ---- */

static int reduce(lw_typed *t, int op, int z, unsigned axes)
{
    if (op == LW_ID_prod)
        return lw_complex_prod(t, z, axes);
    int real = lw_typed_reduce(t, op, lw_typed_array(t, lw_typed_part(t, z, LW_REAL)), axes);
    return lw_typed_complex(
        t, real, lw_typed_reduce(t, op, lw_typed_array(t, lw_typed_part(t, z, LW_IMAGINARY)), axes));
}

int lw_complex_reduction(lw_typed *t, int op, const int *args, bool takes_type)
{
    bool only_tests = lw_op_rows[op].signature == LW_REDUCE_BOOL || op == LW_ID_count_nonzero;
    if (!only_tests && !takes_type)
        return lw_refuse_complex(t);
    int z = only_tests ? lw_complex_cast(t, args[0], LW_BOOL) : in_type(t, args[0], args[3]);
    if (!lw_has_complex(t, z))
        return lw_call_reduction(t, op, (int[]){z, args[1], args[2], takes_type ? args[3] : 0}, takes_type);
    unsigned axes = lw_axes_argument(t, args[1], lw_shape_of(t, z));
    z = reduce(t, op, z, axes);
    if (lw_flag_argument(t, args[2]))
        return z;
    int real = lw_typed_drop_axes(t, lw_typed_part(t, z, LW_REAL), axes);
    return lw_typed_complex(t, real, lw_typed_drop_axes(t, lw_typed_part(t, z, LW_IMAGINARY), axes));
}
