#include "opencl_kernels/trial.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("opencl_kernels");
    add_map_tests(suite);
    add_limit_tests(suite);
    add_reduction_tests(suite);
    add_staging_tests(suite);
    add_thread_tests(suite);
    return suite;
}
