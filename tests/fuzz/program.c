/* Any text is refused with a message, or compiles, types and runs. */
#include "fuzz.h"
#include <string.h>

enum { MOST_INPUTS = 256, ELEMENTS = 27 };

/* A name's letters choose its type and shape, so that the fuzzer steers those too. */
static lw_array input_for(const char *name)
{
    static const int64_t shapes[][4] = {{0}, {1, 3}, {2, 3, 3}, {2, 3, 1}, {3, 2, 1, 3}, {1, 1}, {2, 0, 3}};
    static const double values[ELEMENTS] = {1.5, -2, 0, 1e300, -0.25, 3};
    const int64_t *shape = shapes[(unsigned char)name[0] % (sizeof shapes / sizeof *shapes)];
    return lw_array_nd(name[1] ? LW_BOOL + name[1] % LW_F64 : LW_F32, values, (int)shape[0], shape + 1);
}

static void run(lw_program *program)
{
    static lw_binding inputs[MOST_INPUTS];
    size_t count = 0;
    for (const char *name; (name = lw_program_input_at(program, count)); count++)
        inputs[count] = (lw_binding){name, input_for(name)};
    lw_binding output = {.name = lw_program_output_at(program, lw_program_last_statement(program))};
    lw_array described;
    if (lw_program_result(program, inputs, count, output.name, &described) != LW_OK)
        return;
    require(lw_array_alloc(fuzzing_device(), described.type, described.rank, described.shape,
                           &output.array) == LW_OK);
    lw_status status = lw_program_run(program, inputs, count, &output, 1, NULL);
    require(status == LW_OK || status == LW_ERR_UNSUPPORTED || strstr(lw_last_error(), "of no elements"));
    lw_array_free(&output.array);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    lw_program *program;
    if (lw_program_compile(fuzzing_device(), text, &program) == LW_OK)
        run(program);
    else
        require(strncmp(lw_last_error(), "line ", strlen("line ")) == 0);
    lw_program_release(program);
    free(text);
    return 0;
}
