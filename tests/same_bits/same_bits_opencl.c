/* Every op, cast and reduction of every type: OpenCL against the fastest CPU path, which same_bits_cpu.c
 * compares with each of the others. */
#include "lengths.h"
#include "support/devices.h"

START_TEST(opencl_has_the_bits_of_the_cpu)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    lw_device *reference = open_test_cpu("cpu", 1);
    batch b;
    for (int index = 0; batch_at(index, NULL, &EVERY_TYPE, &b); index++)
        if (b.type == (lw_type)_i)
            assert_same_bits(&b, reference, device);
    lw_device_close(reference);
    lw_device_close(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("same bits on OpenCL");
    tcase_add_loop_test(add_case(suite, "opencl"), opencl_has_the_bits_of_the_cpu, LW_BOOL, LW_F64 + 1);
    return suite;
}
