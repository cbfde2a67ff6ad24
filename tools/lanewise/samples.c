#include "samples.h"

static uint64_t scramble(uint64_t x)
{
    for (int round = 0; round < 3; round++)
        x = (x ^ x >> 29) * 0x9e3779b97f4a7c15U + 1;
    return x ^ x >> 32;
}

static int mantissa_bits(lw_type type)
{
    return type == LW_F16 ? 10 : type == LW_BF16 ? 7 : type == LW_F32 ? 23 : 52;
}
static uint64_t top_bit(lw_type type) { return (uint64_t)1 << (8 * lw_type_size(type) - 1); }

/* The bits of a positive float 2^exponent * (1 + eighths/8); the exponent wraps where the type lacks it. */
static uint64_t float_bits(lw_type type, int exponent, int eighths)
{
    int mantissa = mantissa_bits(type);
    uint64_t one = (top_bit(type) >> 1) - ((uint64_t)1 << mantissa);
    return (one + ((uint64_t)exponent << mantissa) + ((uint64_t)eighths << (mantissa - 3))) &
           (top_bit(type) - 1);
}

enum { EDGE_MAGNITUDES = 24, EDGES = 2 * EDGE_MAGNITUDES };

static uint64_t edge(lw_type type, uint64_t index)
{
    uint64_t top = top_bit(type), negative = index & 1;
    index = index / 2 % EDGE_MAGNITUDES;
    if (type < LW_F16) {
        const uint64_t integers[EDGE_MAGNITUDES] = {
            0,       1,   2,      3,     7,         8,         15,
            16,      31,  32,     63,    64,        127,       128,
            255,     256, 32768,  65520, 0x1000001, 0x1010001, 0x20000020000001,
            top - 1, top, top + 1};
        return negative ? -integers[index] : integers[index];
    }
    int mantissa = mantissa_bits(type);
    uint64_t least_normal = (uint64_t)1 << mantissa, infinity = top - least_normal,
             one = float_bits(type, 0, 0);
    const uint64_t floats[EDGE_MAGNITUDES] = {0,
                                              1,
                                              least_normal - 1,
                                              least_normal,
                                              infinity - 1,
                                              infinity,
                                              infinity + 1,
                                              infinity + least_normal / 2,
                                              one - 1,
                                              one,
                                              one + 1,
                                              float_bits(type, -1, 0) - 1,
                                              float_bits(type, -1, 0),
                                              float_bits(type, 0, 4),
                                              float_bits(type, 1, 0),
                                              float_bits(type, 1, 2),
                                              float_bits(type, 1, 4),
                                              float_bits(type, 6, 3),
                                              float_bits(type, 7, 0),
                                              float_bits(type, 9, 3),
                                              float_bits(type, 15, 0),
                                              float_bits(type, mantissa, 0) + 1,
                                              float_bits(type, 31, 0),
                                              float_bits(type, 63, 0)};
    return floats[index] | (negative ? top : 0);
}

/* Magnitudes from 2^lowest to below 2^(lowest + binades), of either sign. */
static uint64_t moderate(lw_type type, uint64_t random, int lowest, unsigned binades)
{
    if (type < LW_F16)
        return (uint64_t)((int64_t)(random % ((uint64_t)8 * binades)) -
                          (type <= LW_I64 ? 4 * (int64_t)binades : 0));
    uint64_t mantissa = random >> 8 & (((uint64_t)1 << mantissa_bits(type)) - 1);
    return float_bits(type, lowest + (int)(random % binades), 0) | mantissa;
}

static uint64_t sample_bits(lw_type type, sample_kind kind, int input, uint64_t position)
{
    uint64_t random = scramble(position * 8 + (uint64_t)input);
    /* Signs change in runs, so that functions of positive numbers see whole vectors of them too. */
    uint64_t sign = type >= LW_F16 && position / 64 % 2 && random >> 63 ? top_bit(type) : 0;
    if (kind == SAMPLE_COUNTING && input == 0)
        return position;
    bool is_mixed = kind >= SAMPLE_MIXED;
    switch (is_mixed ? (sample_kind)(scramble(random) % SAMPLE_MIXED) : kind) {
    case SAMPLE_EDGES:
        return edge(type, is_mixed || input > 1 ? random : input == 0 ? position : position / EDGES);
    case SAMPLE_MODERATE:
        return moderate(type, random, -8, 13) | sign;
    case SAMPLE_NEAR_ONE:
        return moderate(type, random, -1, 2) | sign;
    default:
        return random;
    }
}

void fill_sample(const lw_array *array, sample which, int input)
{
    size_t size = lw_type_size(array->type), count = (size_t)lw_array_count(array);
    void *data = (char *)array->data + array->offset;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = sample_bits(array->type, which.kind, input, which.first + i);
        if (size == 1)
            ((uint8_t *)data)[i] = (uint8_t)(array->type == LW_BOOL ? bits % 2 * bits : bits);
        else if (size == 2)
            ((uint16_t *)data)[i] = (uint16_t)bits;
        else if (size == 4)
            ((uint32_t *)data)[i] = (uint32_t)bits;
        else
            ((uint64_t *)data)[i] = bits;
    }
}
