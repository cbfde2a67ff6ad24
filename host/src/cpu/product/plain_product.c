#include "cpu/product/plain_product.h"
#include "base/float_modes.h"
#include "base/types.h"
#include "chain.h"
#include "cpu/arena.h"
#include "cpu/product/levels.h"
#include "products.h"
#include <string.h>

enum { WIDEST_PANEL = LW_WIDEST_VECTOR << (LW_TILE_WIDTHS - 1), PACKED_BYTES = 8 * WIDEST_PANEL };
_Static_assert(LW_TILE_ROWS <= 1 + LW_MOST_UPPER_LEVELS, "a tile has the room of one row's levels");

typedef struct tile {
    const lw_plain_product *product;
    const lw_loops *loops;
    const lw_tile_loops *by_height;
    int64_t size, row, height, column, count;
    int64_t bytes; /* of a row of the panel, which has room for at least `count` columns */
    _Alignas(LW_CACHE_LINE) char packed[PACKED_BYTES];
    char chains[LW_TILE_ROWS * WIDEST_PANEL], sums[(1 + LW_MOST_UPPER_LEVELS) * WIDEST_PANEL];
} tile;

static lw_grid from_element(lw_grid grid, int64_t row, int64_t column)
{
    grid.first += row * grid.row_stride + column * grid.column_stride;
    return grid;
}

static bool reads_in_place(const tile *t)
{
    return t->product->b.column_stride == t->size && t->count * t->size == t->bytes;
}

static lw_tiles tiles_at(tile *t, int64_t term, int64_t depth)
{
    const lw_grid a = from_element(t->product->a, t->row, term);
    const lw_grid b = from_element(t->product->b, term, t->column);
    lw_tiles tiles = {.depth = (size_t)depth,
                      .count = 1,
                      .lanes = (size_t)(t->bytes / t->size),
                      .rows = {a.first, a.column_stride, a.row_stride},
                      .columns = {b.first, b.row_stride, t->bytes}};
    if (!reads_in_place(t)) {
        if (t->count * t->size < t->bytes)
            memset(t->packed, 0, (size_t)(depth * t->bytes));
        lw_copy_grid(t->loops, (size_t)t->size, depth, t->count, &b,
                     &(lw_grid){t->packed, t->bytes, t->size});
        tiles.columns = (lw_panels){t->packed, t->bytes, 0};
    }
    return tiles;
}

static void sum_segment(void *context, int64_t first, int64_t terms, char *to)
{
    tile *t = context;
    const lw_sums zeros = {NULL, 0}, chains = {t->chains, t->bytes}, sums = {to, t->bytes};
    const int64_t step = reads_in_place(t)
                             ? LW_CHAIN_RUN
                             : lw_least(LW_CHAIN_RUN, lw_power_of_two_within(PACKED_BYTES / t->bytes));
    if (terms == 0)
        memset(to, 0, (size_t)(t->height * t->bytes));
    for (int64_t at = 0; at < terms; at += step) {
        lw_tiles tiles = tiles_at(t, first + at, lw_least(step, terms - at));
        bool ends_run = at + step >= terms || (at + step) % LW_CHAIN_RUN == 0;
        tiles.from = at % LW_CHAIN_RUN == 0 ? zeros : chains;
        tiles.addend = ends_run && at >= LW_CHAIN_RUN ? sums : zeros;
        tiles.to = ends_run ? sums : chains;
        t->by_height->by_rows[t->height - 1](&tiles);
    }
}

static void run_tile(tile *t)
{
    const lw_plain_product *p = t->product;
    const lw_levels levels = {sum_segment, t, t->loops->op[LW_ID_add][lw_lane_of(p->type)],
                              (size_t)(t->bytes / t->size), (size_t)t->bytes};
    const lw_grid y = from_element(p->y, t->row, t->column);
    lw_sum_levels(&levels, 0, p->terms, t->sums);
    lw_copy_grid(t->loops, (size_t)t->size, t->height, t->count, &(lw_grid){t->sums, t->bytes, t->size}, &y);
}

/* Where nothing need wait in memory, one call of the loop takes all whole panels. Returns their columns. */
static int64_t run_whole_panels(tile *t)
{
    const lw_plain_product *p = t->product;
    if (p->terms == 0 || p->terms > LW_CHAIN_RUN || p->rows > t->by_height->most_rows ||
        p->y.column_stride != t->size || !reads_in_place(t))
        return 0;
    t->row = 0;
    lw_tiles tiles = tiles_at(t, 0, p->terms);
    tiles.count = (size_t)((p->columns - t->column) / t->count);
    tiles.to = (lw_sums){from_element(p->y, 0, t->column).first, p->y.row_stride};
    t->by_height->by_rows[p->rows - 1](&tiles);
    return (int64_t)tiles.count * t->count;
}

/* Returns how many columns it did. */
static int64_t run_columns(tile *t)
{
    const lw_plain_product *p = t->product;
    const lw_tile_loops *widths = t->loops->tiles[lw_lane_of(p->type)]->outer[LW_PANEL_LANES];
    const int64_t lanes = (int64_t)t->loops->packing[p->type == LW_F64]->lanes();
    const int64_t left = p->columns - t->column;
    int width = LW_TILE_WIDTHS - 1;
    while (width > 0 && (left <= lanes << (width - 1) ||
                         widths[width].most_rows < lw_least(p->rows, widths[width - 1].most_rows)))
        width--;
    t->by_height = &widths[width];
    t->bytes = (lanes << width) * t->size;
    t->count = lw_least(left, lanes << width);
    const int64_t done = run_whole_panels(t);
    if (done > 0)
        return done;
    for (t->row = 0; t->row < p->rows; t->row += t->height) {
        t->height = p->terms > LW_SEGMENT ? 1 : lw_least(t->by_height->most_rows, p->rows - t->row);
        run_tile(t);
    }
    return t->count;
}

void lw_run_plain_product(const lw_isa *isa, const lw_plain_product *product)
{
    tile t;
    t.product = product;
    t.loops = isa->loops;
    t.size = (int64_t)lw_size_of(product->type);
    lw_float_modes modes = lw_float_modes_enter();
    for (t.column = 0; t.column < product->columns && product->rows > 0;)
        t.column += run_columns(&t);
    lw_float_modes_leave(modes);
}
