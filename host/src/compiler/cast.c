/* Casts, and what makes an array of a literal, an extent or a list. */
#include "compiler/complex.h"

static int number(lw_typed *t, lw_extent extent, lw_type type)
{
    if (lw_is_integer(type))
        extent = lw_extent_fit(t, extent, type);
    lw_extent_example(t, extent);
    return lw_typed_add_integer(t, (lw_value){.kind = LW_VALUE_NUMBER, .type = (uint8_t)type, .id = extent},
                                lw_is_integer(type) ? extent : LW_NO_EXTENT);
}

static int convert(lw_typed *t, int index, lw_type type, bool rounds)
{
    if (type == LW_UNTYPED)
        return lw_typed_untyped(t, index);
    if (lw_type_of(t, index) == LW_UNTYPED)
        index = lw_typed_settle(t, index, lw_is_float(type) ? lw_held_type(type) : LW_F64);
    if (lw_kind_of(t, index) == LW_VALUE_EXTENT)
        index = number(t, lw_value_at(t, index)->id,
                       type == LW_BOOL || (rounds && lw_size_of(type) < 4) ? LW_I64 : type);
    const lw_value value = *lw_value_at(t, index);
    if (value.kind == LW_VALUE_LITERAL || value.kind == LW_VALUE_CONSTANT)
        return lw_typed_constant(t, index, type, rounds);
    if (value.type == type && (!rounds || value.is_rounded))
        return index;
    lw_value cast = lw_typed_derive(t, LW_VALUE_CAST, index);
    cast.type = (uint8_t)type;
    cast.variant = rounds;
    bool is_extent = value.as_extent != LW_NO_EXTENT && lw_is_integer(type);
    return lw_typed_add_integer(t, cast, is_extent ? lw_extent_fit(t, value.as_extent, type) : LW_NO_EXTENT);
}

int lw_typed_cast(lw_typed *t, int value, lw_type type) { return convert(t, value, type, true); }

int lw_typed_promote(lw_typed *t, int value, lw_type type)
{
    if (lw_kind_of(t, value) == LW_VALUE_LITERAL && lw_type_of(t, value) != LW_F64)
        lw_typed_require_fit(t, value, type);
    return convert(t, value, type, false);
}

int lw_typed_in_lanes(lw_typed *t, int value, lw_type type)
{
    return lw_typed_promote(t, value, type == LW_UNTYPED ? type : lw_held_type(type));
}

int lw_typed_operand(lw_typed *t, int value)
{
    lw_value_kind kind = lw_kind_of(t, value);
    if (kind != LW_VALUE_TYPE && lw_has_complex(t, value))
        return lw_refuse_complex(t);
    if (kind == LW_VALUE_TUPLE)
        return lw_typed_stack(t, value, 0);
    if (kind > LW_VALUE_EXTENT)
        return lw_typed_fail(t, LW_ERR_TYPE, "%s needs an array or a number, not %s", t->function,
                             kind == LW_VALUE_NONE       ? "None"
                             : kind == LW_VALUE_ELLIPSIS ? "..."
                             : kind == LW_VALUE_TYPE     ? "a type"
                                                         : "a slice");
    return value;
}

int lw_typed_array(lw_typed *t, int value)
{
    value = lw_typed_operand(t, value);
    lw_type type = lw_type_of(t, value);
    return lw_kind_of(t, value) < LW_VALUE_LITERAL
               ? value
               : convert(t, value, type == LW_F64 ? LW_UNTYPED : type, false);
}
