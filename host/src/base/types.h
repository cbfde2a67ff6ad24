/* The element types, and the lanes that hold them. */
#pragma once
#include "loops.h"
#include <lanewise/lanewise.h>

/* Of the real types. Stages and backends know no others: a complex array reaches them as its two parts. */
enum { LW_TYPE_LIMIT = LW_F64 + 1 };

static inline bool lw_is_type(int type) { return type >= LW_BOOL && type <= LW_C128; }
static inline bool lw_is_real_type(int type) { return type >= LW_BOOL && type < LW_TYPE_LIMIT; }
static inline bool lw_is_complex(lw_type type) { return type == LW_C64 || type == LW_C128; }
static inline bool lw_is_float(lw_type type) { return type >= LW_F16 && !lw_is_complex(type); }
static inline bool lw_is_narrow_float(lw_type type) { return type == LW_F16 || type == LW_BF16; }
static inline bool lw_is_signed(lw_type type) { return type >= LW_I8 && type <= LW_I64; }
static inline bool lw_is_unsigned(lw_type type) { return type >= LW_U8 && type <= LW_U64; }
static inline bool lw_is_integer(lw_type type) { return type >= LW_I8 && type <= LW_U64; }

/* lw_type_size for a type known to be valid. */
static inline size_t lw_size_of(lw_type type)
{
    static const unsigned char sizes[LW_C128 + 1] = {0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16};
    return sizes[type];
}

/* A real type is its own. */
static inline lw_type lw_part_type(lw_type type)
{
    return type == LW_C64 ? LW_F32 : type == LW_C128 ? LW_F64 : type;
}
static inline lw_type lw_complex_type(lw_type part) { return part == LW_F64 ? LW_C128 : LW_C64; }

/* Wide enough for the values of every integer type. */
__extension__ typedef __int128 lw_any_integer;

/* Of an integer type or bool. */
static inline lw_any_integer lw_highest_integer(lw_type type)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): only c128 has 16 bytes */
    return type == LW_BOOL ? 1 : (((lw_any_integer)1 << 8 * lw_size_of(type)) - 1) >> lw_is_signed(type);
}
static inline lw_any_integer lw_lowest_integer(lw_type type)
{
    return lw_is_signed(type) ? -lw_highest_integer(type) - 1 : 0;
}

static inline lw_lane lw_lane_of(lw_type type)
{
    lw_lane kind = lw_is_float(type) ? LW_LANE_F32 : lw_is_signed(type) ? LW_LANE_I32 : LW_LANE_U32;
    return lw_size_of(type) == 8 ? kind + LW_LANE_F64 : kind;
}

static inline size_t lw_lane_size(lw_lane lane) { return lane >= LW_LANE_F64 ? 8 : 4; }
static inline bool lw_lane_is_float(lw_lane lane) { return lane == LW_LANE_F32 || lane == LW_LANE_F64; }

/* The type that fills a lane. */
static inline lw_type lw_lane_type(lw_lane lane)
{
    static const lw_type types[LW_LANE_COUNT] = {LW_F32, LW_I32, LW_U32, LW_F64, LW_I64, LW_U64};
    return types[lane];
}

/* The type that a value is held in while it is computed with. */
static inline lw_type lw_held_type(lw_type type) { return lw_lane_type(lw_lane_of(type)); }

/* Whether every value of `from`, as it is stored, is one of `to`. */
bool lw_holds(lw_type to, lw_type from);

/* The type in which two meet; 0 for u64 with a signed integer. */
lw_type lw_promote(lw_type a, lw_type b);
