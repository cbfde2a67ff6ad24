/* Two arithmetic ops in one loop. Each still rounds by itself, but the first result never leaves its
 * register, and stores are what limit a chain of such ops. */
#include "loops.h"

#include "lanes.h"

LW_INLINE vfloat apply(lw_arithmetic op, vfloat a, vfloat b)
{
    switch (op) {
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

LW_INLINE void pair(size_t at, size_t count, lw_arithmetic first, lw_arithmetic second, const lw_word *a,
                    const lw_word *b, const lw_word *c, lw_word *y)
{
    vfloat between = apply(first, get(a, at, count, true), get(b, at, count, first >= LW_PLUS));
    vfloat result = apply(second, between, get(c, at, count, second >= LW_PLUS));
    vi_store(y + at, v_bits(v_canonical(result)), count);
}

#define AFTER(X, first) \
    X(first, SQUARE)    \
    X(first, PLUS) X(first, TIMES) X(first, MINUS) X(first, OVER) X(first, TAKEN_FROM) X(first, UNDER)
#define EACH_PAIR(X) \
    AFTER(X, NEGATE) AFTER(X, SQUARE) AFTER(X, PLUS) AFTER(X, TIMES) AFTER(X, MINUS) AFTER(X, OVER)

#define DEFINE(first, second)                                                                             \
    static void first##_##second(size_t n, const void *a, const void *b, const void *c, void *y, void *z) \
    {                                                                                                     \
        (void)z;                                                                                          \
        LW_EACH_VECTOR(n, pair, LW_##first, LW_##second, a, b, c, y);                                     \
    }
EACH_PAIR(DEFINE)

#define ENTRY(first, second) .loop[LW_##first][LW_##second] = first##_##second,
const lw_pair_loops LW_TABLE_NAME(pairs, LW_LANE_BITS) = {EACH_PAIR(ENTRY)};
