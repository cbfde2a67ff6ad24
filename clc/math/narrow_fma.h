/* The exact a * b + c of any f32 operands, rounded once to f16 or bf16.
 * Rounding it to f32 first does harm only where that lands on a tie of the narrow type. */
#pragma once
#include "math/narrow.h"

#if LW_LANE_BITS == 32
/* A value with the sign of a*b + c - sum, where sum is the rounded fma, at least 2^-135 in size, and is not
 * c.
 *
 * The product is then at least a quarter of sum's last place. Scaling keeps its error from underflowing where
 * sum is small, and the product itself from overflowing where c is large. */
LW_INLINE vfloat lw_fma_residual(vfloat a, vfloat b, vfloat c, vfloat sum)
{
    vmask a_is_larger = v_greater(v_abs(a), v_abs(b));
    vfloat up = v_select(v_less(v_abs(sum), v_splat(0x1p-50f)), v_splat(0x1p64f), v_splat(1.0f));
    vfloat down = v_select(v_greater(v_abs(c), v_splat(0x1p64f)), v_splat(0.25f), v_splat(1.0f));
    vfloat larger = v_mul(v_select(a_is_larger, a, b), down),
           smaller = v_mul(v_select(a_is_larger, b, a), up);
    vfloat scale = v_mul(up, down);

    vfloat product_error, head_error, tail_error;
    vfloat head = v_two_sum(v_two_product(larger, smaller, &product_error), v_mul(c, scale), &head_error);
    vfloat tail = v_two_sum(head_error, product_error, &tail_error);
    /* head is so near sum that their difference is exact. Adding the tail rounds only if tail_error cannot
     * matter. */
    return v_add(v_add(v_sub(head, v_mul(sum, scale)), tail), tail_error);
}

/* In the chosen lanes, rounds to odd instead: an inexact sum is truncated and gets its last bit set. A second
 * rounding then sees on which side of a tie the exact value lies. */
LW_COLD vfloat lw_fma_to_odd(vfloat a, vfloat b, vfloat c, vfloat sum, vmask chosen)
{
    vfloat zero = v_splat(0.0f);
    vfloat product_sign = v_xor_bits(v_min(v_abs(a), v_abs(b)), vi_xor(v_sign_bit(a), v_sign_bit(b)));
    vfloat residual = v_select(v_equal(sum, c), product_sign, lw_fma_residual(a, b, c, sum));
    vfloat outwards = v_xor_bits(residual, v_sign_bit(sum));
    vint truncated = vi_sub(v_bits(sum), vi_from_mask(v_less(outwards, zero)));
    vmask inexact = v_greater(v_abs(residual), zero);
    return v_select(vm_and(chosen, inexact), v_from_bits(vi_or(truncated, vi_splat(1))), sum);
}

/* Whether the low `dropped` bits of x are half of the place above them. */
LW_INLINE vmask lw_is_tie(vfloat x, int dropped)
{
    return vi_equal(vi_and(v_bits(x), vi_splat((1U << dropped) - 1)), vi_splat(1U << (dropped - 1)));
}

LW_INLINE vfloat lw_fma_bf16_float(vfloat a, vfloat b, vfloat c)
{
    vfloat sum = v_fma(a, b, c);
    vmask tie = lw_is_tie(sum, 16);
    if (LW_UNLIKELY(vm_any(tie)))
        sum = lw_fma_to_odd(a, b, c, sum, tie);
    return lw_round_bf16_float(sum);
}

LW_INLINE vfloat lw_fma_f16_float(vfloat a, vfloat b, vfloat c)
{
    vfloat sum = v_fma(a, b, c);
    /* The subnormals have the spacing of the first normal binade, so their ties are looked for there. */
    vfloat magnitude = v_abs(sum), min_normal = v_splat(0x1p-14f);
    vmask tie = lw_is_tie(v_select(v_less(magnitude, min_normal), v_add(magnitude, min_normal), sum), 13);
    if (LW_UNLIKELY(vm_any(tie)))
        sum = lw_fma_to_odd(a, b, c, sum, tie);
    return lw_round_f16_float(sum);
}
#endif
