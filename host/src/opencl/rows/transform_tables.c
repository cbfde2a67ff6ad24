#include "opencl/rows/transform_tables.h"
#include <stdlib.h>

enum {
    GPU_TILE_BITS = 3, /* two sectors of f32 */
    MOST_PASSES = 7,   /* as bytes of an lw_field */
    OVERHANG = 16      /* a vector of twiddles may reach past the last */
};

int lw_cl_least_tile_bits(const lw_cl_form *form)
{
    return form->group_bits ? GPU_TILE_BITS : form->width_bits;
}

/* Each takes all the passes that leave room for 2^tile_bits columns, and at least one. */
static void cut_into_sweeps(lw_cl_transform_tables *t, const lw_cl_form *form, int tile_bits)
{
    const lw_transform_method *method = &t->method;
    t->sweep_count = 0;
    for (int pass = 0; pass < method->radix_count || t->sweep_count == 0;) {
        lw_cl_sweep sweep = {pass, pass, form->chunk_bits, 1, 0, 0};
        for (; pass < method->radix_count && pass - sweep.first < MOST_PASSES; sweep.end = ++pass) {
            int radix = method->radices[pass], room_bits = form->chunk_bits - (radix > LW_LARGEST_BUTTERFLY);
            if (pass > sweep.first && sweep.depth * radix > 1 << (room_bits - tile_bits))
                break;
            sweep.depth *= radix;
            sweep.room_bits = room_bits;
        }
        t->sweeps[t->sweep_count++] = sweep;
    }
}

static int64_t take(int64_t *used, int64_t count) { return (*used += count) - count; }

/* Gives the complex values in all. */
static int64_t lay_out(lw_cl_transform_tables *t)
{
    const lw_transform_method *method = &t->method;
    int64_t used = method->period + OVERHANG;
    t->no_places = take(&used, 1);
    for (lw_cl_sweep *sweep = t->sweeps; sweep < t->sweeps + t->sweep_count; sweep++) {
        sweep->places = take(&used, sweep->depth / 2 + 1);
        sweep->roots = used;
        for (int pass = sweep->first; pass < sweep->end; pass++)
            used += method->radices[pass] > LW_LARGEST_BUTTERFLY ? method->radices[pass] : 0;
    }
    t->untangling = take(&used, method->is_halved ? method->points : 0);
    t->chirp = take(&used, lw_convolves(method) ? method->points : 0);
    t->filter = take(&used, lw_convolves(method) ? method->period : 0);
    return used;
}

static void put(char *values, size_t size, int64_t at, lw_phasor value)
{
    lw_put_phasor(values, size, 2 * at, 2 * at + 1, value);
}

static void fill_sweep(const lw_transform_method *method, const lw_cl_sweep *sweep, char *values, size_t size)
{
    cl_uint *places = (cl_uint *)(void *)(values + (size_t)sweep->places * 2 * size);
    for (int64_t i = 0; i < sweep->depth; i++)
        places[i] = (cl_uint)lw_reversed_digits(method, sweep->first, sweep->end, i);
    int64_t roots = sweep->roots;
    for (int pass = sweep->first; pass < sweep->end; pass++) {
        const int64_t radix = method->radices[pass], span = lw_radix_product(method, 0, pass);
        for (int64_t leg = 1; leg < radix; leg++)
            for (int64_t k = 0; k < span; k++)
                put(values, size, leg * span + k, lw_root_of_unity(leg * k, radix * span));
        for (int64_t j = 0; radix > LW_LARGEST_BUTTERFLY && j < radix; j++)
            put(values, size, roots++, lw_root_of_unity(j, radix));
    }
}

static void fill(const lw_cl_transform_tables *t, char *values, size_t size)
{
    const lw_transform_method *method = &t->method;
    for (int i = 0; i < t->sweep_count; i++)
        fill_sweep(method, &t->sweeps[i], values, size);
    for (int64_t k = 0; method->is_halved && k < method->points; k++)
        put(values, size, t->untangling + k, lw_untangling_factor(method, k));
    for (int64_t j = 0; lw_convolves(method) && j < method->points; j++)
        put(values, size, t->chirp + j, lw_chirp(method, j));
    for (int64_t j = 0; lw_convolves(method) && j < method->period; j++)
        put(values, size, t->filter + j, lw_chirp_filter(method, j));
}

/* The buffer lasts until the launches that read it are over. */
static void destroy(lw_shelved *item)
{
    lw_cl_transform_tables *t = (lw_cl_transform_tables *)item;
    if (t->buffer && !lw_cl_forked())
        lw_cl.ReleaseMemObject(t->buffer);
    free(t);
}

lw_status lw_cl_refuse_transform(const lw_cl_run_state *run, size_t bytes)
{
    return lw_fail(LW_ERR_UNSUPPORTED,
                   "this Fourier transform needs %zu bytes, more than \"%s\" allocates at once", bytes,
                   run->device->identity.name);
}

static lw_status make(const lw_cl_run_state *run, int64_t length, bool is_wide, lw_cl_transform_tables *t)
{
    const lw_cl_form *form = &run->kernel->form;
    const lw_stage *stage = run->kernel->stage;
    const size_t size = lw_size_of(stage->operands[0].type);
    t->method = lw_transform_method_of(length, stage->variant != LW_TRANSFORM_COMPLEX);
    cut_into_sweeps(t, form, is_wide ? lw_cl_least_tile_bits(form) : form->width_bits);
    if (t->sweep_count > 1)
        cut_into_sweeps(t, form, lw_cl_least_tile_bits(form));
    t->shelved.bytes = (size_t)lay_out(t) * 2 * size;
    if (t->shelved.bytes > run->device->base.max_allocation)
        return lw_cl_refuse_transform(run, t->shelved.bytes);
    char *values = calloc(1, t->shelved.bytes);
    if (!values)
        return lw_out_of_memory();
    fill(t, values, size);
    cl_int code;
    t->buffer = lw_cl.CreateBuffer(run->device->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                   t->shelved.bytes, values, &code);
    free(values);
    return lw_cl_check("clCreateBuffer", code);
}

/* Kernels of one type may still differ in their forms, if the driver limits the groups of one. */
static uint64_t key_of(const lw_cl_kernel *kernel, int64_t length, bool is_wide)
{
    return lw_transform_key(kernel->stage, length) << 2 | (kernel->form.group_bits > 0) << 1 | is_wide;
}

lw_status lw_cl_take_transform_tables(const lw_cl_run_state *run, int64_t length, bool is_wide,
                                      lw_cl_transform_tables **tables)
{
    const uint64_t key = key_of(run->kernel, length, is_wide);
    if ((*tables = (lw_cl_transform_tables *)lw_shelf_take(&run->device->transform_tables, key)))
        return LW_OK;
    lw_cl_transform_tables *made = malloc(sizeof *made);
    if (!made)
        return lw_out_of_memory();
    *made = (lw_cl_transform_tables){.shelved = {key, 0, destroy}, .is_new = true};
    lw_status status = make(run, length, is_wide, made);
    if (status == LW_OK)
        *tables = made;
    else
        destroy(&made->shelved);
    return status;
}

/* Only an in-order queue makes later calls follow the launches that transform a filter. */
void lw_cl_return_transform_tables(const lw_cl_run_state *run, lw_cl_transform_tables *tables)
{
    const bool is_new = tables->is_new;
    tables->is_new = false;
    if (!is_new)
        lw_shelf_return(&run->device->transform_tables, &tables->shelved);
    else if (!lw_convolves(&tables->method) || (tables->has_filter && !run->device->out_of_order))
        lw_shelf_add(&run->device->transform_tables, &tables->shelved);
    else
        destroy(&tables->shelved);
}
