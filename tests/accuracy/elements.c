#include "accuracy/elements.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

float_format format_of(lw_type type)
{
    static const float_format formats[LW_TYPE_LIMIT] = {[LW_F16] = {11, -14, 15},
                                                        [LW_BF16] = {8, -126, 127},
                                                        [LW_F32] = {24, -126, 127},
                                                        [LW_F64] = {53, -1022, 1023}};
    return formats[type];
}

wide_int integer_value(lw_type type, uint64_t bits)
{
    if (type == LW_BOOL)
        return bits != 0;
    bool negative = lw_is_signed(type) && bits > all_bits(type) / 2;
    return negative ? (wide_int)bits - all_bits(type) - 1 : bits;
}

typedef union single {
    uint32_t bits;
    float value;
} single;

typedef union twice {
    uint64_t bits;
    double value;
} twice;

static double f16_magnitude(uint64_t bits)
{
    int field = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    if (field == 31)
        return fraction ? NAN : INFINITY;
    return field ? (double)((int64_t)(1024 + fraction) << field) * 0x1p-25 : fraction * 0x1p-24;
}

double value_of(lw_type type, uint64_t bits)
{
    switch (type) {
    case LW_F16:
        return copysign(f16_magnitude(bits), bits >> 15 ? -1 : 1);
    case LW_BF16:
        return (single){.bits = (uint32_t)bits << 16}.value;
    case LW_F32:
        return (single){.bits = (uint32_t)bits}.value;
    case LW_F64:
        return (twice){.bits = bits}.value;
    default:
        return (double)integer_value(type, bits);
    }
}

static uint64_t narrow_bits(lw_type type, double value)
{
    float_format format = format_of(type);
    int fraction_bits = type == LW_F16 ? 10 : 7;
    uint64_t infinity = (uint64_t)(2 * format.max_exponent + 1) << fraction_bits;
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    if (isnan(value))
        return infinity | 1U << (fraction_bits - 1);
    int exponent = value == 0 ? format.min_exponent : ilogb(value);
    if (exponent > format.max_exponent)
        return sign | infinity;
    exponent = exponent < format.min_exponent ? format.min_exponent : exponent;
    /* The hidden bit, and a carry out of it, add themselves to the exponent field. */
    uint64_t significand = (uint64_t)rint(ldexp(fabs(value), fraction_bits - exponent));
    return sign | (((uint64_t)(exponent - format.min_exponent) << fraction_bits) + significand);
}

uint64_t bits_of(lw_type type, double value)
{
    if (type == LW_F64)
        return isnan(value) ? 0x7ff8000000000000U : (twice){.value = value}.bits;
    if (type == LW_F32)
        return isnan(value) ? 0x7fc00000U : (single){.value = (float)value}.bits;
    if (lw_is_narrow_float(type))
        return narrow_bits(type, value);
    return (uint64_t)(wide_int)value & all_bits(type);
}

text element_text(lw_type type, uint64_t bits)
{
    text out;
    if (lw_is_signed(type))
        (void)snprintf(out.chars, sizeof out.chars, "%" PRId64, (int64_t)integer_value(type, bits));
    else if (!lw_is_float(type))
        (void)snprintf(out.chars, sizeof out.chars, "%" PRIu64, bits);
    else if (isnan(value_of(type, bits)) && bits != bits_of(type, NAN))
        (void)snprintf(out.chars, sizeof out.chars, "nan(0x%" PRIx64 ")", bits);
    else
        (void)snprintf(out.chars, sizeof out.chars, "%a", value_of(type, bits));
    return out;
}

lw_type type_named(const char *name)
{
    for (lw_type type = LW_BOOL; type <= LW_F64; type++)
        if (strcmp(name, lw_type_name(type)) == 0)
            return type;
    return 0;
}
