#include "opencl_kernels/trial.h"
#include "base/types.h"
#include "support/devices.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

trial *open_trial(kernel_shape shape)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return NULL;
    trial *t = calloc(1, sizeof *t);
    ck_assert_ptr_nonnull(t);
    t->device = device;
    t->opencl = lw_cl_device_of(device);
    t->cpu = open_test_cpu("cpu", 1);
    t->is_slow = strstr(device->info.name, "Oclgrind") || strstr(device->info.name, "llvmpipe");
    t->random = 1 + (uint64_t)shape;
    t->opencl->limits.compute_units = 8;
    /* llvmpipe takes the GPU shape, and miscompiles the other's variable index into an argument. */
    t->opencl->tuning.gpu_shape = shape == GPU_SHAPE || strstr(device->info.name, "llvmpipe");
    if (shape == GPU_SHAPE)
        t->opencl->tuning.width = 1;
    return t;
}

void close_trial(trial *t)
{
    lw_program_release(t->on_cpu);
    lw_program_release(t->on_device);
    lw_device_close(t->cpu);
    lw_device_close(t->device);
    free(t);
}

void use_program(trial *t, const char *text)
{
    lw_program_release(t->on_cpu);
    lw_program_release(t->on_device);
    t->text = text;
    assert_ok(lw_program_compile(t->cpu, text, &t->on_cpu));
    assert_ok(lw_program_compile(t->device, text, &t->on_device));
}

bool can_afford(const trial *t, extents shape)
{
    lw_array array = lw_array_nd(LW_U8, t, shape.rank, shape.of);
    return !t->is_slow || lw_array_count(&array) <= (full_mode() ? 300000 : 20000);
}

/* ---- Arrays ---- */

static uint64_t draw(trial *t, lw_type type)
{
    static const int mantissa_bits[LW_TYPE_LIMIT] = {
        [LW_F16] = 10, [LW_BF16] = 7, [LW_F32] = 23, [LW_F64] = 52};
    uint64_t bits = random_bits(&t->random), sign = (uint64_t)1 << (8 * lw_size_of(type) - 1);
    if (t->contents == RANDOM_BITS || (t->contents == NEAR_ONE && !lw_is_float(type)))
        return bits;
    if (!lw_is_float(type))
        return bits % 3 - 1;
    int mantissa = mantissa_bits[type];
    uint64_t one = (sign - 1) >> (mantissa + 1) << mantissa, spread = (uint64_t)1 << (mantissa - 6);
    if (t->contents == NEAR_ONE)
        return (bits & sign) | (one - spread + bits % (spread + spread / 2));
    return (bits & sign) | (bits % 1009 == 0 ? sign - 2 : bits % 3 * one / 2);
}

static allocation *allocate(trial *t, lw_type type, int64_t count)
{
    ck_assert_int_lt(t->allocation_count, MOST_ARRAYS);
    allocation *made = &t->allocations[t->allocation_count++];
    size_t size = lw_size_of(type);
    *made = (allocation){.size = (size_t)count * size};
    made->expected = malloc(made->size);
    made->actual = malloc(made->size);
    ck_assert(made->expected && made->actual);
    for (size_t at = 0; at < made->size; at += size) {
        uint64_t bits = draw(t, type);
        memcpy(made->expected + at, &bits, size);
    }
    memcpy(made->actual, made->expected, made->size);
    if (random_below(&t->random, 100) >= t->host_percent) {
        made->buffer =
            lw_cl.CreateBuffer(t->opencl->context, CL_MEM_COPY_HOST_PTR, made->size, made->actual, NULL);
        ck_assert_ptr_nonnull(made->buffer);
    }
    return made;
}

static lw_array arrange(trial *t, lw_type type, extents shape, arrangement order, bool may_repeat)
{
    static const int steps[] = {1, 1, 1, 1, 1, -1, 2, -3, 0};
    int inner_first[LW_MAX_RANK] = {0};
    for (int i = 0; i < shape.rank; i++) {
        int other = order == SCATTERED ? random_below(&t->random, i + 1) : i;
        inner_first[i] = inner_first[other];
        inner_first[other] = order == COLUMN_MAJOR ? i : shape.rank - 1 - i;
    }
    lw_array view = lw_array_nd(type, t, shape.rank, shape.of);
    int64_t first = order >= SHIFTED ? random_below(&t->random, 8) : 0, reach = 1;
    for (int i = 0; i < shape.rank; i++) {
        int axis = inner_first[i];
        int step = order == SCATTERED ? steps[random_below(&t->random, COUNT_OF(steps) - !may_repeat)] : 1;
        view.strides[axis] = reach * (i == 0 || step == 0 ? step : step / abs(step));
        int64_t distance = view.strides[axis] * (shape.of[axis] > 0 ? shape.of[axis] - 1 : 0);
        first -= distance < 0 ? distance : 0;
        reach += llabs(distance) + (order == SCATTERED && random_below(&t->random, 3) == 0);
    }
    view.offset = first * (int64_t)lw_size_of(type);
    view.data = allocate(t, type, reach + (order >= SHIFTED ? 8 : 0));
    return view;
}

lw_array *add_view(binding_list *list, const char *name, lw_array view)
{
    ck_assert_uint_lt(list->count, MOST_ARRAYS);
    list->at[list->count] = (lw_binding){name, view};
    return &list->at[list->count++].array;
}

lw_array *add_input(trial *t, const char *name, lw_type type, extents shape, arrangement order)
{
    return add_view(&t->inputs, name, arrange(t, type, shape, order, true));
}

lw_array *add_output(trial *t, const char *name, arrangement order)
{
    lw_array result;
    assert_ok(lw_program_result(t->on_cpu, t->inputs.at, t->inputs.count, name, &result));
    extents shape = {.rank = result.rank};
    memcpy(shape.of, result.shape, sizeof shape.of);
    return add_view(&t->outputs, name, arrange(t, result.type, shape, order, false));
}

/* ---- Running ---- */

static binding_list placed(const binding_list *list, bool for_cpu)
{
    binding_list result = *list;
    for (size_t i = 0; i < list->count; i++) {
        lw_array *view = &result.at[i].array;
        const allocation *memory = view->data;
        view->memory = !for_cpu && memory->buffer ? LW_MEMORY_OPENCL : LW_MEMORY_HOST;
        view->data = for_cpu ? memory->expected : memory->buffer ? (void *)memory->buffer : memory->actual;
    }
    return result;
}

static void run(const trial *t, bool on_cpu)
{
    binding_list inputs = placed(&t->inputs, on_cpu), outputs = placed(&t->outputs, on_cpu);
    assert_ok(lw_program_run(on_cpu ? t->on_cpu : t->on_device, inputs.at, inputs.count, outputs.at,
                             outputs.count, NULL));
}

static void describe(const binding_list *list, const allocation *wrong)
{
    for (const lw_binding *binding = list->at; binding < list->at + list->count; binding++) {
        const lw_array *view = &binding->array;
        const allocation *memory = view->data;
        (void)fprintf(stderr, "%c %s: %s in %s memory at byte %" PRId64 ", extent:stride",
                      memory == wrong ? '!' : ' ', binding->name, lw_type_name(view->type),
                      memory->buffer ? "device" : "host", view->offset);
        for (int axis = 0; axis < view->rank; axis++)
            (void)fprintf(stderr, " %" PRId64 ":%" PRId64, view->shape[axis], view->strides[axis]);
        (void)fputc('\n', stderr);
    }
}

static void compare_and_free(const trial *t, allocation *memory)
{
    if (memory->buffer) {
        assert_ok(LW_CL(EnqueueReadBuffer, t->opencl->queue, memory->buffer, CL_TRUE, 0, memory->size,
                        memory->actual, 0, NULL, NULL));
        lw_cl.ReleaseMemObject(memory->buffer);
    }
    if (memcmp(memory->actual, memory->expected, memory->size) != 0) {
        size_t at = 0;
        while (memory->actual[at] == memory->expected[at])
            at++;
        describe(&t->inputs, memory);
        describe(&t->outputs, memory);
        ck_abort_msg("%.200s: byte %zu is 0x%02x, and 0x%02x on the CPU", t->text, at, memory->actual[at],
                     memory->expected[at]);
    }
    free(memory->actual);
    free(memory->expected);
}

void expect_same_bytes(trial *t)
{
    run(t, true);
    start_counting();
    run(t, false);
    assert_ok(lw_device_finish(t->device));
    for (int i = 0; i < t->allocation_count; i++)
        compare_and_free(t, &t->allocations[i]);
    t->allocation_count = 0;
    t->inputs.count = t->outputs.count = 0;
}
