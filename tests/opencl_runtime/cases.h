#pragma once
#include "opencl/device.h"
#include "support/devices.h"

void add_selector_tests(TCase *tests);
void add_interop_tests(TCase *tests);
void add_event_tests(TCase *tests);
void add_build_tests(TCase *tests);
void add_self_test_tests(TCase *tests);
void add_process_tests(TCase *tests);

/* Whether there is a test device; if not, the test is skipped visibly. lw_cl may be patched afterwards. */
bool have_opencl(void);
