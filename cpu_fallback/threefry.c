/* The loop of threefry: its operands have 64 bits, and its body works on their halves in 32-bit lanes. */
#include "loops.h"

#include "lanes.h"

#if LW_LANE_BITS == 32
#include "math/threefry_int.h"

LW_INLINE size_t at_most_a_vector(size_t count) { return count < V_LANES ? count : V_LANES; }

/* Returns the high halves of `count` values. */
LW_INLINE vint get_halves(const uint64_t *p, size_t count, vint *low)
{
    const lw_word *words = (const void *)p;
    size_t first = at_most_a_vector(2 * count);
    vint zero = vi_splat(0), high;
    *low = vi_unzip(vi_load(words, first, zero), vi_load(words + first, 2 * count - first, zero), &high);
    return high;
}

LW_INLINE void put_halves(uint64_t *p, size_t count, vint high, vint low)
{
    lw_word *words = (void *)p;
    size_t first = at_most_a_vector(2 * count);
    vint second;
    vi_store(words, vi_zip(low, high, &second), first);
    vi_store(words + first, second, 2 * count - first);
}

LW_INLINE void one_vector(size_t at, size_t count, const uint64_t *key, const uint64_t *counter, uint64_t *y)
{
    vint key_low, key_high = get_halves(key + at, count, &key_low);
    vint low, high = get_halves(counter + at, count, &low);
    lw_threefry_uint(key_high, key_low, &high, &low);
    put_halves(y + at, count, high, low);
}

/* The rounds are one chain, too long for a processor to overlap with the next vector's by itself. */
#define EACH_CHAIN(X) X(0) X(1) X(2)
enum { CHAINS = 3 };

#define START(i)                                                                        \
    vint key_low##i, key_high##i = get_halves(key + (i)*V_LANES, V_LANES, &key_low##i); \
    vint low##i, high##i = get_halves(counter + (i)*V_LANES, V_LANES, &low##i);
#define ADVANCE(i) lw_threefry_group(key_high##i, key_low##i, &high##i, &low##i, group);
#define FINISH(i) put_halves(y + (i)*V_LANES, V_LANES, high##i, low##i);

LW_INLINE void several_vectors(const uint64_t *key, const uint64_t *counter, uint64_t *y)
{
    EACH_CHAIN(START)
    LW_UNROLL
    for (int group = 0; group <= LW_THREEFRY_GROUPS; group++) {
        EACH_CHAIN(ADVANCE)
    }
    EACH_CHAIN(FINISH)
}

lw_loop LW_LOOP_NAME(threefry, uint, 64);
void LW_LOOP_NAME(threefry, uint, 64)(size_t n, const void *a, const void *b, const void *c, void *y, void *z)
{
    (void)c, (void)z;
    const uint64_t *key = a, *counter = b;
    uint64_t *result = y;
    size_t done = 0;
    for (; n - done >= CHAINS * V_LANES; done += CHAINS * V_LANES)
        several_vectors(key + done, counter + done, result + done);
    LW_EACH_VECTOR(n - done, one_vector, key + done, counter + done, result + done);
}
#endif
