#include "opencl_kernels/trial.h"
#include <lanewise/opencl.h>
#include <pthread.h>

enum { THREADS = 4, RUNS = 25, LENGTH = 200000 };

/* Sums copies of its own number, in rows long enough to be split. */
typedef struct worker {
    pthread_t thread;
    lw_device *device;
    lw_array copies, sums;
    lw_status status;
} worker;

static void *work(void *argument)
{
    worker *self = argument;
    for (int64_t run = 0; run < RUNS && self->status == LW_OK; run++) {
        lw_array copies = self->copies, sum;
        copies.shape[0] = LENGTH + run;
        self->status = lw_array_index(&self->sums, 0, run, &sum);
        if (self->status == LW_OK)
            self->status = lw_apply(self->device, LW_OP_SUM, &copies, 1, &sum, 1, NULL);
    }
    return NULL;
}

static void sum_on_threads(lw_device *device)
{
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        const float number = (float)(i + 1);
        lw_array host = lw_array_1d(LW_F32, &number, 1);
        workers[i] = (worker){.device = device};
        assert_ok(lw_array_upload(device, &host, &workers[i].copies));
        assert_ok(lw_array_alloc(device, LW_F32, 1, (int64_t[]){RUNS}, &workers[i].sums));
        workers[i].copies.strides[0] = 0;
    }
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        float sums[RUNS];
        lw_array host = lw_array_1d(LW_F32, sums, RUNS);
        pthread_join(workers[i].thread, NULL);
        ck_assert_int_eq(workers[i].status, LW_OK);
        assert_ok(lw_device_finish(device));
        assert_ok(lw_array_download(device, &workers[i].sums, &host));
        for (int run = 0; run < RUNS; run++)
            ck_assert_float_eq(sums[run], (float)((i + 1) * (LENGTH + run)));
        lw_array_free(&workers[i].copies);
        lw_array_free(&workers[i].sums);
    }
}

START_TEST(threads_share_a_kernel_but_not_its_partial_sums)
{
    trial *t = open_trial(CPU_SHAPE);
    if (!t)
        return;
    if (!t->is_slow) {
        sum_on_threads(t->device);
        cl_command_queue queue = lw_cl.CreateCommandQueue(t->opencl->context, t->opencl->id,
                                                          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
        if (queue) {
            lw_device *unordered;
            assert_ok(lw_opencl_adopt(queue, &unordered));
            sum_on_threads(unordered);
            lw_device_close(unordered);
            lw_cl.ReleaseCommandQueue(queue);
        } else {
            skip_visibly("the device has no out-of-order queues");
        }
    }
    close_trial(t);
}
END_TEST

void add_thread_tests(Suite *suite)
{
    tcase_add_test(add_case(suite, "threads"), threads_share_a_kernel_but_not_its_partial_sums);
}
