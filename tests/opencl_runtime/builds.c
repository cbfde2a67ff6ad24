/* The programs that a device keeps. The last two tests stand a counter in for the compiler. */
#include "cases.h"
#include "opencl/build.h"
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

START_TEST(a_failed_build_quotes_the_log_every_time)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    cl_program program;
    for (int i = 0; i < 2; i++)
        assert_fails(
            lw_cl_build(lw_cl_device_of(device), "kernel void f(global int *x) { *x = misspelt; }", &program),
            LW_ERR_DEVICE, "misspelt");
    ck_assert_ptr_nonnull(strstr(lw_last_error(), "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE"));
    lw_device_close(device);
}
END_TEST

START_TEST(a_build_with_warnings_prints_nothing)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    char source[128]; /* new each time, for the driver's cache */
    (void)snprintf(source, sizeof source, "kernel void f(global char *x) { *x = 1%d%ld; }", getpid(),
                   time(NULL));
    FILE *errors = tmpfile();
    ck_assert(errors && dup2(fileno(errors), STDERR_FILENO) >= 0);
    cl_program program;
    assert_ok(lw_cl_build(lw_cl_device_of(device), source, &program));
    ck_assert_int_eq(lseek(STDERR_FILENO, 0, SEEK_END), 0);
    (void)fclose(errors);
    lw_cl.ReleaseProgram(program);
    lw_device_close(device);
}
END_TEST

static lw_cl_device *device;
static atomic_int builds;
static sem_t first_build_started, first_build_may_end;

static cl_int count_build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                          void (*notify)(cl_program, void *), void *data)
{
    (void)program, (void)count, (void)devices, (void)options, (void)notify, (void)data;
    if (builds++ == 0) {
        sem_post(&first_build_started);
        sem_wait(&first_build_may_end);
    }
    return CL_SUCCESS;
}

static bool open_with_counter(void)
{
    device = lw_cl_device_of(open_test_opencl());
    lw_cl.BuildProgram = count_build;
    sem_init(&first_build_started, 0, 0);
    sem_init(&first_build_may_end, 0, 0);
    return device != NULL;
}

/* The result is only to be compared. */
static void *build(void *source)
{
    cl_program program;
    assert_ok(lw_cl_build(device, source, &program));
    lw_cl.ReleaseProgram(program);
    return program;
}

START_TEST(eight_threads_share_one_build_and_do_not_hold_up_another)
{
    if (!open_with_counter())
        return;
    pthread_t threads[8];
    for (int i = 0; i < 8; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, build, "shared"), 0);
    sem_wait(&first_build_started);
    usleep(50000); /* for the others to arrive */
    void *other = build("another");
    sem_post(&first_build_may_end);
    void *programs[8];
    for (int i = 0; i < 8; i++) {
        pthread_join(threads[i], &programs[i]);
        ck_assert(programs[i] == programs[0] && programs[i] != other);
    }
    ck_assert_int_eq(builds, 2);
    lw_device_close(&device->base);
}
END_TEST

START_TEST(only_the_programs_used_most_recently_are_kept)
{
    if (!open_with_counter())
        return;
    sem_post(&first_build_may_end);
    enum { MANY = 1000 };
    for (int i = 0; i < MANY; i++) {
        char source[16];
        (void)snprintf(source, sizeof source, "%d", i);
        build(source);
        build("favourite");
    }
    ck_assert_int_eq(builds, MANY + 1);
    build("0");
    ck_assert_int_eq(builds, MANY + 2);
    lw_device_close(&device->base);
}
END_TEST

void add_build_tests(TCase *tests)
{
    tcase_add_test(tests, a_failed_build_quotes_the_log_every_time);
    tcase_add_test(tests, a_build_with_warnings_prints_nothing);
    tcase_add_test(tests, eight_threads_share_one_build_and_do_not_hold_up_another);
    tcase_add_test(tests, only_the_programs_used_most_recently_are_kept);
}
