/* Making complex values, taking them apart, and casting them. */
#include "compiler/complex.h"
#include "compiler/arguments.h"
#include <stdlib.h>

int lw_refuse_complex(lw_typed *t)
{
    return lw_typed_fail(t, LW_ERR_TYPE, "%s does not take complex numbers; use real(z), imag(z) or abs(z)",
                         t->function);
}

int lw_refuse_to_drop_imaginary(lw_typed *t, lw_type type)
{
    return lw_typed_fail(
        t, LW_ERR_TYPE,
        "%s: casting a complex value to %s would drop its imaginary part; use real(z), imag(z) or abs(z)",
        t->function, lw_typed_type_name(type));
}

/* Extents that are only tied need no view, which would hide an update or a transform from its output. */
static int stretched(lw_typed *t, int value, lw_shape shape)
{
    lw_shape own = lw_shape_roots(t, lw_shape_of(t, value)), wanted = lw_shape_roots(t, shape);
    return lw_same_extents(&own, &wanted) ? value : lw_typed_broadcast(t, value, shape);
}

int lw_typed_complex(lw_typed *t, int real, int imaginary)
{
    lw_value pair = {.kind = LW_VALUE_COMPLEX, .arg_count = 2};
    pair.arg[0] = lw_typed_operand(t, real);
    pair.arg[1] = lw_typed_operand(t, imaginary);
    lw_type type = lw_common_type(t, t->function, pair.arg, 2, true);
    bool is_literal =
        lw_kind_of(t, pair.arg[0]) == LW_VALUE_LITERAL && lw_kind_of(t, pair.arg[1]) == LW_VALUE_LITERAL;
    pair.type = (uint8_t)(type == LW_UNTYPED ? LW_UNTYPED_COMPLEX : lw_complex_type(type));
    pair.shape = lw_shape_broadcast(t, t->function, pair.arg, 2);
    for (int part = 0; part < 2; part++)
        pair.arg[part] = is_literal ? lw_typed_float(t, lw_literal_float(t, pair.arg[part]))
                                    : stretched(t, lw_typed_in_lanes(t, pair.arg[part], type), pair.shape);
    return lw_typed_add(t, pair);
}

static int part_of_real(lw_typed *t, int x, int part)
{
    lw_type type = lw_type_of(t, x);
    if (lw_kind_of(t, x) >= LW_VALUE_LITERAL)
        return part == LW_REAL ? x : lw_typed_float(t, 0);
    if (!lw_is_float(type))
        type = LW_UNTYPED;
    if (part == LW_REAL)
        return lw_typed_in_lanes(t, x, type);
    return lw_typed_broadcast(t, lw_typed_in_lanes(t, lw_typed_float(t, 0), type), lw_shape_of(t, x));
}

static int part_at_depth(lw_typed *t, int index, int part, int depth)
{
    lw_value value = *lw_value_at(t, index);
    if (value.kind == LW_VALUE_COMPLEX)
        return value.arg[part];
    if (value.kind == LW_VALUE_TYPE) {
        value.type = (uint8_t)(value.type == LW_UNTYPED_COMPLEX ? LW_UNTYPED : lw_part_type(value.type));
        return lw_typed_add(t, value);
    }
    if (value.kind != LW_VALUE_TUPLE)
        return part_of_real(t, lw_typed_operand(t, index), part);
    if (depth > LW_MAX_RANK)
        return lw_typed_fail(t, LW_ERR_UNSUPPORTED, "lists nest deeper than the limit of %d axes",
                             LW_MAX_RANK);
    int count, *items = lw_tuple_items(t, index, &count);
    int parts = lw_typed_add(t, (lw_value){.kind = LW_VALUE_TUPLE, .variant = value.variant});
    for (int i = 0; i < count; i++)
        parts = lw_tuple_append(t, parts, part_at_depth(t, items[i], part, depth + 1));
    free(items);
    return parts;
}

int lw_typed_part(lw_typed *t, int value, int part) { return part_at_depth(t, value, part, 0); }

int lw_complex_operand(lw_typed *t, int value)
{
    if (lw_kind_of(t, value) == LW_VALUE_COMPLEX)
        return value;
    int real = lw_typed_part(t, value, LW_REAL);
    return lw_typed_complex(t, real, lw_typed_part(t, value, LW_IMAGINARY));
}

int lw_any_operand(lw_typed *t, int value)
{
    return lw_has_complex(t, value) ? lw_complex_operand(t, value) : lw_typed_operand(t, value);
}

int lw_complex_cast(lw_typed *t, int value, lw_type type)
{
    value = lw_any_operand(t, value);
    if (type == LW_BOOL)
        return lw_op(t, not_equal, value, lw_typed_integer(t, 0));
    if (!lw_is_complex(type) && type != LW_UNTYPED_COMPLEX)
        return lw_refuse_to_drop_imaginary(t, type);
    type = type == LW_UNTYPED_COMPLEX ? LW_UNTYPED : lw_part_type(type);
    int real = lw_typed_cast(t, lw_typed_part(t, value, LW_REAL), type);
    return lw_typed_complex(t, real, lw_typed_cast(t, lw_typed_part(t, value, LW_IMAGINARY), type));
}

/* ---- The functions, which take real values too ---- */

int lw_call_complex(lw_typed *t, const int *args) { return lw_typed_complex(t, args[0], args[1]); }

int lw_call_real(lw_typed *t, const int *args)
{
    int x = lw_any_operand(t, args[0]);
    return lw_has_complex(t, x) ? lw_typed_part(t, x, LW_REAL) : x;
}

int lw_call_imag(lw_typed *t, const int *args)
{
    int x = lw_any_operand(t, args[0]), zero = lw_typed_integer(t, 0);
    if (lw_has_complex(t, x))
        return lw_typed_part(t, x, LW_IMAGINARY);
    if (lw_kind_of(t, x) >= LW_VALUE_LITERAL)
        return lw_is_float(lw_type_of(t, x)) ? lw_typed_float(t, 0) : zero;
    return lw_typed_broadcast_like(t, lw_typed_cast(t, zero, lw_type_of(t, x)), x);
}

int lw_call_conj(lw_typed *t, const int *args)
{
    int x = lw_any_operand(t, args[0]);
    if (!lw_has_complex(t, x))
        return x;
    int real = lw_typed_part(t, x, LW_REAL);
    return lw_typed_complex(t, real, lw_op(t, negative, lw_typed_part(t, x, LW_IMAGINARY)));
}
