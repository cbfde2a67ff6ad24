#include "workload.h"
#include "base/error.h"
#include "stage/backend.h"
#include <string.h>

static lw_array input(void)
{
    static float numbers[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++)
        numbers[i] = (float)(i * 29 % 61) / 7;
    return lw_array_2d(LW_F32, numbers, ROWS, COLUMNS);
}

/* Poisoned, so that a call that claims success must have written it. */
static lw_array output(float *values, int rank, const int64_t *shape)
{
    lw_array array = lw_array_nd(LW_F32, values, rank, shape);
    memset(values, 0xa5, (size_t)lw_array_count(&array) * sizeof *values);
    return array;
}

static lw_array matrix_output(world *w) { return output(w->results.values, 2, (int64_t[]){ROWS, COLUMNS}); }

lw_status open_device(world *w)
{
    /* The self-test is a step of its own, so that not every run repeats it. */
    if (strncmp(w->selector, "opencl", strlen("opencl")) == 0)
        return lw_opencl_open(w->selector, &w->device);
    const lw_device_options options = {.size = sizeof options, .threads = 3};
    return lw_device_open(w->selector, &options, &w->device);
}

lw_status make_arrays(world *w)
{
    lw_array host = input();
    lw_array_free(&w->x);
    LW_TRY(lw_array_upload(w->device, &host, &w->x));
    return lw_array_alloc(w->device, LW_F32, host.rank, host.shape, &w->y);
}

lw_status fetch_y(world *w)
{
    lw_array host = matrix_output(w);
    return lw_array_download(w->device, &w->y, &host);
}

void release_world(world *w)
{
    lw_device_close(w->device);
    lw_program_release(w->program);
    lw_array_free(&w->x);
    lw_array_free(&w->y);
    lw_call_release(w->call);
}

static lw_status add_host_arrays(world *w)
{
    lw_array sum = matrix_output(w), reversed = input();
    LW_TRY(lw_array_slice(&reversed, 0, INT64_MAX, INT64_MIN, -1, &reversed));
    return lw_apply(w->device, LW_OP_ADD, (lw_array[]){input(), reversed}, 2, &sum, 1, NULL);
}

static lw_status add_overlapping_arrays(world *w)
{
    lw_array low, high;
    LW_TRY(lw_apply(w->device, LW_OP_ADD, (lw_array[]){w->x, w->x}, 2, &w->y, 1, NULL));
    LW_TRY(lw_array_slice(&w->y, 0, 0, -1, 1, &low));
    LW_TRY(lw_array_slice(&w->y, 0, 1, ROWS, 1, &high));
    LW_TRY(lw_apply(w->device, LW_OP_ADD, (lw_array[]){low, low}, 2, &high, 1, NULL));
    LW_TRY(lw_device_finish(w->device));
    return fetch_y(w);
}

/* Long enough to be split between threads or work-groups. */
static lw_status sum_a_long_array(world *w)
{
    static float numbers[1 << 19] = {1, 2};
    numbers[(1 << 19) - 1] = 4;
    lw_array x = lw_array_1d(LW_F32, numbers, sizeof numbers / sizeof *numbers),
             total = output(&w->results.total, 0, NULL);
    return lw_reduce(w->device, LW_OP_SUM, &x, NULL, 0, false, &total, NULL);
}

const fault_step op_steps[] = {
    {"open", open_device},
    {"upload", make_arrays},
    {"host arrays", add_host_arrays},
    {"overlap", add_overlapping_arrays},
    {"sum", sum_a_long_array},
    {0},
};

static lw_status compile(world *w)
{
    lw_program_options options = {sizeof options, 1, &(lw_literal){"k", "0.5"}};
    return lw_program_compile_with(w->device, "m = sum(x, axis=0); loss = (x - m) * x * k; y = grad(loss, x)",
                                   &options, &w->program);
}

static lw_status ask_for_shape(world *w)
{
    lw_array result;
    LW_TRY(lw_program_result(w->program, &(lw_binding){"x", w->x}, 1, "m", &result));
    w->results.other = (uint64_t)lw_array_count(&result);
    return LW_OK;
}

static lw_status run(world *w)
{
    lw_binding outputs[] = {{"y", w->y}, {"m", output(w->results.columns, 1, (int64_t[]){COLUMNS})}};
    LW_TRY(lw_program_run(w->program, &(lw_binding){"x", w->x}, 1, outputs, 2, NULL));
    return fetch_y(w);
}

static lw_status prepare(world *w)
{
    lw_binding outputs[] = {{"y", w->y}, {"m", lw_array_1d(LW_F32, NULL, COLUMNS)}};
    return lw_program_prepare(w->program, &(lw_binding){"x", w->x}, 1, outputs, 2, &w->call);
}

static lw_status run_prepared(world *w)
{
    lw_array x = input(), outputs[] = {matrix_output(w), output(w->results.columns, 1, (int64_t[]){COLUMNS})};
    return lw_call_run(w->call, &x, 1, outputs, 2, NULL);
}

const fault_step program_steps[] = {
    {"open", open_device}, {"upload", make_arrays}, {"compile", compile},       {"shape", ask_for_shape},
    {"run", run},          {"prepare", prepare},    {"prepared", run_prepared}, {0},
};
