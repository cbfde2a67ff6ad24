#include "executor/compiled.h"
#include <math.h>

static void heat_row(size_t n, const double *restrict above, const double *restrict row,
                     const double *restrict below, double *restrict y)
{
    for (size_t j = 1; j < n - 1; j++)
        y[j - 1] = row[j] + 0.2 * (above[j] + below[j] + row[j - 1] + row[j + 1] - 4 * row[j]);
}

void heat_stencil(size_t n, void *const *arrays)
{
    const double *u = arrays[0];
    for (size_t i = 1; i < n - 1; i++)
        heat_row(n, u + (i - 1) * n, u + i * n, u + (i + 1) * n, (double *)arrays[1] + (i - 1) * (n - 2));
}

static inline float choose(int condition, float a, float b) { return condition ? a : b; }

#define CHAIN(name, ...)                                                                  \
    static void name##_loop(size_t n, const float *restrict as, const float *restrict bs, \
                            const float *restrict cs, float *restrict y)                  \
    {                                                                                     \
        for (size_t i = 0; i < n; i++) {                                                  \
            float a = as[i], b = bs[i], c = cs[i];                                        \
            __VA_ARGS__                                                                   \
        }                                                                                 \
    }                                                                                     \
    void name(size_t n, void *const *arrays) { name##_loop(n, arrays[0], arrays[1], arrays[2], arrays[3]); }

CHAIN(chain_of_5, y[i] = (a * b + c) * 0.5f - a * c;)
CHAIN(chain_of_12, float d = a * b - c; float e = choose(d > 0, d, 0.1f * d);
      y[i] = (e * e + a) * (b - 0.5f) + 2 * c - e;)
CHAIN(chain_of_30, float p = ((((0.1f * a + 0.2f) * a - 0.3f) * a + 0.4f) * a - 0.5f) * a + 0.6f;
      float q = choose(b > c, b - c, c * 0.25f); float r = (p + q) * (p - q) + a * b;
      float s = choose(r < 1, (r * r), 2 * r - 1); y[i] = s * 0.5f + q * c - p * b + 3;)

enum { MOST_BODIES = 1024 };

/* Vectorized over the bodies that are pulled, which needs no reordered sum. */
static void pull(size_t n, const float *restrict x, const float *restrict y, const float *restrict z,
                 const float *restrict m, float *restrict ax, float *restrict ay, float *restrict az)
{
    for (size_t i = 0; i < n; i++)
        ax[i] = ay[i] = az[i] = 0;
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++) {
            float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
            float r = dx * dx + dy * dy + dz * dz + 0.01f, w = m[j] / (r * sqrtf(r));
            ax[i] += dx * w;
            ay[i] += dy * w;
            az[i] += dz * w;
        }
}

void bodies_in_columns(size_t n, void *const *arrays)
{
    pull(n, arrays[0], arrays[1], arrays[2], arrays[3], arrays[4], arrays[5], arrays[6]);
}

/* Copying to columns and back costs next to nothing. */
void bodies_in_rows(size_t n, void *const *arrays)
{
    float p[3][MOST_BODIES] = {{0}}, a[3][MOST_BODIES];
    for (size_t i = 0; i < 3 * n; i++)
        p[i % 3][i / 3] = ((const float *)arrays[0])[i];
    pull(n, p[0], p[1], p[2], arrays[1], a[0], a[1], a[2]);
    for (size_t i = 0; i < 3 * n; i++)
        ((float *)arrays[2])[i] = a[i % 3][i / 3];
}

/* Eight vectors of sums stay in registers, and the count of taps is known. `n` is a multiple of SUMS. */
static inline void filter(size_t n, size_t taps, const float *restrict x, const float *restrict h,
                          float *restrict y)
{
    enum { SUMS = 8 * __BIGGEST_ALIGNMENT__ / sizeof(float) };
    for (size_t i = 0; i < n; i += SUMS) {
        float sums[SUMS] = {0};
#pragma GCC unroll 1
        for (size_t k = 0; k < taps; k++)
            for (size_t j = 0; j < SUMS; j++)
                sums[j] = fmaf(h[k], x[i + j + taps - 1 - k], sums[j]);
        for (size_t j = 0; j < SUMS; j++)
            y[i + j] = sums[j];
    }
}

#define FILTER(taps) \
    void filter_of_##taps(size_t n, void *const *arrays) { filter(n, taps, arrays[0], arrays[1], arrays[2]); }
FILTER(8)
FILTER(16)
FILTER(32)
FILTER(64)
FILTER(128)
FILTER(256)

void add_floats(size_t n, const float *restrict a, const float *restrict b, float *restrict y)
{
    for (size_t i = 0; i < n; i++)
        y[i] = a[i] + b[i];
}

#ifdef __x86_64__
/* As -ffast-math declares it, so that the loop calls libmvec. */
#pragma omp declare simd notinbranch
float expf(float); // NOLINT(readability-redundant-declaration,readability-named-parameter)
#endif

void exp_of_floats(size_t n, const float *restrict x, float *restrict y)
{
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        y[i] = expf(x[i]);
}

void audio_gain(size_t n, void *const *arrays)
{
    const float *restrict x = arrays[0];
    float *restrict y = arrays[1];
    for (size_t i = 0; i < n; i++)
        y[i] = x[i] * 0.7f;
}

void audio_rms(size_t n, void *const *arrays)
{
    const float *x = arrays[0];
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += x[i] * x[i];
    *(float *)arrays[1] = sqrtf(sum / (float)n);
}

void audio_peak(size_t n, void *const *arrays)
{
    const float *x = arrays[0];
    float peak = 0;
#pragma omp simd reduction(max : peak)
    for (size_t i = 0; i < n; i++)
        peak = fabsf(x[i]) > peak ? fabsf(x[i]) : peak;
    *(float *)arrays[1] = peak;
}
