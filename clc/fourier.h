/* All the arithmetic of Fourier transforms, in the lane vocabulary. docs/internals/transform-method.md says
 * how it is put together. Every rounding here shows in the results.
 *
 * A complex value x is the two variables x_re and x_im, since SVE has no structs of vectors. */
#pragma once

#define LW_COMPLEX(x) vfloat x##_re, vfloat x##_im
#define LW_COMPLEX_OUT(x) vfloat *x##_re, vfloat *x##_im
#define LW_PARTS(x) x##_re, x##_im
#define LW_PARTS_AT(x) &x##_re, &x##_im
#define LW_PARTS_IN(x) *x##_re, *x##_im
#define LW_LITERAL(digits) v_splat(LW_BY_SIZE(digits##f, digits))

/* X(t) for each leg of a butterfly but the first, and the call of that on the values x0, x1 and so on. */
#define LW_LATER_LEGS_2(X) X(1)
#define LW_LATER_LEGS_3(X) X(1) X(2)
#define LW_LATER_LEGS_4(X) X(1) X(2) X(3)
#define LW_LATER_LEGS_5(X) LW_LATER_LEGS_4(X) X(4)
#define LW_LATER_LEGS_7(X) LW_LATER_LEGS_5(X) X(5) X(6)
#define LW_LATER_LEGS_8(X) LW_LATER_LEGS_7(X) X(7)
#define LW_LEGS(radix, X) X(0) LW_LATER_LEGS_##radix(X)
#define LW_LEG_ARGUMENT(t) , LW_PARTS_AT(x##t)
#define LW_BUTTERFLY(radix) lw_butterfly_##radix(LW_PARTS_AT(x0) LW_LATER_LEGS_##radix(LW_LEG_ARGUMENT))
#define LW_EACH_RADIX(X) X(2) X(3) X(4) X(5) X(7) X(8)

/* x *= w */
LW_INLINE void lw_twiddle(LW_COMPLEX_OUT(x), LW_COMPLEX(w))
{
    vfloat re = v_fms(*x_re, w_re, v_mul(*x_im, w_im));
    *x_im = v_fma(*x_re, w_im, v_mul(*x_im, w_re));
    *x_re = re;
}

/* a, b = a + b, a - b */
LW_INLINE void lw_butterfly_2(LW_COMPLEX_OUT(a), LW_COMPLEX_OUT(b))
{
    vfloat re = v_sub(*a_re, *b_re), im = v_sub(*a_im, *b_im);
    *a_re = v_add(*a_re, *b_re);
    *a_im = v_add(*a_im, *b_im);
    *b_re = re;
    *b_im = im;
}

/* low, high = a - ib, a + ib */
LW_INLINE void lw_cross(LW_COMPLEX(a), LW_COMPLEX(b), LW_COMPLEX_OUT(low), LW_COMPLEX_OUT(high))
{
    *low_re = v_add(a_re, b_im);
    *low_im = v_sub(a_im, b_re);
    *high_re = v_sub(a_re, b_im);
    *high_im = v_add(a_im, b_re);
}

/* low, high = a - icb, a + icb */
LW_INLINE void lw_scaled_cross(LW_COMPLEX(a), vfloat c, LW_COMPLEX(b), LW_COMPLEX_OUT(low),
                               LW_COMPLEX_OUT(high))
{
    *low_re = v_fma(c, b_im, a_re);
    *low_im = v_fnma(c, b_re, a_im);
    *high_re = v_fnma(c, b_im, a_re);
    *high_im = v_fma(c, b_re, a_im);
}

/* total += c * x */
LW_INLINE void lw_add_scaled(LW_COMPLEX_OUT(total), vfloat c, LW_COMPLEX(x))
{
    *total_re = v_fma(c, x_re, *total_re);
    *total_im = v_fma(c, x_im, *total_im);
}

/* ---- Powers of two ---- */

LW_INLINE void lw_butterfly_4(LW_COMPLEX_OUT(x0), LW_COMPLEX_OUT(x1), LW_COMPLEX_OUT(x2), LW_COMPLEX_OUT(x3))
{
    lw_butterfly_2(LW_PARTS(x0), LW_PARTS(x2));
    lw_butterfly_2(LW_PARTS(x1), LW_PARTS(x3));
    lw_butterfly_2(LW_PARTS(x0), LW_PARTS(x1));
    vfloat re = *x1_re, im = *x1_im;
    lw_cross(LW_PARTS_IN(x2), LW_PARTS_IN(x3), LW_PARTS(x1), LW_PARTS(x3));
    *x2_re = re;
    *x2_im = im;
}

/* Joins the transforms of the even legs and of the odd. An eighth root of unity is (1 +- i) * sqrt(1/2). */
LW_INLINE void lw_butterfly_8(LW_COMPLEX_OUT(x0), LW_COMPLEX_OUT(x1), LW_COMPLEX_OUT(x2), LW_COMPLEX_OUT(x3),
                              LW_COMPLEX_OUT(x4), LW_COMPLEX_OUT(x5), LW_COMPLEX_OUT(x6), LW_COMPLEX_OUT(x7))
{
    const vfloat root = LW_LITERAL(0.70710678118654752440);
    lw_butterfly_4(LW_PARTS(x0), LW_PARTS(x2), LW_PARTS(x4), LW_PARTS(x6));
    lw_butterfly_4(LW_PARTS(x1), LW_PARTS(x3), LW_PARTS(x5), LW_PARTS(x7));
    vfloat even1_re = *x2_re, even1_im = *x2_im, even3_re = *x6_re, even3_im = *x6_im;
    vfloat odd1_re = v_sub(*x3_re, *x3_im), odd1_im = v_add(*x3_re, *x3_im);
    vfloat odd3_re = v_add(*x7_re, *x7_im), odd3_im = v_sub(*x7_im, *x7_re);
    lw_cross(LW_PARTS_IN(x4), LW_PARTS_IN(x5), LW_PARTS(x2), LW_PARTS(x6));
    *x4_re = *x1_re;
    *x4_im = *x1_im;
    lw_butterfly_2(LW_PARTS(x0), LW_PARTS(x4));
    lw_scaled_cross(LW_PARTS(even1), root, LW_PARTS(odd1), LW_PARTS(x1), LW_PARTS(x5));
    lw_scaled_cross(LW_PARTS(even3), root, LW_PARTS(odd3), LW_PARTS(x3), LW_PARTS(x7));
}

/* ---- Odd primes ----
 *
 * Legs t and p - t become their sum and their difference. Outputs q and p - q are then the lw_cross of leg 0
 * plus the sums times cos(2 pi qt/p), and of the differences times sin(2 pi qt/p). */

LW_INLINE void lw_butterfly_3(LW_COMPLEX_OUT(x0), LW_COMPLEX_OUT(x1), LW_COMPLEX_OUT(x2))
{
    lw_butterfly_2(LW_PARTS(x1), LW_PARTS(x2));
    vfloat even_re = *x0_re, even_im = *x0_im;
    lw_add_scaled(LW_PARTS_AT(even), v_splat(-0.5f), LW_PARTS_IN(x1));
    *x0_re = v_add(*x0_re, *x1_re);
    *x0_im = v_add(*x0_im, *x1_im);
    lw_scaled_cross(LW_PARTS(even), LW_LITERAL(0.86602540378443864676), LW_PARTS_IN(x2), LW_PARTS(x1),
                    LW_PARTS(x2));
}

/* One part, re or im, of five legs: x1 and x2 become the sums with cosines, and x4 and x3 those with sines.
 */
LW_INLINE void lw_sums_of_5(vfloat *x0, vfloat *x1, vfloat *x2, vfloat *x3, vfloat *x4)
{
    const vfloat cos1 = LW_LITERAL(0.30901699437494742410), cos2 = LW_LITERAL(-0.80901699437494742410);
    const vfloat sin1 = LW_LITERAL(0.95105651629515357212), sin2 = LW_LITERAL(0.58778525229247312917);
    vfloat s1 = v_add(*x1, *x4), s2 = v_add(*x2, *x3), d1 = v_sub(*x1, *x4), d2 = v_sub(*x2, *x3);
    *x1 = v_fma(cos2, s2, v_fma(cos1, s1, *x0));
    *x2 = v_fma(cos2, s1, v_fma(cos1, s2, *x0));
    *x4 = v_fma(sin1, d1, v_mul(sin2, d2));
    *x3 = v_fnma(sin1, d2, v_mul(sin2, d1));
    *x0 = v_add(v_add(*x0, s1), s2);
}

LW_INLINE void lw_butterfly_5(LW_COMPLEX_OUT(x0), LW_COMPLEX_OUT(x1), LW_COMPLEX_OUT(x2), LW_COMPLEX_OUT(x3),
                              LW_COMPLEX_OUT(x4))
{
    lw_sums_of_5(x0_re, x1_re, x2_re, x3_re, x4_re);
    lw_sums_of_5(x0_im, x1_im, x2_im, x3_im, x4_im);
    lw_cross(LW_PARTS_IN(x1), LW_PARTS_IN(x4), LW_PARTS(x1), LW_PARTS(x4));
    lw_cross(LW_PARTS_IN(x2), LW_PARTS_IN(x3), LW_PARTS(x2), LW_PARTS(x3));
}

/* Likewise. Each sum takes its smallest factor first. */
LW_INLINE void lw_sums_of_7(vfloat *x0, vfloat *x1, vfloat *x2, vfloat *x3, vfloat *x4, vfloat *x5,
                            vfloat *x6)
{
    const vfloat cos1 = LW_LITERAL(0.62348980185873353053), sin1 = LW_LITERAL(0.78183148246802980871);
    const vfloat cos2 = LW_LITERAL(-0.22252093395631440429), sin2 = LW_LITERAL(0.97492791218182360702);
    const vfloat cos3 = LW_LITERAL(-0.90096886790241912624), sin3 = LW_LITERAL(0.43388373911755812048);
    vfloat s1 = v_add(*x1, *x6), s2 = v_add(*x2, *x5), s3 = v_add(*x3, *x4);
    vfloat d1 = v_sub(*x1, *x6), d2 = v_sub(*x2, *x5), d3 = v_sub(*x3, *x4);
    *x1 = v_fma(cos3, s3, v_fma(cos1, s1, v_fma(cos2, s2, *x0)));
    *x2 = v_fma(cos3, s2, v_fma(cos1, s3, v_fma(cos2, s1, *x0)));
    *x3 = v_fma(cos3, s1, v_fma(cos1, s2, v_fma(cos2, s3, *x0)));
    *x0 = v_add(v_add(*x0, s1), v_add(s2, s3));
    *x6 = v_fma(sin2, d2, v_fma(sin1, d1, v_mul(sin3, d3)));
    *x5 = v_fms(sin2, d1, v_fma(sin1, d3, v_mul(sin3, d2)));
    *x4 = v_fma(sin2, d3, v_fnma(sin1, d2, v_mul(sin3, d1)));
}

LW_INLINE void lw_butterfly_7(LW_COMPLEX_OUT(x0), LW_COMPLEX_OUT(x1), LW_COMPLEX_OUT(x2), LW_COMPLEX_OUT(x3),
                              LW_COMPLEX_OUT(x4), LW_COMPLEX_OUT(x5), LW_COMPLEX_OUT(x6))
{
    lw_sums_of_7(x0_re, x1_re, x2_re, x3_re, x4_re, x5_re, x6_re);
    lw_sums_of_7(x0_im, x1_im, x2_im, x3_im, x4_im, x5_im, x6_im);
    lw_cross(LW_PARTS_IN(x1), LW_PARTS_IN(x6), LW_PARTS(x1), LW_PARTS(x6));
    lw_cross(LW_PARTS_IN(x2), LW_PARTS_IN(x5), LW_PARTS(x2), LW_PARTS(x5));
    lw_cross(LW_PARTS_IN(x3), LW_PARTS_IN(x4), LW_PARTS(x3), LW_PARTS(x4));
}

/* Declares `low` and `high`, outputs q and p - q for any larger prime p; with q = 0, both are output 0.
 * LEG(t, part) is a leg after the sums and differences, and ROOT(j, part) is a part of exp(-2 pi i j/p). Odd
 * and even t have their own totals, which halves the variance of the error. */
#define LW_PRIME_OUTPUTS(p, q, LEG, ROOT)                                                   \
    vfloat low_re = LEG(0, re), low_im = LEG(0, im);                                        \
    unsigned power = (q);                                                                   \
    lw_add_scaled(LW_PARTS_AT(low), ROOT(power, re), LEG(1, re), LEG(1, im));               \
    LW_START_TOTAL(sines, ROOT(power, im), LEG, (p)-1);                                     \
    LW_NEXT_POWER(p, q);                                                                    \
    LW_START_TOTAL(high, ROOT(power, re), LEG, 2);                                          \
    LW_START_TOTAL(more_sines, ROOT(power, im), LEG, (p)-2);                                \
    for (unsigned t = 3; 2 * t < (p); t++) {                                                \
        LW_ADD_TERMS(low, sines, p, q, LEG, ROOT);                                          \
        if (2 * ++t > (p))                                                                  \
            break;                                                                          \
        LW_ADD_TERMS(high, more_sines, p, q, LEG, ROOT);                                    \
    }                                                                                       \
    high_re = low_re = v_add(low_re, high_re);                                              \
    high_im = low_im = v_add(low_im, high_im);                                              \
    if (q)                                                                                  \
    lw_cross(LW_PARTS(low), v_add(sines_re, more_sines_re), v_add(sines_im, more_sines_im), \
             LW_PARTS_AT(high), LW_PARTS_AT(low))

#define LW_NEXT_POWER(p, q) power += power + (q) < (p) ? (q) : (q) - (p)
#define LW_START_TOTAL(total, factor, LEG, t) \
    vfloat total##_re = v_mul(factor, LEG(t, re)), total##_im = v_mul(factor, LEG(t, im))
#define LW_ADD_TERMS(cosines, sines, p, q, LEG, ROOT)                             \
    LW_NEXT_POWER(p, q);                                                          \
    lw_add_scaled(LW_PARTS_AT(cosines), ROOT(power, re), LEG(t, re), LEG(t, im)); \
    lw_add_scaled(LW_PARTS_AT(sines), ROOT(power, im), LEG((p)-t, re), LEG((p)-t, im))

/* ---- Real rows of an even length 2h, as h complex values ---- */

/* From elements k and h - k of the complex transform, element k of the spectrum: x = b + w(x - b), where b is
 * the conjugate of `mirror` and w is lw_untangling_factor. That is small, which damps the errors. */
LW_INLINE void lw_untangle(LW_COMPLEX_OUT(x), LW_COMPLEX(mirror), LW_COMPLEX(w))
{
    vfloat re = v_sub(*x_re, mirror_re), im = v_add(*x_im, mirror_im);
    *x_re = v_fnma(w_im, im, v_fma(w_re, re, mirror_re));
    *x_im = v_fma(w_im, re, v_fms(w_re, im, mirror_im));
}

/* The way back, not normalised. */
LW_INLINE void lw_tangle(LW_COMPLEX_OUT(x), LW_COMPLEX(mirror), LW_COMPLEX(w))
{
    lw_untangle(LW_PARTS(x), LW_PARTS(mirror), w_re, v_neg(w_im));
    *x_re = v_add(*x_re, *x_re);
    *x_im = v_add(*x_im, *x_im);
}

/* Either way between element 0 of the complex transform, and the real elements 0 and h of the spectrum. */
LW_INLINE void lw_tangle_ends(vfloat *first, vfloat *second)
{
    vfloat difference = v_sub(*first, *second);
    *first = v_add(*first, *second);
    *second = difference;
}
