/* Stamps out the loops of one row of ops.def. The build makes one source file of rows per file of bodies. */
#pragma once
#include "lanes.h"

#include "idioms.h"
#include "loops.h"
#include "op_types.h"

/* Lanes past the end hold 0.5, which sends few functions down their cold path. */
LW_INLINE vint load_int(const void *p, size_t at, size_t count)
{
    return vi_load((const lw_word *)p + at, count, v_bits(v_splat(0.5f)));
}

LW_INLINE vfloat load_float(const void *p, size_t at, size_t count)
{
    return v_from_bits(load_int(p, at, count));
}
LW_INLINE void store_int(void *p, size_t at, size_t count, vint x) { vi_store((lw_word *)p + at, x, count); }
LW_INLINE void store_float(void *p, size_t at, size_t count, vfloat x) { store_int(p, at, count, v_bits(x)); }
LW_INLINE void store_mask(void *p, size_t at, size_t count, vmask m)
{
    store_int(p, at, count, vi_from_mask(m));
}
#define load_uint load_int
#define store_uint store_int

#define STEP_1(at, count, body, R, A) store_##R(y, at, count, body(load_##A(a, at, count)))
#define STEP_2(at, count, body, R, A, B) \
    store_##R(y, at, count, body(load_##A(a, at, count), load_##B(b, at, count)))
#define STEP_3(at, count, body, R, A, B) \
    store_##R(y, at, count, body(load_##A(a, at, count), load_##B(b, at, count), load_##B(c, at, count)))
#define STEP_TWO_RESULTS(at, count, body, R)                                \
    do {                                                                    \
        v##R second;                                                        \
        store_float(y, at, count, body(load_float(a, at, count), &second)); \
        store_##R(z, at, count, second);                                    \
    } while (0)

#define WALK_UNARY(body, T) LW_EACH_VECTOR(n, STEP_1, body, T, T)
#define WALK_TEST(body, T) LW_EACH_VECTOR(n, STEP_1, body, mask, T)
#define WALK_TO_INT(body, T) LW_EACH_VECTOR(n, STEP_1, body, int, T)
#define WALK_TO_FLOAT(body, T) LW_EACH_VECTOR(n, STEP_1, body, float, T)
#define WALK_TWO_TO_FLOAT(body, T) LW_EACH_VECTOR(n, STEP_2, body, float, T, T)
#define WALK_BINARY(body, T) LW_EACH_VECTOR(n, STEP_2, body, T, T, T)
#define WALK_COMPARE(body, T) LW_EACH_VECTOR(n, STEP_2, body, mask, T, T)
#define WALK_SCALE(body, T) LW_EACH_VECTOR(n, STEP_2, body, T, T, int)
#define WALK_TERNARY(body, T) LW_EACH_VECTOR(n, STEP_3, body, T, T, T)
#define WALK_SELECT(body, T) LW_EACH_VECTOR(n, STEP_3, body, T, int, T)
#define WALK_PAIR(body, T) LW_EACH_VECTOR(n, STEP_TWO_RESULTS, body, float)
#define WALK_SPLIT(body, T) LW_EACH_VECTOR(n, STEP_TWO_RESULTS, body, int)

#define DEFINE_LOOP(kind, bits, name, signature)                                                        \
    lw_loop LW_LOOP_NAME(name, kind, bits);                                                             \
    void LW_LOOP_NAME(name, kind, bits)(size_t n, const void *a, const void *b, const void *c, void *y, \
                                        void *z)                                                        \
    {                                                                                                   \
        (void)b, (void)c, (void)z;                                                                      \
        WALK_##signature(lw_##name##_##kind, kind);                                                     \
    }

#define LW_OP(id, name, signature, types, ...)                       \
    LW_BY_SIZE(LW_EACH_BODY_##types##_32, LW_EACH_BODY_##types##_64) \
    (DEFINE_LOOP, LW_LANE_BITS, name, signature)
