/* What the library's source does to the code around it, and to build logs. */
#include "device_library/cases.h"
#include "device_library/harness.h"
#include <stdlib.h>
#include <string.h>

/* 1 + 2^-12 squared, less its rounded square: 2^-24 if contracted, else 0. */
#define CONTRACTION_PROBE 0x1.001p0f, 0x1.001p0f, -0x1.002p0f

static float contracted_without_library(lw_device *device)
{
    source s;
    open_source(&s);
    (void)fputs("__kernel void use(int zero, __global float *x) { x[0] = x[0] * x[1] + x[2]; }", s.out);
    cl_program program = build(device, &s);
    float x[] = {CONTRACTION_PROBE};
    run_kernel(device, program, "use", 1, 0, &(buffer){x, sizeof x}, 1);
    lw_cl.ReleaseProgram(program);
    return x[0];
}

START_TEST(user_code_keeps_its_names_and_its_meaning)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    source s;
    open_source(&s);
    lw_write_library(s.out);
    lw_write_library(s.out); /* as when two headers include it */
    append_file(&s, "user_code.cl");
    cl_program program = build(device, &s);
    float x[] = {-8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, CONTRACTION_PROBE};
    run_kernel(device, program, "use", 1, 0, &(buffer){x, sizeof x}, 1);
    for (int i = 0; i < 16; i++)
        ck_assert_float_eq(x[i], i < 8 ? 0 : 2.0f * (float)(i - 8));
    ck_assert_float_eq(x[16], contracted_without_library(device));
    ck_assert_float_eq(x[17], 1);
    lw_cl.ReleaseProgram(program);
    lw_device_close(device);
}

static int line_of(const char *file, const char *text)
{
    char path[4096], line[256];
    (void)snprintf(path, sizeof path, "%s/../../%s", KERNEL_FOLDER, file);
    FILE *in = fopen(path, "r");
    ck_assert_ptr_nonnull(in);
    int number = 1;
    while (fgets(line, sizeof line, in) && !strstr(line, text))
        number++;
    (void)fclose(in);
    return number;
}

START_TEST(build_logs_name_the_file_and_line)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    lw_library_needs needs = {0};
    lw_library_need(&needs, LW_ID_add, LW_LANE_F32);
    source s;
    open_source(&s);
    (void)fputs("__constant int lw_square_float = 0;\n", s.out); /* clashes with a body */
    lw_write_library_part(s.out, &needs);
    (void)fputs("\n\nno_such_type x;\n", s.out);

    char place[64];
    (void)snprintf(place, sizeof place,
                   "clc/math/arithmetic.h:%d:", line_of("clc/math/arithmetic.h", "lw_square_float"));
    cl_program program;
    assert_fails(try_build(device, &s, &program), LW_ERR_DEVICE, place);
    ck_assert_msg(strstr(lw_last_error(), "program:3:"), "%s", lw_last_error());
    lw_device_close(device);
}

START_TEST(a_part_holds_only_what_its_ops_need)
{
    lw_library_needs needs = {0};
    lw_library_need(&needs, LW_ID_exp, LW_LANE_F32);
    source s;
    open_source(&s);
    lw_write_library_part(s.out, &needs);
    lw_write_clc_file(s.out, "no_such_file.h");
    ck_assert_int_eq(fclose(s.out), 0);
    ck_assert(strstr(s.text, "lw_exp_float(") && !strstr(s.text, "lw_log_float("));
    ck_assert(!strstr(s.text, "#define LW_LANE_BITS 64") && !strstr(s.text, "#include"));
    ck_assert(strstr(s.text, "#error \"clc/no_such_file.h is not embedded\""));
    free(s.text);
}

void add_user_code_tests(Suite *suite)
{
    TCase *user_code = add_case(suite, "user code");
    tcase_add_test(user_code, user_code_keeps_its_names_and_its_meaning);
    tcase_add_test(user_code, build_logs_name_the_file_and_line);
    tcase_add_test(user_code, a_part_holds_only_what_its_ops_need);
}
