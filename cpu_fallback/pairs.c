/* One or two arithmetic ops in a loop. Each still rounds by itself, but the first result never leaves its
 * register, and stores are what limit a chain of such ops. */
#include "loops.h"

#include "lanes.h"

LW_INLINE vfloat apply(lw_arithmetic op, vfloat a, vfloat b)
{
    switch (op) {
    case LW_UNCHANGED:
        return a;
    case LW_NEGATE:
        return v_neg(a);
    case LW_SQUARE:
        return v_mul(a, a);
    case LW_PLUS:
        return v_add(a, b);
    case LW_TIMES:
        return v_mul(a, b);
    case LW_MINUS:
        return v_sub(a, b);
    case LW_OVER:
        return v_div(a, b);
    case LW_TAKEN_FROM:
        return v_sub(b, a);
    default:
        return v_div(b, a);
    }
}

LW_INLINE vfloat get(const lw_word *p, size_t at, size_t count, bool is_needed)
{
    return is_needed ? v_from_bits(vi_load(p + at, count, v_bits(v_splat(1.0f)))) : v_splat(1.0f);
}

LW_INLINE vfloat step(size_t at, size_t count, lw_arithmetic first, lw_arithmetic second, const lw_word *a,
                      const lw_word *b, const lw_word *c, lw_word *y)
{
    vfloat between = apply(first, get(a, at, count, true), get(b, at, count, first >= LW_PLUS));
    vfloat result = apply(second, between, get(c, at, count, second >= LW_PLUS));
    vi_store(y + at, v_bits(result), count);
    return result;
}

LW_INLINE void make_canonical(size_t at, size_t count, lw_word *y)
{
    vi_store(y + at, v_bits(v_canonical(get(y, at, count, true))), count);
}

LW_COLD void mend_nans(size_t n, lw_word *y) { LW_EACH_VECTOR(n, make_canonical, y); }

/* Making each result canonical would cost as much as the ops. Their sum shows whether any needs it. */
LW_INLINE void pair(size_t n, lw_arithmetic first, lw_arithmetic second, const lw_word *a, const lw_word *b,
                    const lw_word *c, lw_word *y)
{
#define STEP(offset, count) step(at + (offset), count, first, second, a, b, c, y)
    vfloat sum = v_splat(0.0f);
    size_t at = 0;
    for (; at + 4 * V_LANES <= n; at += 4 * V_LANES) {
        vfloat r0 = STEP(0, V_LANES), r1 = STEP(V_LANES, V_LANES);
        vfloat r2 = STEP(2 * V_LANES, V_LANES), r3 = STEP(3 * V_LANES, V_LANES);
        sum = v_add(sum, v_add(v_add(r0, r1), v_add(r2, r3)));
    }
    for (; at + V_LANES <= n; at += V_LANES)
        sum = v_add(sum, STEP(0, V_LANES));
    if (at < n)
        sum = v_add(sum, STEP(0, n - at));
    if (LW_UNLIKELY(vm_any(v_is_nan(sum))))
        mend_nans(n, y);
}

#define ALONE(X, first) X(first, UNCHANGED) X(first, SQUARE)
#define WITH_ANOTHER(X, first) \
    X(first, PLUS) X(first, TIMES) X(first, MINUS) X(first, OVER) X(first, TAKEN_FROM) X(first, UNDER)
#define AFTER(X, first) ALONE(X, first) WITH_ANOTHER(X, first)
#define EACH_PAIR(X) \
    AFTER(X, NEGATE) AFTER(X, SQUARE) AFTER(X, PLUS) AFTER(X, TIMES) AFTER(X, MINUS) AFTER(X, OVER)

#define DEFINE(first, second)                                                                             \
    static void first##_##second(size_t n, const void *a, const void *b, const void *c, void *y, void *z) \
    {                                                                                                     \
        (void)z;                                                                                          \
        pair(n, LW_##first, LW_##second, a, b, c, y);                                                     \
    }
EACH_PAIR(DEFINE)

#define ENTRY(first, second) .loop[LW_##first][LW_##second] = first##_##second,
const lw_pair_loops LW_TABLE_NAME(pairs, LW_LANE_BITS) = {EACH_PAIR(ENTRY)};
