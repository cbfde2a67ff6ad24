/* The most used functions of Apple's vDSP and vForce, so that code written for Accelerate builds elsewhere.
 * Include this in place of <Accelerate/Accelerate.h>.
 *
 * A result has the bits of the formula above its function as a lanewise program, which are not Apple's.
 * Element i of `a` is a[i * ia], so with a negative stride the pointer is to the highest address. An output
 * is an input exactly, or apart from it. A scalar is read once, before anything is written.
 * Like the plain-pointer functions, these run on the calling thread, with no lock or allocation. They need up
 * to 48 KiB of stack.
 *
 * The symbols start with lw_, so a program may link Accelerate too. */
#ifndef LANEWISE_VDSP_H
#define LANEWISE_VDSP_H

#include <lanewise/lanewise.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef long vDSP_Stride;
typedef unsigned long vDSP_Length;

/* ---- Elementwise ---- */

/* y = a + b, a * b, and hypot(a, b). */
LW_API void lw_vDSP_vadd(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, float *y,
                         vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vaddD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, double *y,
                          vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vmul(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, float *y,
                         vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vmulD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, double *y,
                          vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vdist(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, float *y,
                          vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vdistD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, double *y,
                           vDSP_Stride iy, vDSP_Length n);

/* y = a - b, and a / b. As in Accelerate, b comes first. */
LW_API void lw_vDSP_vsub(const float *b, vDSP_Stride ib, const float *a, vDSP_Stride ia, float *y,
                         vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vsubD(const double *b, vDSP_Stride ib, const double *a, vDSP_Stride ia, double *y,
                          vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vdiv(const float *b, vDSP_Stride ib, const float *a, vDSP_Stride ia, float *y,
                         vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vdivD(const double *b, vDSP_Stride ib, const double *a, vDSP_Stride ia, double *y,
                          vDSP_Stride iy, vDSP_Length n);

/* y = a + *b, a * *b, and a / *b. */
LW_API void lw_vDSP_vsadd(const float *a, vDSP_Stride ia, const float *b, float *y, vDSP_Stride iy,
                          vDSP_Length n);
LW_API void lw_vDSP_vsaddD(const double *a, vDSP_Stride ia, const double *b, double *y, vDSP_Stride iy,
                           vDSP_Length n);
LW_API void lw_vDSP_vsmul(const float *a, vDSP_Stride ia, const float *b, float *y, vDSP_Stride iy,
                          vDSP_Length n);
LW_API void lw_vDSP_vsmulD(const double *a, vDSP_Stride ia, const double *b, double *y, vDSP_Stride iy,
                           vDSP_Length n);
LW_API void lw_vDSP_vsdiv(const float *a, vDSP_Stride ia, const float *b, float *y, vDSP_Stride iy,
                          vDSP_Length n);
LW_API void lw_vDSP_vsdivD(const double *a, vDSP_Stride ia, const double *b, double *y, vDSP_Stride iy,
                           vDSP_Length n);

/* y = *a / b. */
LW_API void lw_vDSP_svdiv(const float *a, const float *b, vDSP_Stride ib, float *y, vDSP_Stride iy,
                          vDSP_Length n);
LW_API void lw_vDSP_svdivD(const double *a, const double *b, vDSP_Stride ib, double *y, vDSP_Stride iy,
                           vDSP_Length n);

/* y = -a, |a|, and a * a. */
LW_API void lw_vDSP_vneg(const float *a, vDSP_Stride ia, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vnegD(const double *a, vDSP_Stride ia, double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vabs(const float *a, vDSP_Stride ia, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vabsD(const double *a, vDSP_Stride ia, double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vsq(const float *a, vDSP_Stride ia, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vsqD(const double *a, vDSP_Stride ia, double *y, vDSP_Stride iy, vDSP_Length n);

/* y = fma(a, b, c), where an operand without a stride is a scalar. */
LW_API void lw_vDSP_vma(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, const float *c,
                        vDSP_Stride ic, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vmaD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, const double *c,
                         vDSP_Stride ic, double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vmsa(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, const float *c,
                         float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vmsaD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, const double *c,
                          double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vsma(const float *a, vDSP_Stride ia, const float *b, const float *c, vDSP_Stride ic,
                         float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vsmaD(const double *a, vDSP_Stride ia, const double *b, const double *c, vDSP_Stride ic,
                          double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vsmsa(const float *a, vDSP_Stride ia, const float *b, const float *c, float *y,
                          vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vsmsaD(const double *a, vDSP_Stride ia, const double *b, const double *c, double *y,
                           vDSP_Stride iy, vDSP_Length n);

/* y = fma(a, b, -c), and fma(a, *b, c * *d). */
LW_API void lw_vDSP_vmsb(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, const float *c,
                         vDSP_Stride ic, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vmsbD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, const double *c,
                          vDSP_Stride ic, double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vsmsma(const float *a, vDSP_Stride ia, const float *b, const float *c, vDSP_Stride ic,
                           const float *d, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vsmsmaD(const double *a, vDSP_Stride ia, const double *b, const double *c, vDSP_Stride ic,
                            const double *d, double *y, vDSP_Stride iy, vDSP_Length n);

/* y = (a + b) * c, (a + b) * *c, and fma(*c, b - a, a). */
LW_API void lw_vDSP_vam(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, const float *c,
                        vDSP_Stride ic, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vamD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, const double *c,
                         vDSP_Stride ic, double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vasm(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, const float *c,
                         float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vasmD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, const double *c,
                          double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vintb(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, const float *c,
                          float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vintbD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, const double *c,
                           double *y, vDSP_Stride iy, vDSP_Length n);

/* y = b <= a ? a : b, and a <= b ? a : b. */
LW_API void lw_vDSP_vmax(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, float *y,
                         vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vmaxD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, double *y,
                          vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vmin(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, float *y,
                         vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vminD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, double *y,
                          vDSP_Stride iy, vDSP_Length n);

/* y = *b <= a ? a : *b, and *b <= a ? a : 0. */
LW_API void lw_vDSP_vthr(const float *a, vDSP_Stride ia, const float *b, float *y, vDSP_Stride iy,
                         vDSP_Length n);
LW_API void lw_vDSP_vthrD(const double *a, vDSP_Stride ia, const double *b, double *y, vDSP_Stride iy,
                          vDSP_Length n);
LW_API void lw_vDSP_vthres(const float *a, vDSP_Stride ia, const float *b, float *y, vDSP_Stride iy,
                           vDSP_Length n);
LW_API void lw_vDSP_vthresD(const double *a, vDSP_Stride ia, const double *b, double *y, vDSP_Stride iy,
                            vDSP_Length n);

/* Raises what is below *low to it, then lowers what is above *high. A NaN stays. */
LW_API void lw_vDSP_vclip(const float *a, vDSP_Stride ia, const float *low, const float *high, float *y,
                          vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vclipD(const double *a, vDSP_Stride ia, const double *low, const double *high, double *y,
                           vDSP_Stride iy, vDSP_Length n);

/* Decibels: y = 20 * log10(a / *b) for an amplitude, and 10 * log10(a / *b) for a power. */
LW_API void lw_vDSP_vdbcon(const float *a, vDSP_Stride ia, const float *b, float *y, vDSP_Stride iy,
                           vDSP_Length n, unsigned is_amplitude);
LW_API void lw_vDSP_vdbconD(const double *a, vDSP_Stride ia, const double *b, double *y, vDSP_Stride iy,
                            vDSP_Length n, unsigned is_amplitude);

/* ---- Statistics ---- */

/* *y = sum(a), sum(|a|), and sum(a * a). */
LW_API void lw_vDSP_sve(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_sveD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);
LW_API void lw_vDSP_svemg(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_svemgD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);
LW_API void lw_vDSP_svesq(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_svesqD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);

/* *y = mean(a), mean(|a|), mean(a * a), and sqrt(mean(a * a)). For n = 0 these are NaN. */
LW_API void lw_vDSP_meanv(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_meanvD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);
LW_API void lw_vDSP_meamgv(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_meamgvD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);
LW_API void lw_vDSP_measqv(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_measqvD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);
LW_API void lw_vDSP_rmsqv(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_rmsqvD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);

/* *y = sum(a * b), and sum((a - b)**2), with each term rounded. */
LW_API void lw_vDSP_dotpr(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, float *y,
                          vDSP_Length n);
LW_API void lw_vDSP_dotprD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, double *y,
                           vDSP_Length n);
LW_API void lw_vDSP_distancesq(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, float *y,
                               vDSP_Length n);
LW_API void lw_vDSP_distancesqD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, double *y,
                                vDSP_Length n);

/* *y is the largest or smallest of a, or of |a|. As Apple defines them, and unlike lw_max_f32, these pass
 * over NaNs. Without any number they give -inf, inf, 0 and inf. */
LW_API void lw_vDSP_maxv(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_maxvD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);
LW_API void lw_vDSP_minv(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_minvD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);
LW_API void lw_vDSP_maxmgv(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_maxmgvD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);
LW_API void lw_vDSP_minmgv(const float *a, vDSP_Stride ia, float *y, vDSP_Length n);
LW_API void lw_vDSP_minmgvD(const double *a, vDSP_Stride ia, double *y, vDSP_Length n);

/* The same, and *offset = i * ia for the first element i with that value, or 0 if there is none. */
LW_API void lw_vDSP_maxvi(const float *a, vDSP_Stride ia, float *y, vDSP_Length *offset, vDSP_Length n);
LW_API void lw_vDSP_maxviD(const double *a, vDSP_Stride ia, double *y, vDSP_Length *offset, vDSP_Length n);
LW_API void lw_vDSP_minvi(const float *a, vDSP_Stride ia, float *y, vDSP_Length *offset, vDSP_Length n);
LW_API void lw_vDSP_minviD(const double *a, vDSP_Stride ia, double *y, vDSP_Length *offset, vDSP_Length n);
LW_API void lw_vDSP_maxmgvi(const float *a, vDSP_Stride ia, float *y, vDSP_Length *offset, vDSP_Length n);
LW_API void lw_vDSP_maxmgviD(const double *a, vDSP_Stride ia, double *y, vDSP_Length *offset, vDSP_Length n);

/* *mean = mean(a), *deviation = sqrt(mean((a - *mean)**2)), and unless y is null,
 * y = (a - *mean) / *deviation. */
LW_API void lw_vDSP_normalize(const float *a, vDSP_Stride ia, float *y, vDSP_Stride iy, float *mean,
                              float *deviation, vDSP_Length n);
LW_API void lw_vDSP_normalizeD(const double *a, vDSP_Stride ia, double *y, vDSP_Stride iy, double *mean,
                               double *deviation, vDSP_Length n);

/* ---- Filling, moving and converting ---- */

/* y = 0, y = *a, and y[i] = fma(i, *b, *a). */
LW_API void lw_vDSP_vclr(float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vclrD(double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vfill(const float *a, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vfillD(const double *a, double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vramp(const float *a, const float *b, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vrampD(const double *a, const double *b, double *y, vDSP_Stride iy, vDSP_Length n);

enum { vDSP_HANN_DENORM = 0, vDSP_HALF_WINDOW = 1, vDSP_HANN_NORM = 2 };

/* Periodic windows. With t = 2 pi i/n, y[i] is 0.5 - 0.5 cos t, 0.54 - 0.46 cos t, and
 * 0.42 - 0.5 cos t + 0.08 cos 2t. vDSP_HALF_WINDOW writes only (n + 1)/2 elements, and vDSP_HANN_NORM scales
 * a Hann window by sqrt(8/3). */
LW_API void lw_vDSP_hann_window(float *y, vDSP_Length n, int flags);
LW_API void lw_vDSP_hann_windowD(double *y, vDSP_Length n, int flags);
LW_API void lw_vDSP_hamm_window(float *y, vDSP_Length n, int flags);
LW_API void lw_vDSP_hamm_windowD(double *y, vDSP_Length n, int flags);
LW_API void lw_vDSP_blkman_window(float *y, vDSP_Length n, int flags);
LW_API void lw_vDSP_blkman_windowD(double *y, vDSP_Length n, int flags);

/* Copies a block of a matrix. A pitch is the distance between rows. */
LW_API void lw_vDSP_mmov(const float *a, float *y, vDSP_Length columns, vDSP_Length rows, vDSP_Length a_pitch,
                         vDSP_Length y_pitch);
LW_API void lw_vDSP_mmovD(const double *a, double *y, vDSP_Length columns, vDSP_Length rows,
                          vDSP_Length a_pitch, vDSP_Length y_pitch);

/* y, of `rows` by `columns`, is the transpose of a, and apart from it. */
LW_API void lw_vDSP_mtrans(const float *a, vDSP_Stride ia, float *y, vDSP_Stride iy, vDSP_Length rows,
                           vDSP_Length columns);
LW_API void lw_vDSP_mtransD(const double *a, vDSP_Stride ia, double *y, vDSP_Stride iy, vDSP_Length rows,
                            vDSP_Length columns);

/* From integers. */
LW_API void lw_vDSP_vflt16(const short *a, vDSP_Stride ia, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vflt16D(const short *a, vDSP_Stride ia, double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vflt32(const int *a, vDSP_Stride ia, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vflt32D(const int *a, vDSP_Stride ia, double *y, vDSP_Stride iy, vDSP_Length n);

/* To integers: vfix truncates, and vfixr rounds to nearest, ties to even. They saturate, and NaN gives 0. */
LW_API void lw_vDSP_vfix16(const float *a, vDSP_Stride ia, short *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vfix16D(const double *a, vDSP_Stride ia, short *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vfixr16(const float *a, vDSP_Stride ia, short *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vfixr16D(const double *a, vDSP_Stride ia, short *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vfix32(const float *a, vDSP_Stride ia, int *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vfix32D(const double *a, vDSP_Stride ia, int *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vfixr32(const float *a, vDSP_Stride ia, int *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vfixr32D(const double *a, vDSP_Stride ia, int *y, vDSP_Stride iy, vDSP_Length n);

/* Between float and double. */
LW_API void lw_vDSP_vspdp(const float *a, vDSP_Stride ia, double *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_vdpsp(const double *a, vDSP_Stride ia, float *y, vDSP_Stride iy, vDSP_Length n);

/* ---- Filters and matrix products, in the chain order ---- */

/* y[i] is the sum of a[i + p] * f[p] for p below `taps`. That is a correlation; for a convolution, give the
 * address of the last tap and a negative stride. y is apart from f. */
LW_API void lw_vDSP_conv(const float *a, vDSP_Stride ia, const float *f, vDSP_Stride f_stride, float *y,
                         vDSP_Stride iy, vDSP_Length n, vDSP_Length taps);
LW_API void lw_vDSP_convD(const double *a, vDSP_Stride ia, const double *f, vDSP_Stride f_stride, double *y,
                          vDSP_Stride iy, vDSP_Length n, vDSP_Length taps);

/* y[i] is the sum of a[i * hop + p] * f[p]. */
LW_API void lw_vDSP_desamp(const float *a, vDSP_Stride hop, const float *f, float *y, vDSP_Length n,
                           vDSP_Length taps);
LW_API void lw_vDSP_desampD(const double *a, vDSP_Stride hop, const double *f, double *y, vDSP_Length n,
                            vDSP_Length taps);

/* y = a @ b, for row-major matrices. a is `rows` by `terms`, and y is apart from a and b. */
LW_API void lw_vDSP_mmul(const float *a, vDSP_Stride ia, const float *b, vDSP_Stride ib, float *y,
                         vDSP_Stride iy, vDSP_Length rows, vDSP_Length columns, vDSP_Length terms);
LW_API void lw_vDSP_mmulD(const double *a, vDSP_Stride ia, const double *b, vDSP_Stride ib, double *y,
                          vDSP_Stride iy, vDSP_Length rows, vDSP_Length columns, vDSP_Length terms);

/* ---- Complex vectors ---- */

typedef struct DSPComplex {
    float real, imag;
} DSPComplex;
typedef struct DSPDoubleComplex {
    double real, imag;
} DSPDoubleComplex;
typedef struct DSPSplitComplex {
    float *realp, *imagp;
} DSPSplitComplex;
typedef struct DSPDoubleSplitComplex {
    double *realp, *imagp;
} DSPDoubleSplitComplex;

/* Between interleaved and split vectors, which are apart. The stride of the interleaved one counts parts, so
 * 2 is contiguous. */
LW_API void lw_vDSP_ctoz(const DSPComplex *a, vDSP_Stride ia, const DSPSplitComplex *y, vDSP_Stride iy,
                         vDSP_Length n);
LW_API void lw_vDSP_ctozD(const DSPDoubleComplex *a, vDSP_Stride ia, const DSPDoubleSplitComplex *y,
                          vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_ztoc(const DSPSplitComplex *a, vDSP_Stride ia, DSPComplex *y, vDSP_Stride iy,
                         vDSP_Length n);
LW_API void lw_vDSP_ztocD(const DSPDoubleSplitComplex *a, vDSP_Stride ia, DSPDoubleComplex *y, vDSP_Stride iy,
                          vDSP_Length n);

/* y = fma(re, re, im * im), hypot(re, im), and atan2(im, re). */
LW_API void lw_vDSP_zvmags(const DSPSplitComplex *a, vDSP_Stride ia, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_zvmagsD(const DSPDoubleSplitComplex *a, vDSP_Stride ia, double *y, vDSP_Stride iy,
                            vDSP_Length n);
LW_API void lw_vDSP_zvabs(const DSPSplitComplex *a, vDSP_Stride ia, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_zvabsD(const DSPDoubleSplitComplex *a, vDSP_Stride ia, double *y, vDSP_Stride iy,
                           vDSP_Length n);
LW_API void lw_vDSP_zvphas(const DSPSplitComplex *a, vDSP_Stride ia, float *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_zvphasD(const DSPDoubleSplitComplex *a, vDSP_Stride ia, double *y, vDSP_Stride iy,
                            vDSP_Length n);

/* y = a + b, a * b, and a * b + c. With a sign of -1, zvmul takes conj(a). */
LW_API void lw_vDSP_zvadd(const DSPSplitComplex *a, vDSP_Stride ia, const DSPSplitComplex *b, vDSP_Stride ib,
                          const DSPSplitComplex *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_zvaddD(const DSPDoubleSplitComplex *a, vDSP_Stride ia, const DSPDoubleSplitComplex *b,
                           vDSP_Stride ib, const DSPDoubleSplitComplex *y, vDSP_Stride iy, vDSP_Length n);
LW_API void lw_vDSP_zvmul(const DSPSplitComplex *a, vDSP_Stride ia, const DSPSplitComplex *b, vDSP_Stride ib,
                          const DSPSplitComplex *y, vDSP_Stride iy, vDSP_Length n, int sign);
LW_API void lw_vDSP_zvmulD(const DSPDoubleSplitComplex *a, vDSP_Stride ia, const DSPDoubleSplitComplex *b,
                           vDSP_Stride ib, const DSPDoubleSplitComplex *y, vDSP_Stride iy, vDSP_Length n,
                           int sign);
LW_API void lw_vDSP_zvma(const DSPSplitComplex *a, vDSP_Stride ia, const DSPSplitComplex *b, vDSP_Stride ib,
                         const DSPSplitComplex *c, vDSP_Stride ic, const DSPSplitComplex *y, vDSP_Stride iy,
                         vDSP_Length n);
LW_API void lw_vDSP_zvmaD(const DSPDoubleSplitComplex *a, vDSP_Stride ia, const DSPDoubleSplitComplex *b,
                          vDSP_Stride ib, const DSPDoubleSplitComplex *c, vDSP_Stride ic,
                          const DSPDoubleSplitComplex *y, vDSP_Stride iy, vDSP_Length n);

/* ---- Transforms ----
 *
 * Complex transforms are not scaled, so there and back multiplies by n.
 *
 * A real row of n values is a split vector of n/2, with the even elements in realp and the odd ones in imagp.
 * Its spectrum is n/2 complex values, with the real element n/2 in imagp[0]. The forward transform is scaled
 * by 2 and the inverse not at all, so there and back multiplies by 2n.
 *
 * Only creating a setup allocates; it gives null on failure. Threads may share a setup, and beyond four for
 * each processor they wait their turn. Destroying a null setup does nothing. A call with a setup that does
 * not fit it writes nothing. Any failure leaves its cause in lw_last_error(). */

typedef int FFTDirection;
typedef int FFTRadix;
typedef struct OpaqueFFTSetup *FFTSetup;
typedef struct OpaqueFFTSetupD *FFTSetupD;
enum { kFFTDirection_Forward = 1, kFFTDirection_Inverse = -1, FFT_FORWARD = 1, FFT_INVERSE = -1 };
enum { kFFTRadix2 = 0, kFFTRadix3 = 1, kFFTRadix5 = 2, FFT_RADIX2 = 0, FFT_RADIX3 = 1, FFT_RADIX5 = 2 };

/* For every length up to 2^log2n, at most 2^30. The radix is ignored. */
LW_API FFTSetup lw_vDSP_create_fftsetup(vDSP_Length log2n, FFTRadix radix);
LW_API FFTSetupD lw_vDSP_create_fftsetupD(vDSP_Length log2n, FFTRadix radix);
LW_API void lw_vDSP_destroy_fftsetup(FFTSetup setup);
LW_API void lw_vDSP_destroy_fftsetupD(FFTSetupD setup);

/* Of 2^log2n values: complex ones, or for the names with an r, real ones, of which there are at least 2. */
LW_API void lw_vDSP_fft_zip(FFTSetup setup, const DSPSplitComplex *y, vDSP_Stride iy, vDSP_Length log2n,
                            FFTDirection direction);
LW_API void lw_vDSP_fft_zipD(FFTSetupD setup, const DSPDoubleSplitComplex *y, vDSP_Stride iy,
                             vDSP_Length log2n, FFTDirection direction);
LW_API void lw_vDSP_fft_zrip(FFTSetup setup, const DSPSplitComplex *y, vDSP_Stride iy, vDSP_Length log2n,
                             FFTDirection direction);
LW_API void lw_vDSP_fft_zripD(FFTSetupD setup, const DSPDoubleSplitComplex *y, vDSP_Stride iy,
                              vDSP_Length log2n, FFTDirection direction);
LW_API void lw_vDSP_fft_zop(FFTSetup setup, const DSPSplitComplex *a, vDSP_Stride ia,
                            const DSPSplitComplex *y, vDSP_Stride iy, vDSP_Length log2n,
                            FFTDirection direction);
LW_API void lw_vDSP_fft_zopD(FFTSetupD setup, const DSPDoubleSplitComplex *a, vDSP_Stride ia,
                             const DSPDoubleSplitComplex *y, vDSP_Stride iy, vDSP_Length log2n,
                             FFTDirection direction);
LW_API void lw_vDSP_fft_zrop(FFTSetup setup, const DSPSplitComplex *a, vDSP_Stride ia,
                             const DSPSplitComplex *y, vDSP_Stride iy, vDSP_Length log2n,
                             FFTDirection direction);
LW_API void lw_vDSP_fft_zropD(FFTSetupD setup, const DSPDoubleSplitComplex *a, vDSP_Stride ia,
                              const DSPDoubleSplitComplex *y, vDSP_Stride iy, vDSP_Length log2n,
                              FFTDirection direction);

typedef int vDSP_DFT_Direction;
typedef int vDSP_DCT_Type;
typedef struct vDSP_DFT_SetupStruct *vDSP_DFT_Setup;
typedef struct vDSP_DFT_SetupStructD *vDSP_DFT_SetupD;
enum { vDSP_DFT_FORWARD = 1, vDSP_DFT_INVERSE = -1 };
enum { vDSP_DCT_II = 2, vDSP_DCT_III = 3, vDSP_DCT_IV = 4 };

/* For any one length up to 2^30 of complex values, or any even one of real values. `previous` is ignored. */
LW_API vDSP_DFT_Setup lw_vDSP_DFT_zop_CreateSetup(vDSP_DFT_Setup previous, vDSP_Length length,
                                                  vDSP_DFT_Direction direction);
LW_API vDSP_DFT_SetupD lw_vDSP_DFT_zop_CreateSetupD(vDSP_DFT_SetupD previous, vDSP_Length length,
                                                    vDSP_DFT_Direction direction);
LW_API vDSP_DFT_Setup lw_vDSP_DFT_zrop_CreateSetup(vDSP_DFT_Setup previous, vDSP_Length length,
                                                   vDSP_DFT_Direction direction);
LW_API vDSP_DFT_SetupD lw_vDSP_DFT_zrop_CreateSetupD(vDSP_DFT_SetupD previous, vDSP_Length length,
                                                     vDSP_DFT_Direction direction);
LW_API void lw_vDSP_DFT_Execute(const struct vDSP_DFT_SetupStruct *setup, const float *re, const float *im,
                                float *y_re, float *y_im);
LW_API void lw_vDSP_DFT_ExecuteD(const struct vDSP_DFT_SetupStructD *setup, const double *re,
                                 const double *im, double *y_re, double *y_im);
LW_API void lw_vDSP_DFT_DestroySetup(vDSP_DFT_Setup setup);
LW_API void lw_vDSP_DFT_DestroySetupD(vDSP_DFT_SetupD setup);

/* Cosine transforms of any even length n, with a setup that vDSP_DFT_DestroySetup frees. y[k] is the sum
 * of x[j] cos(pi t/n), where t is k(j + 1/2), (k + 1/2)j or (k + 1/2)(j + 1/2) for type II, III or IV.
 * Type III halves x[0]. */
LW_API vDSP_DFT_Setup lw_vDSP_DCT_CreateSetup(vDSP_DFT_Setup previous, vDSP_Length length,
                                              vDSP_DCT_Type kind);
LW_API void lw_vDSP_DCT_Execute(const struct vDSP_DFT_SetupStruct *setup, const float *x, float *y);

/* ---- vForce ---- */

/* y = f(x) on *n contiguous elements, or on none if *n is negative. The output comes first. */
LW_API void lw_vvexpf(float *y, const float *x, const int *n);
LW_API void lw_vvexp(double *y, const double *x, const int *n);
LW_API void lw_vvlogf(float *y, const float *x, const int *n);
LW_API void lw_vvlog(double *y, const double *x, const int *n);
LW_API void lw_vvlog2f(float *y, const float *x, const int *n);
LW_API void lw_vvlog2(double *y, const double *x, const int *n);
LW_API void lw_vvlog10f(float *y, const float *x, const int *n);
LW_API void lw_vvlog10(double *y, const double *x, const int *n);
LW_API void lw_vvsinf(float *y, const float *x, const int *n);
LW_API void lw_vvsin(double *y, const double *x, const int *n);
LW_API void lw_vvcosf(float *y, const float *x, const int *n);
LW_API void lw_vvcos(double *y, const double *x, const int *n);
LW_API void lw_vvtanhf(float *y, const float *x, const int *n);
LW_API void lw_vvtanh(double *y, const double *x, const int *n);
LW_API void lw_vvsqrtf(float *y, const float *x, const int *n);
LW_API void lw_vvsqrt(double *y, const double *x, const int *n);
LW_API void lw_vvrsqrtf(float *y, const float *x, const int *n);
LW_API void lw_vvrsqrt(double *y, const double *x, const int *n);

/* ---- Apple's names ---- */

#define vDSP_vadd lw_vDSP_vadd
#define vDSP_vaddD lw_vDSP_vaddD
#define vDSP_vmul lw_vDSP_vmul
#define vDSP_vmulD lw_vDSP_vmulD
#define vDSP_vdist lw_vDSP_vdist
#define vDSP_vdistD lw_vDSP_vdistD
#define vDSP_vsub lw_vDSP_vsub
#define vDSP_vsubD lw_vDSP_vsubD
#define vDSP_vdiv lw_vDSP_vdiv
#define vDSP_vdivD lw_vDSP_vdivD
#define vDSP_vsadd lw_vDSP_vsadd
#define vDSP_vsaddD lw_vDSP_vsaddD
#define vDSP_vsmul lw_vDSP_vsmul
#define vDSP_vsmulD lw_vDSP_vsmulD
#define vDSP_vsdiv lw_vDSP_vsdiv
#define vDSP_vsdivD lw_vDSP_vsdivD
#define vDSP_svdiv lw_vDSP_svdiv
#define vDSP_svdivD lw_vDSP_svdivD
#define vDSP_vneg lw_vDSP_vneg
#define vDSP_vnegD lw_vDSP_vnegD
#define vDSP_vabs lw_vDSP_vabs
#define vDSP_vabsD lw_vDSP_vabsD
#define vDSP_vsq lw_vDSP_vsq
#define vDSP_vsqD lw_vDSP_vsqD
#define vDSP_vma lw_vDSP_vma
#define vDSP_vmaD lw_vDSP_vmaD
#define vDSP_vmsa lw_vDSP_vmsa
#define vDSP_vmsaD lw_vDSP_vmsaD
#define vDSP_vsma lw_vDSP_vsma
#define vDSP_vsmaD lw_vDSP_vsmaD
#define vDSP_vsmsa lw_vDSP_vsmsa
#define vDSP_vsmsaD lw_vDSP_vsmsaD
#define vDSP_vmsb lw_vDSP_vmsb
#define vDSP_vmsbD lw_vDSP_vmsbD
#define vDSP_vsmsma lw_vDSP_vsmsma
#define vDSP_vsmsmaD lw_vDSP_vsmsmaD
#define vDSP_vam lw_vDSP_vam
#define vDSP_vamD lw_vDSP_vamD
#define vDSP_vasm lw_vDSP_vasm
#define vDSP_vasmD lw_vDSP_vasmD
#define vDSP_vintb lw_vDSP_vintb
#define vDSP_vintbD lw_vDSP_vintbD
#define vDSP_vmax lw_vDSP_vmax
#define vDSP_vmaxD lw_vDSP_vmaxD
#define vDSP_vmin lw_vDSP_vmin
#define vDSP_vminD lw_vDSP_vminD
#define vDSP_vthr lw_vDSP_vthr
#define vDSP_vthrD lw_vDSP_vthrD
#define vDSP_vthres lw_vDSP_vthres
#define vDSP_vthresD lw_vDSP_vthresD
#define vDSP_vclip lw_vDSP_vclip
#define vDSP_vclipD lw_vDSP_vclipD
#define vDSP_vdbcon lw_vDSP_vdbcon
#define vDSP_vdbconD lw_vDSP_vdbconD
#define vDSP_sve lw_vDSP_sve
#define vDSP_sveD lw_vDSP_sveD
#define vDSP_svemg lw_vDSP_svemg
#define vDSP_svemgD lw_vDSP_svemgD
#define vDSP_svesq lw_vDSP_svesq
#define vDSP_svesqD lw_vDSP_svesqD
#define vDSP_meanv lw_vDSP_meanv
#define vDSP_meanvD lw_vDSP_meanvD
#define vDSP_meamgv lw_vDSP_meamgv
#define vDSP_meamgvD lw_vDSP_meamgvD
#define vDSP_measqv lw_vDSP_measqv
#define vDSP_measqvD lw_vDSP_measqvD
#define vDSP_rmsqv lw_vDSP_rmsqv
#define vDSP_rmsqvD lw_vDSP_rmsqvD
#define vDSP_dotpr lw_vDSP_dotpr
#define vDSP_dotprD lw_vDSP_dotprD
#define vDSP_distancesq lw_vDSP_distancesq
#define vDSP_distancesqD lw_vDSP_distancesqD
#define vDSP_maxv lw_vDSP_maxv
#define vDSP_maxvD lw_vDSP_maxvD
#define vDSP_minv lw_vDSP_minv
#define vDSP_minvD lw_vDSP_minvD
#define vDSP_maxmgv lw_vDSP_maxmgv
#define vDSP_maxmgvD lw_vDSP_maxmgvD
#define vDSP_minmgv lw_vDSP_minmgv
#define vDSP_minmgvD lw_vDSP_minmgvD
#define vDSP_maxvi lw_vDSP_maxvi
#define vDSP_maxviD lw_vDSP_maxviD
#define vDSP_minvi lw_vDSP_minvi
#define vDSP_minviD lw_vDSP_minviD
#define vDSP_maxmgvi lw_vDSP_maxmgvi
#define vDSP_maxmgviD lw_vDSP_maxmgviD
#define vDSP_normalize lw_vDSP_normalize
#define vDSP_normalizeD lw_vDSP_normalizeD
#define vDSP_vclr lw_vDSP_vclr
#define vDSP_vclrD lw_vDSP_vclrD
#define vDSP_vfill lw_vDSP_vfill
#define vDSP_vfillD lw_vDSP_vfillD
#define vDSP_vramp lw_vDSP_vramp
#define vDSP_vrampD lw_vDSP_vrampD
#define vDSP_hann_window lw_vDSP_hann_window
#define vDSP_hann_windowD lw_vDSP_hann_windowD
#define vDSP_hamm_window lw_vDSP_hamm_window
#define vDSP_hamm_windowD lw_vDSP_hamm_windowD
#define vDSP_blkman_window lw_vDSP_blkman_window
#define vDSP_blkman_windowD lw_vDSP_blkman_windowD
#define vDSP_mmov lw_vDSP_mmov
#define vDSP_mmovD lw_vDSP_mmovD
#define vDSP_mtrans lw_vDSP_mtrans
#define vDSP_mtransD lw_vDSP_mtransD
#define vDSP_vflt16 lw_vDSP_vflt16
#define vDSP_vflt16D lw_vDSP_vflt16D
#define vDSP_vflt32 lw_vDSP_vflt32
#define vDSP_vflt32D lw_vDSP_vflt32D
#define vDSP_vfix16 lw_vDSP_vfix16
#define vDSP_vfix16D lw_vDSP_vfix16D
#define vDSP_vfixr16 lw_vDSP_vfixr16
#define vDSP_vfixr16D lw_vDSP_vfixr16D
#define vDSP_vfix32 lw_vDSP_vfix32
#define vDSP_vfix32D lw_vDSP_vfix32D
#define vDSP_vfixr32 lw_vDSP_vfixr32
#define vDSP_vfixr32D lw_vDSP_vfixr32D
#define vDSP_vspdp lw_vDSP_vspdp
#define vDSP_vdpsp lw_vDSP_vdpsp
#define vDSP_conv lw_vDSP_conv
#define vDSP_convD lw_vDSP_convD
#define vDSP_desamp lw_vDSP_desamp
#define vDSP_desampD lw_vDSP_desampD
#define vDSP_mmul lw_vDSP_mmul
#define vDSP_mmulD lw_vDSP_mmulD
#define vDSP_ctoz lw_vDSP_ctoz
#define vDSP_ctozD lw_vDSP_ctozD
#define vDSP_ztoc lw_vDSP_ztoc
#define vDSP_ztocD lw_vDSP_ztocD
#define vDSP_zvmags lw_vDSP_zvmags
#define vDSP_zvmagsD lw_vDSP_zvmagsD
#define vDSP_zvabs lw_vDSP_zvabs
#define vDSP_zvabsD lw_vDSP_zvabsD
#define vDSP_zvphas lw_vDSP_zvphas
#define vDSP_zvphasD lw_vDSP_zvphasD
#define vDSP_zvadd lw_vDSP_zvadd
#define vDSP_zvaddD lw_vDSP_zvaddD
#define vDSP_zvmul lw_vDSP_zvmul
#define vDSP_zvmulD lw_vDSP_zvmulD
#define vDSP_zvma lw_vDSP_zvma
#define vDSP_zvmaD lw_vDSP_zvmaD
#define vDSP_create_fftsetup lw_vDSP_create_fftsetup
#define vDSP_create_fftsetupD lw_vDSP_create_fftsetupD
#define vDSP_destroy_fftsetup lw_vDSP_destroy_fftsetup
#define vDSP_destroy_fftsetupD lw_vDSP_destroy_fftsetupD
#define vDSP_fft_zip lw_vDSP_fft_zip
#define vDSP_fft_zipD lw_vDSP_fft_zipD
#define vDSP_fft_zrip lw_vDSP_fft_zrip
#define vDSP_fft_zripD lw_vDSP_fft_zripD
#define vDSP_fft_zop lw_vDSP_fft_zop
#define vDSP_fft_zopD lw_vDSP_fft_zopD
#define vDSP_fft_zrop lw_vDSP_fft_zrop
#define vDSP_fft_zropD lw_vDSP_fft_zropD
#define vDSP_DFT_zop_CreateSetup lw_vDSP_DFT_zop_CreateSetup
#define vDSP_DFT_zop_CreateSetupD lw_vDSP_DFT_zop_CreateSetupD
#define vDSP_DFT_zrop_CreateSetup lw_vDSP_DFT_zrop_CreateSetup
#define vDSP_DFT_zrop_CreateSetupD lw_vDSP_DFT_zrop_CreateSetupD
#define vDSP_DFT_Execute lw_vDSP_DFT_Execute
#define vDSP_DFT_ExecuteD lw_vDSP_DFT_ExecuteD
#define vDSP_DFT_DestroySetup lw_vDSP_DFT_DestroySetup
#define vDSP_DFT_DestroySetupD lw_vDSP_DFT_DestroySetupD
#define vDSP_DCT_CreateSetup lw_vDSP_DCT_CreateSetup
#define vDSP_DCT_Execute lw_vDSP_DCT_Execute
#define vvexpf lw_vvexpf
#define vvexp lw_vvexp
#define vvlogf lw_vvlogf
#define vvlog lw_vvlog
#define vvlog2f lw_vvlog2f
#define vvlog2 lw_vvlog2
#define vvlog10f lw_vvlog10f
#define vvlog10 lw_vvlog10
#define vvsinf lw_vvsinf
#define vvsin lw_vvsin
#define vvcosf lw_vvcosf
#define vvcos lw_vvcos
#define vvtanhf lw_vvtanhf
#define vvtanh lw_vvtanh
#define vvsqrtf lw_vvsqrtf
#define vvsqrt lw_vvsqrt
#define vvrsqrtf lw_vvrsqrtf
#define vvrsqrt lw_vvrsqrt

#ifdef __cplusplus
}
#endif
#endif
