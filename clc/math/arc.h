/* The last step of the inverse trigonometric functions. */
#pragma once
#include "idioms.h"
#include "math/coefficients/arc.h"

/* m*pi/4 + z + error*weight + cube*poly, where only the last addition rounds by much. m is an integer with
 * |m| <= 4, and both products are small beside z. Needs |z| <= 1, and |z| <= 1/2 if m is odd.
 *
 * An angle of the form m*pi/4 - z comes out as its negative, -m*pi/4 + z. Callers set the sign anyway. */
LW_INLINE vfloat lw_arc_sum(vfloat m, vfloat z, vfloat error, vfloat weight, vfloat cube, vfloat poly)
{
    vfloat quarter_pi = v_splat(LW_SIZED(LW_QUARTER_PI_HIGH));
    vfloat head = v_fma(m, quarter_pi, z);
    vfloat tail = v_add(v_fms(m, quarter_pi, head), z);
    tail = v_fma(error, weight, v_fma(m, v_splat(LW_SIZED(LW_QUARTER_PI_LOW)), tail));
    return v_add(head, v_fma(cube, poly, tail));
}

/* The f64 polynomials are long enough to gain from two chains. */
#define LW_ARC_POLY(s, table) LW_BY_SIZE(v_horner(s, table), v_horner_split(s, v_mul(s, s), table))
