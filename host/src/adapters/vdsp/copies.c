/* Functions that move or convert elements. */
#include "adapters/vdsp/formula.h"
#include "cpu/copy.h"
#include "cpu/plain.h"
#include <string.h>

enum { BLOCK = 512 };

#define DEFINE_FILL(T, type, ...)                               \
    void lw_vDSP_vfill##__VA_ARGS__(const T *a, OUTPUT(T))      \
    {                                                           \
        if (n > 0)                                              \
            lw_copy_vector(type, n, SCALAR(&(T){*a}), VIEW(y)); \
    }                                                           \
    void lw_vDSP_vclr##__VA_ARGS__(OUTPUT(T)) { lw_copy_vector(type, n, SCALAR(&(T){0}), VIEW(y)); }
DEFINE_FILL(float, LW_F32, )
DEFINE_FILL(double, LW_F64, D)

/* Strides are in elements here. */
static void copy_matrix(lw_type type, size_t rows, size_t columns, lw_grid from, lw_grid to)
{
    const ptrdiff_t size = (ptrdiff_t)lw_size_of(type);
    if (rows > 0 && columns > 0)
        lw_copy_grid(lw_best_isa()->loops, (size_t)size, (ptrdiff_t)rows, (ptrdiff_t)columns,
                     &(lw_grid){from.first, from.row_stride * size, from.column_stride * size},
                     &(lw_grid){to.first, to.row_stride * size, to.column_stride * size});
}

#define GRID(first, row_stride, column_stride) \
    ((lw_grid){(char *)(first), (ptrdiff_t)(row_stride), column_stride})

#define DEFINE_MOVE(T, type, suffix, name, ...)                                                       \
    void lw_vDSP_##name(const T *a, T *y, vDSP_Length columns, vDSP_Length rows, vDSP_Length a_pitch, \
                        vDSP_Length y_pitch)                                                          \
    {                                                                                                 \
        for (vDSP_Length row = 0; row < rows && columns > 0; row++)                                   \
            memmove(y + row * y_pitch, a + row * a_pitch, columns * sizeof(T));                       \
    }
BOTH_TYPES(DEFINE_MOVE, mmov, )

#define DEFINE_TRANSPOSE(T, type, suffix, name, ...)                                              \
    void lw_vDSP_##name(INPUT(T, a), T *y, vDSP_Stride iy, vDSP_Length rows, vDSP_Length columns) \
    {                                                                                             \
        copy_matrix(type, rows, columns, GRID(a, ia, ia *(ptrdiff_t)rows),                        \
                    GRID(y, iy *(ptrdiff_t)columns, iy));                                         \
    }
BOTH_TYPES(DEFINE_TRANSPOSE, mtrans, )

#define PAIR_f32 DSPComplex
#define PAIR_f64 DSPDoubleComplex
#define DEFINE_SPLITTING(T, type, suffix, name, ...)                                                     \
    void lw_vDSP_##name(INPUT(PAIR_##suffix, a), const SPLIT_##suffix *y, vDSP_Stride iy, vDSP_Length n) \
    {                                                                                                    \
        if (n > 0)                                                                                       \
            copy_pairs(type, n, (pairs){&a->real, &a->imag, ia}, (pairs){y->realp, y->imagp, iy});       \
    }
#define DEFINE_JOINING(T, type, suffix, name, ...)                                                 \
    void lw_vDSP_##name(INPUT(SPLIT_##suffix, a), OUTPUT(PAIR_##suffix))                           \
    {                                                                                              \
        if (n > 0)                                                                                 \
            copy_pairs(type, n, (pairs){a->realp, a->imagp, ia}, (pairs){&y->real, &y->imag, iy}); \
    }

typedef struct pairs {
    const void *re, *im;
    ptrdiff_t stride;
} pairs;

static void copy_pairs(lw_type type, size_t n, pairs from, pairs to)
{
    lw_copy_vector(type, n, (lw_vector){from.re, from.stride}, (lw_vector){to.re, to.stride});
    lw_copy_vector(type, n, (lw_vector){from.im, from.stride}, (lw_vector){to.im, to.stride});
}
BOTH_TYPES(DEFINE_SPLITTING, ctoz, )
BOTH_TYPES(DEFINE_JOINING, ztoc, )

static void convert(lw_type from, lw_type to, bool rounds, lw_vector a, lw_vector y, size_t n)
{
    lw_number before[BLOCK], after[BLOCK];
    for (size_t at = 0; at < n; at += BLOCK) {
        const size_t count = n - at < BLOCK ? n - at : BLOCK;
        const lw_vector source = lw_vector_from(from, a, at), target = lw_vector_from(to, y, at);
        if (rounds)
            lw_map_formula(from, FORMULA(STEP(round, Y, A)), VECTORS(source, [Y] = {before, 1}), count);
        else if (a.stride != 1)
            lw_copy_vector(from, count, source, (lw_vector){before, 1});
        lw_plain_cast(lw_best_isa(), from, to, count, rounds || a.stride != 1 ? before : source.data,
                      y.stride == 1 ? (void *)target.data : after);
        if (y.stride != 1)
            lw_copy_vector(to, count, (lw_vector){after, 1}, target);
    }
}

#define CONVERSION(name, From, from, To, to, rounds) \
    void lw_vDSP_##name(INPUT(From, a), OUTPUT(To)) { convert(from, to, rounds, VIEW(a), VIEW(y), n); }
#define TO_FLOAT(T, type, suffix, name, Integer, integer) CONVERSION(name, Integer, integer, T, type, false)
#define TO_INTEGER(T, type, suffix, name, ...) CONVERSION(name, T, type, __VA_ARGS__)
CONVERSION(vspdp, float, LW_F32, double, LW_F64, false)
CONVERSION(vdpsp, double, LW_F64, float, LW_F32, false)
BOTH_TYPES(TO_FLOAT, vflt16, short, LW_I16)
BOTH_TYPES(TO_FLOAT, vflt32, int, LW_I32)
BOTH_TYPES(TO_INTEGER, vfix16, short, LW_I16, false)
BOTH_TYPES(TO_INTEGER, vfix32, int, LW_I32, false)
BOTH_TYPES(TO_INTEGER, vfixr16, short, LW_I16, true)
BOTH_TYPES(TO_INTEGER, vfixr32, int, LW_I32, true)
