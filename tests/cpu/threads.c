/* The CPU's threads, inside a process that is not ours. */
#include "cpu/arrays.h"
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 20, CALLERS = 8 };

/* The link wraps pthread_create, to count the library's threads, see their signal masks, and make it fail. */
static atomic_int started, finished, open_to_signals, cores_at_end, allowed = 1000;

static int usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : -1;
}

typedef struct launch {
    void *(*function)(void *);
    void *argument;
} launch;

static void *observed(void *data)
{
    launch copy = *(launch *)data;
    free(data);
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    open_to_signals += !sigismember(&mask, SIGINT) || !sigismember(&mask, SIGALRM);
    void *result = copy.function(copy.argument);
    cores_at_end = usable_cores();
    finished++;
    return result;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __tsan_init(void) __attribute__((weak));
typedef int create_function(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
create_function __real_pthread_create, __wrap_pthread_create;
static create_function *const create_unobserved = __real_pthread_create;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                          void *argument)
/* NOLINTEND(bugprone-reserved-identifier) */
{
    if (started >= allowed)
        return EAGAIN;
    started++;
    launch *data = malloc(sizeof *data);
    *data = (launch){function, argument};
    return create_unobserved(thread, attributes, observed, data);
}

static float *x, expected;

static void set_up(void)
{
    x = new_ordinary(LW_F32, N, 1);
    expected = lw_sum_f32(N, x);
}

static void tear_down(void) { free(x); }

static float sum_on(lw_device *device, int64_t n)
{
    float sum = 0;
    lw_array in = lw_array_1d(LW_F32, x, n), out = lw_scalar(LW_F32, &sum);
    lw_apply(device, LW_OP_SUM, &in, 1, &out, 1, NULL);
    return sum;
}

START_TEST(threads_start_when_needed_block_signals_and_end_with_the_device)
{
    lw_device *device = open_test_cpu("cpu", 3);
    ck_assert(sum_on(device, 10000) == lw_sum_f32(10000, x));
    ck_assert_int_eq(started, 0);
    ck_assert(sum_on(device, N) == expected && sum_on(device, N) == expected);
    ck_assert_int_eq(started, 2);
    lw_device_close(device);
    ck_assert_int_eq(finished, 2);
    ck_assert_int_eq(open_to_signals, 0);
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    ck_assert(!sigismember(&mask, SIGINT));
}
END_TEST

START_TEST(threads_keep_off_the_callers_core_and_leave_its_mask)
{
    int cores = usable_cores();
    lw_device *device = open_test_cpu("cpu", 2);
    ck_assert(sum_on(device, N) == expected);
    lw_device_close(device);
    ck_assert_int_eq(cores_at_end, cores > 1 ? cores - 1 : 1);
    ck_assert_int_eq(usable_cores(), cores);
}
END_TEST

START_TEST(work_is_done_when_threads_cannot_be_had)
{
    allowed = _i;
    lw_device *device = open_test_cpu("cpu", 4);
    ck_assert(sum_on(device, N) == expected);
    lw_device_close(device);
    ck_assert_int_eq(finished, _i);
}
END_TEST

static void *sum_repeatedly(void *device)
{
    for (int i = 0; i < 20; i++)
        if (sum_on(device, N) != expected)
            return NULL;
    return device;
}

START_TEST(eight_callers_share_one_device)
{
    lw_device *device = open_test_cpu("cpu", 4);
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        ck_assert_int_eq(create_unobserved(&callers[i], NULL, sum_repeatedly, device), 0);
    for (int i = 0; i < CALLERS; i++) {
        void *result;
        pthread_join(callers[i], &result);
        ck_assert_ptr_nonnull(result);
    }
    lw_device_close(device);
}
END_TEST

/* The forks come while another thread is in and out of the pool's lock. */
START_TEST(a_forked_child_computes_and_closes_the_device)
{
    lw_device *device = open_test_cpu("cpu", 3);
    ck_assert(sum_on(device, N) == expected);
    if (__tsan_init)
        allowed = 0; /* TSan cannot follow a thread that such a child starts */
    pthread_t busy;
    ck_assert_int_eq(create_unobserved(&busy, NULL, sum_repeatedly, device), 0);
    for (int i = 0; i < 8; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            int before = started;
            bool is_right = sum_on(device, N) == expected && started == before + (allowed ? 2 : 0);
            lw_device_close(device);
            syscall(SYS_exit_group,
                    is_right ? 0 : 1); /* past any sanitizer's count of the parent's threads */
        }
        int status = -1;
        ck_assert(waitpid(child, &status, 0) == child && status == 0);
    }
    pthread_join(busy, NULL);
    lw_device_close(device);
}
END_TEST

/* Runs the tasks backwards, in a rounding mode of its own. */
static void odd_scheduler(void *calls, size_t count, void (*task)(void *, size_t), void *task_data)
{
    int saved = fegetround();
    fesetround(FE_DOWNWARD);
    while (count-- > 0) {
        task(task_data, count);
        *(int *)calls += fegetround() == FE_DOWNWARD;
    }
    fesetround(saved);
}

START_TEST(the_callers_scheduler_replaces_the_threads)
{
    int calls = 0;
    lw_device_options options = {sizeof options, 3, odd_scheduler, &calls};
    lw_device *device;
    assert_ok(lw_device_open("cpu", &options, &device));
    ck_assert(sum_on(device, N) == expected);
    ck_assert(calls == 3 && started == 0);
    lw_device_close(device);
}
END_TEST

/* New threads inherit the caller's modes. */
START_TEST(the_callers_rounding_mode_reaches_no_thread)
{
    lw_device *device = open_test_cpu("cpu", _i);
    fesetround(FE_UPWARD);
    ck_assert_ptr_nonnull(sum_repeatedly(device));
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    lw_device_close(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cpu_threads");
    TCase *c = add_case(suite, "threads");
    tcase_add_checked_fixture(c, set_up, tear_down);
    tcase_add_test(c, threads_start_when_needed_block_signals_and_end_with_the_device);
    tcase_add_test(c, threads_keep_off_the_callers_core_and_leave_its_mask);
    tcase_add_loop_test(c, work_is_done_when_threads_cannot_be_had, 0, 2);
    tcase_add_test(c, eight_callers_share_one_device);
    tcase_add_test(c, a_forked_child_computes_and_closes_the_device);
    tcase_add_test(c, the_callers_scheduler_replaces_the_threads);
    tcase_add_loop_test(c, the_callers_rounding_mode_reaches_no_thread, 1, 3);
    return suite;
}
