#include "cpu/transform/rows.h"
#include <string.h>

/* ---- Views ---- */

static lw_complex_view swapped(lw_complex_view x) { return (lw_complex_view){x.im, x.re, x.step, x.lane}; }

static lw_complex_view from_element(lw_complex_view x, int64_t first)
{
    return (lw_complex_view){x.re ? x.re + first * x.step : NULL, x.im ? x.im + first * x.step : NULL, x.step,
                             x.lane};
}

/* A plain view of the job's own memory: a bundle, or two arrays. */
static lw_complex_view own_view(const lw_transform_job *job, size_t offset, size_t bytes)
{
    const lw_transform_unit *unit = &job->plan->unit;
    const int64_t vector = unit->lanes * unit->size;
    char *start = job->shared + offset;
    if (job->is_one_row)
        return (lw_complex_view){start + vector, start + bytes / 2 + vector, unit->size, unit->size};
    return (lw_complex_view){start, start + vector, 2 * vector, unit->size};
}

static lw_complex_view convolution_of(const lw_transform_job *job)
{
    const lw_transform_needs *needs = &job->plan->needs[job->is_one_row];
    return own_view(job, needs->matrix, needs->convolution);
}

static lw_complex_view sequence_of(const lw_transform_job *job, size_t which)
{
    const lw_transform_needs *needs = &job->plan->needs[job->is_one_row];
    return own_view(job, needs->matrix + needs->convolution + which * needs->sequence, needs->sequence);
}

typedef void copy_loop(size_t count, size_t lanes, const lw_complex_view *x, const lw_complex_view *y);

/* A gather of one row also writes zeros up to a vector past the end. */
static void copy(const lw_transform_job *job, copy_loop *loop, int64_t count, lw_complex_view x,
                 lw_complex_view y)
{
    if (!job->is_one_row) {
        loop((size_t)count, job->rows, &x, &y);
        return;
    }
    const int64_t lanes = job->plan->unit.lanes, vectors = (uint32_t)count / (uint32_t)lanes;
    x = (lw_complex_view){x.re, x.im, lanes * x.step, x.step};
    y = (lw_complex_view){y.re, y.im, lanes * y.step, y.step};
    if (vectors > 0)
        loop((size_t)vectors, (size_t)lanes, &x, &y);
    if (count > vectors * lanes) {
        x = from_element(x, vectors), y = from_element(y, vectors);
        loop(1, (size_t)(count - vectors * lanes), &x, &y);
    }
}

/* One part of element 0 of each row; from null, a zero. */
static void copy_ends(const lw_transform_job *job, const char *from, ptrdiff_t from_lane, char *to,
                      ptrdiff_t to_lane)
{
    static const double zero = 0;
    for (ptrdiff_t row = 0; row < (ptrdiff_t)job->rows; row++) {
        const void *value = from ? (const void *)(from + row * from_lane) : &zero;
        if (job->plan->unit.size == sizeof(float))
            memcpy(to + row * to_lane, value, sizeof(float));
        else
            memcpy(to + row * to_lane, value, sizeof(double));
    }
}

/* ---- Complex rows ---- */

typedef struct shared_row {
    const lw_transform_job *job;
    const lw_complex_view *x, *y;
} shared_row;

static void run_heads(const void *context, char *room, int64_t first, int64_t end)
{
    const shared_row *row = context;
    const lw_transform_plan *plan = row->job->plan;
    plan->unit.loops->head(&plan->split, row->x, row->job->shared, (size_t)first, (size_t)end, room);
}

static void run_tails(const void *context, char *room, int64_t first, int64_t end)
{
    const shared_row *row = context;
    const lw_transform_plan *plan = row->job->plan;
    plan->unit.loops->tail(&plan->split, row->job->shared, row->y, (size_t)first, (size_t)end, room);
}

void lw_run_passes(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y)
{
    const lw_transform_plan *plan = job->plan;
    const shared_row row = {job, x, y};
    if (!job->is_one_row) {
        plan->unit.loops->across(&plan->whole, x, y, job->rows, job->room);
    } else if (job->gang) {
        lw_gang_share(job->gang, (int64_t)plan->head_bundles, run_heads, &row);
        lw_gang_share(job->gang, (int64_t)plan->tail_bundles, run_tails, &row);
    } else {
        run_heads(&row, job->room, 0, (int64_t)plan->head_bundles);
        run_tails(&row, job->room, 0, (int64_t)plan->tail_bundles);
    }
}

/* Bluestein's way: jk = (j^2 + k^2 - (k - j)^2) / 2. */
static void convolve_with_chirp(const lw_transform_job *job, const lw_complex_view *x,
                                const lw_complex_view *y)
{
    const lw_transform_plan *plan = job->plan;
    const lw_transform_loops *loops = plan->unit.loops;
    const int64_t points = plan->method.points, period = plan->method.period;
    const lw_complex_view own = convolution_of(job), backwards = swapped(own);
    copy(job, loops->gather, points, *x, own);
    loops->multiply((size_t)points, job->is_one_row, &own, plan->chirp);
    memset(own.re + points * own.step, 0, (size_t)((period - points) * own.step));
    if (job->is_one_row)
        memset(own.im + points * own.step, 0, (size_t)((period - points) * own.step));
    lw_run_passes(job, &own, &own);
    loops->multiply((size_t)period, job->is_one_row, &own, plan->filter);
    lw_run_passes(job, &backwards, &backwards);
    loops->multiply((size_t)points, job->is_one_row, &own, plan->chirp);
    copy(job, loops->scatter, points, own, *y);
}

void lw_transform_complex(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y)
{
    if (lw_convolves(&job->plan->method))
        convolve_with_chirp(job, x, y);
    else
        lw_run_passes(job, x, y);
}

/* ---- Real rows of an even length ---- */

static lw_complex_view in_pairs(const lw_complex_view *real)
{
    return (lw_complex_view){real->re, real->re + real->step, 2 * real->step, real->lane};
}

void lw_transform_from_pairs(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y)
{
    const lw_transform_plan *plan = job->plan;
    const lw_complex_view tangled = sequence_of(job, 0), spectrum = sequence_of(job, 1);
    lw_transform_complex(job, x, &tangled);
    if (job->is_one_row &&
        plan->unit.loops->untangle_to_result((size_t)plan->method.points, &tangled, y, plan->untangling))
        return;
    plan->unit.loops->untangle((size_t)plan->method.points, job->is_one_row, &tangled, &spectrum,
                               plan->untangling);
    copy(job, plan->unit.loops->scatter, plan->method.points, spectrum, *y);
}

/* `last` stands for the imaginary part of element 0. */
static void to_pairs(const lw_transform_job *job, const lw_complex_view *x, const char *last,
                     const lw_complex_view *y)
{
    const lw_transform_plan *plan = job->plan;
    const lw_complex_view spectrum = sequence_of(job, 0), tangled = sequence_of(job, 1);
    copy(job, plan->unit.loops->gather, plan->method.points, *x, spectrum);
    copy_ends(job, last, x->lane, spectrum.im, spectrum.lane);
    plan->unit.loops->tangle((size_t)plan->method.points, job->is_one_row, &spectrum, &tangled,
                             plan->untangling);
    const lw_complex_view from = swapped(tangled), to = swapped(*y);
    lw_transform_complex(job, &from, &to);
}

void lw_transform_to_pairs(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y)
{
    to_pairs(job, x, x->im, y);
}

/* ---- Any real rows ---- */

void lw_transform_from_real(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y)
{
    const lw_transform_method *method = &job->plan->method;
    if (method->is_halved) {
        const lw_complex_view pairs = in_pairs(x), last = from_element(*y, method->points);
        lw_transform_from_pairs(job, &pairs, y);
        copy_ends(job, y->im, y->lane, last.re, y->lane);
        copy_ends(job, NULL, 0, last.im, y->lane);
    } else {
        const lw_complex_view real = {x->re, NULL, x->step, x->lane}, spectrum = sequence_of(job, 0);
        lw_transform_complex(job, &real, &spectrum);
        copy(job, job->plan->unit.loops->scatter, method->length / 2 + 1, spectrum, *y);
    }
    copy_ends(job, NULL, 0, y->im, y->lane);
}

void lw_transform_to_real(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y)
{
    const lw_transform_loops *loops = job->plan->unit.loops;
    const int64_t half = job->plan->method.length / 2;
    lw_complex_view last = from_element(*x, half);
    if (job->plan->method.is_halved) {
        const lw_complex_view pairs = in_pairs(y);
        to_pairs(job, x, last.re, &pairs);
        return;
    }
    const lw_complex_view spectrum = sequence_of(job, 0), conjugates = from_element(spectrum, half + 1);
    last.step = -last.step;
    copy(job, loops->gather, half + 1, *x, spectrum);
    copy_ends(job, NULL, 0, spectrum.im, spectrum.lane);
    copy(job, loops->gather, half, last, conjugates);
    loops->negate((size_t)half, job->is_one_row, conjugates.im, conjugates.step);
    const lw_complex_view from = swapped(spectrum), to = {NULL, y->re, y->step, y->lane};
    lw_transform_complex(job, &from, &to);
}
