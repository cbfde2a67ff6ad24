/* The loops of moves.def. */
#include "loops.h"

#include "lanes.h"
#include "math/cast_int.h"
#include "math/narrow.h"

LW_INLINE vint get_int(const void *p, size_t count) { return vi_load(p, count, vi_splat(0)); }
LW_INLINE vfloat get_float(const void *p, size_t count) { return v_from_bits(get_int(p, count)); }
LW_INLINE void put_float(void *p, vfloat x, size_t count) { vi_store(p, v_bits(x), count); }

#define MOVE(name) LW_INLINE void name(const void *x, void *y, size_t count)

#if LW_LANE_BITS == 32
#include "narrow.h"

MOVE(load_bool) { vi_store(y, vu_min(vi_load_u8(x, count), vi_splat(1)), count); }
MOVE(load_i8) { vi_store(y, vi_load_i8(x, count), count); }
MOVE(load_u8) { vi_store(y, vi_load_u8(x, count), count); }
MOVE(load_i16) { vi_store(y, vi_load_i16(x, count), count); }
MOVE(load_u16) { vi_store(y, vi_load_u16(x, count), count); }
MOVE(store_8) { vi_store_8(y, get_int(x, count), count); }
MOVE(store_16) { vi_store_16(y, get_int(x, count), count); }
MOVE(load_f16) { put_float(y, get_f16(x, count), count); }
MOVE(load_bf16) { put_float(y, get_bf16(x, count), count); }
MOVE(store_f16) { put_f16(y, get_float(x, count), count); }
MOVE(store_bf16) { put_bf16(y, get_float(x, count), count); }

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
