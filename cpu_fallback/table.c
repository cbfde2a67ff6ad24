/* Gathers the loops of one instruction set. */
#include "loops.h"
#include "op_types.h"

#define EACH_BODY(X, name, types) \
    LW_EACH_BODY_##types##_32(X, 32, name) LW_EACH_BODY_##types##_64(X, 64, name)

#define DECLARE(kind, bits, name) __attribute__((weak)) lw_loop LW_LOOP_NAME(name, kind, bits);
#define LW_OP(id, name, signature, types, ...) EACH_BODY(DECLARE, name, types)
#include "ops.def"
#define LW_OP(id, name, signature, types, ...) EACH_BODY(DECLARE, name, types)
#include "internal_ops.def"
#define LW_MOVE(name, ...) lw_move_loop LW_FOR_ISA(lw_move_##name);
#include "moves.def"

#define LANE_float(bits) LW_LANE_F##bits
#define LANE_int(bits) LW_LANE_I##bits
#define LANE_uint(bits) LW_LANE_U##bits
#define ENTRY(kind, bits, name) .op[LW_ID_##name][LANE_##kind(bits)] = LW_LOOP_NAME(name, kind, bits),

const lw_loops LW_FOR_ISA(lw_loops) = {
#define LW_OP(id, name, signature, types, ...) EACH_BODY(ENTRY, name, types)
#include "ops.def"
#define LW_OP(id, name, signature, types, ...) EACH_BODY(ENTRY, name, types)
#include "internal_ops.def"
#define LW_MOVE(name, ...) .move[LW_MOVE_##name] = LW_FOR_ISA(lw_move_##name),
#include "moves.def"
};
