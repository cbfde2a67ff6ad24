/* The f32 divide and sqrt that are built from fma round correctly, from estimates up to 16 ULP off. Every
 * driver without a GPU happens to be exact, so the test spoils its estimates. */
#include "device_library/cases.h"
#include "device_library/harness.h"
#include "support/operands.h"
#include <math.h>
#include <string.h>

enum { COUNT = 1 << 18 };
static float a[COUNT], b[COUNT], roots[COUNT], quotients[COUNT];

static const char spoiled_estimate[] =
    "#define LW_ESTIMATE(x) lw_v_from_bits(lw_v_bits(x) + (lw_v_bits(x) * 2654435761U >> 27) - 16U)\n";

static float from_bits(uint64_t bits)
{
    float x;
    put_bits(&x, sizeof x, 0, bits);
    return x;
}

static float random_significand(uint64_t *state) { return from_bits(0x3f800000 | random_bits(state) >> 41); }

static void draw_any(uint64_t *state)
{
    (void)state;
    fill_operand(a, LW_F32, COUNT, 0, 2);
    fill_operand(b, LW_F32, COUNT, 1, 2);
}

/* The inverse of an odd number, modulo 2^32, by Newton's method. */
static uint32_t inverse_of(uint32_t odd)
{
    uint32_t inverse = odd;
    for (int i = 0; i < 4; i++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

/* If B * M = 2^25 * A + d for an odd M and a small d, then A / B is within d / B of the tie M / 2^25. */
static void draw_near_ties(uint64_t *state)
{
    for (size_t i = 0; i < COUNT; i++) {
        uint32_t divisor =
            i < 4096 ? 0xffffff - 2 * ((uint32_t)i / 16) : (uint32_t)(random_bits(state) >> 40) | 0x800001;
        uint32_t tie = inverse_of(divisor) * (uint32_t)(2 * random_below(state, 4) - 3) & 0x1ffffff;
        uint64_t dividend = ((uint64_t)divisor * tie + (1 << 24)) >> 25;
        a[i] = (float)dividend;
        b[i] = (float)divisor;
    }
}

/* Quotients on and beside the ties among subnormals, which a second rounding gets wrong. */
static void draw_subnormal_ties(uint64_t *state)
{
    for (size_t i = 0; i < COUNT; i++) {
        double tie = (double)(random_bits(state) >> (40 + random_below(state, 24)) | 1) * 0x1p-150;
        b[i] = ldexpf(i % 4 ? random_significand(state) : 1.5f, random_below(state, 128));
        a[i] = (float)(tie * b[i]);
    }
}

/* Squares of ties, at every exponent. */
static void draw_hard_roots(uint64_t *state)
{
    for (size_t i = 0; i < COUNT; i++) {
        double tie = ldexp(random_significand(state) + 0x1p-24, random_below(state, 139) - 75);
        a[i] = (float)(tie * tie);
        b[i] = from_bits(random_bits(state));
    }
}

static bool is_result(float got, float exact)
{
    return get_bits(&got, 4, 0) == (isnan(exact) ? 0x7fc00000 : get_bits(&exact, 4, 0));
}

static void check_drawn(lw_device *device, cl_program program)
{
    memcpy(roots, a, sizeof a);
    memcpy(quotients, b, sizeof b);
    run_kernel(device, program, "divide_and_root", COUNT / 16, 0,
               (buffer[]){{roots, sizeof a}, {quotients, sizeof b}}, 2);
    for (size_t i = 0; i < COUNT; i++) {
        if (!is_result(quotients[i], a[i] / b[i]))
            ck_abort_msg("%a / %a gave %a, not %a", a[i], b[i], quotients[i], a[i] / b[i]);
        if (!is_result(roots[i], sqrtf(a[i])))
            ck_abort_msg("sqrt(%a) gave %a, not %a", a[i], roots[i], sqrtf(a[i]));
    }
}

/* Every subnormal, and every significand at both parities of the exponent. */
static void check_every_root(lw_device *device, cl_program program)
{
    for (uint32_t first = 0; first < 3 << 23; first += COUNT) {
        for (uint32_t i = 0; i < COUNT; i++)
            a[i] = from_bits(first + i);
        check_drawn(device, program);
    }
}

START_TEST(divide_and_sqrt_round_correctly_from_poor_estimates)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    lw_cl_device_of(device)->tuning.width = _i ? 8 : 1;
    lw_cl_device_of(device)->tuning.soft_divide = true;
    lw_library_needs needs = {0};
    lw_library_need(&needs, LW_ID_divide, LW_LANE_F32);
    lw_library_need(&needs, LW_ID_sqrt, LW_LANE_F32);
    source s;
    open_source(&s);
    (void)fputs(spoiled_estimate, s.out);
    lw_write_library_part(s.out, &needs);
    append_file(&s, "soft_divide.cl");
    cl_program program = build(device, &s);

    void (*const draws[])(uint64_t *) = {draw_any, draw_near_ties, draw_subnormal_ties, draw_hard_roots};
    uint64_t state = 1;
    for (int round = 0; round < (full_mode() ? 400 : 4); round++) {
        draws[round % 4](&state);
        check_drawn(device, program);
    }
    if (full_mode())
        check_every_root(device, program);
    lw_cl.ReleaseProgram(program);
    lw_device_close(device);
}

void add_soft_divide_tests(Suite *suite)
{
    tcase_add_loop_test(add_case(suite, "soft divide"), divide_and_sqrt_round_correctly_from_poor_estimates,
                        0, 2);
}
