/* f16 and bf16 in memory, as f32 lanes. */
#pragma once
#include "lanes.h"
#include "math/narrow.h"

#ifdef LW_LANES_CONVERT_F16
LW_INLINE vfloat get_f16(const void *p, size_t count) { return v_load_f16(p, count); }
LW_INLINE void put_f16(void *p, vfloat x, size_t count) { v_store_f16(p, v_canonical(x), count); }
#else
LW_INLINE vfloat get_f16(const void *p, size_t count) { return lw_from_f16_bits(vi_load_u16(p, count)); }
LW_INLINE void put_f16(void *p, vfloat x, size_t count) { vi_store_16(p, lw_to_f16_bits(x), count); }
#endif
LW_INLINE vfloat get_bf16(const void *p, size_t count) { return lw_from_bf16_bits(vi_load_u16(p, count)); }
LW_INLINE void put_bf16(void *p, vfloat x, size_t count) { vi_store_16(p, lw_to_bf16_bits(x), count); }
