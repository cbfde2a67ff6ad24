/* Each macro of vectorize.h, with nothing else of the library, at every width. */
#include "device_library/cases.h"
#include "device_library/harness.h"
#include <math.h>

enum { FLOAT_FORMS = 19, HALF_FORMS = 2, UNTOUCHED = -12345 };

typedef float expectation(int form, int width, float a, float b, float c);

/* In the order of CALL_EACH in macros.cl. */
static float expected_float(int form, int width, float a, float b, float c)
{
    float truth = width == 1 ? 1.0f : -1.0f, moved = a + (width == 1 ? 0 : 10.0f * (float)width);
    /* clang-format off */
    const float results[FLOAT_FORMS] = {
        2 * a, a + 100 * b, a + 700, 7 + 100 * b, a + 100 * b + 10000 * c, 807 + 10000 * c,
        a, 3 * a, moved, 3 * moved, moved, 3 * moved,
        (int)a % 2 ? truth : 0, 4 * a > b ? truth : 0,
        b, b - a, ldexpf(b, (int)a), 8 * b,
        width >= 4 ? -a : a};
    /* clang-format on */
    return results[form];
}

static float expected_half(int form, int width, float a, float b, float c)
{
    (void)width, (void)c;
    return form == 0 ? b : b - a;
}

static void check_forms(lw_device *device, const char *kernel, int forms, expectation *expected)
{
    if (!device)
        return;
    source s;
    open_source(&s);
    lw_write_clc_file(s.out, "vectorize.h");
    append_file(&s, "macros.cl");
    cl_program program = build(device, &s);

    float in[48], out[WIDTH_COUNT * FLOAT_FORMS * 16];
    short scratch[16] = {0};
    for (int i = 0; i < 48; i++)
        in[i] = (float)i + 1;
    for (size_t i = 0; i < sizeof out / sizeof *out; i++)
        out[i] = UNTOUCHED;
    run_kernel(device, program, kernel, 1, 0,
               (buffer[]){{in, sizeof in}, {out, sizeof out}, {scratch, sizeof scratch}}, 3);

    for (int i = 0; i < WIDTH_COUNT * forms * 16; i++) {
        int lane = i % 16, form = i / 16 % forms, width = widths[i / 16 / forms];
        float wanted =
            lane < width ? expected(form, width, in[lane], in[16 + lane], in[32 + lane]) : UNTOUCHED;
        ck_assert_msg(out[i] == wanted, "form %d, width %d, lane %d: %g, not %g", form, width, lane, out[i],
                      wanted);
    }
    lw_cl.ReleaseProgram(program);
    lw_device_close(device);
}

START_TEST(each_macro_maps_every_lane_at_every_width)
{
    check_forms(open_test_opencl(), "float_forms", FLOAT_FORMS, expected_float);
}

START_TEST(half_macros_map_every_lane_at_every_width)
{
    check_forms(open_device_with_half(), "half_forms", HALF_FORMS, expected_half);
}

void add_macro_tests(Suite *suite)
{
    TCase *macros = add_case(suite, "macros");
    tcase_add_test(macros, each_macro_maps_every_lane_at_every_width);
    tcase_add_test(macros, half_macros_map_every_lane_at_every_width);
}
