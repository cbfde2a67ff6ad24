/* A multiply-add that keeps its rounding error. */
#pragma once
#include "idioms.h"

/* a*b + c = result + *error, to twice the precision. c - result must be exact, as it is when c is 0 or within
 * a factor of 2 of the result. */
LW_INLINE vfloat lw_fma_parts(vfloat a, vfloat b, vfloat c, vfloat *error)
{
    vfloat sum = v_fma(a, b, c);
    *error = v_fma(a, b, v_sub(c, sum));
    return sum;
}
