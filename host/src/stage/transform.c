#include "stage/transform.h"
#include "base/error.h"
#include <inttypes.h>

#define LONGEST_PERIOD ((int64_t)2 * LW_LONGEST_TRANSFORM)

/* Summing a smaller prime's terms directly is slow, but up to 1.7 times as accurate as the shortest
 * convolution. One of twice the period comes close: it leaves half its errors in elements that are dropped.
 */
enum { SMALLEST_LARGE_FACTOR = 700 };

lw_status lw_check_transform_length(int64_t length)
{
    if (length > LW_LONGEST_TRANSFORM)
        return lw_fail(LW_ERR_UNSUPPORTED, "a Fourier transform has at most 2^30 points, not %" PRId64,
                       length);
    return LW_OK;
}

/* Eights, fours, and then the odd primes, rising. False if one of those is too large. */
static bool factor(lw_transform_method *method)
{
    int twos = __builtin_ctzll((uint64_t)method->period);
    uint32_t rest = (uint32_t)(method->period >> twos);
    method->radix_count = 0;
    while (twos > 0) {
        int bits = twos == 4 ? 2 : twos < 3 ? twos : 3;
        method->radices[method->radix_count++] = (uint8_t)(1 << bits);
        twos -= bits;
    }
    for (uint32_t prime = 3; prime <= LW_LARGEST_RADIX && rest > 1; prime += 2)
        for (; rest % prime == 0; rest /= prime)
            method->radices[method->radix_count++] = (uint8_t)prime;
    return rest == 1;
}

/* The least of 4, 5, 6 or 7 times a power of two in which the convolution does not wrap around. */
static int64_t convolution_period(int64_t points)
{
    int64_t least = 2 * points - 1, unit = (int64_t)1 << (61 - __builtin_clzll((uint64_t)least));
    return (least + unit - 1) & -unit;
}

static bool has_large_factor(int64_t points)
{
    uint32_t rest = (uint32_t)points;
    for (uint32_t divisor = 2; divisor < SMALLEST_LARGE_FACTOR; divisor++)
        while (rest % divisor == 0)
            rest /= divisor;
    return rest > 1;
}

static int64_t doubled(int64_t period) { return period <= LONGEST_PERIOD / 2 ? 2 * period : period; }

lw_transform_method lw_transform_method_of(int64_t length, bool is_real)
{
    lw_transform_method method = {.length = length, .is_halved = is_real && length % 2 == 0};
    method.period = method.points = method.is_halved ? length / 2 : length;
    if (!factor(&method)) {
        method.period = convolution_period(method.points);
        if (!has_large_factor(method.points))
            method.period = doubled(method.period);
        (void)factor(&method);
    }
    return method;
}

int64_t lw_longest_period(int64_t length)
{
    if (length <= LW_LARGEST_RADIX)
        return length;
    return length <= LONGEST_PERIOD / 4 ? 2 * convolution_period(length) : LONGEST_PERIOD;
}

int64_t lw_reversed_digits(const lw_transform_method *method, int first, int end, int64_t element)
{
    int64_t place = 0;
    for (int pass = end - 1; pass >= first; element /= method->radices[pass--])
        place = place * method->radices[pass] + element % method->radices[pass];
    return place;
}
