#include "properties/properties.h"

static void run(int count, void (*property)(uint64_t, void *))
{
    bench b = open_cpu_bench();
    for_each_seed(count, property, &b);
    close_bench(&b);
}

START_TEST(maps_equal_the_naive_loop) { run(2500, try_map); }
START_TEST(reductions_equal_the_naive_loop) { run(2000, try_reduction); }
START_TEST(fused_equals_op_by_op) { run(2000, try_short_program); }
START_TEST(cut_programs_equal_op_by_op) { run(60, try_long_program); }
START_TEST(a_program_of_2000_ops_and_64_arrays_runs) { run(1, try_huge_program); }

Suite *test_suite(void)
{
    Suite *suite = suite_create("properties on the CPU");
    tcase_add_test(add_case(suite, "maps"), maps_equal_the_naive_loop);
    tcase_add_test(add_case(suite, "reductions"), reductions_equal_the_naive_loop);
    tcase_add_test(add_case(suite, "programs"), fused_equals_op_by_op);
    tcase_add_test(add_case(suite, "long"), cut_programs_equal_op_by_op);
    tcase_add_test(add_case(suite, "huge"), a_program_of_2000_ops_and_64_arrays_runs);
    return suite;
}
