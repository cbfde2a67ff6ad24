/* Step 1 of a sum in tree.h, for the usual sums whose terms are a conversion or a product away from memory.
 */
#include "loops.h"

#include "lanes.h"
#include "quarters.h"
#if LW_LANE_BITS == 32
#include "narrow.h"
#endif

LW_INLINE vfloat get(const void *p, size_t at, size_t count)
{
    return v_from_bits(vi_load((const lw_word *)p + at, count, vi_splat(0)));
}

/* `how` is always a constant. */
LW_INLINE vfloat term(lw_summand how, const void *a, const void *b, size_t at, size_t count)
{
#if LW_LANE_BITS == 32
    if (how == LW_SUMMAND_F16)
        return get_f16((const uint16_t *)a + at, count);
    if (how == LW_SUMMAND_BF16)
        return get_bf16((const uint16_t *)a + at, count);
#endif
    vfloat x = get(a, at, count);
    if (how == LW_SUMMAND_PRODUCT)
        return v_mul(x, get(b, at, count));
    x = how == LW_SUMMAND_SQUARE ? x : v_sub(x, get(b, at, count));
    return v_mul(x, x);
}

/* Two vectors of each quarter are summed at a time where they fit, so that AVX2 reads a block in one
 * pass, and memory does not idle during a second. */
#define ONE(DO, total, lane) DO(total, lane)
#define TWO(DO, total, lane) DO(total, lane) DO(total##_beside, (lane) + SPAN)
#define QUARTERS(EACH, DO) \
    EACH(DO, t0, 0) EACH(DO, t1, QUARTER) EACH(DO, t2, 2 * QUARTER) EACH(DO, t3, 3 * QUARTER)
#define START(total, lane) vfloat total = term(how, a, b, first + (lane), SPAN);
#define ABSORB(total, lane) total = v_add(total, term(how, a, b, at + (lane), SPAN));
#define PUT(total, lane) vi_store(lanes + (lane), v_bits(total), SPAN);
#define SUM(EACH)                                                                              \
    QUARTERS(EACH, START)                                                                      \
    for (size_t at = first + LW_TREE_LANES; at < first + LW_TREE_BLOCK; at += LW_TREE_LANES) { \
        QUARTERS(EACH, ABSORB)                                                                 \
    }                                                                                          \
    QUARTERS(EACH, PUT)

LW_INLINE void sum_lanes(lw_summand how, size_t blocks, const void *a, const void *b, lw_word *y)
{
    bool in_twos = 2 * SPAN <= QUARTER;
    for (size_t block = 0; block < blocks; block++)
        for (size_t lane = 0; lane < QUARTER; lane += SPAN << in_twos) {
            size_t first = block * LW_TREE_BLOCK + lane;
            lw_word *lanes = y + block * LW_TREE_LANES + lane;
            if (in_twos) {
                SUM(TWO)
            } else {
                SUM(ONE)
            }
        }
}

#define DEFINE(how)                                                                                \
    static void sum_##how(size_t n, const void *a, const void *b, const void *c, void *y, void *z) \
    {                                                                                              \
        (void)c, (void)z;                                                                          \
        sum_lanes(LW_SUMMAND_##how, n, a, b, y);                                                   \
    }
#define ENTRY(how) [LW_SUMMAND_##how] = sum_##how,
#define EACH_PRODUCT(X) X(SQUARE) X(PRODUCT) X(SQUARED_DIFFERENCE)
#if LW_LANE_BITS == 32
#define EACH_SUMMAND(X) X(F16) X(BF16) EACH_PRODUCT(X)
#else
#define EACH_SUMMAND EACH_PRODUCT
#endif

EACH_SUMMAND(DEFINE)
lw_loop *const LW_TABLE_NAME(sums, LW_LANE_BITS)[LW_SUMMAND_COUNT] = {EACH_SUMMAND(ENTRY)};
