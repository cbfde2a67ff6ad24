/* The contiguous SIMD loops of one instruction set: all that the host sees of cpu_fallback/.
 * Every loop expects the default floating-point modes, and no alignment beyond that of an element. */
#pragma once
#include <stddef.h>

/* What values are held as. Narrower types are widened to 32 bits, and bool is 0 or 1 in LW_LANE_U32. */
typedef enum lw_lane {
    LW_LANE_F32,
    LW_LANE_I32,
    LW_LANE_U32,
    LW_LANE_F64,
    LW_LANE_I64,
    LW_LANE_U64,
    LW_LANE_COUNT
} lw_lane;

enum { LW_FIRST_INTERNAL_OP = 200, LW_OP_ID_LIMIT = 240 };

/* LW_ID_<name> is the id of any row, public or internal. */
enum {
#define LW_OP(id, name, ...) LW_ID_##name = (id),
#define LW_REDUCTION(id, name, ...) LW_ID_##name = (id),
#include "ops.def"
#define LW_OP(id, name, ...) LW_ID_##name = (id),
#include "internal_ops.def"
};

typedef enum lw_move {
#define LW_MOVE(name, ...) LW_MOVE_##name,
#include "moves.def"
    LW_MOVE_COUNT
} lw_move;

/* y, z = op(a, b, c) on n elements; unused operands are ignored. Every operand has the lane's size, so
 * conditions, truth values and exponents are integers of that size. A result may be an operand exactly. */
typedef void lw_loop(size_t n, const void *a, const void *b, const void *c, void *y, void *z);

/* A move that does not widen may work in place. */
typedef void lw_move_loop(size_t n, const void *x, void *y);

typedef struct lw_loops {
    lw_loop *op[LW_OP_ID_LIMIT][LW_LANE_COUNT]; /* null where the op has no such body */
    lw_move_loop *move[LW_MOVE_COUNT];
} lw_loops;

/* Each file here is compiled once per instruction set, with LW_ISA naming it. */
#define LW_PASTE_(a, b) a##b
#define LW_PASTE(a, b) LW_PASTE_(a, b)
#define LW_FOR_ISA(name) LW_PASTE(name##_, LW_ISA)
#define LW_LOOP_NAME(name, kind, bits) LW_FOR_ISA(lw_loop_##name##_##kind##bits)
