/* How large a value can become, and how steeply. */
#include "compiler/gradient.h"
#include <math.h>
#include <string.h>

/* Growth that started further back than this is taken as polynomial. */
enum { MAX_DEPTH = 6 };

static bool is_trusted(const lw_value *value)
{
    return value->kind == LW_VALUE_MARK && value->variant == LW_MARK_TRUSTED;
}

int lw_origin_of(const lw_typed *t, int index)
{
    for (const lw_value *mark; (mark = lw_value_at(t, index))->kind == LW_VALUE_MARK;) {
        bool is_sorted = mark->variant == LW_MARK_TWIN && lw_kind_of(t, mark->arg[1]) == LW_VALUE_GATHER;
        index = mark->arg[is_sorted];
    }
    return index;
}

/* Only a value that the program computed can have overflowed or underflowed. */
bool lw_is_computed(const lw_typed *t, int index)
{
    const lw_value *value = lw_value_at(t, index);
    if (is_trusted(value))
        return false;
    while (lw_is_view(value->kind) || value->kind == LW_VALUE_GATHER ||
           (value->kind == LW_VALUE_CAST && lw_holds(value->type, lw_type_of(t, value->arg[0]))))
        value = lw_value_at(t, value->arg[0]);
    return value->arg_count > 0 && lw_is_float(value->type) &&
           (value->kind != LW_VALUE_CAST || lw_is_float(lw_type_of(t, value->arg[0])));
}

/* These functions are bounded, or infinite only at a pole or where their operand is. */
bool lw_may_overflow(const lw_typed *t, int index)
{
    static const bool never[LW_OP_ID_LIMIT] = {
        [LW_ID_sin] = true,     [LW_ID_cos] = true,   [LW_ID_sincos] = true, [LW_ID_tanh] = true,
        [LW_ID_sigmoid] = true, [LW_ID_erf] = true,   [LW_ID_erfc] = true,   [LW_ID_asin] = true,
        [LW_ID_acos] = true,    [LW_ID_atan] = true,  [LW_ID_atan2] = true,  [LW_ID_log] = true,
        [LW_ID_log2] = true,    [LW_ID_log10] = true, [LW_ID_log1p] = true};
    const lw_value *value = lw_value_at(t, index);
    return lw_is_computed(t, index) && !(value->kind == LW_VALUE_OP && never[value->id]);
}

/* By how many times a constant factor makes a value larger or smaller. NaN if it is no constant. */
static double constant_scale(const lw_typed *t, int index)
{
    const lw_value *value = lw_value_at(t, lw_without_marks(t, index));
    if (value->kind != LW_VALUE_CONSTANT)
        return NAN;
    float narrow;
    double wide;
    memcpy(&narrow, &(uint32_t){(uint32_t)value->bits}, sizeof narrow);
    memcpy(&wide, &value->bits, sizeof wide);
    double size = fabs(value->type == LW_F64 ? wide : narrow);
    return size == 0 ? 1 : size < 1 ? 1 / size : size;
}

bool lw_is_modest_constant(const lw_typed *t, int index) { return constant_scale(t, index) <= 16; }

static lw_growth own_growth(const lw_typed *t, const lw_value *value)
{
    if (value->kind != LW_VALUE_OP && value->kind != LW_VALUE_REDUCE && value->kind != LW_VALUE_SCAN)
        return value->kind == LW_VALUE_PRODUCT ? LW_POLYNOMIAL : LW_LINEAR;
    switch (value->id) {
    case LW_ID_exp:
    case LW_ID_exp2:
    case LW_ID_exp10:
    case LW_ID_expm1:
    case LW_ID_sinh:
    case LW_ID_cosh:
    case LW_ID_pow:
    case LW_ID_ldexp:
    case LW_ID_prod:
        return LW_STEEP;
    case LW_ID_multiply:
    case LW_ID_divide:
    case LW_ID_fma:
        if (constant_scale(t, value->arg[0]) > 0x1p24 || constant_scale(t, value->arg[1]) > 0x1p24)
            return LW_STEEP;
        return lw_is_modest_constant(t, value->arg[1]) ||
                       (value->id != LW_ID_divide && lw_is_modest_constant(t, value->arg[0]))
                   ? LW_LINEAR
                   : LW_POLYNOMIAL;
    case LW_ID_square:
    case LW_ID_reciprocal:
    case LW_ID_rsqrt:
    case LW_ID_tan:
        return LW_POLYNOMIAL;
    default:
        return LW_LINEAR;
    }
}

/* exp(x - max(x)), as in a softmax, is at most 1. */
static bool is_shifted_exponential(const lw_typed *t, const lw_value *value)
{
    if (value->kind != LW_VALUE_OP || value->id != LW_ID_exp)
        return false;
    const lw_value *difference = lw_value_at(t, lw_without_marks(t, value->arg[0]));
    if (difference->kind != LW_VALUE_OP || difference->id != LW_ID_subtract)
        return false;
    const lw_value *shift = lw_value_at(t, difference->arg[1]);
    while (shift->kind == LW_VALUE_MARK || shift->kind == LW_VALUE_BROADCAST ||
           shift->kind == LW_VALUE_TRANSPOSE)
        shift = lw_value_at(t, shift->arg[0]);
    return shift->kind == LW_VALUE_REDUCE && shift->id == LW_ID_max &&
           lw_without_marks(t, shift->arg[0]) == lw_without_marks(t, difference->arg[0]);
}

static lw_growth growth(const lw_typed *t, int index, int depth)
{
    if (is_trusted(lw_value_at(t, index)))
        return LW_LINEAR;
    index = lw_origin_of(t, index);
    if (!lw_may_overflow(t, index) || is_shifted_exponential(t, lw_value_at(t, index)))
        return LW_LINEAR;
    const lw_value *value = lw_value_at(t, index);
    lw_growth most = depth == MAX_DEPTH ? LW_POLYNOMIAL : own_growth(t, value);
    for (int k = 0; k < value->arg_count && depth < MAX_DEPTH && most != LW_STEEP; k++) {
        lw_growth inherited = growth(t, value->arg[k], depth + 1);
        most = inherited > most ? inherited : most;
    }
    return most;
}

lw_growth lw_growth_of(const lw_typed *t, int value) { return growth(t, value, 0); }
