#include "stage/cast_route.h"

static void add_move(lw_route *route, lw_move move, lw_lane from, lw_lane to)
{
    route->hops[route->count++] = (lw_hop){true, (int)move, from, to};
}

static void add_op(lw_route *route, int id, lw_lane from, lw_lane to)
{
    route->hops[route->count++] = (lw_hop){false, id, from, to};
}

void lw_route_load(lw_route *route, lw_type type)
{
    static const lw_move loads[LW_TYPE_LIMIT] = {
        [LW_BOOL] = LW_MOVE_load_bool, [LW_I8] = LW_MOVE_load_i8,   [LW_U8] = LW_MOVE_load_u8,
        [LW_I16] = LW_MOVE_load_i16,   [LW_U16] = LW_MOVE_load_u16, [LW_F16] = LW_MOVE_load_f16,
        [LW_BF16] = LW_MOVE_load_bf16};
    if (lw_size_of(type) < 4)
        add_move(route, loads[type], lw_lane_of(type), lw_lane_of(type));
}

void lw_route_store(lw_route *route, lw_type type)
{
    lw_lane lane = lw_lane_of(type);
    if (lw_is_narrow_float(type))
        add_move(route, type == LW_F16 ? LW_MOVE_store_f16 : LW_MOVE_store_bf16, lane, lane);
    else if (lw_size_of(type) < 4)
        add_move(route, lw_size_of(type) == 1 ? LW_MOVE_store_8 : LW_MOVE_store_16, lane, lane);
}

void lw_route_narrow(lw_route *route, lw_type type)
{
    lw_lane lane = lw_lane_of(type);
    if (lw_is_narrow_float(type))
        add_op(route, type == LW_F16 ? LW_ID_round_f16 : LW_ID_round_bf16, lane, lane);
    else if (type != LW_BOOL && lw_size_of(type) < 4)
        add_op(route, lw_size_of(type) == 1 ? LW_ID_wrap_8 : LW_ID_wrap_16, lane, lane);
}

static void resize_integer(lw_route *route, lw_lane from, lw_lane to)
{
    if (lw_lane_size(from) < lw_lane_size(to))
        add_move(route, from == LW_LANE_I32 ? LW_MOVE_extend_i32 : LW_MOVE_extend_u32, from, to);
    else if (lw_lane_size(from) > lw_lane_size(to))
        add_move(route, LW_MOVE_low_32, from, to);
}

static lw_lane integer_lane_like(lw_lane lane) { return lw_lane_size(lane) == 8 ? LW_LANE_I64 : LW_LANE_I32; }

void lw_route_to_lane_int(lw_route *route, lw_type from, lw_lane lane)
{
    resize_integer(route, lw_lane_of(from), integer_lane_like(lane));
}

void lw_route_from_lane_int(lw_route *route, lw_lane lane, lw_type to)
{
    resize_integer(route, integer_lane_like(lane), lw_lane_of(to));
}

static void float_to_integer(lw_route *route, lw_lane from, lw_type to)
{
    static const int saturations[LW_TYPE_LIMIT] = {
        [LW_I8] = LW_ID_saturate_i8,   [LW_U8] = LW_ID_saturate_u8,   [LW_I16] = LW_ID_saturate_i16,
        [LW_U16] = LW_ID_saturate_u16, [LW_I32] = LW_ID_saturate_i32, [LW_U32] = LW_ID_saturate_u32,
        [LW_I64] = LW_ID_saturate_i64, [LW_U64] = LW_ID_saturate_u64};
    lw_lane lane = lw_lane_of(to);
    if (lw_lane_size(from) < lw_lane_size(lane)) {
        add_move(route, LW_MOVE_extend_u32, from, lane);
        add_op(route, LW_ID_truncate_f32, lane, lane);
    } else {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): `to` is an integer type */
        add_op(route, saturations[to], from, lw_lane_size(from) == lw_lane_size(lane) ? lane : LW_LANE_I64);
        resize_integer(route, from, lane);
    }
}

static void integer_to_float(lw_route *route, lw_lane from, lw_lane to)
{
    if (lw_lane_size(from) > lw_lane_size(to)) {
        add_move(route, from == LW_LANE_I64 ? LW_MOVE_i64_to_f32 : LW_MOVE_u64_to_f32, from, to);
        return;
    }
    lw_lane source = lw_lane_size(from) < lw_lane_size(to) ? LW_LANE_I64 : from;
    resize_integer(route, from, source);
    add_op(route, LW_ID_to_float, source, to);
}

static void to_float(lw_route *route, lw_type from, lw_type to)
{
    lw_lane source = lw_lane_of(from), target = lw_lane_of(to);
    /* The way to a narrow float is through f32, which must not round. Integers that it would round overflow
     * f16. */
    if ((from == LW_F64 && lw_is_narrow_float(to)) ||
        (to == LW_BF16 && !lw_is_float(from) && lw_size_of(from) >= 4))
        add_op(route, LW_ID_sticky, source, source);
    if (!lw_is_float(from))
        integer_to_float(route, lw_size_of(from) < 4 ? LW_LANE_I32 : source, target);
    else if (source != target)
        add_move(route, source == LW_LANE_F32 ? LW_MOVE_f32_to_f64 : LW_MOVE_f64_to_f32, source, target);
    else if (to == LW_F32)
        add_op(route, LW_ID_positive, source, source); /* only a copy within one type keeps a NaN's payload */
}

void lw_route_convert(lw_route *route, lw_type from, lw_type to)
{
    lw_lane source = lw_lane_of(from);
    if (from == to)
        return;
    if (to == LW_BOOL) {
        add_op(route, LW_ID_nonzero, source, integer_lane_like(source));
        lw_route_from_lane_int(route, source, LW_BOOL);
    } else if (lw_is_float(to)) {
        to_float(route, from, to);
    } else if (lw_is_float(from)) {
        float_to_integer(route, source, to);
    } else {
        resize_integer(route, source, lw_lane_of(to));
    }
}

lw_route lw_route_cast(lw_type from, lw_type to)
{
    lw_route route = {0};
    bool bytes_stay =
        from == to || (!lw_is_float(from) && !lw_is_float(to) && lw_size_of(from) == lw_size_of(to));
    if (!bytes_stay || from == LW_BOOL || to == LW_BOOL) {
        lw_route_load(&route, from);
        lw_route_convert(&route, from, to);
        lw_route_store(&route, to);
    }
    return route;
}
