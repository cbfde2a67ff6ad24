#include "base/types.h"
#include "base/plain_forms.h"

const char *lw_type_name(lw_type type)
{
#define NAME(suffix, type, ...) [type] = #suffix,
    static const char *const names[LW_C128 + 1] = {LW_EACH_INTEGERS(NAME, ) LW_EACH_FLOATS(NAME, )[LW_BOOL] =
                                                       "bool",
                                                   [LW_C64] = "c64", [LW_C128] = "c128"};
    return lw_is_type((int)type) ? names[type] : NULL;
}

size_t lw_type_size(lw_type type) { return lw_is_type((int)type) ? lw_size_of(type) : 0; }

lw_type lw_promote(lw_type a, lw_type b)
{
    lw_type low = a < b ? a : b, high = a < b ? b : a;
    if (low == LW_F16 && high == LW_BF16)
        return LW_F32;
    if (!lw_is_signed(low) || !lw_is_unsigned(high))
        return high;
    if (high == LW_U64)
        return 0;
    lw_type holds_unsigned = high - LW_U8 + LW_I16;
    return low > holds_unsigned ? low : holds_unsigned;
}

bool lw_holds(lw_type to, lw_type from)
{
    static const int significand_bits[LW_TYPE_LIMIT] = {
        [LW_F16] = 11, [LW_BF16] = 8, [LW_F32] = 24, [LW_F64] = 53};
    if (lw_is_float(to) && !lw_is_float(from))
        return lw_highest_integer(from) >> significand_bits[to] == 0;
    return lw_promote(from, to) == to;
}
