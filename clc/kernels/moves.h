/* The moves of moves.def, from bits to bits. */
#pragma once
#include "kernels/shape.h"

#define LW_MOVE(name, to, from) LW_INLINE LW_N(to) lw_move_##name(LW_N(from) x)
#define LW_TO(type, x) LW_N(convert_##type)(x)
#define LW_BITS_AS(type, x) LW_N(as_##type)(x)

/* clang-format off */
LW_MOVE(load_bool, uint, uchar)  { return LW_BOOL_OF(LW_TO(uint, x) != 0U); }
LW_MOVE(load_i8, uint, uchar)    { return LW_TO(uint, LW_BITS_AS(char, x)); }
LW_MOVE(load_u8, uint, uchar)    { return LW_TO(uint, x); }
LW_MOVE(load_i16, uint, ushort)  { return LW_TO(uint, LW_BITS_AS(short, x)); }
LW_MOVE(load_u16, uint, ushort)  { return LW_TO(uint, x); }
LW_MOVE(load_bf16, uint, ushort) { return LW_TO(uint, x) << 16; }
LW_MOVE(store_8, uchar, uint)    { return LW_TO(uchar, x); }
LW_MOVE(store_16, ushort, uint)  { return LW_TO(ushort, x); }

/* vload_half needs no cl_khr_fp16, and is exact but for the bits of a NaN. */
LW_MOVE(load_f16, uint, ushort)
{
    LW_N(uint) value = LW_BITS_AS(uint, LW_N(vload_half)(0, (const __private half *)&x));
    return (value & 0x7fffffffU) | (LW_TO(uint, x) << 16 & 0x80000000U);
}

#ifdef LW_HAS_NARROWING
LW_MOVE(store_f16, ushort, uint)  { return LW_TO(ushort, lw_stored_as_f16(LW_BITS_AS(float, x))); }
LW_MOVE(store_bf16, ushort, uint) { return LW_TO(ushort, lw_to_bf16_bits(LW_BITS_AS(float, x))); }
#endif

#if LW_HAS_I64
LW_MOVE(extend_i32, ulong, uint) { return LW_TO(ulong, LW_BITS_AS(int, x)); }
LW_MOVE(extend_u32, ulong, uint) { return LW_TO(ulong, x); }
LW_MOVE(low_32, uint, ulong)     { return LW_TO(uint, x); }
LW_MOVE(i64_to_f32, uint, ulong) { return LW_BITS_AS(uint, LW_TO(float, LW_BITS_AS(long, x))); }
LW_MOVE(u64_to_f32, uint, ulong) { return LW_BITS_AS(uint, LW_TO(float, x)); }
#endif

#if LW_HAS_I64 && LW_HAS_F64
LW_MOVE(f32_to_f64, ulong, uint)
{
    LW_N(double) y = LW_TO(double, LW_BITS_AS(float, x));
    return y != y ? (LW_N(ulong))0x7ff8000000000000UL : LW_BITS_AS(ulong, y);
}

LW_MOVE(f64_to_f32, uint, ulong)
{
    LW_N(float) y = LW_TO(float, LW_BITS_AS(double, x));
    return y != y ? (LW_N(uint))0x7fc00000U : LW_BITS_AS(uint, y);
}
#endif
/* clang-format on */
