/* Every op, cast and reduction of every type: each instruction set against the fastest. */
#include "lengths.h"
#include "support/devices.h"

START_TEST(an_instruction_set_has_the_bits_of_the_fastest)
{
    lw_device *reference = open_test_cpu("cpu", 1), *device = open_test_cpu(cpu_selector_at((size_t)_i), 1);
    batch b;
    for (int index = 0; batch_at(index, NULL, &EVERY_TYPE, &b); index++)
        assert_same_bits(&b, reference, device);
    lw_device_close(reference);
    lw_device_close(device);
}
END_TEST

START_TEST(the_batches_leave_nothing_out)
{
    const int casts = LW_F64 * LW_F64, products = 3 * 5, statistics = 7 * 4, draws = 11;
    const int of_rows = 2 * 4 + 8 * 3 + 1 + 2, transforms = 4 * 2, of_complex = 12 * 2;
    int expected = casts + products + statistics + draws + of_rows + transforms + of_complex, results = 0;
    for (size_t i = 0; lw_op_at(i); i++)
        expected += lw_op_at(i)->output_count * __builtin_popcount(lw_op_at(i)->types);
    batch b;
    for (int index = 0; batch_at(index, NULL, &EVERY_TYPE, &b); index++)
        results += b.result_count;
    ck_assert_int_eq(results, expected);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("same bits on the CPU");
    TCase *tests = add_case(suite, "cpu");
    int count = 0;
    while (cpu_selector_at((size_t)count))
        count++;
    tcase_add_loop_test(tests, an_instruction_set_has_the_bits_of_the_fastest, 1, count);
    tcase_add_test(tests, the_batches_leave_nothing_out);
    return suite;
}
