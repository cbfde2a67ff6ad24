#include "adapters/vdsp/formula.h"
#include "base/float_modes.h"
#include "cpu/plain.h"
#include <math.h>

#define ELEMENTS ((lw_vdsp_formula){NULL, 0})
#define SIZES FORMULA(STEP(abs, Y, A))
#define SQUARES FORMULA(STEP(square, Y, A))
#define PRODUCTS FORMULA(STEP(multiply, Y, A, B))
#define SQUARED_DISTANCES FORMULA(STEP(subtract, Y, A, B), STEP(square, Y, Y))

static lw_number sum(lw_type type, lw_vdsp_formula terms, const lw_vector *vectors, size_t n)
{
    return lw_reduce_formula(LW_ID_sum, type, terms, vectors, n);
}

static lw_number mean(lw_type type, lw_vdsp_formula terms, const lw_vector *vectors, size_t n)
{
    lw_number result = sum(type, terms, vectors, n);
    lw_float_modes modes = lw_float_modes_enter();
    lw_plain_sum_to_mean(type, n, &result);
    lw_float_modes_leave(modes);
    return result;
}

static lw_number root_mean(lw_type type, lw_vdsp_formula terms, const lw_vector *vectors, size_t n)
{
    lw_number result = mean(type, terms, vectors, n);
    lw_plain_map(lw_best_isa(), LW_ID_sqrt, type, 1, (const void *[3]){&result}, (void *[2]){&result});
    return result;
}

#define DEFINE_OF_ONE(T, type, member, name, how, terms)   \
    void lw_vDSP_##name(INPUT(T, a), T *y, vDSP_Length n)  \
    {                                                      \
        *y = how(type, terms, VECTORS(VIEW(a)), n).member; \
    }
#define DEFINE_OF_TWO(T, type, member, name, terms)                    \
    void lw_vDSP_##name(INPUT(T, a), INPUT(T, b), T *y, vDSP_Length n) \
    {                                                                  \
        *y = sum(type, terms, VECTORS(VIEW(a), VIEW(b)), n).member;    \
    }
BOTH_TYPES(DEFINE_OF_ONE, sve, sum, ELEMENTS)
BOTH_TYPES(DEFINE_OF_ONE, svemg, sum, SIZES)
BOTH_TYPES(DEFINE_OF_ONE, svesq, sum, SQUARES)
BOTH_TYPES(DEFINE_OF_ONE, meanv, mean, ELEMENTS)
BOTH_TYPES(DEFINE_OF_ONE, meamgv, mean, SIZES)
BOTH_TYPES(DEFINE_OF_ONE, measqv, mean, SQUARES)
BOTH_TYPES(DEFINE_OF_ONE, rmsqv, root_mean, SQUARES)
BOTH_TYPES(DEFINE_OF_TWO, dotpr, PRODUCTS)
BOTH_TYPES(DEFINE_OF_TWO, distancesq, SQUARED_DISTANCES)

static void normalize(lw_type type, lw_vector a, lw_vector y, size_t n, lw_number *middle, lw_number *spread)
{
    *middle = mean(type, ELEMENTS, VECTORS(a), n);
    *spread = root_mean(type, SQUARED_DISTANCES, VECTORS(a, SCALAR(middle)), n);
    if (y.data)
        lw_map_formula(type, FORMULA(STEP(subtract, T0, A, B), STEP(divide, Y, T0, C)),
                       VECTORS(a, SCALAR(middle), SCALAR(spread), [Y] = y), n);
}

#define DEFINE_NORMALIZE(T, type, member, name, ...)                                                \
    void lw_vDSP_##name(INPUT(T, a), T *y, vDSP_Stride iy, T *average, T *deviation, vDSP_Length n) \
    {                                                                                               \
        lw_number middle, spread;                                                                   \
        normalize(type, VIEW(a), VIEW(y), n, &middle, &spread);                                     \
        *average = middle.member;                                                                   \
        *deviation = spread.member;                                                                 \
    }
BOTH_TYPES(DEFINE_NORMALIZE, normalize, )

/* Apple defines these by a loop that starts at one end of the range and takes only what compares as beyond
 * it. So they pass over a NaN, which the library's own max and min return. */
static lw_number extreme(int op, lw_type type, bool of_sizes, lw_vector a, size_t n)
{
    const lw_number start = lw_number_of(type, op == LW_ID_min ? INFINITY : of_sizes ? 0 : -INFINITY);
    if (n == 0)
        return start;
    lw_number result = lw_reduce_formula(op, type, of_sizes ? SIZES : ELEMENTS, VECTORS(a), n);
    if (!(type == LW_F32 ? isnan(result.f32) : isnan(result.f64)))
        return result;
    lw_vdsp_formula numbers = FORMULA(STEP(isnan, T0, A), STEP(where, Y, T0, B, A), STEP(abs, Y, Y));
    numbers.count -= !of_sizes;
    return lw_reduce_formula(op, type, numbers, VECTORS(a, SCALAR(&start)), n);
}

static vDSP_Length offset_of(lw_number value, lw_type type, bool of_sizes, lw_vector a, size_t n)
{
    lw_vdsp_formula matches =
        of_sizes ? FORMULA(STEP(abs, T0, A), STEP(equal, Y, T0, B)) : FORMULA(STEP(equal, Y, A, B));
    if (n == 0)
        return 0;
    return (vDSP_Length)(lw_reduce_formula(LW_ID_argmax, type, matches, VECTORS(a, SCALAR(&value)), n).index *
                         a.stride);
}

#define DEFINE_EXTREME(T, type, member, name, op, of_sizes)          \
    void lw_vDSP_##name(INPUT(T, a), T *y, vDSP_Length n)            \
    {                                                                \
        *y = extreme(LW_ID_##op, type, of_sizes, VIEW(a), n).member; \
    }
#define DEFINE_WITH_OFFSET(T, type, member, name, op, of_sizes)                \
    void lw_vDSP_##name(INPUT(T, a), T *y, vDSP_Length *offset, vDSP_Length n) \
    {                                                                          \
        lw_number value = extreme(LW_ID_##op, type, of_sizes, VIEW(a), n);     \
        *offset = offset_of(value, type, of_sizes, VIEW(a), n);                \
        *y = value.member;                                                     \
    }
BOTH_TYPES(DEFINE_EXTREME, maxv, max, false)
BOTH_TYPES(DEFINE_EXTREME, minv, min, false)
BOTH_TYPES(DEFINE_EXTREME, maxmgv, max, true)
BOTH_TYPES(DEFINE_EXTREME, minmgv, min, true)
BOTH_TYPES(DEFINE_WITH_OFFSET, maxvi, max, false)
BOTH_TYPES(DEFINE_WITH_OFFSET, minvi, min, false)
BOTH_TYPES(DEFINE_WITH_OFFSET, maxmgvi, max, true)
