/* One element of any type as its bits in a uint64_t, and what those bits mean. None of the library's
 * conversions is used. */
#pragma once
#include "base/types.h"
#include <string.h>

typedef struct float_format {
    int precision;                  /* bits, with the hidden one */
    int min_exponent, max_exponent; /* of normal numbers in [1, 2) * 2^e */
} float_format;

float_format format_of(lw_type type);

static inline uint64_t all_bits(lw_type type)
{
    return lw_size_of(type) >= 8 ? UINT64_MAX : ((uint64_t)1 << 8 * lw_size_of(type)) - 1;
}

/* Little-endian, as every supported processor is. */
static inline uint64_t get_element(lw_type type, const void *array, size_t index)
{
    uint64_t bits = 0;
    memcpy(&bits, (const char *)array + index * lw_size_of(type), lw_size_of(type));
    return bits;
}

static inline void put_element(lw_type type, void *array, size_t index, uint64_t bits)
{
    memcpy((char *)array + index * lw_size_of(type), &bits, lw_size_of(type));
}

__extension__ typedef __int128 wide_int;

wide_int integer_value(lw_type type, uint64_t bits);

/* Exact, but for integers above 2^53. A NaN keeps its sign. */
double value_of(lw_type type, uint64_t bits);

/* The nearest value of a float type, and the canonical NaN for a NaN. An integer type wraps. */
uint64_t bits_of(lw_type type, double value);

static inline double rounded_to(lw_type type, double value) { return value_of(type, bits_of(type, value)); }

typedef struct text {
    char chars[256];
} text;

/* Floats are in hexadecimal, so strtod reads them back exactly. */
text element_text(lw_type type, uint64_t bits);

/* 0 if there is none of this name. */
lw_type type_named(const char *name);
