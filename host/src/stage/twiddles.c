/* The constants of Fourier transforms. Sines and cosines are summed in integers, as fractions of 2^64, so
 * they owe nothing to libm or to the compiler. They are within 2^-61 before they are rounded. */
#include "stage/transform.h"

#define QUARTER_PI UINT64_C(0xc90fdaa22168c235)

static uint64_t times(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    return (uint64_t)(__extension__(unsigned __int128) a * b >> 64);
#else
    uint64_t low = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t middle = (uint32_t)a * (b >> 32) + (uint32_t)low;
    return (a >> 32) * (b >> 32) + (low >> 32) + (middle >> 32);
#endif
}

static uint64_t fraction(uint64_t part, uint64_t whole)
{
    if (part == whole)
        return UINT64_MAX;
    return (part << 32) / whole << 32 | ((part << 32) % whole << 32) / whole;
}

static double rounded(uint64_t halved) { return (double)halved * 0x1p-63; }

/* cos and sin, up to pi/4, by Taylor's series to the powers 20 and 19. */
static lw_phasor in_first_octant(uint64_t angle)
{
    uint64_t square = times(angle, angle), factorial = UINT64_C(2432902008176640000) /* 20! */;
    uint64_t cosine = UINT64_MAX / factorial, sine = 0;
#pragma GCC unroll 9
    for (uint64_t power = 20; power > 2; power -= 2) {
        factorial /= power;
        sine = UINT64_MAX / factorial - times(square, sine);
        factorial /= power - 1;
        cosine = UINT64_MAX / factorial - times(square, cosine);
    }
    return (lw_phasor){rounded((UINT64_C(1) << 63) - times(square, cosine) / 2),
                       rounded((angle - times(angle, times(square, sine))) / 2)};
}

lw_phasor lw_root_of_unity(int64_t j, int64_t n)
{
    int64_t octant = 8 * j / n, rest = 8 * j % n;
    lw_phasor w =
        in_first_octant(times(QUARTER_PI, fraction((uint64_t)(octant & 1 ? n - rest : rest), (uint64_t)n)));
    if ((octant + 1) & 2)
        w = (lw_phasor){w.im, w.re};
    /* Subtracting from 0 leaves a zero positive. */
    return (lw_phasor){(octant + 2) & 4 ? 0 - w.re : w.re, octant & 4 ? w.im : 0 - w.im};
}

/* (1 - i exp(-2 pi i k/n)) / 2 */
lw_phasor lw_untangling_factor(const lw_transform_method *method, int64_t k)
{
    lw_phasor w = lw_root_of_unity(k, method->length);
    return (lw_phasor){(1 + w.im) / 2, (0 - w.re) / 2};
}

lw_phasor lw_chirp(const lw_transform_method *method, int64_t j)
{
    return lw_root_of_unity(j * j % (2 * method->points), 2 * method->points);
}

lw_phasor lw_chirp_filter(const lw_transform_method *method, int64_t j)
{
    int64_t distance = 2 * j < method->period ? j : method->period - j;
    if (distance >= method->points)
        return (lw_phasor){0, 0};
    lw_phasor w = lw_chirp(method, distance);
    return (lw_phasor){w.re / (double)method->period, (0 - w.im) / (double)method->period};
}
