/* The contiguous SIMD loops of one instruction set: all that the host sees of cpu_fallback/.
 * Every loop expects the default floating-point modes, and no alignment beyond that of an element. */
#pragma once
#include <stddef.h>
#include <stdint.h>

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

enum { LW_FIRST_INTERNAL_OP = 200, LW_OP_ID_LIMIT = 256 };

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

/* The ways to combine two values. A NaN that comes of one need not be the canonical one. */
typedef enum lw_fold {
    LW_FOLD_SUM,
    LW_FOLD_PROD,
    LW_FOLD_MIN,
    LW_FOLD_MAX,
    LW_FOLD_OR,
    LW_FOLD_COUNT
} lw_fold;

/* In these, x is `rows` rows of `length` values, `pitch` bytes apart. */
typedef struct lw_fold_loops {
    /* y[i] = row i, folded as one block of tree.h. Where order does not matter, a row may be longer. */
    void (*along)(size_t rows, size_t length, const void *x, ptrdiff_t pitch, void *y);
    /* y = the row `start`, which may be y, with each row folded into it in turn. */
    void (*down)(size_t rows, size_t length, const void *x, ptrdiff_t pitch, const void *start, void *y);
} lw_fold_loops;

/* Folds of floats that first make each value a term: x * scale - shift, with both roundings. */
typedef enum lw_term_fold {
    LW_SUM_OF_TERMS,
    LW_SUM_OF_SQUARES,
    LW_SUM_OF_SIZES,
    LW_LARGEST_SIZE,
    LW_BOTH_SUMS, /* of the terms to y, and of their squares to z */
    LW_TERM_FOLD_COUNT
} lw_term_fold;

/* Those of row i are i steps on, in bytes. */
typedef struct lw_term_numbers {
    const char *scale, *shift;
    ptrdiff_t scale_step, shift_step;
} lw_term_numbers;

/* As lw_fold_loops.along, for rows of at most a block. */
typedef void lw_term_loop(size_t rows, size_t length, const void *x, ptrdiff_t pitch,
                          const lw_term_numbers *numbers, void *y, void *z);

/* The loops that care only for the size of a lane. A rank is a signed integer that orders values for argmin
 * or argmax: the winner has the largest. Lanes of 8 and 16 bits have only `find` and `spread`. */
typedef struct lw_word_loops {
    /* The ranks for argmax of values in `lane`, or for argmin if `reversed`. */
    void (*rank)(size_t n, const void *x, void *ranks, lw_lane lane, int reversed);
    /* Where row i has a rank above best's, it replaces that, and `found` becomes first_row + i. */
    void (*improve)(size_t rows, size_t length, const void *ranks, void *best, void *found, size_t first_row);
    /* The position of the first value with the bits of *wanted, of which there is one. */
    size_t (*find)(size_t n, const void *x, const void *wanted);
    /* Fills row i of y with x[i * stride]. */
    void (*spread)(size_t rows, size_t length, const void *x, ptrdiff_t stride, void *y);
    /* 64-bit lanes: y[i] = first + i * step. */
    void (*count)(size_t n, int64_t first, int64_t step, void *y);
    /* A square with a cache line's bytes on each side: word j of row i of x becomes word i of row j of y. */
    void (*transpose)(const char *x, ptrdiff_t x_pitch, char *y, ptrdiff_t y_pitch);
    /* Between n pairs of words and two arrays. `unzip` takes a null `odd`, and still reads all the pairs. */
    void (*unzip)(size_t n, const void *pairs, void *even, void *odd);
    void (*zip)(size_t n, const void *even, const void *odd, void *pairs);
} lw_word_loops;

enum { LW_CACHE_LINE = 64 };

typedef struct lw_loops {
    lw_loop *op[LW_OP_ID_LIMIT][LW_LANE_COUNT]; /* null where the op has no such body */
    lw_move_loop *move[LW_MOVE_COUNT];
    /* These three are by lw_size_index. */
    const struct lw_machine *machine[4]; /* in scripts.h */
    const lw_fold_loops *fold[4][3];     /* then by lw_kind_index, and by lw_fold */
    const lw_word_loops *word[4];
    lw_term_loop *const *term_fold[2];                   /* for f32 and f64, by lw_term_fold */
    const struct lw_product_tiles *tiles[LW_LANE_COUNT]; /* these two are in products.h */
    const struct lw_product_packing *packing[2];
    const struct lw_row_loops *rows[2];             /* in row_loops.h; for 32 and 64 bits */
    const struct lw_transform_loops *transforms[2]; /* in transform_loops.h; for f32 and f64 */
    /* Copies whole cache lines to an aligned y, around the cache. A fence must follow the last. */
    void (*stream)(size_t lines, const void *x, void *y);
    void (*stream_fence)(void);
} lw_loops;

static inline int lw_size_index(size_t bytes) { return __builtin_ctzl(bytes); }

/* Float, signed or unsigned. */
static inline int lw_kind_index(lw_lane lane) { return (int)lane % LW_LANE_F64; }

/* Each file here is compiled once per instruction set, with LW_ISA naming it. */
#define LW_PASTE_(a, b) a##b
#define LW_PASTE(a, b) LW_PASTE_(a, b)
#define LW_FOR_ISA(name) LW_PASTE(name##_, LW_ISA)
#define LW_LOOP_NAME(name, kind, bits) LW_FOR_ISA(lw_loop_##name##_##kind##bits)
#define LW_TABLE_NAME(name, bits) LW_PASTE(LW_FOR_ISA(lw_##name), LW_PASTE(_, bits))

/* For #if. The compiler's own macros cannot tell, since a parent project's -march reaches every set. */
#define LW_ISA_IS(name) LW_PASTE(LW_ISA_##name##_IS_, LW_ISA)
#define LW_ISA_avx2_IS_avx2 1
#define LW_ISA_avx512_IS_avx512 1
#define LW_ISA_neon_IS_neon 1
#define LW_ISA_sve_IS_sve 1

#ifdef LW_ISA
void LW_FOR_ISA(lw_stream)(size_t lines, const void *x, void *y);
void LW_FOR_ISA(lw_stream_fence)(void);
#endif
