/* Ramps and windows. */
#include "adapters/vdsp/formula.h"
#include "base/float_modes.h"
#include "cpu/plain.h"
#include "stage/transform.h"

enum { BLOCK = 512 };

static void ramp(lw_type type, lw_number start, lw_number step, lw_vector y, size_t n)
{
    const lw_isa *isa = lw_best_isa();
    int64_t positions[BLOCK];
    lw_number floats[BLOCK];
    for (size_t at = 0; at < n; at += BLOCK) {
        const size_t count = n - at < BLOCK ? n - at : BLOCK;
        isa->loops->word[lw_size_index(sizeof(int64_t))]->count(count, (int64_t)at, 1, positions);
        lw_plain_cast(isa, LW_I64, type, count, positions, floats);
        lw_map_formula(type, FORMULA(STEP(fma, Y, A, B, C)),
                       VECTORS({floats, 1}, SCALAR(&step), SCALAR(&start), [Y] = lw_vector_from(type, y, at)),
                       count);
    }
}

#define DEFINE_RAMP(T, type, member, name, ...)                                       \
    void lw_vDSP_##name(const T *a, const T *b, OUTPUT(T))                            \
    {                                                                                 \
        ramp(type, (lw_number){.member = *a}, (lw_number){.member = *b}, VIEW(y), n); \
    }
BOTH_TYPES(DEFINE_RAMP, vramp, )

/* A sum of cosines is a polynomial in s = sin(pi j/n)^2, which does not cancel at the window's ends. */
typedef struct window_shape {
    double constant, linear, quadratic;
} window_shape;

static const double ROOT_OF_EIGHT_THIRDS = 1.632993161855452; /* gives a Hann window a mean square of 1 */

static void window(lw_type type, window_shape shape, void *y, size_t n, int flags)
{
    lw_float_modes modes = lw_float_modes_enter();
    for (size_t j = 0; j < (flags & vDSP_HALF_WINDOW ? (n + 1) / 2 : n); j++) {
        const double sine = lw_root_of_unity((int64_t)j, 2 * (int64_t)n).im, s = sine * sine;
        const double value = shape.constant + s * (shape.linear + s * shape.quadratic);
        if (type == LW_F32)
            ((float *)y)[j] = (float)value;
        else
            ((double *)y)[j] = value;
    }
    lw_float_modes_leave(modes);
}

#define DEFINE_WINDOW(T, type, suffix, name, ...)               \
    void lw_vDSP_##name(T *y, vDSP_Length n, int flags)         \
    {                                                           \
        window(type, (window_shape){__VA_ARGS__}, y, n, flags); \
    }
BOTH_TYPES(DEFINE_WINDOW, hann_window, 0, flags &vDSP_HANN_NORM ? ROOT_OF_EIGHT_THIRDS : 1, 0)
BOTH_TYPES(DEFINE_WINDOW, hamm_window, 0.08, 0.92, 0)
BOTH_TYPES(DEFINE_WINDOW, blkman_window, 0, 0.36, 0.64)
