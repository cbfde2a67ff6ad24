/* Cosine transforms of n values, each through one Fourier transform of n/2 pairs.
 *
 * Types II and III follow Makhoul (1980). Let v be the even elements and then the odd ones backwards, and V
 * its spectrum. Then X[k] - i X[n - k] = V[k] exp(-i pi k/2n).
 * Type IV pairs x[2j] with x[n - 1 - 2j], and turns the pairs before and after a complex transform. */
#include "adapters/vdsp/dft.h"
#include "adapters/vdsp/split_complex.h"
#include "base/error.h"
#include "base/float_modes.h"
#include "stage/transform.h"
#include <math.h>

/* Fills 2 * count floats, real parts first, with scale * exp(-2 pi i (first + j * step)/period). */
static void tabulate(float *table, int64_t count, int64_t first, int64_t step, int64_t period, double scale)
{
    for (int64_t j = 0; j < count; j++) {
        const lw_phasor root = lw_root_of_unity(first + j * step, period);
        lw_put_phasor(table, sizeof(float), j, count + j, (lw_phasor){scale * root.re, scale * root.im});
    }
}

vDSP_DFT_Setup lw_vDSP_DCT_CreateSetup(vDSP_DFT_Setup previous, vDSP_Length length, vDSP_DCT_Type kind)
{
    (void)previous;
    if (kind < vDSP_DCT_II || kind > vDSP_DCT_IV) {
        (void)lw_fail(LW_ERR_ARGUMENT, "vDSP_DCT_CreateSetup: the type is %d, not 2, 3 or 4", kind);
        return NULL;
    }
    if (!lw_is_dft_length("vDSP_DCT_CreateSetup", length, true))
        return NULL;
    const int64_t n = (int64_t)length;
    const bool is_fourth = kind == vDSP_DCT_IV;
    lw_dft *dct = lw_dft_create(LW_F32, (lw_transform_shape){is_fourth ? n / 2 : n, !is_fourth}, kind,
                                (is_fourth ? 2 : 1) * length, length * sizeof(float));
    if (!dct)
        return NULL;
    lw_float_modes modes = lw_float_modes_enter();
    if (is_fourth) {
        tabulate(dct->factors, n / 2, 1, 4, 8 * n, 1);
        tabulate(dct->factors + n, n / 2, 0, 1, 2 * n, 1);
    } else {
        tabulate(dct->factors, n / 2, 0, 1, 4 * n, kind == vDSP_DCT_II ? 1 : 0.5);
    }
    lw_float_modes_leave(modes);
    return (vDSP_DFT_Setup)dct;
}

typedef struct parts {
    lw_vector re, im;
} parts;

static parts halves_of(const float *x, int64_t half, int64_t first)
{
    return (parts){{x + first, 1}, {x + half + first, 1}};
}

/* From x[first] upwards, and from x[n - 1] downwards. */
static parts ends_of(const float *x, int64_t n, int64_t first, ptrdiff_t stride)
{
    return (parts){{x + first, stride}, {x + n - 1, -stride}};
}

static void turn(parts x, parts factors, parts y, int64_t count, bool conjugates)
{
    lw_map_formula(LW_F32,
                   conjugates ? FORMULA(PRODUCT_STEPS, STEP(positive, Y, T0), STEP(negative, Z, T1))
                              : FORMULA(PRODUCT_STEPS, STORE_STEPS),
                   VECTORS(x.re, x.im, factors.re, factors.im, [Y] = y.re, y.im), (size_t)count);
}

/* In place on the spare floats of the workspace: real values in order, or a spectrum as two halves. */
static void transform(const lw_dft *dct, lw_transform_kind kind, float *v, int64_t half)
{
    const lw_split_row values = {v, v + 1, 2}, spectrum = {v, v + half, 1};
    lw_setup_transform(dct->setup, 0, kind, (char *)v, kind == LW_TRANSFORM_FROM_REAL ? values : spectrum,
                       kind == LW_TRANSFORM_TO_REAL ? values : spectrum);
}

static void second_type(const lw_dft *dct, const float *x, float *v, float *y)
{
    const int64_t n = dct->shape.length, half = n / 2;
    lw_copy_vector(LW_F32, (size_t)half, (lw_vector){x, 2}, (lw_vector){v, 1});
    lw_copy_vector(LW_F32, (size_t)half, (lw_vector){x + n - 1, -2}, (lw_vector){v + half, 1});
    transform(dct, LW_TRANSFORM_FROM_REAL, v, half);
    turn(halves_of(v, half, 1), halves_of(dct->factors, half, 1), ends_of(y, n, 1, 1), half - 1, true);
    y[0] = v[0];
    lw_multiply_scalar_f32(1, v + half, (float)M_SQRT1_2, y + half);
}

static void third_type(const lw_dft *dct, const float *x, float *v, float *y)
{
    const int64_t n = dct->shape.length, half = n / 2;
    turn(ends_of(x, n, 1, 1), halves_of(dct->factors, half, 1), halves_of(v, half, 1), half - 1, true);
    lw_multiply_scalar_f32(1, x, 0.5f, v);
    lw_multiply_scalar_f32(1, x + half, (float)M_SQRT1_2, v + half);
    transform(dct, LW_TRANSFORM_TO_REAL, v, half);
    lw_copy_vector(LW_F32, (size_t)half, (lw_vector){v, 1}, (lw_vector){y, 2});
    lw_copy_vector(LW_F32, (size_t)half, (lw_vector){v + half, 1}, (lw_vector){y + n - 1, -2});
}

static void fourth_type(const lw_dft *dct, const float *x, float *v, float *y)
{
    const int64_t half = dct->shape.length, n = 2 * half;
    turn(ends_of(x, n, 0, 2), halves_of(dct->factors, half, 0), halves_of(v, half, 0), half, false);
    transform(dct, LW_TRANSFORM_COMPLEX, v, half);
    turn(halves_of(v, half, 0), halves_of(dct->factors + n, half, 0), ends_of(y, n, 0, 2), half, true);
}

void lw_vDSP_DCT_Execute(const struct vDSP_DFT_SetupStruct *setup, const float *x, float *y)
{
    const lw_dft *dct = (const lw_dft *)setup;
    if (!dct || dct->variant < vDSP_DCT_II) {
        (void)lw_fail(LW_ERR_ARGUMENT, "vDSP_DCT_Execute: the setup is %s", dct ? "of a DFT" : "null");
        return;
    }
    char *workspace = lw_take_workspace(dct->setup);
    (dct->variant == vDSP_DCT_II    ? second_type
     : dct->variant == vDSP_DCT_III ? third_type
                                    : fourth_type)(dct, x, (float *)workspace, y);
    lw_return_workspace(dct->setup, workspace);
}
