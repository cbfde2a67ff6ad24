#include "runtime/program.h"
#include "base/error.h"
#include "runtime/deputy.h"
#include "runtime/device.h"
#include "runtime/parts.h"
#include <stdlib.h>

static lw_status parse(lw_program *program, const lw_source *source)
{
    LW_TRY(lw_parse(source, &program->graph));
    program->input_names =
        (const char **)calloc((size_t)program->graph.inputs.count + 1, sizeof(const char *));
    if (!program->input_names)
        return lw_out_of_memory();
    for (int i = 0; i < program->graph.inputs.count; i++)
        program->input_names[i] = lw_program_input_at(program, (size_t)i);
    return LW_OK;
}

lw_status lw_program_compile_with(lw_device *device, const char *text, const lw_program_options *options,
                                  lw_program **program)
{
    LW_REQUIRE(program);
    *program = NULL;
    LW_REQUIRE(device);
    LW_REQUIRE(text);
    lw_source source = {.text = text};
    if (options) {
        LW_TRY(lw_check_struct_size("lw_program_options", options, sizeof *options));
        if (options->literal_count > 0)
            LW_REQUIRE(options->literals);
        source.literals = options->literals;
        source.literal_count = options->literal_count;
    }
    lw_program *made = calloc(1, sizeof *made);
    if (!made)
        return lw_out_of_memory();
    made->device = lw_device_retain(device);
    lw_status status = parse(made, &source);
    if (status == LW_OK)
        *program = made;
    else
        lw_program_release(made);
    return status;
}

lw_status lw_program_compile(lw_device *device, const char *text, lw_program **program)
{
    return lw_program_compile_with(device, text, NULL, program);
}

void lw_program_release(lw_program *program)
{
    if (program && atomic_fetch_sub(&program->extra_references, 1) == 0) {
        lw_cache_clear(program->schedules, LW_PROGRAM_CACHE_SETS, program->device);
        lw_cache_clear(program->deputy_schedules, LW_PROGRAM_CACHE_SETS, program->device->deputy);
        free((void *)program->input_names);
        lw_graph_free(&program->graph);
        lw_device_close(program->device);
        free(program);
    }
}

static const char *name_in(const lw_graph *graph, const lw_pool *list, size_t index)
{
    return index < (size_t)list->count ? lw_listed_name(graph, list, (int)index)->text : NULL;
}

const char *lw_program_input_at(const lw_program *program, size_t index)
{
    return program ? name_in(&program->graph, &program->graph.inputs, index) : NULL;
}

const char *lw_program_output_at(const lw_program *program, size_t index)
{
    return program ? name_in(&program->graph, &program->graph.outputs, index) : NULL;
}

size_t lw_program_last_statement(const lw_program *program)
{
    return program ? (size_t)program->graph.last_statement : 0;
}

static lw_status describe(const lw_device *device, const lw_request *request, lw_binding *outputs)
{
    lw_array *results = calloc((size_t)request->output_count, sizeof *results);
    if (!results)
        return lw_out_of_memory();
    lw_target target = lw_target_of(device);
    lw_room room;
    lw_room_open(&room);
    lw_request parts;
    lw_status status = lw_split_complex(request, false, &room, &parts);
    if (status == LW_OK)
        status = lw_describe_outputs(&parts, &target, results);
    lw_room_close(&room);
    for (int i = 0; status == LW_OK && i < request->output_count; i++)
        outputs[i].array = results[i];
    free(results);
    return status;
}

lw_status lw_program_results(const lw_program *program, const lw_binding *inputs, size_t input_count,
                             lw_binding *outputs, size_t output_count)
{
    LW_REQUIRE(program);
    lw_bound bound;
    lw_status status = lw_bind(program, inputs, input_count, outputs, output_count, &bound);
    if (status == LW_OK) {
        lw_request inputs_alone = bound.request;
        inputs_alone.output_count = 0;
        status = lw_check_layouts(&inputs_alone);
        if (status == LW_OK)
            status = describe(lw_device_for(program->device, &inputs_alone), &bound.request, outputs);
    }
    lw_room_close(&bound.room);
    return status;
}

lw_status lw_program_result(const lw_program *program, const lw_binding *inputs, size_t input_count,
                            const char *name, lw_array *result)
{
    LW_REQUIRE(program);
    LW_REQUIRE(result);
    lw_binding output = {.name = name};
    LW_TRY(lw_program_results(program, inputs, input_count, &output, 1));
    *result = output.array;
    return LW_OK;
}

static lw_status build(const lw_lookup *lookup, lw_device *device, const lw_request *request,
                       lw_schedule **schedule)
{
    (void)lookup;
    return lw_schedule_build(device, request, schedule);
}

lw_status lw_run_program(lw_program *program, const lw_request *request, const lw_events *events)
{
    lw_device *device = lw_device_for(program->device, request);
    lw_cache_set *sets = device == program->device ? program->schedules : program->deputy_schedules;
    return lw_run_request(&(lw_lookup){sets, LW_PROGRAM_CACHE_SETS, .build = build}, device, request, events);
}

lw_status lw_program_run(lw_program *program, const lw_binding *inputs, size_t input_count,
                         const lw_binding *outputs, size_t output_count, const lw_events *events)
{
    LW_REQUIRE(program);
    LW_TRY(lw_check_events(program->device, events));
    lw_bound bound;
    lw_status status = lw_bind(program, inputs, input_count, outputs, output_count, &bound);
    if (status == LW_OK)
        status = lw_check_layouts(&bound.request);
    if (status == LW_OK)
        status = lw_run_program(program, &bound.request, events);
    lw_room_close(&bound.room);
    return status;
}
