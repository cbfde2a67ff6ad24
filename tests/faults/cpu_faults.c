/* The engine and the CPU backend, when memory or threads cannot be had. */
#include "workload.h"

START_TEST(each_allocation_may_fail)
{
    fault_plan plan = {"cpu", _i & 1 ? program_steps : op_steps, ALLOCATION_FAULT, .persistent = _i & 2};
    ck_assert_int_gt(sweep_faults(plan), 10);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("CPU faults");
    tcase_add_loop_test(add_case(suite, "allocation"), each_allocation_may_fail, 0, 4);
    return suite;
}
