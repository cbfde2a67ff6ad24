/* The loops, from the outside in: blocks of terms, slabs of rows, tiles of rows, panels, terms. */
#include "cpu/product/patch.h"
#include "chain.h"
#include "cpu/arena.h"
#include <stdlib.h>
#include <string.h>

enum {
    SLAB_ROWS = 8 * LW_TILE_ROWS, /* whole cache lines of a factor that lies along its rows */
    CLOSE_TERMS = 256,            /* bytes between a row's terms, up to which it is read in place */
    CACHED_BYTES = 256 << 10      /* a factor no larger is not prefetched */
};

/* A block of a factor as panels: the whole ones, and then a part of one, which is packed as lanes. */
typedef struct panel_set {
    int form;
    lw_panels whole, part;
} panel_set;

typedef struct block_job {
    const lw_blocking *blocking;
    lw_patch_room *room;
    int64_t whole_panels, part_columns;
    panel_set columns;
    lw_sums from, addend, to; /* each at the patch's first sum */
    lw_tiles tiles;
} block_job;

static lw_panels packed_panels(const lw_blocking *blocking, char *buffer, int64_t words)
{
    const int64_t size = blocking->column_factor.type->sum_size, line = LW_CACHE_LINE / size;
    const int64_t term_step = lw_panel_width(blocking) * size;
    return (lw_panels){buffer, term_step, ((words + line - 1) & -line) * term_step};
}

/* Packs what cannot be read in place, unless `is_packed` says that the buffer has it already. */
static panel_set take_panels(block_job *job, const lw_factor *factor, const lw_block *block, int form,
                             bool in_place, char *buffer, bool is_packed)
{
    const lw_blocking *blocking = job->blocking;
    const int64_t width = lw_panel_width(blocking), size = factor->type->size;
    panel_set set = {form, packed_panels(blocking, buffer, block->depth),
                     packed_panels(blocking, buffer, block->depth)};
    set.part.first += job->whole_panels * set.part.panel_step;

    lw_block rest = *block;
    rest.count = job->whole_panels * width;
    bool is_even = rest.count > 0 && lw_block_is_even(factor, &rest);
    bool has_words = is_even && form >= LW_PANEL_F16_WORDS && block->depth * size % sizeof(uint32_t) == 0;
    if (is_even && in_place) {
        set.whole = (lw_panels){lw_block_start(factor, block), lw_inner_stride(&factor->terms), width * size};
    } else if (has_words) {
        set.whole = packed_panels(blocking, buffer, block->depth * size / (int64_t)sizeof(uint32_t));
        if (!is_packed)
            lw_pack_words(factor, &rest, width, &set.whole, &job->tiles.ahead);
    } else {
        set.form = LW_PANEL_LANES;
        if (!is_packed)
            lw_pack_panels(factor, block, width, &set.whole, &job->room->lines, &job->tiles.ahead);
        return set;
    }
    rest.first += rest.count;
    rest.count = job->part_columns;
    if (!is_packed && rest.count > 0)
        lw_pack_panels(factor, &rest, width, &set.part, &job->room->lines, &job->tiles.ahead);
    return set;
}

static lw_sums moved(lw_sums sums, int64_t rows, int64_t bytes)
{
    return (lw_sums){sums.first ? sums.first + (rows * sums.pitch + bytes) : NULL, sums.pitch};
}

static void aim(block_job *job, int64_t row, int64_t column)
{
    int64_t bytes = column * job->blocking->column_factor.type->sum_size;
    job->tiles.from = moved(job->from, row, bytes);
    job->tiles.addend = moved(job->addend, row, bytes);
    job->tiles.to = moved(job->to, row, bytes);
}

/* One tile of rows by every column. `paired` is null unless the row factor is in panels too. */
static void run_tiles(block_job *job, int64_t row, int64_t rows, const panel_set *paired)
{
    const lw_blocking *blocking = job->blocking;
    const lw_product_tiles *loops = blocking->types->tiles;
    const int64_t lanes = blocking->column_factor.type->lanes, size = blocking->column_factor.type->sum_size;
    lw_tiles *tiles = &job->tiles;
    if (job->whole_panels > 0) {
        aim(job, row, 0);
        tiles->count = (size_t)job->whole_panels;
        tiles->columns = job->columns.whole;
        if (paired)
            tiles->rows = paired->whole;
        (paired ? loops->paired[blocking->width]
                : loops->outer[job->columns.form][blocking->width].by_rows[rows - 1])(tiles);
    }
    tiles->count = 1;
    for (int64_t at = 0; at < job->part_columns;) {
        int width = job->part_columns - at >= 2 * lanes;
        aim(job, row, job->whole_panels * lw_panel_width(blocking) + at);
        tiles->lanes = (size_t)lw_least(lanes, job->part_columns - at);
        tiles->columns = job->columns.part;
        tiles->columns.first += at * size;
        if (paired) {
            tiles->rows = paired->part;
            tiles->rows.first += at * size;
        }
        (paired ? loops->paired[width] : loops->outer[LW_PANEL_LANES][width].by_rows[rows - 1])(tiles);
        at += lanes << width;
    }
}

/* Returns the slab's first tile, and sets the distance to the next. */
static lw_panels take_slab(block_job *job, const lw_block *slab, int64_t height, int64_t *tile_step)
{
    const lw_factor *factor = &job->blocking->row_factor;
    const int64_t size = factor->type->sum_size, term_step = lw_inner_stride(&factor->terms);
    lw_panels rows;
    if (!lw_needs_widening(factor->type) && lw_block_is_even(factor, slab) &&
        (llabs(term_step) <= CLOSE_TERMS || slab->depth < LW_CHAIN_RUN / 4)) {
        rows = (lw_panels){lw_block_start(factor, slab), term_step, lw_inner_stride(&factor->side)};
    } else if (lw_lies_along_terms(factor)) {
        /* The extra line keeps the rows in different sets of the cache. */
        rows = (lw_panels){job->room->slab, size, LW_CHAIN_RUN * size + LW_CACHE_LINE};
        lw_pack_lines(factor, slab, &rows, &job->room->lines);
    } else {
        *tile_step = slab->depth * height * size + LW_WIDEST_VECTOR;
        lw_pack_panels(factor, slab, height, &(lw_panels){job->room->slab, height * size, *tile_step},
                       &job->room->lines, &job->tiles.ahead);
        return (lw_panels){job->room->slab, height * size, size};
    }
    *tile_step = height * rows.panel_step;
    return rows;
}

/* Has the loops prefetch `block` within so many of their chances to. */
static void look_ahead(block_job *job, const lw_factor *factor, const lw_block *block, int64_t chances)
{
    lw_ahead *ahead = &job->tiles.ahead;
    *ahead = lw_memory_of(factor, block);
    int64_t lines = (int64_t)ahead->rows * lw_divide_up((int64_t)ahead->bytes, LW_CACHE_LINE);
    ahead->rate = (size_t)lw_divide_up(lines, lw_most(1, chances));
}

static bool is_large(const lw_blocking *blocking, const lw_factor *factor, int64_t side)
{
    return (double)side * (double)blocking->terms * (double)factor->type->size > CACHED_BYTES;
}

/* The rows of a tile: as many as fit, but evenly, since a short tile waits on its chains. */
static int64_t tile_height(const lw_blocking *blocking, int form, int64_t rows)
{
    return lw_divide_up(rows,
                        lw_divide_up(rows, blocking->types->tiles->outer[form][blocking->width].most_rows));
}

static int64_t chances_in_tiles(const block_job *job, int64_t tiles)
{
    return tiles * (job->whole_panels + (job->part_columns > 0)) *
           lw_divide_up((int64_t)job->tiles.depth, LW_TERMS_PER_FETCH);
}

/* The block after this one is further along the terms, or else starts the next patch. */
static void look_to_next_columns(block_job *job, const lw_block *block, int64_t rows)
{
    const lw_blocking *blocking = job->blocking;
    lw_block next = *block;
    next.first_term += block->depth;
    if (next.first_term == blocking->terms) {
        next.first_term = 0;
        next.first += block->count;
        next.count = lw_least(block->count, blocking->columns - next.first);
    }
    next.depth = lw_least(blocking->depth, blocking->terms - next.first_term);
    int64_t chances = chances_in_tiles(job, lw_divide_up(rows, tile_height(blocking, blocking->form, rows)));
    if (blocking->is_thin && lw_lies_along_terms(&blocking->column_factor)) /* its packing is still to come */
        chances += lw_divide_up(block->count, blocking->column_factor.type->lanes) *
                   lw_divide_up(block->depth * blocking->column_factor.type->size, LW_CACHE_LINE);
    look_ahead(job, &blocking->column_factor, &next, chances);
}

static void run_rows(block_job *job, const lw_block *rows, const lw_block *columns)
{
    const lw_blocking *blocking = job->blocking;
    bool looks_ahead = !blocking->is_thin && is_large(blocking, &blocking->row_factor, blocking->rows);
    lw_block slab = *rows;
    for (int64_t first = 0; first < rows->count; first += SLAB_ROWS, slab.first += SLAB_ROWS) {
        slab.count = lw_least(SLAB_ROWS, rows->count - first);
        int64_t height = tile_height(blocking, job->columns.form, slab.count), tile_step;
        job->tiles.rows = take_slab(job, &slab, height, &tile_step);
        if (first + SLAB_ROWS >= rows->count && !blocking->is_thin &&
            is_large(blocking, &blocking->column_factor, blocking->columns)) {
            look_to_next_columns(job, columns, slab.count);
        } else if (looks_ahead) {
            lw_block next = slab;
            next.first += SLAB_ROWS;
            next.count = lw_least(SLAB_ROWS, rows->count - first - SLAB_ROWS);
            look_ahead(job, &blocking->row_factor, &next, chances_in_tiles(job, SLAB_ROWS / height));
        }
        for (int64_t row = 0;; job->tiles.rows.first += tile_step) {
            run_tiles(job, first + row, lw_least(height, slab.count - row), NULL);
            if ((row += height) >= slab.count)
                break;
        }
    }
}

static void run_block(block_job *job, const lw_block *rows, const lw_block *columns)
{
    const lw_blocking *blocking = job->blocking;
    lw_patch_room *room = job->room;
    job->tiles.depth = (size_t)columns->depth;
    job->tiles.ahead.rows = 0;
    /* The processor follows a few long rows better by itself. */
    bool streams = blocking->reads_in_place && blocking->rows <= LW_TILE_ROWS;
    if (blocking->is_thin && !streams && blocking->method == LW_OUTER &&
        is_large(blocking, &blocking->column_factor, blocking->columns))
        look_to_next_columns(job, columns, rows->count);
    bool is_packed = memcmp(columns, &room->packed, sizeof *columns) == 0;
    room->packed = *columns;
    job->columns = take_panels(job, &blocking->column_factor, columns, blocking->form,
                               blocking->reads_in_place, room->panels, is_packed);
    if (blocking->method == LW_OUTER) {
        run_rows(job, rows, columns);
        return;
    }
    const lw_factor *factor = &blocking->row_factor;
    bool in_place = !lw_needs_widening(factor->type) && lw_inner_stride(&factor->side) == factor->type->size;
    panel_set paired =
        take_panels(job, factor, rows, LW_PANEL_LANES, in_place, room->panels + LW_PANEL_BYTES / 2, false);
    run_tiles(job, 0, 1, &paired);
}

static void sum_dot(const lw_blocking *blocking, const lw_block *a, const lw_block *b, char *sum,
                    lw_patch_room *room)
{
    const lw_factor *x = &blocking->row_factor, *y = &blocking->column_factor;
    const lw_product_packing *packing = x->type->packing;
    uint64_t total = 0;
    if (!blocking->types->is_integer && x->type->form == y->type->form && x->type->form < LW_PANEL_I8 &&
        lw_block_is_even(x, a) && lw_inner_stride(&x->terms) == x->type->size && lw_block_is_even(y, b) &&
        lw_inner_stride(&y->terms) == y->type->size) {
        packing->dot[x->type->form]((size_t)a->depth, lw_block_start(x, a), lw_block_start(y, b), &total);
    } else {
        lw_dot_loop *dot = blocking->types->is_integer ? packing->integer_dot : packing->dot[LW_PANEL_LANES];
        int64_t group = x->type->lanes * LW_CHAIN_RUN;
        for (int64_t at = 0; at < a->depth; at += group) {
            int64_t first = a->first_term + at, count = lw_least(group, a->depth - at);
            const char *left =
                lw_read_line(x->type, a->matrix, &x->terms, first, count, room->panels, &room->lines);
            const char *right =
                lw_read_line(y->type, b->matrix, &y->terms, first, count, room->slab, &room->lines);
            dot((size_t)count, left, right, &total);
        }
    }
    memcpy(sum, &total, (size_t)x->type->sum_size);
}

static void sum_lines(const lw_blocking *blocking, const lw_block *row, const lw_block *columns, char *sums,
                      lw_patch_room *room)
{
    const lw_factor *x = &blocking->row_factor, *w = &blocking->column_factor;
    const size_t size = (size_t)x->type->sum_size, bytes = (size_t)row->depth * size;
    const char *line =
        lw_read_line(x->type, row->matrix, &x->terms, 0, row->depth, room->panels, &room->lines);
    if (row->depth * w->type->size % LW_CACHE_LINE != 0) {
        memset(room->panels + bytes, 0, LW_CACHE_LINE * size);
        line = memmove(room->panels, line, bytes);
    }
    room->packed = (lw_block){0};
    w->type->packing->by_lines[w->type->form]((size_t)row->depth, (size_t)columns->count, line,
                                              lw_block_start(w, columns), lw_inner_stride(&w->side), sums);
}

void lw_sum_patch(const lw_blocking *blocking, const lw_patch *patch, int64_t first_term, int64_t terms,
                  lw_sums sums, lw_sums chains, lw_patch_room *room)
{
    lw_block columns = {blocking->column_factor.data +
                            lw_offset_at(&blocking->column_factor.batch, patch->batch),
                        patch->first_column, patch->columns, first_term, terms};
    lw_block rows = columns;
    rows.matrix = blocking->row_factor.data + lw_offset_at(&blocking->row_factor.batch, patch->batch);
    if (terms == 0) {
        for (int64_t row = 0; row < patch->rows; row++)
            memset(sums.first + row * sums.pitch, 0,
                   (size_t)(patch->columns * blocking->column_factor.type->sum_size));
        return;
    }
    if (blocking->method == LW_DOTS) {
        sum_dot(blocking, &rows, &columns, sums.first, room);
        return;
    }
    if (blocking->goes_by_lines && patch->columns >= 2 * blocking->column_factor.type->lanes) {
        sum_lines(blocking, &rows, &columns, sums.first, room);
        return;
    }
    if (blocking->method == LW_OUTER) {
        rows.first = patch->first_row;
        rows.count = patch->rows;
    }
    const lw_sums zeros = {NULL, 0};
    block_job job;
    job.blocking = blocking;
    job.room = room;
    job.whole_panels = patch->columns / lw_panel_width(blocking);
    job.part_columns = patch->columns % lw_panel_width(blocking);
    for (int64_t at = 0; at < terms; at += blocking->depth) {
        rows.first_term = columns.first_term = first_term + at;
        rows.depth = columns.depth = lw_least(blocking->depth, terms - at);
        bool ends_run = at + rows.depth == terms || (at + rows.depth) % LW_CHAIN_RUN == 0;
        job.from = at % LW_CHAIN_RUN == 0 ? zeros : chains;
        job.addend = ends_run && at >= LW_CHAIN_RUN ? sums : zeros;
        job.to = ends_run ? sums : chains;
        run_block(&job, &rows, &columns);
    }
}
