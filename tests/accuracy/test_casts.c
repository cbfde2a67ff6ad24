/* The cast between every pair of types, on every instruction set. */
#include "accuracy/samples.h"
#include "cpu/plain.h"
#include "support/random.h"
#include "support/suite.h"

static uint64_t saturated(lw_type to, double x)
{
    wide_int high = lw_is_signed(to) ? all_bits(to) / 2 : all_bits(to),
             low = lw_is_signed(to) ? -high - 1 : 0;
    wide_int whole = isnan(x) ? 0 : (wide_int)fmin(fmax(x, -0x1p70), 0x1p70);
    return (uint64_t)(whole < low ? low : whole > high ? high : whole) & all_bits(to);
}

static uint64_t nearest_float(lw_type to, wide_int x)
{
    MPFR_DECL_INIT(exact, 64);
    mpfr_set_ui(exact, (uint64_t)(x < 0 ? -x : x), MPFR_RNDZ);
    return bits_of(to, round_truncated(to, exact, 0) * (x < 0 ? -1 : 1));
}

static uint64_t due_cast(lw_type from, lw_type to, uint64_t bits)
{
    if (to == LW_BOOL)
        return value_of(from, bits) != 0;
    if (from == to)
        return bits;
    if (lw_is_float(from))
        return lw_is_float(to) ? bits_of(to, value_of(from, bits)) : saturated(to, value_of(from, bits));
    wide_int x = integer_value(from, bits);
    return lw_is_float(to) ? nearest_float(to, x) : (uint64_t)x & all_bits(to);
}

/* A value whose low bits, however many, are a tie or one step from it. A cast that rounds twice gets these
 * wrong. */
static uint64_t near_a_tie(lw_type type, uint64_t *random)
{
    static const int exponents[][2] = {{-152, 130}, {-27, 18}, {-2, 66}};
    int width = lw_is_float(type) ? format_of(type).precision : 8 * (int)lw_size_of(type);
    uint64_t bits = random_bits(random) >> (63 - random_below(random, width));
    if (lw_is_float(type)) {
        const int *range = exponents[random_below(random, 3)];
        double significand = random_between(random, 1, 2);
        bits = bits_of(type, ldexp(significand, range[0] + random_below(random, range[1] - range[0])));
    }
    uint64_t tie = (uint64_t)1 << random_below(random, width);
    bits = (bits & ~(2 * tie - 1)) + tie + (uint64_t)random_below(random, 3) - 1;
    if (random_below(random, 2))
        bits = lw_is_float(type) ? bits ^ (all_bits(type) / 2 + 1) : -bits;
    return bits & all_bits(type);
}

/* Every value of 16 bits or fewer; else the edge values of both types, and then traps and random bits in
 * turn. */
static uint64_t input_at(lw_type from, lw_type to, size_t index, uint64_t *random)
{
    if (lw_size_of(from) <= 2)
        return index & all_bits(from);
    if (index < edge_count(from))
        return edge_value(from, index);
    if (index / 3 < edge_count(from) + edge_count(to) && index / 3 >= edge_count(from)) {
        uint64_t edge = due_cast(to, from, edge_value(to, index / 3 - edge_count(from)));
        return (edge + index % 3 - 1) & all_bits(from);
    }
    return index % 4 ? near_a_tie(from, random) : random_bits(random) & all_bits(from);
}

enum { COUNT = 1 << 16 };

static void assert_cast(lw_type from, lw_type to)
{
    static uint64_t x[COUNT], due[COUNT], y[COUNT];
    size_t count = lw_size_of(from) == 1 ? 256 : COUNT;
    uint64_t random = (uint64_t)to;
    for (size_t i = 0; i < count; i++) {
        put_element(from, x, i, input_at(from, to, i, &random));
        due[i] = due_cast(from, to, get_element(from, x, i));
    }
    for (size_t k = 0; lw_isa_at(k); k++) {
        memset(y, 0xa5, sizeof y);
        lw_plain_cast(lw_isa_at(k), from, to, count, x, y);
        size_t i = 0;
        while (i < count && get_element(to, y, i) == due[i])
            i++;
        ck_assert_msg(i == count, "%s: %s(%s %s) = %s, not %s", lw_isa_at(k)->name, lw_type_name(to),
                      lw_type_name(from), element_text(from, get_element(from, x, i)).chars,
                      element_text(to, get_element(to, y, i)).chars, element_text(to, due[i]).chars);
    }
}

START_TEST(every_cast_is_exact)
{
    assert_cast((lw_type)(LW_BOOL + _i / LW_F64), (lw_type)(LW_BOOL + _i % LW_F64));
}
END_TEST

/* Results worked out by hand, as a check on due_cast too. */
static const struct known_cast {
    lw_type from, to;
    uint64_t bits, result;
} known_casts[] = {
    {LW_F32, LW_I32, 0x7fc00000, 0},          /* NaN */
    {LW_F32, LW_I32, 0x7f800000, 0x7fffffff}, /* inf */
    {LW_F32, LW_I32, 0xff800000, 0x80000000}, /* -inf */
    {LW_F32, LW_I32, 0x4f000000, 0x7fffffff}, /* 2^31 */
    {LW_F32, LW_I32, 0xc0300000, 0xfffffffe}, /* -2.75 */
    {LW_F32, LW_I16, 0x47000000, 0x7fff},     /* 32768 */
    {LW_F32, LW_U8, 0xbf800000, 0},           /* -1 */
    {LW_F32, LW_BOOL, 0x80000000, 0},         /* -0 */
    {LW_F32, LW_BOOL, 0x7fc00000, 1},         /* NaN */
    {LW_F32, LW_F16, 0x477ff000, 0x7c00},     /* 65520 */
    {LW_F32, LW_F16, 0xffc00001, 0x7e00},     /* a NaN with a sign and a payload */
    {LW_F32, LW_F32, 0xffc00001, 0xffc00001},
    {LW_I32, LW_U8, 0x1234, 0x34},
    {LW_I8, LW_U64, 0xff, UINT64_MAX},
    /* Each lies just above a tie, and would land on it in f32 or f64. */
    {LW_F64, LW_F16, 0x3ff0020000000001, 0x3c01},
    {LW_F64, LW_BF16, 0x3ff0100000000001, 0x3f81},
    {LW_I32, LW_BF16, 0x40400001, 0x4e81},
    {LW_I64, LW_F32, 0x4000004000000001, 0x5e800001},
    {LW_U64, LW_F32, 0x8000008000000001, 0x5f000001},
    {LW_U64, LW_BF16, 0x8080000000000001, 0x5f01},
};

START_TEST(known_casts_hold)
{
    const struct known_cast *c = &known_casts[_i];
    ck_assert_uint_eq(due_cast(c->from, c->to, c->bits), c->result);
    for (size_t k = 0; lw_isa_at(k); k++) {
        uint64_t result = 0;
        lw_plain_cast(lw_isa_at(k), c->from, c->to, 1, &c->bits, &result);
        ck_assert_uint_eq(result, c->result);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("casts");
    TCase *casts = add_case(suite, "casts");
    tcase_add_loop_test(casts, every_cast_is_exact, 0, LW_F64 * LW_F64);
    tcase_add_loop_test(casts, known_casts_hold, 0, sizeof known_casts / sizeof *known_casts);
    return suite;
}
