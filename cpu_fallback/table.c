/* Gathers the loops of one instruction set. */
#include "loops.h"
#include "op_types.h"
#include "products.h"
#include "row_loops.h"
#include "scripts.h"
#include "transform_loops.h"

#define EACH_BODY(X, name, types) \
    LW_EACH_BODY_##types##_32(X, 32, name) LW_EACH_BODY_##types##_64(X, 64, name)

#define DECLARE(kind, bits, name) lw_loop LW_LOOP_NAME(name, kind, bits);
#define LW_OP(id, name, signature, types, ...) EACH_BODY(DECLARE, name, types)
#include "ops.def"
#define LW_OP(id, name, signature, types, ...) EACH_BODY(DECLARE, name, types)
#include "internal_ops.def"
#define LW_MOVE(name, ...) lw_move_loop LW_FOR_ISA(lw_move_##name);
#include "moves.def"

#define MACHINE(bits) LW_TABLE_NAME(machine, bits)
#define WORDS(bits) LW_TABLE_NAME(words, bits)
#define FOLDS(kind, bits) LW_TABLE_NAME(folds_##kind, bits)
#define EACH_SIZE(X) X(8) X(16) X(32) X(64)
#define DECLARE_SIZE(bits)                  \
    extern const lw_machine MACHINE(bits);  \
    extern const lw_word_loops WORDS(bits); \
    extern const lw_fold_loops FOLDS(int, bits)[], FOLDS(uint, bits)[];
EACH_SIZE(DECLARE_SIZE)
extern const lw_fold_loops FOLDS(float, 32)[], FOLDS(float, 64)[];
extern lw_term_loop *const LW_TABLE_NAME(term_folds, 32)[], *const LW_TABLE_NAME(term_folds, 64)[];
extern const lw_product_tiles LW_TABLE_NAME(float_tiles, 32), LW_TABLE_NAME(float_tiles, 64);
extern const lw_product_tiles LW_TABLE_NAME(integer_tiles, 64);
extern const lw_product_packing LW_TABLE_NAME(packing, 32), LW_TABLE_NAME(packing, 64);
extern const lw_row_loops LW_TABLE_NAME(row_loops, 32), LW_TABLE_NAME(row_loops, 64);
extern const lw_transform_loops LW_TABLE_NAME(transform_loops, 32), LW_TABLE_NAME(transform_loops, 64);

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
    .machine = {&MACHINE(8), &MACHINE(16), &MACHINE(32), &MACHINE(64)},
    .fold = {{NULL, FOLDS(int, 8), FOLDS(uint, 8)},
             {NULL, FOLDS(int, 16), FOLDS(uint, 16)},
             {FOLDS(float, 32), FOLDS(int, 32), FOLDS(uint, 32)},
             {FOLDS(float, 64), FOLDS(int, 64), FOLDS(uint, 64)}},
    .word = {&WORDS(8), &WORDS(16), &WORDS(32), &WORDS(64)},
    .term_fold = {LW_TABLE_NAME(term_folds, 32), LW_TABLE_NAME(term_folds, 64)},
    .tiles = {[LW_LANE_F32] = &LW_TABLE_NAME(float_tiles, 32),
              [LW_LANE_F64] = &LW_TABLE_NAME(float_tiles, 64),
              [LW_LANE_I64] = &LW_TABLE_NAME(integer_tiles, 64),
              [LW_LANE_U64] = &LW_TABLE_NAME(integer_tiles, 64)},
    .packing = {&LW_TABLE_NAME(packing, 32), &LW_TABLE_NAME(packing, 64)},
    .rows = {&LW_TABLE_NAME(row_loops, 32), &LW_TABLE_NAME(row_loops, 64)},
    .transforms = {&LW_TABLE_NAME(transform_loops, 32), &LW_TABLE_NAME(transform_loops, 64)},
    .stream = LW_FOR_ISA(lw_stream),
    .stream_fence = LW_FOR_ISA(lw_stream_fence),
};
