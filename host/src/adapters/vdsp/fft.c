/* Fourier transforms with Apple's scaling: only the forward transform of real rows has any, a factor of 2. */
#include "adapters/vdsp/dft.h"
#include "base/error.h"
#include "cpu/plain.h"
#include "stage/transform.h"
#include <stdlib.h>

static lw_split_row swapped(lw_split_row x) { return (lw_split_row){x.im, x.re, x.stride}; }

static void double_vector(lw_type type, void *data, ptrdiff_t stride, size_t n)
{
    if (stride == 1)
        lw_plain_map(lw_best_isa(), LW_ID_add, type, n, (const void *[3]){data, data}, (void *[2]){data});
    else
        lw_map_formula(type, FORMULA(STEP(add, Y, A, A)), VECTORS({data, stride}, [Y] = {data, stride}), n);
}

static void double_row(lw_type type, lw_split_row y, size_t n)
{
    if (y.stride == 2 && y.im == (char *)y.re + lw_size_of(type)) {
        double_vector(type, y.re, 1, 2 * n);
    } else {
        double_vector(type, y.re, y.stride, n);
        double_vector(type, y.im, y.stride, n);
    }
}

static void transform(lw_type type, lw_transform_setup *setup, size_t index, lw_transform_shape shape,
                      int direction, lw_split_row x, lw_split_row y)
{
    const bool is_forward = direction > 0, swaps = !shape.is_real && !is_forward;
    const lw_transform_kind kind = !shape.is_real ? LW_TRANSFORM_COMPLEX
                                   : is_forward   ? LW_TRANSFORM_FROM_REAL
                                                  : LW_TRANSFORM_TO_REAL;
    char *workspace = lw_take_workspace(setup);
    lw_setup_transform(setup, index, kind, workspace, swaps ? swapped(x) : x, swaps ? swapped(y) : y);
    lw_return_workspace(setup, workspace);
    if (kind == LW_TRANSFORM_FROM_REAL)
        double_row(type, y, (size_t)shape.length / 2);
}

/* ---- Every power of two up to a limit ---- */

enum { MOST_BITS = __builtin_ctz(LW_LONGEST_TRANSFORM) };

typedef struct powers {
    size_t most_bits;
    lw_transform_setup *setup;
} powers;

/* Real rows are at least one pair: JUCE's transform of one value relies on it. */
static lw_transform_shape shape_at(size_t index)
{
    const bool is_real = index % 2;
    return (lw_transform_shape){(int64_t)1 << (index == 1 ? 1 : index / 2), is_real};
}

static void *create_powers(lw_type type, size_t most_bits)
{
    if (most_bits > MOST_BITS) {
        (void)lw_fail(LW_ERR_UNSUPPORTED, "vDSP_create_fftsetup: log2n is %zu, and can be at most %d",
                      most_bits, MOST_BITS);
        return NULL;
    }
    lw_transform_shape shapes[2 * (MOST_BITS + 1)];
    const size_t count = 2 * (most_bits + 1);
    for (size_t i = 0; i < count; i++)
        shapes[i] = shape_at(i);
    powers *made = malloc(sizeof *made);
    if (!made) {
        (void)lw_out_of_memory();
        return NULL;
    }
    *made = (powers){most_bits, lw_transform_setup_create(type, shapes, count, 0)};
    if (made->setup)
        return made;
    free(made);
    return NULL;
}

static void destroy_powers(powers *p)
{
    if (p)
        lw_transform_setup_free(p->setup);
    free(p);
}

static void transform_power(lw_type type, const powers *p, size_t bits, bool is_real, int direction,
                            lw_split_row x, lw_split_row y)
{
    if (!p)
        (void)lw_fail(LW_ERR_ARGUMENT, "vDSP_fft: the setup is null");
    else if (bits > p->most_bits)
        (void)lw_fail(LW_ERR_ARGUMENT, "vDSP_fft: log2n is %zu, but the setup was created for at most %zu",
                      bits, p->most_bits);
    else
        transform(type, p->setup, 2 * bits + is_real, shape_at(2 * bits + is_real), direction, x, y);
}

#define ROW(name) ((lw_split_row){(name)->realp, (name)->imagp, i##name})
#define DEFINE_FFT(type, suffix, wide, in_place, out_of_place, is_real)                                  \
    void lw_vDSP_fft_##in_place##wide(FFTSetup##wide setup, INPUT(SPLIT_##suffix, y), vDSP_Length log2n, \
                                      FFTDirection direction)                                            \
    {                                                                                                    \
        transform_power(type, (powers *)setup, log2n, is_real, direction, ROW(y), ROW(y));               \
    }                                                                                                    \
    void lw_vDSP_fft_##out_of_place##wide(FFTSetup##wide setup, INPUT(SPLIT_##suffix, a),                \
                                          INPUT(SPLIT_##suffix, y), vDSP_Length log2n,                   \
                                          FFTDirection direction)                                        \
    {                                                                                                    \
        transform_power(type, (powers *)setup, log2n, is_real, direction, ROW(a), ROW(y));               \
    }
#define DEFINE_POWERS(type, suffix, wide)                                                          \
    FFTSetup##wide lw_vDSP_create_fftsetup##wide(vDSP_Length log2n, FFTRadix radix)                \
    {                                                                                              \
        (void)radix;                                                                               \
        return create_powers(type, log2n);                                                         \
    }                                                                                              \
    void lw_vDSP_destroy_fftsetup##wide(FFTSetup##wide setup) { destroy_powers((powers *)setup); } \
    DEFINE_FFT(type, suffix, wide, zip, zop, false)                                                \
    DEFINE_FFT(type, suffix, wide, zrip, zrop, true)
DEFINE_POWERS(LW_F32, f32, )
DEFINE_POWERS(LW_F64, f64, D)

/* ---- One length ---- */

bool lw_is_dft_length(const char *function, vDSP_Length length, bool must_be_even)
{
    if (length > 0 && length <= LW_LONGEST_TRANSFORM && !(must_be_even && length % 2))
        return true;
    (void)lw_fail(LW_ERR_ARGUMENT, "%s: the length is %lu, and must be %sfrom 1 to %d", function, length,
                  must_be_even ? "even and " : "", LW_LONGEST_TRANSFORM);
    return false;
}

lw_dft *lw_dft_create(lw_type type, lw_transform_shape shape, int variant, size_t factor_count,
                      size_t spare_bytes)
{
    lw_dft *made = malloc(sizeof *made + factor_count * sizeof(float));
    if (!made) {
        (void)lw_out_of_memory();
        return NULL;
    }
    *made = (lw_dft){type, shape, variant, lw_transform_setup_create(type, &shape, 1, spare_bytes)};
    if (made->setup)
        return made;
    free(made);
    return NULL;
}

static void *create_dft(lw_type type, vDSP_Length length, bool is_real, int direction)
{
    const char *function = is_real ? "vDSP_DFT_zrop_CreateSetup" : "vDSP_DFT_zop_CreateSetup";
    if (abs(direction) != 1) {
        (void)lw_fail(LW_ERR_ARGUMENT, "%s: the direction is %d, not 1 or -1", function, direction);
        return NULL;
    }
    if (!lw_is_dft_length(function, length, is_real))
        return NULL;
    return lw_dft_create(type, (lw_transform_shape){(int64_t)length, is_real}, direction, 0, 0);
}

static void destroy_dft(lw_dft *dft)
{
    if (dft)
        lw_transform_setup_free(dft->setup);
    free(dft);
}

static void execute_dft(const lw_dft *dft, lw_split_row x, lw_split_row y)
{
    if (dft && abs(dft->variant) == 1)
        transform(dft->type, dft->setup, 0, dft->shape, dft->variant, x, y);
    else
        (void)lw_fail(LW_ERR_ARGUMENT, "vDSP_DFT_Execute: the setup is %s", dft ? "of a DCT" : "null");
}

#define DEFINE_CREATE(type, wide, name, is_real)                                         \
    vDSP_DFT_Setup##wide lw_vDSP_DFT_##name##_CreateSetup##wide(                         \
        vDSP_DFT_Setup##wide previous, vDSP_Length length, vDSP_DFT_Direction direction) \
    {                                                                                    \
        (void)previous;                                                                  \
        return create_dft(type, length, is_real, direction);                             \
    }
#define DEFINE_DFT(T, type, wide)                                                                            \
    DEFINE_CREATE(type, wide, zop, false)                                                                    \
    DEFINE_CREATE(type, wide, zrop, true)                                                                    \
    void lw_vDSP_DFT_DestroySetup##wide(vDSP_DFT_Setup##wide setup) { destroy_dft((lw_dft *)setup); }        \
    void lw_vDSP_DFT_Execute##wide(const struct vDSP_DFT_SetupStruct##wide *setup, const T *re, const T *im, \
                                   T *y_re, T *y_im)                                                         \
    {                                                                                                        \
        execute_dft((const lw_dft *)setup, (lw_split_row){(T *)re, (T *)im, 1},                              \
                    (lw_split_row){y_re, y_im, 1});                                                          \
    }
DEFINE_DFT(float, LW_F32, )
DEFINE_DFT(double, LW_F64, D)
