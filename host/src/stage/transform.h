/* What fixes the bits of a Fourier transform, besides clc/fourier.h: its passes, and its constants.
 * docs/internals/transform-method.md has the method. */
#pragma once
#include "stage/stage.h"

enum {
    LW_LONGEST_TRANSFORM = 1 << 30,
    LW_LARGEST_BUTTERFLY = 8, /* that is written out; larger radices are primes */
    LW_LARGEST_RADIX = 199,
    LW_MOST_RADICES = 20
};

typedef struct lw_transform_method {
    int64_t length;
    bool is_halved; /* real rows of an even length, whose neighbours pair up */
    int64_t points; /* of the complex transform */
    int64_t period; /* the product of the radices; more than `points` where they go through a convolution */
    int radix_count;
    uint8_t radices[LW_MOST_RADICES]; /* by pass */
} lw_transform_method;

/* Refuses a length above the longest. */
lw_status lw_check_transform_length(int64_t length);

lw_transform_method lw_transform_method_of(int64_t length, bool is_real);

/* No length up to this one has a longer period. */
int64_t lw_longest_period(int64_t length);

static inline bool lw_convolves(const lw_transform_method *method) { return method->period > method->points; }

static inline int64_t lw_radix_product(const lw_transform_method *method, int first, int end)
{
    int64_t product = 1;
    for (int pass = first; pass < end; pass++)
        product *= method->radices[pass];
    return product;
}

/* Where an element must start, for the passes from `first` to `end` to work in place. */
int64_t lw_reversed_digits(const lw_transform_method *method, int first, int end, int64_t element);

static inline int lw_transform_inputs(lw_transform_kind kind)
{
    return kind == LW_TRANSFORM_FROM_REAL ? 1 : 2;
}

/* Names the tables that a stage needs for a length. */
static inline uint64_t lw_transform_key(const lw_stage *stage, int64_t length)
{
    return (uint64_t)length << 2 | (stage->variant != LW_TRANSFORM_COMPLEX) << 1 |
           (stage->operands[0].type == LW_F64);
}

/* ---- Constants. These expect the default floating-point modes. ---- */

typedef struct lw_phasor {
    double re, im;
} lw_phasor;

/* exp(-2 pi i j/n), for 0 <= j < n <= 2^32. It depends only on the ratio. */
lw_phasor lw_root_of_unity(int64_t j, int64_t n);

/* For lw_untangle, at element k. */
lw_phasor lw_untangling_factor(const lw_transform_method *method, int64_t k);

/* A convolving transform multiplies its input and its output by the chirp. In between it convolves with the
 * filter, which has `period` elements and is divided by that. */
lw_phasor lw_chirp(const lw_transform_method *method, int64_t j);
lw_phasor lw_chirp_filter(const lw_transform_method *method, int64_t j);

/* Rounds it into two elements of a table of f32 or f64. */
static inline void lw_put_phasor(void *table, size_t size, int64_t re_at, int64_t im_at, lw_phasor value)
{
    if (size == sizeof(float)) {
        ((float *)table)[re_at] = (float)value.re;
        ((float *)table)[im_at] = (float)value.im;
    } else {
        ((double *)table)[re_at] = value.re;
        ((double *)table)[im_at] = value.im;
    }
}
