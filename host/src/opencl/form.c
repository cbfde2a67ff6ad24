#include "opencl/form.h"
#include "kernels/product/walk.h"
#include "kernels/rows/walk.h"
#include "kernels/transform/walk.h"
#include "opencl/step_text.h"
#include "tree.h"

enum {
    ACCESS_BYTES = 16,
    MOST_GPU_LANES = 8,
    MOST_REDUCING_GPU_LANES = 4, /* more would take softmax past 64 registers */
    AHEAD_BYTES = 64,            /* of a work-item's registers */
    MOST_AHEAD = 4,
    EXCHANGE_BYTES = 16384, /* more local memory than this leaves room for few groups at a time */

    /* For each use of private memory in the CPU shape: some of a CPU's second cache, or what any device has.
     */
    CPU_PRIVATE_BYTES = 256 << 10,
    OTHER_PRIVATE_BYTES = 4 << 10
};

static bool computes_in(const lw_step *step, lw_lane lane)
{
    bool has_body = step->kind == LW_STEP_OP || step->kind == LW_STEP_REDUCE;
    return step->kind != LW_STEP_STORE && (step->lane == lane || (has_body && step->body_lane == lane));
}

static lw_status check_types(const lw_cl_device *device, const lw_stage *stage)
{
    LW_EACH_STEP (step, stage) {
        if (!device->limits.has_f64 && computes_in(step, LW_LANE_F64))
            return lw_fail(LW_ERR_UNSUPPORTED, "\"%s\" has no f64 (cl_khr_fp64); use f32, or another device",
                           device->identity.name);
        if (!device->limits.has_i64 && step->size == 8)
            return lw_fail(LW_ERR_UNSUPPORTED,
                           "\"%s\" has no 64-bit integers, which indices and integer sums also need; "
                           "use another device",
                           device->identity.name);
    }
    return LW_OK;
}

/* On a GPU, a vector of the largest elements is one access of 128 bits. */
static int choose_width(const lw_cl_device *device, const lw_stage *stage, bool gpu_shape)
{
    if (!gpu_shape)
        return device->tuning.width > 1 ? device->tuning.width : 4;
    int64_t width = lw_reduces(stage) ? MOST_REDUCING_GPU_LANES : MOST_GPU_LANES;
    bool takes_slices = false;
    LW_EACH_STEP (step, stage)
        takes_slices |= step->kind == LW_STEP_GATHER && step->bits == LW_TAKE_SLICES;
    for (const lw_stage_operand *operand = stage->operands; operand < stage->operands + stage->operand_count;
         operand++) {
        /* The index of a slice is one load for all lanes. */
        bool is_like_an_index =
            takes_slices && operand->type == LW_I64 && operand->role == LW_ROLE_INPUT && !operand->is_indexed;
        if (operand->level == LW_LEVEL_ELEMENT && operand->role != LW_ROLE_INDEX)
            width =
                lw_least(width, ACCESS_BYTES / (is_like_an_index ? 4 : (int64_t)lw_size_of(operand->type)));
    }
    return (int)width;
}

static void survey_reductions(const lw_stage *stage, lw_cl_form *form)
{
    unsigned any_passes = 0, busy_passes = 0;
    int totals[LW_MAX_PASSES] = {0};
    LW_EACH_STEP (step, stage) {
        unsigned pass = 1U << step->pass;
        if (step->kind == LW_STEP_STORE) {
            form->has_row_stores |= step->level == LW_LEVEL_ROW;
            busy_passes |= step->level == LW_LEVEL_ELEMENT ? pass : 0;
        }
        if (step->kind != LW_STEP_REDUCE)
            continue;
        form->reduction_count++;
        form->total_count = (int)lw_most(form->total_count, ++totals[step->pass]);
        form->tree_passes |= lw_follows_tree(step->id, step->body_lane) ? pass : 0;
        form->wide_totals |= lw_lane_size(step->body_lane) == 8;
        form->has_positions |= lw_seeks_position(step->id);
        if (step->id == LW_ID_any && !(any_passes & pass))
            any_passes |= pass;
        else
            busy_passes |= pass;
    }
    form->stopping_passes = any_passes & ~busy_passes;
}

/* In a reduction, only a GPU has leading inputs. Those that the first pass needs are the ones that are not in
 * cache. */
static void choose_leading(const lw_stage *stage, lw_cl_form *form)
{
    for (int i = 0; i < stage->step_count && (form->group_bits || !lw_reduces(stage)); i++) {
        const lw_step *step = &stage->steps[i];
        if (step->kind == LW_STEP_LOAD && step->level == LW_LEVEL_ELEMENT && step->needed_in & 1 &&
            form->leading_count < LW_CL_MOST_LEADING)
            form->leading[form->leading_count++] = i;
    }
}

/* The steps are repeated for each vector. Long ones hide a load's wait by themselves. */
static int choose_ahead(const lw_stage *stage, const lw_cl_form *form)
{
    enum { FUNCTION_STEPS = 32, MOST_REPEATED_STEPS = 96 };
    int64_t bytes = 0, steps = 0;
    for (int i = 0; i < form->leading_count; i++)
        bytes += stage->steps[form->leading[i]].size << form->width_bits;
    LW_EACH_STEP (step, stage)
        if (step->level == LW_LEVEL_ELEMENT)
            steps += lw_step_is_function(step) || lw_is_search(step)
                         ? FUNCTION_STEPS << (lw_reduces(stage) && step->size == 8)
                         : 1;
    /* In a reduction, the places of many operands and the row values take their share of the registers. */
    int64_t room = lw_reduces(stage) && stage->operand_count > 3 ? AHEAD_BYTES / 2 : AHEAD_BYTES;
    int64_t most = lw_least(room / lw_most(bytes, 1), MOST_REPEATED_STEPS / lw_most(steps, 1));
    return 1 << lw_floor_log2((uint64_t)lw_least(most, MOST_AHEAD));
}

static void share_private_memory(const lw_cl_device *device, const lw_stage *stage, lw_cl_form *form)
{
    int64_t bytes = device->limits.is_cpu ? CPU_PRIVATE_BYTES : OTHER_PRIVATE_BYTES;
    int64_t tile = 1,
            band = (int64_t)form->total_size * form->total_count * (LW_TREE_LANES + LW_LAUNCH_BITS) + 1;
    for (int i = 0; i < form->leading_count; i++)
        tile += stage->steps[form->leading[i]].size << form->width_bits;
    LW_EACH_STEP (step, stage)
        band += step->level == LW_LEVEL_ROW ? step->size << form->width_bits : 0;
    form->tile_vectors = (int)lw_most(bytes / tile, 2 << form->width_bits);
    form->band_vectors = 1 << lw_floor_log2((uint64_t)(2 * bytes / band)); /* column sums need whole pages */
    form->kept_vectors = (int)(bytes / 8 >> form->width_bits);
}

static lw_status place_layout(const lw_cl_device *device, const lw_stage *stage, size_t walk_size,
                              size_t strides, lw_cl_form *form)
{
    size_t operands = (size_t)stage->operand_count, others = stage->kind == LW_STAGE_PRODUCT ? 2 : 1;
    form->layout_size = walk_size + (operands + strides) * sizeof(lw_field);
    size_t room = (size_t)lw_least(LW_CL_ARGUMENT_BYTES, (int64_t)device->limits.argument_bytes);
    form->layout_in_buffer = (operands + others) * sizeof(cl_ulong) + form->layout_size > room;
    if ((operands + others + 1) * sizeof(cl_ulong) > room)
        return lw_fail(LW_ERR_UNSUPPORTED, "\"%s\" cannot take %zu arrays in one kernel; split the program",
                       device->identity.name, operands);
    return LW_OK;
}

/* Tiles need a square group of 256 or 64, and 128 bytes of local memory for each work-item. */
static int product_group_bits(const lw_cl_device *device, size_t group_limit, bool is_tiled)
{
    int64_t items =
        lw_least((int64_t)group_limit, is_tiled ? (int64_t)device->limits.local_memory / 128 : 64);
    if (!device->tuning.gpu_shape || items < 64)
        return 0;
    return items >= 256 ? 8 : 6;
}

static lw_status choose_product_form(const lw_cl_device *device, const lw_stage *stage, size_t group_limit,
                                     lw_cl_form *form)
{
    int64_t size = (int64_t)lw_size_of(stage->operands[0].type);
    *form = (lw_cl_form){.is_tiled = form->is_tiled,
                         .group_bits = product_group_bits(device, group_limit, form->is_tiled)};
    int64_t vector_bytes = form->group_bits ? ACCESS_BYTES : lw_most(device->tuning.width * 4, ACCESS_BYTES);
    form->width_bits = lw_floor_log2((uint64_t)(vector_bytes / size));
    form->total_size = (size_t)vector_bytes;
    for (int i = stage->operand_count - 2; i < stage->operand_count; i++) {
        lw_step load = {.lane = (uint8_t)lw_lane_of(stage->operands[i].type),
                        .size = (uint8_t)lw_size_of(stage->operands[i].type)};
        LW_TRY(check_types(device, &(lw_stage){.steps = &load, .step_count = 1}));
    }
    return place_layout(device, stage, sizeof(lw_product_walk),
                        (size_t)stage->operand_count * LW_PRODUCT_SLOTS, form);
}

/* A sort's group holds an octet for each work-item, with a vector more for each; and a scan's a tile. */
static lw_status choose_rows_form(const lw_cl_device *device, const lw_stage *stage, size_t group_limit,
                                  lw_cl_form *form)
{
    enum { OCTET_BYTES = 9 * ACCESS_BYTES, SORTING_GROUP = 128, SMALLEST_CHUNK = 128 };
    lw_type type = stage->operands[0].type;
    LW_TRY(check_types(device, &(lw_stage){.steps = &(lw_step){.lane = (uint8_t)lw_lane_of(type), .size = 8},
                                           .step_count = 1}));
    int64_t room = (int64_t)device->limits.local_memory;
    int64_t items = stage->kind == LW_STAGE_SORT   ? lw_least(room / OCTET_BYTES, SORTING_GROUP)
                    : stage->kind == LW_STAGE_SCAN ? room / (LW_TILE_VECTORS * ACCESS_BYTES + 8)
                                                   : INT64_MAX;
    items = lw_least(lw_least(items, (int64_t)group_limit), 1 << LW_CL_LARGEST_GROUP_BITS);
    *form = (lw_cl_form){.layout_size = stage->kind == LW_STAGE_SCAN   ? sizeof(lw_scan_walk)
                                        : stage->kind == LW_STAGE_SORT ? sizeof(lw_sort_walk)
                                                                       : sizeof(lw_scatter_walk)};
    if (device->tuning.gpu_shape && items >> LW_CL_SMALLEST_GROUP_BITS)
        form->group_bits = lw_floor_log2((uint64_t)items);
    form->total_size =
        form->group_bits ? ACCESS_BYTES : (size_t)lw_most(device->tuning.width * 4, ACCESS_BYTES);
    form->width_bits = lw_floor_log2(form->total_size / lw_size_of(type));
    int64_t chunk =
        (device->limits.is_cpu ? CPU_PRIVATE_BYTES : OTHER_PRIVATE_BYTES) / (int64_t)form->total_size;
    form->chunk_bits = form->group_bits ? form->group_bits + LW_OCTET_BITS
                                        : lw_floor_log2((uint64_t)lw_most(chunk, SMALLEST_CHUNK));
    if (form->layout_size + 4 * sizeof(cl_ulong) > device->limits.argument_bytes)
        return lw_fail(LW_ERR_UNSUPPORTED,
                       "\"%s\" has too little room for arguments to scan, sort or scatter",
                       device->identity.name);
    return LW_OK;
}

/* A tile has room for two columns of the largest radix in each lane. */
static lw_status choose_transform_form(const lw_cl_device *device, const lw_stage *stage, size_t group_limit,
                                       lw_cl_form *form)
{
    enum { LEAST_TILE_BITS = 9, CPU_TILE_BITS = 13, GPU_TILE_BYTES = 32 << 10 };
    lw_type type = stage->operands[0].type;
    LW_TRY(check_types(device, &(lw_stage){.steps = &(lw_step){.lane = (uint8_t)lw_lane_of(type), .size = 8},
                                           .step_count = 1}));
    int64_t items = lw_least((int64_t)group_limit, 1 << LW_CL_LARGEST_GROUP_BITS);
    int local_bits = lw_floor_log2((uint64_t)lw_least((int64_t)device->limits.local_memory, GPU_TILE_BYTES) /
                                   (2 * lw_size_of(type)));
    *form = (lw_cl_form){.layout_size = sizeof(lw_transform_walk), .chunk_bits = LEAST_TILE_BITS};
    if (device->tuning.gpu_shape && items >> LW_CL_SMALLEST_GROUP_BITS && local_bits >= LEAST_TILE_BITS) {
        form->group_bits = lw_floor_log2((uint64_t)items);
        form->chunk_bits = local_bits;
    } else if (device->limits.is_cpu) {
        form->width_bits = lw_floor_log2((uint64_t)device->tuning.width);
        form->chunk_bits = CPU_TILE_BITS;
    }
    if (form->layout_size + 6 * sizeof(cl_ulong) > device->limits.argument_bytes)
        return lw_fail(LW_ERR_UNSUPPORTED,
                       "\"%s\" has too little room for the arguments of a Fourier transform",
                       device->identity.name);
    return LW_OK;
}

lw_status lw_cl_choose_form(const lw_cl_device *device, const lw_stage *stage, size_t group_limit,
                            lw_cl_form *form)
{
    LW_TRY(check_types(device, stage));
    if (stage->kind == LW_STAGE_PRODUCT)
        return choose_product_form(device, stage, group_limit, form);
    if (stage->kind == LW_STAGE_TRANSFORM)
        return choose_transform_form(device, stage, group_limit, form);
    if (lw_is_row_kind(stage->kind))
        return choose_rows_form(device, stage, group_limit, form);
    *form = (lw_cl_form){0};
    survey_reductions(stage, form);

    size_t lane_bytes = (form->wide_totals ? 8 : 4) + (form->has_positions ? 8 : 0);
    int width = choose_width(device, stage, true);
    int64_t items = lw_least((int64_t)group_limit, 1 << LW_CL_LARGEST_GROUP_BITS);
    if (lw_reduces(stage)) {
        int64_t item_bytes = (int64_t)lane_bytes * width * (1 + form->total_count);
        int64_t liked = lw_most(EXCHANGE_BYTES, item_bytes << LW_CL_SMALLEST_GROUP_BITS);
        items = lw_least(items, lw_least(liked, (int64_t)device->limits.local_memory) / item_bytes);
    }
    if (device->tuning.gpu_shape && items >> LW_CL_SMALLEST_GROUP_BITS)
        form->group_bits = lw_floor_log2((uint64_t)items);
    form->width_bits = lw_floor_log2((uint64_t)choose_width(device, stage, form->group_bits > 0));
    form->total_size = lane_bytes << form->width_bits;
    choose_leading(stage, form);
    form->ahead = choose_ahead(stage, form);
    share_private_memory(device, stage, form);

    for (int i = 0; i < stage->operand_count; i++) {
        form->varying_count += lw_cl_has_strides(&stage->operands[i]);
        form->table_count += stage->operands[i].is_indexed;
    }
    form->varying_count += form->varying_count == 0;
    return place_layout(device, stage, sizeof(lw_walk),
                        (size_t)form->varying_count * LW_STRIDE_COUNT + 2 * (size_t)form->table_count, form);
}
