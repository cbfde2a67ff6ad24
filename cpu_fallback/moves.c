/* The loops of moves.def, and sums that widen as they go. */
#include "loops.h"

#include "lanes.h"
#include "math/cast_int.h"
#include "math/narrow.h"
#include "tree.h"

LW_INLINE vint get_int(const void *p, size_t count) { return vi_load(p, count, vi_splat(0)); }
LW_INLINE vfloat get_float(const void *p, size_t count) { return v_from_bits(get_int(p, count)); }
LW_INLINE void put_float(void *p, vfloat x, size_t count) { vi_store(p, v_bits(x), count); }

#define MOVE(name) LW_INLINE void name(const void *x, void *y, size_t count)

#if LW_LANE_BITS == 32
MOVE(load_bool) { vi_store(y, vu_min(vi_load_u8(x, count), vi_splat(1)), count); }
MOVE(load_i8) { vi_store(y, vi_load_i8(x, count), count); }
MOVE(load_u8) { vi_store(y, vi_load_u8(x, count), count); }
MOVE(load_i16) { vi_store(y, vi_load_i16(x, count), count); }
MOVE(load_u16) { vi_store(y, vi_load_u16(x, count), count); }
MOVE(store_8) { vi_store_8(y, get_int(x, count), count); }
MOVE(store_16) { vi_store_16(y, get_int(x, count), count); }
MOVE(store_bf16) { vi_store_16(y, lw_to_bf16_bits(get_float(x, count)), count); }
#ifdef LW_LANES_CONVERT_F16
LW_INLINE vfloat get_f16(const void *p, size_t count) { return v_load_f16(p, count); }
MOVE(store_f16) { v_store_f16(y, v_canonical(get_float(x, count)), count); }
#else
LW_INLINE vfloat get_f16(const void *p, size_t count) { return lw_from_f16_bits(vi_load_u16(p, count)); }
MOVE(store_f16) { vi_store_16(y, lw_to_f16_bits(get_float(x, count)), count); }
#endif
LW_INLINE vfloat get_bf16(const void *p, size_t count) { return lw_from_bf16_bits(vi_load_u16(p, count)); }
MOVE(load_f16) { put_float(y, get_f16(x, count), count); }
MOVE(load_bf16) { put_float(y, get_bf16(x, count), count); }

/* The lanes are four quarters, with an accumulator each. */
#define QUARTER ((size_t)LW_TREE_LANES / 4)
#define EACH_QUARTER(DO, get) DO(0, get) DO(1, get) DO(2, get) DO(3, get)
#define START(k, get) vfloat total##k = get(x + at + (k)*QUARTER, count);
#define ABSORB(k, get) total##k = v_add(total##k, get(x + next + (k)*QUARTER, count));
#define PUT(k, get) put_float(y + at + (k)*QUARTER, total##k, count);
#define SUM_LANES(type)                                                                             \
    LW_INLINE void sum_##type##_quarters(size_t at, size_t count, const uint16_t *x, float *y)      \
    {                                                                                               \
        EACH_QUARTER(START, get_##type)                                                             \
        for (size_t next = at + LW_TREE_LANES; next < LW_TREE_BLOCK; next += LW_TREE_LANES) {       \
            EACH_QUARTER(ABSORB, get_##type)                                                        \
        }                                                                                           \
        EACH_QUARTER(PUT, get_##type)                                                               \
    }                                                                                               \
    void LW_FOR_ISA(lw_sum_lanes_##type)(size_t blocks, const void *x, void *y)                     \
    {                                                                                               \
        for (size_t i = 0; i < blocks; i++)                                                         \
            LW_EACH_VECTOR(QUARTER, sum_##type##_quarters, (const uint16_t *)x + i * LW_TREE_BLOCK, \
                           (float *)y + i * LW_TREE_LANES);                                         \
    }
SUM_LANES(f16)
SUM_LANES(bf16)

#define IF_32(...) __VA_ARGS__
#define IF_64(...)
#else
/* A value that f64 holds exactly, and that rounds to f32 as x does. */
LW_INLINE vint fit_f64(vint x, vint magnitude)
{
    return vi_select(vi_is_zero(vi_shr(magnitude, 53)), x, lw_drop_to_odd(x, 11));
}

MOVE(extend_i32) { vi_store(y, vi_load_i32(x, count), count); }
MOVE(extend_u32) { vi_store(y, vi_load_u32(x, count), count); }
MOVE(low_32) { vi_store_32(y, get_int(x, count), count); }
MOVE(f32_to_f64) { put_float(y, v_canonical(v_load_f32(x, count)), count); }
MOVE(f64_to_f32) { v_store_f32(y, v_canonical(get_float(x, count)), count); }

MOVE(i64_to_f32)
{
    vint value = get_int(x, count);
    v_store_f32(y, lw_to_float_int(fit_f64(value, vi_abs(value))), count);
}

MOVE(u64_to_f32)
{
    vint value = get_int(x, count);
    v_store_f32(y, lw_to_float_uint(fit_f64(value, value)), count);
}
#define IF_32(...)
#define IF_64(...) __VA_ARGS__
#endif

#define MOVE_STEP(at, count, name, from, to) \
    name((const char *)x + (at) * (from), (char *)y + (at) * (to), count)
#define LW_MOVE(name, bits, from, to)                                             \
    IF_##bits(lw_move_loop LW_FOR_ISA(lw_move_##name);                            \
              void LW_FOR_ISA(lw_move_##name)(size_t n, const void *x, void *y) { \
                  LW_EACH_VECTOR_UNROLLED(n, MOVE_STEP, name, from, to);          \
              })
#include "moves.def"
