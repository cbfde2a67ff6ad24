#include "cases.h"

bool have_opencl(void)
{
    lw_device *device = open_test_opencl();
    lw_device_close(device);
    return device != NULL;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("OpenCL runtime");
    add_selector_tests(add_case(suite, "selectors"));
    add_interop_tests(add_case(suite, "interop"));
    add_event_tests(add_case(suite, "events"));
    add_build_tests(add_case(suite, "builds"));
    add_self_test_tests(add_case(suite, "self-test"));
    add_process_tests(add_case(suite, "process"));
    return suite;
}
