/* A filter is a row of taps times a matrix of the signal's windows. */
#include "adapters/vdsp/formula.h"
#include "cpu/product/plain_product.h"

static lw_grid grid_of(lw_type type, const void *first, ptrdiff_t row_stride, ptrdiff_t column_stride)
{
    const ptrdiff_t size = (ptrdiff_t)lw_size_of(type);
    /* A factor with no terms may have no address. */
    return (lw_grid){first ? (char *)first : "", row_stride * size, column_stride * size};
}

static void filter(lw_type type, lw_vector signal, ptrdiff_t hop, lw_vector taps, lw_vector y, size_t n,
                   size_t tap_count)
{
    lw_run_plain_product(lw_best_isa(), &(lw_plain_product){type, 1, (int64_t)n, (int64_t)tap_count,
                                                            grid_of(type, taps.data, 0, taps.stride),
                                                            grid_of(type, signal.data, signal.stride, hop),
                                                            grid_of(type, y.data, 0, y.stride)});
}

static void multiply(lw_type type, lw_vector a, lw_vector b, lw_vector y, int64_t rows, int64_t columns,
                     int64_t terms)
{
    lw_run_plain_product(lw_best_isa(),
                         &(lw_plain_product){type, rows, columns, terms,
                                             grid_of(type, a.data, terms * a.stride, a.stride),
                                             grid_of(type, b.data, columns * b.stride, b.stride),
                                             grid_of(type, y.data, columns * y.stride, y.stride)});
}

#define DEFINE_PRODUCTS(T, type, D)                                                                        \
    void lw_vDSP_conv##D(INPUT(T, a), INPUT(T, h), OUTPUT(T), vDSP_Length taps)                            \
    {                                                                                                      \
        filter(type, VIEW(a), ia, VIEW(h), VIEW(y), n, taps);                                              \
    }                                                                                                      \
    void lw_vDSP_desamp##D(const T *a, vDSP_Stride hop, const T *f, T *y, vDSP_Length n, vDSP_Length taps) \
    {                                                                                                      \
        filter(type, (lw_vector){a, 1}, hop, (lw_vector){f, 1}, (lw_vector){y, 1}, n, taps);               \
    }                                                                                                      \
    void lw_vDSP_mmul##D(INPUT(T, a), INPUT(T, b), T *y, vDSP_Stride iy, vDSP_Length rows,                 \
                         vDSP_Length columns, vDSP_Length terms)                                           \
    {                                                                                                      \
        multiply(type, VIEW(a), VIEW(b), VIEW(y), (int64_t)rows, (int64_t)columns, (int64_t)terms);        \
    }
DEFINE_PRODUCTS(float, LW_F32, )
DEFINE_PRODUCTS(double, LW_F64, D)
