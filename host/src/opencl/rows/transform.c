/* The launches of a Fourier transform. Between them a row is in one half of the partials or the other. */
#include "kernels/transform/walk.h"
#include "opencl/rows/rows.h"
#include "opencl/rows/transform_tables.h"
#include <stdlib.h>

enum {
    USUAL_TILE_BITS = 11, /* so 2^20 elements fill 512 groups, with a butterfly for each work-item */
    MOST_PARTIALS_BYTES = 256 << 20,
    ON_OPERANDS = -1
};

typedef struct transform_state {
    const lw_cl_rows_job *job;
    const lw_cl_transform_tables *tables;
    const lw_plan *plan; /* whose buffers the kernel takes */
    lw_rows rows;
    int64_t half; /* of the partials */
} transform_state;

/* ---- The operands ---- */

static void copy_track(lw_rows *rows, int from, int to)
{
    rows->bases[to] = rows->bases[from];
    rows->steps[to] = rows->steps[from];
    for (int axis = 0; axis < LW_ROW_AXES; axis++)
        lw_cl_track(rows, to)[axis] = lw_cl_track(rows, from)[axis];
}

/* Gives real rows two tracks as well. The inverse ends with its parts swapped. */
static void set_tracks(lw_rows *rows, lw_transform_kind kind, bool is_halved)
{
    if (kind == LW_TRANSFORM_COMPLEX)
        return;
    const int real = kind == LW_TRANSFORM_FROM_REAL ? LW_IN_RE : LW_OUT_RE;
    for (int track = LW_OUT_RE; track >= real; track--)
        copy_track(rows, track, track + 1);
    if (is_halved) {
        rows->bases[kind == LW_TRANSFORM_FROM_REAL ? LW_IN_IM : LW_OUT_RE] += rows->steps[real];
        rows->steps[real] = rows->steps[real + 1] *= 2;
    }
}

static unsigned packing_of(lw_rows *rows, int track, const void *re, const void *im)
{
    const lw_field apart = rows->bases[track + 1] - rows->bases[track];
    bool is_paired = re == im && llabs(apart) == 1 && rows->bases[track + (apart < 0)] % 2 == 0 &&
                     rows->steps[track] == rows->steps[track + 1] && rows->steps[track] % 2 == 0;
    for (unsigned axis = 0; axis < rows->axes; axis++)
        is_paired &= lw_cl_track(rows, track)[axis] == lw_cl_track(rows, track + 1)[axis] &&
                     lw_cl_track(rows, track)[axis] % 2 == 0;
    return !is_paired ? LW_APART : apart > 0 ? LW_PAIRED : LW_SWAPPED;
}

static bool has_rows_side_by_side(lw_rows *rows, int track)
{
    return rows->extents[0] > 1 && llabs(lw_cl_track(rows, track)[0]) < llabs(rows->steps[track]);
}

static lw_transform_gate gate_on_operands(transform_state *self, int track, int first, int last)
{
    return (lw_transform_gate){.in_partials = ON_OPERANDS,
                               .count = (unsigned)self->tables->method.points,
                               .packing = packing_of(&self->rows, track, self->plan->operands[first].data,
                                                     self->plan->operands[last].data),
                               .across = has_rows_side_by_side(&self->rows, track)};
}

/* ---- Launches ---- */

/* In the half that `other` is not in. */
static lw_transform_gate gate_in_partials(const transform_state *self, const lw_transform_gate *other)
{
    return (lw_transform_gate){.in_partials = other->in_partials == 0 ? self->half : 0,
                               .count = (unsigned)self->tables->method.period,
                               .packing = LW_PAIRED,
                               .across = self->rows.band_bits > 0};
}

static int tile_bits_for(const lw_cl_form *form, const lw_cl_sweep *sweep)
{
    const int depth_bits = lw_ceil_log2((uint64_t)sweep->depth);
    return (int)lw_least(sweep->room_bits - depth_bits,
                         lw_most(USUAL_TILE_BITS - depth_bits, lw_cl_least_tile_bits(form)));
}

static void set_depth(lw_transform_gate *gate, int64_t depth)
{
    gate->depth = (unsigned)depth;
    gate->depth_reciprocal = 0x7fffffffU / gate->depth + 1;
}

/* On rows of `length` elements. The walk has its gates and `swaps`. */
static lw_status launch(const transform_state *self, const lw_cl_sweep *sweep, int64_t length,
                        lw_transform_walk *walk)
{
    const lw_transform_method *method = &self->tables->method;
    const lw_cl_form *form = self->job->form;
    const int64_t lines = lw_radix_product(method, 0, sweep->first), all_columns = length / sweep->depth;
    const int band_bits = (int)self->rows.band_bits;
    walk->rows = self->rows;
    walk->radices = 0;
    for (int pass = sweep->end - 1; pass >= sweep->first; pass--)
        walk->radices = walk->radices << 8 | method->radices[pass];
    walk->roots = sweep->roots;
    walk->places = sweep->places;
    walk->untangling = self->tables->untangling;
    walk->period = (unsigned)method->period;
    walk->points = (unsigned)method->points;
    walk->lines = (unsigned)lines;
    walk->columns = (unsigned)(lines > 1 ? lines : all_columns);
    walk->sheets = (unsigned)(all_columns / walk->columns);
    walk->tile_bits =
        (unsigned)lw_most(lw_least(tile_bits_for(form, sweep), band_bits + lw_ceil_log2(walk->columns)),
                          lw_most(band_bits, form->width_bits));
    walk->tiles = ((walk->columns - 1) >> (walk->tile_bits - (unsigned)band_bits)) + 1;
    walk->in.across |= all_columns > 1;
    walk->out.across |= lines > 1;
    set_depth(&walk->in, sweep->depth);
    set_depth(&walk->out, sweep->depth + (walk->out.treatment == LW_TANGLING));
    const lw_cl_arguments arguments = {walk, {self->job->partials.buffer, self->tables->buffer}, 2};
    return lw_cl_enqueue(self->job->run, self->plan, &arguments,
                         (size_t)self->rows.bands * walk->sheets * walk->tiles);
}

/* All the passes. If `out` is not on the operands, it is given the half of the partials that they end in. */
static lw_status run_passes(const transform_state *self, lw_transform_gate in, lw_transform_gate *out,
                            bool swaps)
{
    for (int i = 0; i < self->tables->sweep_count; i++) {
        lw_transform_walk walk = {.in = in, .out = gate_in_partials(self, &in)};
        in = walk.out;
        if (i + 1 == self->tables->sweep_count) {
            out->in_partials = out->in_partials == ON_OPERANDS ? ON_OPERANDS : in.in_partials;
            walk.out = *out;
            walk.swaps = swaps;
        }
        LW_TRY(launch(self, &self->tables->sweeps[i], self->tables->method.period, &walk));
    }
    return LW_OK;
}

static lw_status transform_complex(const transform_state *self, lw_transform_gate in, lw_transform_gate *out)
{
    const lw_cl_transform_tables *tables = self->tables;
    if (!lw_convolves(&tables->method))
        return run_passes(self, in, out, false);
    lw_transform_gate between = gate_in_partials(self, &in);
    in.factors = tables->chirp;
    between.factors = tables->filter;
    LW_TRY(run_passes(self, in, &between, false));
    between.factors = 0;
    between.packing = LW_SWAPPED;
    out->factors = tables->chirp;
    return run_passes(self, between, out, true);
}

static bool takes_one_launch(const lw_cl_transform_tables *tables)
{
    return tables->sweep_count == 1 && !lw_convolves(&tables->method);
}

/* A launch of its own untangles what no tile has whole. */
static lw_status transform_from_pairs(const transform_state *self, lw_transform_gate in,
                                      lw_transform_gate out)
{
    const lw_cl_transform_tables *tables = self->tables;
    if (takes_one_launch(tables)) {
        out.treatment = LW_TANGLING;
        return run_passes(self, in, &out, false);
    }
    lw_transform_gate tangled = gate_in_partials(self, &in);
    tangled.count = in.count;
    LW_TRY(transform_complex(self, in, &tangled));
    tangled.factors = 0;
    tangled.treatment = LW_TANGLING;
    tangled.count = out.count;
    const lw_cl_sweep no_passes = {
        .room_bits = self->job->form->chunk_bits, .depth = 1, .places = tables->no_places};
    return launch(self, &no_passes, out.count, &(lw_transform_walk){.in = tangled, .out = out});
}

static lw_status transform_rows(transform_state *self)
{
    const lw_transform_method *method = &self->tables->method;
    const lw_transform_kind kind = self->job->run->kernel->stage->variant;
    const int inputs = lw_transform_inputs(kind);
    lw_transform_gate in = gate_on_operands(self, LW_IN_RE, 0, inputs - 1);
    lw_transform_gate out = gate_on_operands(self, LW_OUT_RE, inputs, self->plan->operand_count - 1);
    if (kind != LW_TRANSFORM_COMPLEX && !method->is_halved)
        in.treatment = out.treatment = LW_ODD_LENGTH;
    if (kind == LW_TRANSFORM_TO_REAL && method->is_halved)
        in.treatment = LW_TANGLING;
    if (kind == LW_TRANSFORM_FROM_REAL)
        out.count = (unsigned)(method->length / 2 + 1);
    return kind == LW_TRANSFORM_FROM_REAL && method->is_halved ? transform_from_pairs(self, in, out)
                                                               : transform_complex(self, in, &out);
}

/* In place, as one row whose operands are all the tables. */
static lw_status transform_filter(const lw_cl_rows_job *job, lw_cl_transform_tables *tables)
{
    lw_plan_operand operands[LW_TRACKS];
    transform_state self = {job,
                            tables,
                            &(lw_plan){.operand_count = job->plan->operand_count, .operands = operands},
                            {.extents = {1}},
                            tables->method.period};
    for (int track = 0; track < LW_TRACKS; track++) {
        operands[track] = (lw_plan_operand){.data = tables->buffer, .memory = LW_MEMORY_OPENCL};
        self.rows.bases[track] = 2 * tables->filter + track % 2;
        self.rows.steps[track] = 2;
    }
    lw_cl_set_bands(&self.rows, 0);
    lw_transform_gate gate = {
        .in_partials = ON_OPERANDS, .count = (unsigned)tables->method.period, .packing = LW_PAIRED};
    LW_TRY(run_passes(&self, gate, &gate, false));
    tables->has_filter = true;
    return LW_OK;
}

/* ---- The box ---- */

/* Rows make up the tiles if those hold whole ones, or else if they are side by side and fill vectors. */
static int band_bits_for(const lw_cl_rows_job *job, const lw_cl_transform_tables *tables, bool is_wide)
{
    int bits = lw_ceil_log2(job->rows.extents[0]);
    for (int i = 0; i < tables->sweep_count; i++)
        bits = (int)lw_least(bits, tile_bits_for(job->form, &tables->sweeps[i]));
    return tables->sweep_count == 1 || (is_wide && bits >= job->form->width_bits) ? bits : 0;
}

static lw_status run_box(lw_cl_rows_job *job, lw_cl_transform_tables *tables, bool is_wide)
{
    const lw_stage *stage = job->run->kernel->stage;
    transform_state self = {job, tables, job->plan, job->rows, 0};
    set_tracks(&self.rows, stage->variant, tables->method.is_halved);
    lw_cl_set_bands(&self.rows, band_bits_for(job, tables, is_wide));
    self.half = self.rows.bands * tables->method.period << self.rows.band_bits;
    const size_t bytes = (size_t)self.half * 4 * lw_size_of(stage->operands[0].type);
    if (!takes_one_launch(tables)) {
        if (bytes > job->run->device->base.max_allocation)
            return lw_cl_refuse_transform(job->run, bytes);
        LW_TRY(lw_cl_take_partials(job->run, bytes, &job->partials));
    }
    if (lw_convolves(&tables->method) && !tables->has_filter)
        LW_TRY(transform_filter(job, tables));
    return transform_rows(&self);
}

lw_status lw_cl_transform(lw_cl_rows_job *job)
{
    const bool is_wide = has_rows_side_by_side(&job->rows, 0) ||
                         has_rows_side_by_side(&job->rows, job->plan->operand_count - 1);
    lw_cl_transform_tables *tables;
    LW_TRY(lw_check_transform_length(job->rows.length));
    LW_TRY(lw_cl_take_transform_tables(job->run, job->rows.length, is_wide, &tables));
    lw_status status = run_box(job, tables, is_wide);
    lw_cl_return_transform_tables(job->run, tables);
    return status;
}

/* Two halves of complex values, in bands that are at least half full. */
int64_t lw_cl_most_transform_rows(const lw_cl_run_state *run, int64_t length)
{
    const lw_stage *stage = run->kernel->stage;
    const int64_t period =
        lw_transform_method_of(lw_least(length, LW_LONGEST_TRANSFORM), stage->variant != LW_TRANSFORM_COMPLEX)
            .period;
    const uint64_t limit = run->device->base.max_allocation;
    return (int64_t)(limit < MOST_PARTIALS_BYTES ? limit : MOST_PARTIALS_BYTES) /
           (8 * period * (int64_t)lw_size_of(stage->operands[0].type));
}
