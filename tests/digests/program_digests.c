/* `program_digests SELECTOR [sample]` prints a digest of every name of each program in program_digests.def.
 * A sample has most programs in one type, for devices that take long to compile. */
#include "support/random.h"
#include <inttypes.h>
#include <lanewise/lanewise.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH = 3, INPUT_COUNT = 4, MOST_OUTPUTS = 16 };

static const struct program {
    const char *name;
    int64_t rows, columns;
    const char *text;
    bool is_slow;
} programs[] = {
#define LW_PROGRAM(name, rows, columns, text) {#name, rows, columns, text, false},
#define LW_SLOW_PROGRAM(name, rows, columns, text) {#name, rows, columns, text, true},
#include "program_digests.def"
};

static lw_device *cpu;

static void require(lw_status status)
{
    if (status != LW_OK) {
        (void)fprintf(stderr, "%s\n", lw_last_error());
        exit(1);
    }
}

/* Values between -4 and 4, which are the same whether `is_transposed` stores them by rows or by columns. */
static lw_array draw(lw_type type, int rank, const int64_t *shape, uint64_t seed, bool is_transposed)
{
    int64_t stored_shape[LW_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        stored_shape[axis] = shape[is_transposed ? rank - 1 - axis : axis];
    lw_array wide, array;
    require(lw_array_alloc(cpu, LW_F64, rank, shape, &wide));
    require(lw_array_alloc(cpu, type, rank, stored_shape, &array));
    if (is_transposed)
        require(lw_array_permute(&array, NULL, &array));
    for (int64_t i = 0; i < lw_array_count(&wide); i++)
        ((double *)wide.data)[i] = random_between(&seed, -4, 4);
    require(lw_apply(cpu, LW_OP_CAST, &wide, 1, &array, 1, NULL));
    lw_array_free(&wide);
    return array;
}

static size_t bind_inputs(const lw_program *program, const struct program *row, lw_type type,
                          bool is_transposed, lw_binding *inputs)
{
    const int64_t cube[] = {DEPTH, row->rows, row->columns};
    size_t count = 0;
    for (const char *name; (name = lw_program_input_at(program, count)); count++) {
        int rank = name[0] == 'c' ? 3 : name[0] == 'w' ? 1 : 2;
        inputs[count] =
            (lw_binding){name, draw(type, rank, cube + 3 - rank, (uint64_t)name[0], is_transposed)};
    }
    return count;
}

/* FNV-1a. */
static uint64_t absorb(uint64_t digest, const lw_array *array)
{
    const unsigned char *bytes = array->data;
    digest ^= array->type;
    for (size_t i = 0; i < (size_t)lw_array_count(array) * lw_type_size(array->type); i++)
        digest = (digest ^ bytes[i]) * 0x100000001b3U;
    return digest;
}

static uint64_t digest_of(lw_program *program, const struct program *row, lw_type type, bool is_transposed)
{
    lw_binding inputs[INPUT_COUNT], outputs[MOST_OUTPUTS];
    size_t input_count = bind_inputs(program, row, type, is_transposed, inputs), output_count = 0;
    for (const char *name; (name = lw_program_output_at(program, output_count)); output_count++) {
        lw_array result;
        require(lw_program_result(program, inputs, input_count, name, &result));
        outputs[output_count].name = name;
        require(lw_array_alloc(cpu, result.type, result.rank, result.shape, &outputs[output_count].array));
    }
    require(lw_program_run(program, inputs, input_count, outputs, output_count, NULL));
    uint64_t digest = 0xcbf29ce484222325U;
    for (size_t i = 0; i < output_count; i++) {
        digest = absorb(digest, &outputs[i].array);
        lw_array_free(&outputs[i].array);
    }
    for (size_t i = 0; i < input_count; i++)
        lw_array_free(&inputs[i].array);
    return digest;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    lw_device *device;
    require(lw_device_open("cpu", NULL, &cpu));
    lw_status status = lw_device_open(argv[1], NULL, &device);
    if (status != LW_OK && !strstr(lw_last_error(), "self-test")) {
        printf("SKIPPED: %s\n", lw_last_error());
        return 0;
    }
    require(status);
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        lw_program *program;
        require(lw_program_compile(device, programs[i].text, &program));
        for (lw_type type = LW_F16; type <= LW_F64; type++) {
            if (argc > 2 && (programs[i].is_slow || type != LW_F16 + i % 4))
                continue;
            uint64_t digest = digest_of(program, &programs[i], type, false);
            printf("%s %s %016" PRIx64 "%s\n", programs[i].name, lw_type_name(type), digest,
                   digest_of(program, &programs[i], type, true) == digest ? "" : " but not when transposed");
        }
        lw_program_release(program);
    }
    lw_device_close(device);
    lw_device_close(cpu);
    return 0;
}
