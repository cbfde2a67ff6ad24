/* Random arrays. Each element is made from one block: the 64 bits that Threefry gives for the key and the
 * element's position. */
#include "compiler/arguments.h"
#include "compiler/infer.h"

#define TOP_BIT ((uint64_t)1 << 63)
#define NARROW_SPAN ((int64_t)1 << 32)

static int integer_argument(lw_typed *t, int given, const char *what)
{
    int value = lw_typed_operand(t, given);
    if (!lw_is_integer(lw_type_of(t, value)))
        return lw_typed_fail(t, LW_ERR_TYPE, "%s: %s must be an integer, not %s", t->function, what,
                             lw_kind_of(t, value) == LW_VALUE_LITERAL && lw_type_of(t, value) == LW_F64
                                 ? "a float"
                                 : lw_typed_type_name(lw_type_of(t, value)));
    return value;
}

static int key_argument(lw_typed *t, int given)
{
    return lw_typed_cast(t, integer_argument(t, given, "the key"), LW_U64);
}

static int threefry(lw_typed *t, int key, int counter)
{
    return lw_typed_op_in(t, LW_ID_threefry, LW_U64, (int[3]){key, counter}, 0);
}

int lw_call_fold_in(lw_typed *t, const int *args)
{
    int key = key_argument(t, args[0]), counter = lw_typed_cast(t, integer_argument(t, args[1], "n"), LW_U64);
    lw_shape_broadcast(t, t->function, (int[]){key, counter}, 2);
    return threefry(t, key, counter);
}

/* The operands of threefry for a draw. Each of an array of keys draws the whole shape. */
typedef struct draw {
    int key, counter;
} draw;

static draw draw_of(lw_typed *t, const int *args)
{
    int key = key_argument(t, args[0]);
    lw_shape shape = lw_is_none(t, args[1]) ? (lw_shape){0} : lw_shape_argument(t, args[1]);
    if (lw_rank_of(t, key) > 0)
        key = lw_typed_insert_axes(t, key, lw_all_axes(shape.rank) << lw_rank_of(t, key));
    return (draw){key, lw_typed_cast(t, lw_typed_iota(t, shape), LW_U64)};
}

static int blocks_of(lw_typed *t, draw d) { return threefry(t, d.key, d.counter); }

static int shift_down(lw_typed *t, int x, int bits)
{
    return lw_op(t, bitwise_right_shift, x, lw_typed_integer(t, bits));
}

static int folded_halves(lw_typed *t, int blocks)
{
    return lw_typed_cast(t, lw_op(t, bitwise_xor, shift_down(t, blocks, 32), blocks), LW_U32);
}

int lw_call_random_bits(lw_typed *t, const int *args)
{
    return folded_halves(t, blocks_of(t, draw_of(t, args)));
}

int lw_call_permutation(lw_typed *t, const int *args)
{
    int length = lw_typed_extent(t, lw_size_argument(t, args[1]));
    int blocks = blocks_of(t, draw_of(t, (int[]){args[0], length}));
    return lw_typed_ok(t) ? lw_typed_argsort(t, blocks, lw_rank_of(t, blocks) - 1, false) : 0;
}

/* ---- Floats ---- */

static lw_type float_type_argument(lw_typed *t, int given)
{
    lw_type type = lw_is_none(t, given) ? LW_F32 : lw_type_argument(t, given);
    if (lw_is_float(type))
        return type == LW_UNTYPED ? LW_F64 : type;
    lw_typed_fail(t, LW_ERR_TYPE, "%s gives floats, not %s; for integers there is randint", t->function,
                  lw_type_name(type));
    return LW_F32;
}

static int fraction_bits(lw_type type)
{
    return type == LW_F64 ? 52 : type == LW_F32 ? 23 : type == LW_F16 ? 10 : 7;
}

/* As in JAX, f16 takes the top of the low 16 random bits, and bf16 that of the low 8. */
int lw_call_uniform(lw_typed *t, const int *args)
{
    lw_type type = float_type_argument(t, args[2]);
    int bits = blocks_of(t, draw_of(t, args)), width = type == LW_BF16 ? 8 : 8 * (int)lw_size_of(type);
    if (width < 64)
        bits = folded_halves(t, bits);
    if (width < 32)
        bits = lw_op(t, bitwise_and, bits, lw_typed_integer(t, (1 << width) - 1));
    /* Signed integers convert faster. */
    int steps =
        lw_typed_cast(t, shift_down(t, bits, width - fraction_bits(type)), width < 64 ? LW_I32 : LW_I64);
    int fraction = lw_op(t, multiply, lw_typed_promote(t, steps, type),
                         lw_typed_float(t, 1 / (double)((int64_t)1 << fraction_bits(type))));
    return lw_typed_mark(t, fraction, LW_MARK_FRACTION, 0);
}

int lw_keep_below_one(lw_typed *t, int value, lw_type stored)
{
    const lw_value *source = lw_value_at(t, value);
    while (lw_is_view(source->kind) && (source->kind != LW_VALUE_MARK || source->variant != LW_MARK_FRACTION))
        source = lw_value_at(t, source->arg[0]);
    if (source->kind != LW_VALUE_MARK || !lw_is_float(stored) ||
        fraction_bits(stored) >= fraction_bits(source->type))
        return value;
    return lw_op(t, minimum, value, lw_typed_float(t, 1 - 1 / (double)((int64_t)2 << fraction_bits(stored))));
}

/* clc/math/normal.h has the method. */
static int wide_quantile(lw_typed *t, int blocks)
{
    int depth = lw_typed_op_in(t, LW_ID_normal_depth, LW_U64, (int[3]){blocks}, 0);
    int odd = lw_op(t, bitwise_or, blocks, lw_typed_integer(t, 1));
    int from_median = lw_typed_cast(t, lw_op(t, bitwise_xor, odd, lw_typed_integer(t, TOP_BIT)), LW_I64);
    int x = lw_op(t, multiply, lw_typed_cast(t, from_median, LW_F64), lw_typed_float(t, 0x1p-63));
    return lw_op(t, multiply, x, lw_op(t, normal_ratio, depth));
}

int lw_call_normal(lw_typed *t, const int *args)
{
    lw_type type = float_type_argument(t, args[2]);
    int blocks = blocks_of(t, draw_of(t, args));
    if (type == LW_F64)
        return wide_quantile(t, blocks);
    int halves[3] = {lw_typed_cast(t, shift_down(t, blocks, 32), LW_U32), lw_typed_cast(t, blocks, LW_U32)};
    return lw_typed_cast(t, lw_typed_op_in(t, LW_ID_normal_f32, LW_U32, halves, 0), type);
}

/* ---- Integers ---- */

static bool is_number(const lw_typed *t, int value) { return lw_kind_of(t, value) >= LW_VALUE_LITERAL; }

/* The least or the most that a bound can be. */
static lw_any_integer end_of(const lw_typed *t, int bound, bool is_upper)
{
    if (lw_kind_of(t, bound) == LW_VALUE_LITERAL)
        return lw_literal_integer(t, bound);
    return (is_upper ? lw_highest_integer : lw_lowest_integer)(lw_type_of(t, bound));
}

/* Refuses an empty range that is known before the program runs. Returns whether the span is sure to be at
 * most NARROW_SPAN. */
static bool check_range(lw_typed *t, int low, int high)
{
    if (lw_kind_of(t, low) == LW_VALUE_LITERAL && lw_kind_of(t, high) == LW_VALUE_LITERAL) {
        if (end_of(t, low, false) >= end_of(t, high, true))
            lw_typed_fail(t, LW_ERR_ARGUMENT, "%s: the range is empty: low must be below high", t->function);
    } else if (is_number(t, low) && is_number(t, high) && lw_type_of(t, low) == LW_I64 &&
               lw_type_of(t, high) == LW_I64) {
        lw_extent from = lw_known_extent(t, low), to = lw_known_extent(t, high);
        lw_typed_require(t, (lw_guard){.a = from,
                                       .b = to,
                                       .relation = LW_BELOW,
                                       .subject = t->function,
                                       .format = ": the range is empty: low, %lld, must be below high, %lld",
                                       .shown = {from, to}});
        /* A prepared call must serve every span, and any other can get another schedule. */
        if (!t->request->is_prepared &&
            (lw_any_integer)lw_extent_example(t, to) - lw_extent_example(t, from) <= NARROW_SPAN) {
            lw_typed_require(t, (lw_guard){.a = lw_extent_subtract(t, to, from),
                                           .b = lw_extent_constant(t, NARROW_SPAN),
                                           .relation = LW_AT_MOST,
                                           .subject = t->function,
                                           .format = ": the range is wider than the one compiled for"});
            return true;
        }
    }
    return end_of(t, high, true) - end_of(t, low, false) <= NARROW_SPAN;
}

static int bound_in(lw_typed *t, int bound, lw_type type, int blocks)
{
    bound = lw_typed_promote(t, bound, type);
    if (!lw_shape_stretch(t, lw_shape_of(t, bound), lw_shape_of(t, blocks)))
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: a bound of shape %s does not broadcast to %s", t->function,
                             lw_shape_example(t, lw_shape_of(t, bound)).text,
                             lw_shape_example(t, lw_shape_of(t, blocks)).text);
    return bound;
}

/* A wide span takes a second block, from a counter that no position reaches. */
int lw_call_randint(lw_typed *t, const int *args)
{
    draw d = draw_of(t, args);
    int bounds[] = {integer_argument(t, args[2], "low"), integer_argument(t, args[3], "high")};
    lw_type type = lw_common_type(t, t->function, bounds, 2, false) == LW_U64 ? LW_U64 : LW_I64;
    if (!lw_typed_ok(t))
        return 0;
    bool is_narrow = check_range(t, bounds[0], bounds[1]);
    int blocks = blocks_of(t, d), low = bound_in(t, bounds[0], type, blocks);
    int high = lw_op(t, maximum, bound_in(t, bounds[1], type, blocks), low);
    int span = lw_op(t, subtract, lw_typed_cast(t, high, LW_U64), lw_typed_cast(t, low, LW_U64));
    d.counter = lw_op(t, bitwise_or, d.counter, lw_typed_integer(t, TOP_BIT));
    int offset = is_narrow ? lw_infer_call(t, LW_FUNCTION__narrow_share, (int[]){span, blocks})
                           : lw_infer_call(t, LW_FUNCTION__share, (int[]){span, blocks, blocks_of(t, d)});
    return lw_op(t, add, lw_typed_cast(t, offset, type), low);
}
