/* Each result is screened against a value in double precision, and MPFR measures any that may be the worst.
 *
 * The floats of an aligned block are evenly spaced, and so close that most functions are a parabola there, to
 * 2^-16 ULP. The screen takes the parabola through three values of libm wherever it also meets libm at the
 * two points where its error peaks, and otherwise halves the block. The circular functions turn too fast for
 * that at large arguments, so SLEEF evaluates them. */
#include "accuracy/every_f32.h"
#include "cpu/plain.h"
#include <math.h>
#include <sleef.h>

#if defined(__AVX512F__)
#define LANES 8
#define SLEEF(name) Sleef_##name##d8_u35
#elif defined(__AVX__)
#define LANES 4
#define SLEEF(name) Sleef_##name##d4_u35
#else
#define LANES 2
#define SLEEF(name) Sleef_##name##d2_u35
#endif
typedef double doubles __attribute__((vector_size(8 * LANES), may_alias));
typedef int64_t masks __attribute__((vector_size(8 * LANES), may_alias));
typedef float floats __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t words __attribute__((vector_size(4 * LANES), may_alias));

enum { BLOCK = 1024, SHORTEST_FIT = 32 };

typedef union block {
    _Alignas(64) float values[BLOCK];
    uint32_t bits[BLOCK];
    uint8_t truths[BLOCK];
} block;

static bool evaluate_circular(double (*function)(double), const float *x, double *y)
{
    if (function != sin && function != cos && function != tan)
        return false;
    for (int i = 0; i < BLOCK; i += LANES) {
        doubles v = __builtin_convertvector(*(const floats *)&x[i], doubles);
        v = function == sin ? SLEEF(sin)(v) : function == cos ? SLEEF(cos)(v) : SLEEF(tan)(v);
        memcpy(y + i, &v, sizeof v);
    }
    return true;
}

/* Far outside the range of f32 only the sign matters, so a function is constant there. */
static double clamped(double y)
{
    return fabs(y) < 0x1p-200 ? copysign(0x1p-200, y) : fabs(y) > 0x1p200 ? copysign(0x1p200, y) : y;
}

static bool fit_parabola(double (*function)(double), int n, const float *x, double *y)
{
    const int at[5] = {0, n / 2, n - 1, n * 21 / 100, n * 79 / 100};
    double f[5];
    int nans = 0;
    for (int i = 0; i < 5; i++) {
        f[i] = clamped(function(x[at[i]]));
        nans += isnan(f[i]) != 0;
    }
    double middle = at[1], slope = (f[1] - f[0]) / middle;
    double curve = ((f[2] - f[1]) / (at[2] - middle) - slope) / at[2];
    double tolerance = 0x1p-40 * fmin(fabs(f[0]), fabs(f[2]));
    bool fits = !signbit(f[0]) == !signbit(f[2]);
    for (int i = 3; i < 5; i++)
        fits &= fabs(f[0] + at[i] * (slope + (at[i] - middle) * curve) - f[i]) <= tolerance;
    if (!fits && nans < 5)
        return false;
    double start = f[0];
    for (int i = 0; i < n; i++)
        y[i] = start + i * (slope + (i - middle) * curve);
    return true;
}

static void evaluate_block(double (*function)(double), const float *x, double *y)
{
    for (int at = 0, n = BLOCK; at < BLOCK; at += n, n = at & -at) {
        while (n >= SHORTEST_FIT && !fit_parabola(function, n, x + at, y + at)) {
            if (n == BLOCK && evaluate_circular(function, x, y))
                return;
            n /= 2;
        }
        for (int i = at; n < SHORTEST_FIT && i < at + n; i++)
            y[i] = function(x[i]);
    }
}

static doubles magnitude_up_to_overflow(doubles x)
{
    doubles magnitude = (doubles)((masks)x & INT64_MAX), limit = (doubles){0} + 0x1p128;
    masks beyond = magnitude > limit;
    return (doubles)((beyond & (masks)limit) | (~beyond & (masks)magnitude));
}

/* Marks the results that may be wrong by more than `threshold`. Returns whether any is. */
static bool screen(const block *results, const double *exact, double threshold, int64_t *suspect)
{
    const int64_t exponent_field = 0x7ff0000000000000;
    masks any = {0};
    for (int i = 0; i < BLOCK; i += LANES) {
        doubles got = __builtin_convertvector(*(const floats *)&results->values[i], doubles);
        masks bits = __builtin_convertvector(*(const words *)&results->bits[i], masks);
        doubles due = *(const doubles *)&exact[i];
        doubles have = magnitude_up_to_overflow(got), want = magnitude_up_to_overflow(due);
        doubles binade = (doubles)(((masks)want + (want > 0)) & exponent_field);
        doubles error = (doubles)((masks)(have - want) & INT64_MAX);
        masks close = (error <= threshold * 0x1p-23 * binade) | (error <= threshold * 0x1p-149);
        masks wrong = ~close | (((masks)got ^ (masks)due) < 0) | ((want == 0x1p128) & (have != 0x1p128));
        masks is_number = want >= 0;
        wrong = (is_number & wrong) | (~is_number & (bits != 0x7fc00000));
        *(masks *)&suspect[i] |= wrong;
        any |= wrong;
    }
    for (int k = 1; k < LANES; k++)
        any[0] |= any[k];
    return any[0] != 0;
}

static bool screen_function(const subject *s, const block *x, const block y[2], double threshold,
                            int64_t *suspect)
{
    bool any = false;
    for (int k = 0; k < s->row->info.output_count; k++) {
        _Alignas(64) double exact[BLOCK];
        evaluate_block(reference_function(s->row->info.op, k)->libm, x->values, exact);
        any |= screen(&y[k], exact, threshold, suspect);
    }
    return any;
}

static bool screen_bits(lw_type type, const block *results, const double *due, int64_t *restrict suspect)
{
    uint32_t any = 0;
    for (int i = 0; i < BLOCK; i++) {
        float rounded = isnan(due[i]) ? NAN : (float)due[i];
        uint32_t bits;
        memcpy(&bits, &rounded, sizeof bits);
        uint32_t got = type == LW_BOOL ? results->truths[i] : results->bits[i];
        uint32_t wrong = got ^ (type == LW_F32 ? bits : (uint32_t)(int32_t)rounded);
        suspect[i] |= wrong;
        any |= wrong;
    }
    return any;
}

static bool screen_exact(const subject *s, const block *x, const block y[2], int64_t *suspect)
{
    _Alignas(64) double due[2][BLOCK];
    exact_f32_results(s->row->info.op, BLOCK, x->values, due[0], due[1]);
    bool any = false;
    for (int k = 0; k < s->row->info.output_count; k++)
        any |= screen_bits(output_type(s, k), &y[k], due[k], suspect);
    return any;
}

void judge_every_f32(const subject *s, uint32_t first, uint32_t last, verdict *v)
{
    block x, y[2];
    _Alignas(64) int64_t suspect[BLOCK] = {0};
    for (uint64_t start = first - first % BLOCK; start <= last && isfinite(v->error); start += BLOCK) {
        for (uint32_t i = 0; i < BLOCK; i++)
            x.bits[i] = (uint32_t)start + i;
        lw_plain_map(s->isa, s->row->info.op, LW_F32, BLOCK, (const void *[3]){&x}, (void *[]){&y[0], &y[1]});
        if (bound_of(s) > 0 ? !screen_function(s, &x, y, screen_threshold(s, v), suspect)
                            : !screen_exact(s, &x, y, suspect))
            continue;
        for (size_t i = 0; i < BLOCK; i++) {
            if (!suspect[i] || x.bits[i] < first || x.bits[i] > last)
                continue;
            trial t = {.in = {x.bits[i]}};
            for (int k = 0; k < s->row->info.output_count; k++)
                t.out[k] = get_element(output_type(s, k), &y[k], i);
            weigh(s, &t, v);
        }
        memset(suspect, 0, sizeof suspect);
    }
    v->count += (uint64_t)last - first + 1;
}
