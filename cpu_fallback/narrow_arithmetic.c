/* Arithmetic on f16 and bf16, from memory to memory. As four loops, most of its time would be their stores.
 */
#include "loops.h"

#if LW_LANE_BITS == 32
#include "narrow.h"

#define STEP(at, count, type, word)                                                                         \
    put_##type(                                                                                             \
        (uint16_t *)y + (at),                                                                               \
        word(get_##type((const uint16_t *)a + (at), count), get_##type((const uint16_t *)b + (at), count)), \
        count)

#define DEFINE(type, name, word)                                                                       \
    static void name##_##type(size_t n, const void *a, const void *b, const void *c, void *y, void *z) \
    {                                                                                                  \
        (void)c, (void)z;                                                                              \
        LW_EACH_VECTOR_UNROLLED(n, STEP, type, word);                                                  \
    }
#define ENTRY(type, name, word) .type[LW_ID_##name] = name##_##type,
#define EACH_OP(X, type) \
    X(type, add, v_add) X(type, subtract, v_sub) X(type, multiply, v_mul) X(type, divide, v_div)

EACH_OP(DEFINE, f16)
EACH_OP(DEFINE, bf16)
const lw_narrow_loops LW_FOR_ISA(lw_narrow_loops) = {EACH_OP(ENTRY, f16) EACH_OP(ENTRY, bf16)};
#endif
