/* Any text is refused with a message, or compiles, types and runs. */
#include "runtime/program.h"
#include "fuzz.h"
#include "runtime/parts.h"
#include <string.h>

enum { MOST_INPUTS = 4096, ELEMENTS = 27, MOST_WORK = 1 << 16 };

/* A name's letters choose its type and shape, so that the fuzzer steers those too. */
static lw_array input_for(const char *name)
{
    static const int64_t shapes[][4] = {{0}, {1, 3}, {2, 3, 3}, {2, 3, 1}, {3, 2, 1, 3}, {1, 1}, {2, 0, 3}};
    static const double values[2 * ELEMENTS] = {1.5, -2, 0, 1e300, -0.25, 3};
    const int64_t *shape = shapes[(unsigned char)name[0] % (sizeof shapes / sizeof *shapes)];
    return lw_array_nd(name[1] ? LW_BOOL + name[1] % LW_C128 : LW_F32, values, (int)shape[0], shape + 1);
}

/* A few characters can ask for a huge array, which is no fault. */
static bool is_small(lw_program *program, const lw_binding *inputs, size_t count, const lw_binding *output)
{
    lw_bound bound;
    lw_schedule schedule = {0};
    lw_target target = lw_target_of(program->device);
    require(lw_bind(program, inputs, count, output, 1, &bound) == LW_OK);
    lw_request parts;
    lw_room room_for_parts = {0};
    require(lw_split_complex(&bound.request, true, &room_for_parts, &parts) == LW_OK);
    lw_status status = lw_compile(&parts, &target, &schedule);
    require(status == LW_OK || status == LW_ERR_UNSUPPORTED || strstr(lw_last_error(), "overflows"));
    lw_execution run = {.request = &parts};
    bool small = status == LW_OK && lw_run_choose(&run, &schedule) == LW_OK;
    require(!small || !(lw_failing_term(&run) || lw_failing_guard(&run) || lw_failing_reshape(&run)));
    double work = 0;
    for (int i = 0; small && i < schedule.stages.count + schedule.temporaries.count; i++) {
        const lw_shape *shape =
            i < schedule.stages.count
                ? &LW_ITEMS(lw_scheduled_stage, schedule.stages)[i].space.shape
                : &LW_ITEMS(lw_temporary, schedule.temporaries)[i - schedule.stages.count].shape;
        double elements = 1;
        for (int axis = 0; axis < shape->rank; axis++)
            elements *= (double)run.extents[shape->extent[axis]] + (run.extents[shape->extent[axis]] == 0);
        work += elements;
    }
    lw_room_close(&run.room);
    lw_room_close(&room_for_parts);
    lw_room_close(&bound.room);
    lw_schedule_free(&schedule);
    return small && work <= MOST_WORK;
}

static void run(lw_program *program)
{
    static lw_binding inputs[MOST_INPUTS];
    size_t count = 0;
    for (const char *name; (name = lw_program_input_at(program, count)); count++)
        inputs[count] = (lw_binding){name, input_for(name)};
    lw_binding output = {.name = lw_program_output_at(program, lw_program_last_statement(program))};
    if (lw_program_results(program, inputs, count, &output, 1) != LW_OK ||
        lw_array_count(&output.array) > MOST_WORK || !is_small(program, inputs, count, &output))
        return;
    const lw_array described = output.array;
    require(lw_array_alloc(fuzzing_device(), described.type, described.rank, described.shape,
                           &output.array) == LW_OK);
    /* Only a run sees the values of indices. */
    require(lw_program_run(program, inputs, count, &output, 1, NULL) == LW_OK ||
            strstr(lw_last_error(), "is out of range"));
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
