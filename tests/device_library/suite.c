#include "device_library/cases.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("device library");
    add_macro_tests(suite);
    add_overload_tests(suite);
    add_soft_divide_tests(suite);
    add_user_code_tests(suite);
    return suite;
}
