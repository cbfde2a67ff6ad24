/* Counts and offsets that 32 bits or an f32 cannot hold, and the memory that large arrays take. */
#include "edge_cases/edge_cases.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

static lw_array repeated(lw_array array, int rank, const int64_t *shape)
{
    assert_ok(lw_array_broadcast(&array, rank, shape, &array));
    return array;
}

BACKEND_TEST(counts_are_exact_beyond_24_and_32_bits)
{
    if (!takes_large_arrays(device))
        return;
    lw_array ones = repeated(F32S("x", 1, 1).array, 2, (int64_t[]){16778240, 2});
    assert_gives(device, "sum(x, axis=0)", INPUTS({"x", ones}), "f32 (2,) 16778240 16778240");
    ones = repeated(lw_scalar(LW_U8, &(uint8_t){1}), 1, (int64_t[]){4294967301});
    assert_gives(device, "sum(x)", INPUTS({"x", ones}), "u64 () 4294967301");
}

/* Doubles three bytes: one just above 2^31, one half way down, and one at the start. Only their pages are
 * touched. */
static void check_far_apart(lw_device *device, lw_array far)
{
    far.offset = far.shape[0] - 2;
    far.strides[0] = -(far.offset / 2);
    far.shape[0] = 3;
    lw_array next = far, inputs[] = {far, far};
    next.offset++;
    uint8_t values[] = {3, 5, 7};
    lw_array near = lw_array_1d(LW_U8, values, 3);
    assert_ok(lw_apply(device, LW_OP_CAST, &near, 1, &far, 1, NULL));
    assert_ok(lw_apply(device, LW_OP_ADD, inputs, 2, &next, 1, NULL));
    for (int i = 0; i < 3; i++) {
        lw_array one, host = lw_scalar(LW_U8, &values[i]);
        assert_ok(lw_array_index(&next, 0, i, &one));
        if (one.memory == LW_MEMORY_HOST)
            values[i] = ((uint8_t *)one.data)[one.offset];
        else
            assert_ok(lw_array_download(device, &one, &host));
    }
    assert_same_bytes(values, ((uint8_t[]){6, 10, 14}), 3);
}

BACKEND_TEST(offsets_reach_beyond_31_and_32_bits)
{
    int64_t bytes = ((int64_t)1 << 32) + 4096;
    void *sparse =
        mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ck_assert(sparse != MAP_FAILED);
    check_far_apart(device, lw_array_1d(LW_U8, sparse, bytes));
    munmap(sparse, (size_t)bytes);

    /* OpenCL promises buffers of only a quarter of the device's memory. */
    lw_array buffer;
    bytes = ((int64_t)1 << 31) + 4096;
    if (info_of(device).memory != LW_MEMORY_HOST && takes_large_arrays(device) &&
        lw_array_alloc(device, LW_U8, 1, &bytes, &buffer) == LW_OK) {
        check_far_apart(device, buffer);
        lw_array_free(&buffer);
    }
}

/* It writes 4 GiB. */
BACKEND_TEST(a_map_reaches_each_of_more_than_2_to_the_32_elements)
{
    if (!full_mode() || !takes_large_arrays(device))
        return;
    int64_t count = ((int64_t)1 << 32) + 1003, wrong = 0;
    uint8_t *y = calloc((size_t)count, 1);
    ck_assert_ptr_nonnull(y);
    lw_binding input = {"x", repeated(lw_scalar(LW_U8, &(uint8_t){1}), 1, &count)};
    lw_binding output = {"out", lw_array_1d(LW_U8, y, count)};
    lw_program *program;
    assert_ok(lw_program_compile(device, "i = iota(x); u8(i + (i >> 29)) | x", &program));
    assert_ok(lw_program_run(program, &input, 1, &output, 1, NULL));
    for (int64_t i = 0; i < count; i++)
        wrong += y[i] != (uint8_t)((i + (i >> 29)) | 1);
    ck_assert_int_eq(wrong, 0);
    lw_program_release(program);
    free(y);
}

static int64_t peak_memory(void)
{
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return (int64_t)usage.ru_maxrss * 1024;
}

static void run_on_matrix(lw_program *program, const char *name, float *memory, int64_t rows, int64_t columns)
{
    lw_binding input = {"x", lw_array_2d(LW_F32, memory, rows, columns)}, output = {.name = name};
    assert_ok(lw_program_result(program, &input, 1, name, &output.array));
    output.array.data = memory + rows * columns;
    assert_ok(lw_program_run(program, &input, 1, &output, 1, NULL));
}

/* Each operand is larger than the constant, so one temporary of its size fails. The first round builds the
 * kernels, and the operands then raise the peak above what the compiler reached. */
BACKEND_TEST(memory_beyond_the_operands_is_one_percent_and_a_constant)
{
    if (!takes_large_arrays(device))
        return;
    bool stages = info_of(device).memory != LW_MEMORY_HOST;
    int64_t constant = (stages ? 48 : 4) << 20, count = stages ? 1 << 25 : 1 << 22;
    lw_program *program;
    assert_ok(
        lw_program_compile(device,
                           "map = (x * x + 1) * x; down = sum(x * x, axis=0); across = sum(x * x, axis=1)\n"
                           "e = exp(x - max(x, axis=1, keepdims=true))\n"
                           "softmax = e / sum(e, axis=1, keepdims=true)",
                           &program));
    static const char *const names[] = {"map", "down", "across", "softmax"};
    float small[2 * 4 * 4] = {0};
    for (size_t i = 0; i < LENGTH(names); i++)
        run_on_matrix(program, names[i], small, 4, 4);

    size_t bytes = 2 * (size_t)count * sizeof(float);
    float *memory = malloc(bytes);
    ck_assert_ptr_nonnull(memory);
    memset(memory, 0x3c, bytes);
    int64_t before = peak_memory();
    const int64_t row_counts[] = {2048, 2};
    for (size_t shape = 0; shape < LENGTH(row_counts); shape++) {
        for (size_t i = 0; i < LENGTH(names); i++) {
            run_on_matrix(program, names[i], memory, row_counts[shape], count / row_counts[shape]);
            int64_t extra = peak_memory() - before;
            ck_assert_msg(extra <= (int64_t)bytes / 100 + constant, "%s of %d rows took %d KiB", names[i],
                          (int)row_counts[shape], (int)(extra >> 10));
        }
    }
    free(memory);
    lw_program_release(program);
}

void add_size_tests(TCase *test_case)
{
    add_backend_test(test_case, counts_are_exact_beyond_24_and_32_bits);
    add_backend_test(test_case, offsets_reach_beyond_31_and_32_bits);
    add_backend_test(test_case, a_map_reaches_each_of_more_than_2_to_the_32_elements);
    add_backend_test(test_case, memory_beyond_the_operands_is_one_percent_and_a_constant);
}
