/* One op on arrays: a program of one call, whose schedules the device keeps. */
#include "runtime/apply.h"
#include "base/error.h"
#include "cpu/cpu_device.h"
#include "cpu/plain.h"
#include "runtime/deputy.h"
#include "runtime/parts.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Room for 4096 schedules: every op in every type, but not in every rank and layout as well. */
enum { CACHE_SETS = 256 };

struct lw_op_cache {
    lw_cache_set sets[CACHE_SETS];
};

void lw_op_cache_free(lw_device *device)
{
    struct lw_op_cache *cache = device->op_cache;
    if (cache)
        lw_cache_clear(cache->sets, CACHE_SETS, device);
    free(cache);
}

static struct lw_op_cache *op_cache_of(lw_device *device)
{
    struct lw_op_cache *cache = atomic_load_explicit(&device->op_cache, memory_order_acquire);
    if (cache)
        return cache;
    struct lw_op_cache *made = calloc(1, sizeof *made);
    if (!made || atomic_compare_exchange_strong(&device->op_cache, &cache, made))
        return made;
    free(made);
    return cache;
}

/* Products and transforms are numbered after the ops. */
enum { MATMUL = LW_OP_CAST + 1, VECDOT, FFT, IFFT, RFFT, IRFFT, OP_COUNT };

static const char *name_of(int op)
{
    static const char *const others[] = {"", "matmul", "vecdot", "fft", "ifft", "rfft", "irfft"};
    return op < LW_OP_CAST ? lw_op_rows[op].info.name : others[op - LW_OP_CAST];
}

typedef struct single_op {
    int op;
    int axis_count; /* -1 for all axes */
    const int *axes;
    bool keepdims;
    lw_fft_norm norm;
    int input_count, output_count; /* run_op sets these */
} single_op;

typedef struct op_text {
    char text[64 + LW_MAX_RANK * 16];
} op_text;

/* A cast's result is its input, since outputs are cast anyway. */
static op_text text_of(const single_op *op)
{
    static const char *const norms[] = {"backward", "ortho", "forward"};
    op_text program;
    char *end = program.text + sprintf(program.text, "%s = %s(%.*s", op->output_count == 2 ? "y, z" : "y",
                                       name_of(op->op), 3 * op->input_count - 2, "a, b, c");
    if (op->op >= FFT) {
        end += sprintf(end, ", axis=%d, norm='%s'", op->axes[0], norms[op->norm]);
    } else if (op->axis_count >= 0) {
        end = stpcpy(end, ", axis=(");
        for (int i = 0; i < op->axis_count; i++)
            end += sprintf(end, "%d,", op->axes[i]);
        *end++ = ')';
    }
    (void)stpcpy(end, op->keepdims ? ", keepdims=true)" : ")");
    return program;
}

static lw_status build(const lw_lookup *lookup, lw_device *device, const lw_request *request,
                       lw_schedule **schedule)
{
    lw_graph graph;
    lw_status status =
        lw_parse(&(lw_source){.text = text_of(lookup->context).text, .is_internal = true}, &graph);
    if (status == LW_OK) {
        int nodes[4]; /* two outputs of two parts */
        for (int i = 0; i < request->output_count; i++)
            nodes[i] = lw_listed_name(&graph, &graph.outputs, lw_named_part(request->other_outputs, i))->node;
        lw_request of_graph = *request;
        of_graph.graph = &graph;
        of_graph.output_nodes = nodes;
        status = lw_schedule_build(device, &of_graph, schedule);
    }
    lw_graph_free(&graph);
    return status;
}

/* A number for each op and way to reduce; -1, which no schedule has, for axes that are out of range. */
static int64_t variant_of(const single_op *op)
{
    int64_t variant = op->axis_count + 1;
    for (int i = 0; i < op->axis_count; i++) {
        if (op->axes[i] < -LW_MAX_RANK || op->axes[i] >= LW_MAX_RANK)
            return -1;
        variant = variant * 2 * LW_MAX_RANK + op->axes[i] + LW_MAX_RANK;
    }
    return (variant * (LW_FFT_FORWARD + 1) + (op->op >= FFT ? op->norm : op->keepdims)) * OP_COUNT + op->op;
}

static lw_status run_op(lw_device *device, single_op *op, const lw_array *inputs, int input_count,
                        const lw_array *outputs, int output_count, const lw_events *events)
{
    const lw_array *arrays[5];
    for (int i = 0; i < input_count + output_count; i++)
        arrays[i] = i < input_count ? &inputs[i] : &outputs[i - input_count];
    lw_request request = {.inputs = arrays,
                          .input_count = input_count,
                          .outputs = arrays + input_count,
                          .output_count = output_count};
    LW_TRY(lw_check_events(device, events));
    LW_TRY(lw_check_layouts(&request));
    lw_array pairs[2];
    if (op->op == LW_OP_CAST && lw_copies_as_reals(inputs, outputs, pairs)) {
        arrays[0] = &pairs[0];
        arrays[1] = &pairs[1];
    }
    op->input_count = input_count;
    op->output_count = output_count;
    device = lw_device_for(device, &request);
    struct lw_op_cache *cache = op_cache_of(device);
    if (!cache)
        return lw_out_of_memory();
    return lw_run_request(&(lw_lookup){cache->sets, CACHE_SETS, variant_of(op), build, op}, device, &request,
                          events);
}

/* Below this, planning costs more than threads or prefetching could gain. */
enum { SMALL_CALL = 16384 };

/* The instruction set that would run a call on host arrays at once, or null. */
static const lw_isa *isa_for_small_calls(const lw_device *device)
{
    return lw_cpu_isa(device->deputy && !lw_must_follow_queue(device, NULL) ? device->deputy : device);
}

/* The first byte of a valid, small, contiguous host array of this type and shape; else null. */
static char *small_and_plain(const lw_array *array, lw_type type, const lw_array *like, size_t *bytes)
{
    if (array->type != type || array->memory != LW_MEMORY_HOST || array->rank != like->rank ||
        (uint32_t)array->rank > LW_MAX_RANK || !array->data || (uint64_t)array->offset > INT32_MAX ||
        array->flags > LW_ARRAY_READ_ONLY || array->reserved[0] || array->reserved[1])
        return NULL;
    int64_t count = 1;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        if (array->shape[axis] != like->shape[axis] || array->strides[axis] != count ||
            (uint64_t)array->shape[axis] > SMALL_CALL)
            return NULL;
        count *= array->shape[axis];
        if (count > SMALL_CALL)
            return NULL;
    }
    *bytes = (size_t)count * lw_size_of(type);
    char *first = (char *)array->data + array->offset;
    return (uintptr_t)first & (lw_size_of(type) - 1) ? NULL : first;
}

/* The same for an input that is either apart from the output's bytes, or exactly those. */
static const char *small_input(const lw_array *input, lw_type type, const lw_array *output, const char *y,
                               size_t y_bytes)
{
    size_t bytes;
    const char *x = small_and_plain(input, type, output, &bytes);
    uintptr_t from = (uintptr_t)x, to = (uintptr_t)y;
    return x && ((from == to && bytes == y_bytes) || from >= to + y_bytes || to >= from + bytes) ? x : NULL;
}

/* Hands a call that needs no promotion, broadcast or copy straight to the op's loop. */
static bool run_small_call(const lw_isa *isa, const lw_op_row *row, const lw_array *inputs,
                           const lw_array *output)
{
    lw_type type = inputs[row->signature == LW_SELECT].type;
    if (output->flags || row->signature > LW_SELECT || !lw_is_real_type((int)type) || !lw_op_takes(row, type))
        return false;
    size_t bytes;
    const void *in[3] = {0};
    void *out[2] = {small_and_plain(output, lw_op_output_type(row, type, 0), output, &bytes)};
    for (int i = 0; out[0] && i < row->info.input_count; i++) {
        in[i] = small_input(&inputs[i], lw_op_input_type(row, type, i), output, out[0], bytes);
        if (!in[i])
            return false;
    }
    if (out[0])
        lw_plain_map(isa, row->info.op, type, bytes >> __builtin_ctzl(lw_size_of(output->type)), in, out);
    return out[0];
}

static bool run_small_cast(const lw_isa *isa, const lw_array *input, const lw_array *output)
{
    if (output->flags || !lw_is_real_type((int)input->type) || !lw_is_real_type((int)output->type))
        return false;
    size_t bytes;
    char *y = small_and_plain(output, output->type, output, &bytes);
    const char *x = y ? small_input(input, input->type, output, y, bytes) : NULL;
    if (x)
        lw_plain_cast(isa, input->type, output->type, bytes >> __builtin_ctzl(lw_size_of(output->type)), x,
                      y);
    return x;
}

/* The same for a reduction of all elements, into the type that a plain call gives. */
static bool run_small_reduction(const lw_isa *isa, const lw_op_row *row, const lw_array *input, bool keepdims,
                                const lw_array *output)
{
    lw_type type = input->type;
    if (!lw_is_real_type((int)type) || (row->signature == LW_REDUCE_FLOAT && !lw_is_float(type)) ||
        output->flags || output->rank != (keepdims ? input->rank : 0))
        return false;
    size_t bytes = 0, result_bytes = 0;
    lw_type result_type = lw_op_output_type(row, type, 0);
    const char *x = small_and_plain(input, type, input, &bytes);
    char *y = small_and_plain(output, result_type, output, &result_bytes);
    if (!x || !y || bytes == 0 || result_bytes != lw_size_of(result_type))
        return false;
    lw_plain_reduce(isa, row->info.op, type, bytes >> __builtin_ctzl(lw_size_of(type)), x, y);
    return true;
}

static lw_status refuse_op(lw_op op)
{
    return lw_fail(LW_ERR_ARGUMENT, "unknown op %d: it is not an lw_op of lanewise %s", (int)op,
                   lw_version());
}

lw_status lw_apply(lw_device *device, lw_op op, const lw_array *inputs, size_t input_count,
                   const lw_array *outputs, size_t output_count, const lw_events *events)
{
    static const lw_op_info cast = {.name = "cast", .input_count = 1, .output_count = 1};
    LW_REQUIRE(device);
    LW_REQUIRE(inputs);
    LW_REQUIRE(outputs);
    const lw_op_row *row = lw_public_op((int)op);
    if (!row && op != LW_OP_CAST)
        return refuse_op(op);
    const lw_op_info *info = row ? &row->info : &cast;
    if (input_count != (size_t)info->input_count || output_count != (size_t)info->output_count)
        return lw_fail(LW_ERR_ARGUMENT, "%s takes %d input%s and %d output%s, not %zu and %zu", info->name,
                       (int)info->input_count, info->input_count == 1 ? "" : "s", (int)info->output_count,
                       info->output_count == 1 ? "" : "s", input_count, output_count);
    const lw_isa *isa = isa_for_small_calls(device);
    if (isa && !events &&
        (!row                 ? run_small_cast(isa, inputs, outputs)
         : info->is_reduction ? run_small_reduction(isa, row, inputs, false, outputs)
                              : run_small_call(isa, row, inputs, outputs)))
        return LW_OK;
    return run_op(device, &(single_op){.op = (int)op, .axis_count = -1}, inputs, info->input_count, outputs,
                  info->output_count, events);
}

lw_status lw_reduce(lw_device *device, lw_op op, const lw_array *input, const int *axes, size_t axis_count,
                    bool keepdims, const lw_array *output, const lw_events *events)
{
    LW_REQUIRE(device);
    LW_REQUIRE(input);
    LW_REQUIRE(output);
    const lw_op_row *row = lw_public_op((int)op);
    if (!row && op != LW_OP_CAST)
        return refuse_op(op);
    if (!row || !row->info.is_reduction)
        return lw_fail(LW_ERR_ARGUMENT, "%s is not a reduction; call lw_apply",
                       row ? row->info.name : "cast");
    if (axis_count > 0)
        LW_REQUIRE(axes);
    if (axis_count > LW_MAX_RANK)
        return lw_fail(LW_ERR_SHAPE, "%s: %zu axes are more than an array can have", row->info.name,
                       axis_count);
    const lw_isa *isa = isa_for_small_calls(device);
    bool takes_all = !axes || (axis_count == 1 && input->rank == 1 && (axes[0] == 0 || axes[0] == -1));
    if (isa && takes_all && !events && run_small_reduction(isa, row, input, keepdims, output))
        return LW_OK;
    return run_op(
        device,
        &(single_op){
            .op = (int)op, .axis_count = axes ? (int)axis_count : -1, .axes = axes, .keepdims = keepdims},
        input, 1, output, 1, events);
}

lw_status lw_matmul(lw_device *device, const lw_array *a, const lw_array *b, const lw_array *output,
                    const lw_events *events)
{
    LW_REQUIRE(device);
    LW_REQUIRE(a);
    LW_REQUIRE(b);
    LW_REQUIRE(output);
    return run_op(device, &(single_op){.op = MATMUL, .axis_count = -1}, (lw_array[]){*a, *b}, 2, output, 1,
                  events);
}

lw_status lw_vecdot(lw_device *device, const lw_array *a, const lw_array *b, const lw_array *output,
                    const lw_events *events)
{
    LW_REQUIRE(device);
    LW_REQUIRE(a);
    LW_REQUIRE(b);
    LW_REQUIRE(output);
    return run_op(device, &(single_op){.op = VECDOT, .axis_count = -1}, (lw_array[]){*a, *b}, 2, output, 1,
                  events);
}

/* Whether the transform has this length if none is given, and so needs no copy that is cut or padded. */
static bool is_default_length(int op, const lw_array *input, int64_t n, int axis)
{
    if ((uint32_t)input->rank > LW_MAX_RANK || axis < -input->rank || axis >= input->rank)
        return false;
    int64_t extent = input->shape[axis < 0 ? axis + input->rank : axis];
    return n > 0 && (op == IRFFT ? n % 2 == 0 && n / 2 + 1 == extent : n == extent);
}

/* A length is a second input, so that a new one builds nothing. */
static lw_status transform(lw_device *device, int op, const lw_array *input, int64_t n, int axis,
                           lw_fft_norm norm, const lw_array *output, const lw_events *events)
{
    LW_REQUIRE(device);
    LW_REQUIRE(input);
    LW_REQUIRE(output);
    if ((unsigned)norm > LW_FFT_FORWARD)
        return lw_fail(LW_ERR_ARGUMENT, "%s: %d is not an lw_fft_norm", name_of(op), (int)norm);
    return run_op(device, &(single_op){.op = op, .axis_count = 1, .axes = &axis, .norm = norm},
                  (lw_array[]){*input, lw_scalar(LW_I64, &n)},
                  n == 0 || is_default_length(op, input, n, axis) ? 1 : 2, output, 1, events);
}

lw_status lw_fft(lw_device *device, const lw_array *input, int64_t n, int axis, lw_fft_norm norm,
                 const lw_array *output, const lw_events *events)
{
    return transform(device, FFT, input, n, axis, norm, output, events);
}

lw_status lw_ifft(lw_device *device, const lw_array *input, int64_t n, int axis, lw_fft_norm norm,
                  const lw_array *output, const lw_events *events)
{
    return transform(device, IFFT, input, n, axis, norm, output, events);
}

lw_status lw_rfft(lw_device *device, const lw_array *input, int64_t n, int axis, lw_fft_norm norm,
                  const lw_array *output, const lw_events *events)
{
    return transform(device, RFFT, input, n, axis, norm, output, events);
}

lw_status lw_irfft(lw_device *device, const lw_array *input, int64_t n, int axis, lw_fft_norm norm,
                   const lw_array *output, const lw_events *events)
{
    return transform(device, IRFFT, input, n, axis, norm, output, events);
}
