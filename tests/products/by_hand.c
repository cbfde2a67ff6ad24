/* Runs a case as a stage and a plan that are built here. */
#include "products/cases.h"
#include "stage/backend.h"

static lw_plan_operand operand_of(const lw_array *view)
{
    lw_plan_operand operand = {.data = view->data, .offset = view->offset, .memory = view->memory};
    memcpy(operand.strides, view->strides, (size_t)view->rank * sizeof *view->strides);
    return operand;
}

void run_case(lw_device *device, const product_case *c)
{
    const uint8_t type = c->out.view.type, lane = lw_lane_of(type), size = lw_size_of(type);
    const uint8_t level = LW_LEVEL_ELEMENT;
#define STEP(kind, count, id, ...)                                       \
    {                                                                    \
        kind, level, lane, size, lane, 0, 1, count, id, {__VA_ARGS__}, 0 \
    }
    const lw_step plain[] = {STEP(LW_STEP_LOAD, 0, 0, 0), STEP(LW_STEP_STORE, 1, 1, 0)};
    const lw_step biased[] = {STEP(LW_STEP_LOAD, 0, 0, 0), STEP(LW_STEP_LOAD, 0, 3, 0),
                              STEP(LW_STEP_OP, 2, LW_ID_add, 0, 1), STEP(LW_STEP_STORE, 1, 1, 2),
                              STEP(LW_STEP_STORE, 1, 2, 0)};
    lw_stage_operand kinds[6] = {{LW_ROLE_RESULT, level, type, false},
                                 {LW_ROLE_OUTPUT, level, type, false},
                                 {LW_ROLE_OUTPUT, level, type, false},
                                 {LW_ROLE_INPUT, level, type, false}};
    lw_plan_operand operands[6] = {
        {0}, operand_of(&c->out.view), operand_of(&c->twin.view), operand_of(&c->bias.view)};
    int count = c->has_steps ? 4 : 2;
    for (int i = 0; i < 2; i++, count++) {
        const lw_array *factor = i ? &c->b.view : &c->a.view;
        kinds[count] = (lw_stage_operand){LW_ROLE_INPUT, level, factor->type, false};
        operands[count] = operand_of(factor);
    }
    lw_stage stage = {.kind = LW_STAGE_PRODUCT,
                      .steps = c->has_steps ? biased : plain,
                      .step_count = c->has_steps ? 5 : 2,
                      .operands = kinds,
                      .operand_count = count,
                      .pass_count = 1};
    lw_plan plan = {
        .rank = c->a.view.rank, .kept_rank = c->kept_rank, .operand_count = count, .operands = operands};
    memcpy(plan.shape, c->a.view.shape, sizeof plan.shape);
    lw_plan_simplify(&plan, &stage);

    const lw_backend *backend = device->backend;
    const lw_stage_runner *runner = backend->runners[LW_STAGE_PRODUCT];
    lw_submission submission = {0};
    void *kernel;
    expect(runner->compile(device, &stage, &kernel) == LW_OK, "%s", lw_last_error());
    expect(!backend->begin || backend->begin(device, &submission) == LW_OK, "%s", lw_last_error());
    lw_status status = runner->run(device, kernel, &plan, &submission);
    expect((backend->end ? backend->end(device, &submission, status) : status) == LW_OK, "%s",
           lw_last_error());
    if (backend->dispose)
        backend->dispose(device, &submission);
    runner->release(device, kernel);
}
