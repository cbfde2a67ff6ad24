/* Opening the CPU. */
#include "cpu/arrays.h"
#include "cpu/cpu_device.h"
#include <sched.h>
#include <stdlib.h>

#if defined(__aarch64__)
#define FOREIGN_NARROW "avx2"
#define FOREIGN_WIDE "avx512"
#else
#define FOREIGN_NARROW "neon"
#define FOREIGN_WIDE "sve"
#endif

static lw_device_info describe(lw_device *device)
{
    lw_device_info info = {.size = sizeof info};
    assert_ok(lw_device_describe(device, &info));
    return info;
}

static const lw_isa *isa_under_cap(const char *cap)
{
    setenv("LANEWISE_CPU", cap, 1);
    lw_device *device = open_test_cpu("cpu", 1);
    const lw_isa *isa = lw_cpu_isa(device);
    lw_device_close(device);
    return isa;
}

START_TEST(a_selector_opens_the_instruction_set_that_it_names)
{
    for (size_t i = 0; cpu_selector_at(i); i++) {
        lw_device *device = open_test_cpu(cpu_selector_at(i), 3);
        ck_assert_str_eq(describe(device).selector, cpu_selector_at(i));
        ck_assert_str_eq(lw_cpu_isa(device)->selector, cpu_selector_at(i));
        ck_assert_int_eq(describe(device).threads, 3);
        lw_device_close(device);
    }
}
END_TEST

START_TEST(what_cannot_be_met_is_an_error)
{
    lw_device *device;
    assert_fails(lw_device_open("cpu:sse9", NULL, &device), LW_ERR_DEVICE, "sse9");
    assert_fails(lw_device_open("cpu:", NULL, &device), LW_ERR_DEVICE, "unknown instruction set");
    assert_fails(lw_device_open("cpus", NULL, &device), LW_ERR_DEVICE, "cpus");
    assert_fails(lw_device_open("cpu:" FOREIGN_WIDE, NULL, &device), LW_ERR_DEVICE, "does not have");
    lw_device_options options = {.size = sizeof options, .threads = -1};
    assert_fails(lw_device_open("cpu", &options, &device), LW_ERR_ARGUMENT, "threads");

    const lw_isa *best = isa_under_cap("");
    setenv("LANEWISE_CPU", "scalar", 1);
    if (strcmp(best->name, "scalar") != 0)
        assert_fails(lw_device_open(best->selector, NULL, &device), LW_ERR_DEVICE, "LANEWISE_CPU=scalar");
    setenv("LANEWISE_CPU", "fast", 1);
    assert_fails(lw_device_open("cpu", NULL, &device), LW_ERR_DEVICE, "LANEWISE_CPU");
    unsetenv("LANEWISE_CPU");
}
END_TEST

START_TEST(a_cap_of_the_other_architecture_caps_by_width)
{
    ck_assert_str_eq(isa_under_cap("scalar")->name, "scalar");
    ck_assert_ptr_eq(isa_under_cap(FOREIGN_WIDE), isa_under_cap(""));
    ck_assert_ptr_eq(isa_under_cap("neon"), isa_under_cap("avx2"));
    ck_assert(!strstr("avx512 sve", isa_under_cap(FOREIGN_NARROW)->name));
    unsetenv("LANEWISE_CPU");
}
END_TEST

START_TEST(the_default_thread_count_follows_the_affinity_mask)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    lw_device *device = open_test_cpu("cpu", 0);
    ck_assert_int_eq(describe(device).threads, 1);
    lw_device_close(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cpu_device");
    TCase *c = add_case(suite, "device");
    tcase_add_test(c, a_selector_opens_the_instruction_set_that_it_names);
    tcase_add_test(c, what_cannot_be_met_is_an_error);
    tcase_add_test(c, a_cap_of_the_other_architecture_caps_by_width);
    tcase_add_test(c, the_default_thread_count_follows_the_affinity_mask);
    return suite;
}
