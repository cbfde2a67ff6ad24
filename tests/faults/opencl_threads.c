/* Eight threads at once, from a cold kernel cache. */
#include "opencl/device.h"
#include "scratch.h"
#include "support/devices.h"
#include <pthread.h>
#include <signal.h>

enum { THREADS = 8, ROUNDS = 25, LONGEST = 300 };

static pthread_barrier_t start;
static lw_device *device;
static lw_program *program;

static void run_threads(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    int numbers[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &numbers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&start);
}

/* No two rounds or threads have the same arguments, so a kernel that took another's gives a wrong result. */
static void compute_round(int seed)
{
    int n = LONGEST - seed;
    float x[LONGEST], y[LONGEST] = {0}, total = 0;
    for (int i = 0; i < n; i++)
        x[i] = (float)(seed + i);
    lw_array host = lw_array_1d(LW_F32, x, n), doubled;
    assert_ok(lw_array_upload(device, &host, &doubled));
    assert_ok(lw_apply(device, LW_OP_ADD, (lw_array[]){doubled, doubled}, 2, &doubled, 1, NULL));
    lw_binding inputs[] = {{"a", doubled}, {"b", host}};
    lw_binding outputs[] = {{"c", lw_array_1d(LW_F32, y, n)}, {"total", lw_scalar(LW_F32, &total)}};
    assert_ok(lw_program_run(program, inputs, 2, outputs, 2, NULL));
    lw_array_free(&doubled);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += y[i] != 3 * x[i];
    ck_assert_int_eq(wrong, 0);
    ck_assert_float_eq(2 * total, 3 * n * (2 * seed + n - 1));
}

static void *compute(void *number)
{
    pthread_barrier_wait(&start);
    for (int round = 0; round < ROUNDS; round++)
        compute_round(*(int *)number * ROUNDS + round);
    return NULL;
}

START_TEST(threads_share_one_device_and_one_program)
{
    device = open_test_opencl();
    if (!device)
        return;
    assert_ok(lw_program_compile(device, "c = a + b; total = sum(c)", &program));
    run_threads(compute);
    lw_program_release(program);
    lw_device_close(device);
}
END_TEST

static atomic_int opened;

static void *open_and_close(void *number)
{
    (void)number;
    pthread_barrier_wait(&start);
    lw_device *own;
    opened += lw_device_open(test_opencl_selector(), NULL, &own) == LW_OK;
    lw_device_close(own);
    return NULL;
}

START_TEST(threads_that_start_the_driver_together_all_get_a_device_and_keep_their_signals)
{
    run_threads(open_and_close);
    device = open_test_opencl();
    ck_assert_int_eq(opened, device ? THREADS : 0);
    struct sigaction action;
    sigaction(SIGUSR1, NULL, &action);
    ck_assert(action.sa_handler == SIG_DFL);
    lw_device_close(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("OpenCL threads");
    TCase *tests = add_case(suite, "threads");
    tcase_add_checked_fixture(tests, make_scratch, remove_scratch);
    tcase_add_test(tests, threads_share_one_device_and_one_program);
    tcase_add_test(tests, threads_that_start_the_driver_together_all_get_a_device_and_keep_their_signals);
    return suite;
}
