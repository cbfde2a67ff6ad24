/* The kernel cache between the library and a real driver. */
#include "cache_tests.h"
#include "opencl/device.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static lw_cl_functions driver;
static int compilations;

static cl_program count_compilation(cl_context context, cl_uint count, const char **sources,
                                    const size_t *lengths, cl_int *code)
{
    compilations++;
    return driver.CreateProgramWithSource(context, count, sources, lengths, code);
}

/* Closes the device. */
static bool computes(lw_device *device, lw_op op, float expected)
{
    float x[] = {3, 3}, y[] = {0, 0};
    lw_array in = lw_array_1d(LW_F32, x, 2), out = lw_array_1d(LW_F32, y, 2);
    lw_status status = lw_apply(device, op, (lw_array[]){in, in}, 2, &out, 1, NULL);
    lw_device_close(device);
    return status == LW_OK && y[0] == expected && y[1] == expected;
}

static bool start_counting(void)
{
    lw_device *device = open_test_opencl();
    lw_device_close(device);
    driver = lw_cl;
    lw_cl.CreateProgramWithSource = count_compilation;
    return device != NULL;
}

/* Adds on the device, closes it, and says whether that needed the compiler. */
static bool compiles(lw_device *device)
{
    compilations = 0;
    ck_assert_msg(computes(device, LW_OP_ADD, 6), "%s", lw_last_error());
    return compilations > 0;
}

START_TEST(an_entry_serves_only_the_same_source_options_device_and_driver)
{
    if (!start_counting())
        return;
    ck_assert(compiles(open_test_opencl()));
    ck_assert(!compiles(open_test_opencl()));
    ck_assert(computes(open_test_opencl(), LW_OP_MULTIPLY, 9));
    for (int change = 0; change < 3; change++) {
        lw_cl_device *device = lw_cl_device_of(open_test_opencl());
        if (change == 0)
            device->identity.name[0]++;
        else if (change == 1)
            device->identity.driver[0]++;
        else
            device->tuning.soft_divide = !device->tuning.soft_divide;
        ck_assert(compiles(&device->base));
    }
}
END_TEST

static cl_program reject_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                                cl_int *code)
{
    (void)context, (void)count, (void)devices, (void)sizes, (void)binaries, (void)statuses;
    *code = CL_INVALID_BINARY;
    return NULL;
}

START_TEST(a_damaged_or_rejected_entry_is_replaced)
{
    if (!start_counting())
        return;
    char path[PATH_MAX];
    ck_assert(compiles(open_test_opencl()) && count_files(cache, path) == 1);
    ck_assert(truncate(path, 1000) == 0 && compiles(open_test_opencl()));
    int file = open(path, O_WRONLY);
    ck_assert(pwrite(file, "damage", 6, 100) == 6 && close(file) == 0 && compiles(open_test_opencl()));
    ck_assert(!compiles(open_test_opencl()));
    lw_cl.CreateProgramWithBinary = reject_binary;
    ck_assert(compiles(open_test_opencl()));
}
END_TEST

START_TEST(a_full_or_read_only_or_impossible_directory_is_only_a_miss)
{
    if (!start_counting())
        return;
    while_writing = DISK_FILLS;
    ck_assert(compiles(open_test_opencl()) && count_files(cache, NULL) == 0);
    while_writing = NO_MISHAP;
    ck_assert(chmod(cache, 0500) == 0 && compiles(open_test_opencl()) && chmod(cache, 0700) == 0);
    setenv("LANEWISE_CACHE_DIR", "/dev/null/cache", 1);
    ck_assert(compiles(open_test_opencl()));
}
END_TEST

START_TEST(four_processes_share_a_cold_cache_though_one_is_killed_while_writing)
{
    enum { PROCESSES = 4, NO_DEVICE = 77 };
    pid_t children[PROCESSES];
    for (int i = 0; i < PROCESSES; i++) {
        children[i] = fork();
        if (children[i] != 0)
            continue;
        lw_device *device;
        if (lw_device_open(test_opencl_selector(), NULL, &device) != LW_OK)
            _exit(NO_DEVICE);
        if (i == 0) {
            while_writing = PROCESS_IS_KILLED;
            lw_cl.CreateProgramWithBinary = reject_binary; /* so that it writes even if it comes last */
        }
        _exit(computes(device, LW_OP_ADD, 6) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int statuses[PROCESSES];
    for (int i = 0; i < PROCESSES; i++)
        ck_assert_int_eq(waitpid(children[i], &statuses[i], 0), children[i]);
    if (!start_counting())
        return;
    for (int i = 0; i < PROCESSES; i++)
        ck_assert(i == 0 ? WTERMSIG(statuses[i]) == SIGKILL : statuses[i] == 0);
    ck_assert(!compiles(open_test_opencl()));
}
END_TEST

void add_tests_with_a_driver(TCase *tests)
{
    tcase_add_test(tests, an_entry_serves_only_the_same_source_options_device_and_driver);
    tcase_add_test(tests, a_damaged_or_rejected_entry_is_replaced);
    tcase_add_test(tests, a_full_or_read_only_or_impossible_directory_is_only_a_miss);
    tcase_add_test(tests, four_processes_share_a_cold_cache_though_one_is_killed_while_writing);
}
