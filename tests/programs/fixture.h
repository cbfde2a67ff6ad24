/* A CPU device for each test of a suite. */
#pragma once
#include "support/evaluate.h"

#define WITH_LITERAL(name, value)                                    \
    &(lw_program_options)                                            \
    {                                                                \
        sizeof(lw_program_options), 1, &(lw_literal) { name, value } \
    }

static lw_device *cpu;

static void open_cpu(void) { cpu = open_test_cpu("cpu", 1); }
static void close_cpu(void) { lw_device_close(cpu); }

static TCase *add_case_on_cpu(Suite *suite, const char *name)
{
    TCase *test_case = add_case(suite, name);
    tcase_add_checked_fixture(test_case, open_cpu, close_cpu);
    return test_case;
}
