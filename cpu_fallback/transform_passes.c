/* Takes bundles through the passes of a Fourier transform. The first pass reads its legs where they lie, and
 * leaves its results in such an order that the others work in place. The last may write to the caller's
 * array. */
#include "transform_views.h"

enum { LARGEST_BUTTERFLY = 8 };

typedef enum twiddling { UNTWIDDLED, BROADCAST, BY_LANE } twiddling;

LW_INLINE ptrdiff_t twiddle_bytes(twiddling kind) { return kind == BY_LANE ? POSITION : 2 * WORD; }

LW_INLINE void twiddle_leg(twiddling kind, const char *twiddles, ptrdiff_t leg, LW_COMPLEX_OUT(x))
{
    if (kind == UNTWIDDLED || leg == 0)
        return;
    const char *w = twiddles + (leg - 1) * twiddle_bytes(kind);
    if (kind == BY_LANE)
        lw_twiddle(LW_PARTS(x), v_load_whole(w), v_load_whole(w + VECTOR));
    else
        lw_twiddle(LW_PARTS(x), v_splat(((const lw_real *)w)[0]), v_splat(((const lw_real *)w)[1]));
}

/* The legs of one butterfly, `step` apart. */
typedef struct legs {
    packing how;
    char *re, *im;
    ptrdiff_t step;
    size_t lanes; /* that are stored */
} legs;

LW_INLINE legs legs_in_bundle(char *first, ptrdiff_t step)
{
    return (legs){SPLIT, first, first + VECTOR, step, V_LANES};
}

#define LOAD(t)                                                                                  \
    vfloat x##t##_re, x##t##_im;                                                                 \
    load_complex(from.how, from.re + (t)*from.step, from.im + (t)*from.step, LW_PARTS_AT(x##t)); \
    twiddle_leg(kind, twiddles, t, LW_PARTS_AT(x##t));
#define STORE(t) store_lanes(to.how, to.re + (t)*to.step, to.im + (t)*to.step, to.lanes, LW_PARTS(x##t));
#define SEEK_NAN(t) *nans = vm_or(*nans, v_either_is_nan(LW_PARTS(x##t)));
#define BUTTERFLY(size)             \
    if (radix == (size)) {          \
        LW_LEGS(size, LOAD)         \
        LW_BUTTERFLY(size);         \
        LW_LEGS(size, STORE)        \
        if (nans) {                 \
            LW_LEGS(size, SEEK_NAN) \
        }                           \
    }

/* `nans` may be null. */
LW_INLINE void butterfly(ptrdiff_t radix, legs from, twiddling kind, const char *twiddles, legs to,
                         vmask *nans)
{
    LW_EACH_RADIX(BUTTERFLY)
}

#define LEG(t, part) v_load_whole(sums.part + (ptrdiff_t)(t)*POSITION)
#define ROOT(j, part) v_splat(roots_##part[2 * (size_t)(j)])

static void prime_butterfly(const lw_bundle_pass *pass, legs from, twiddling kind, const char *twiddles,
                            legs to, char *spare)
{
    const legs sums = legs_in_bundle(spare, POSITION);
    const unsigned prime = (unsigned)pass->radix;
    const lw_real *roots_re = pass->roots, *roots_im = roots_re + 1;
    store_complex(SPLIT, sums.re, sums.im, v_load_whole(from.re), v_load_whole(from.im));
    for (ptrdiff_t t = 1, u = prime - 1; t < u; t++, u--) {
        vfloat a_re, a_im, b_re, b_im;
        load_complex(SPLIT, from.re + t * from.step, from.im + t * from.step, LW_PARTS_AT(a));
        load_complex(SPLIT, from.re + u * from.step, from.im + u * from.step, LW_PARTS_AT(b));
        twiddle_leg(kind, twiddles, t, LW_PARTS_AT(a));
        twiddle_leg(kind, twiddles, u, LW_PARTS_AT(b));
        lw_butterfly_2(LW_PARTS_AT(a), LW_PARTS_AT(b));
        store_complex(SPLIT, sums.re + t * POSITION, sums.im + t * POSITION, LW_PARTS(a));
        store_complex(SPLIT, sums.re + u * POSITION, sums.im + u * POSITION, LW_PARTS(b));
    }
    for (unsigned q = 0; 2 * q < prime; q++) {
        LW_PRIME_OUTPUTS(prime, q, LEG, ROOT);
        ptrdiff_t low = (ptrdiff_t)q * to.step, high = (ptrdiff_t)(q ? prime - q : 0) * to.step;
        store_complex(SPLIT, to.re + low, to.im + low, LW_PARTS(low));
        store_complex(SPLIT, to.re + high, to.im + high, LW_PARTS(high));
    }
}

/* ---- Passes. A radix of 0 stands for a prime that is not written out. ---- */

#define ANY_RADIX(size) \
    case size:          \
        CALL(size);     \
        break;
#define WITH_CONSTANT_RADIX(pass)                   \
    switch ((pass)->radix) {                        \
        LW_EACH_RADIX(ANY_RADIX) default : CALL(0); \
    }

LW_INLINE void open_with(ptrdiff_t radix, packing how, twiddling kind, const lw_bundle_plan *plan,
                         lw_complex_view x, const char *twiddles, char *bundle, char *spare)
{
    const ptrdiff_t blocks = (ptrdiff_t)plan->passes->blocks;
    const uint32_t *places = plan->places;
    for (ptrdiff_t i = 0; i < blocks; i++) {
        legs from = {how, x.re + i * x.step, x.im + i * x.step, blocks * x.step, V_LANES};
        legs to = legs_in_bundle(bundle + (ptrdiff_t)places[i] * POSITION, POSITION);
        if (radix)
            butterfly(radix, from, kind, twiddles, to, NULL);
        else
            prime_butterfly(plan->passes, from, kind, twiddles, to, spare);
    }
}

LW_INLINE void join_with(ptrdiff_t radix, twiddling kind, const lw_bundle_pass *pass, const char *twiddles,
                         char *bundle, char *spare)
{
    const ptrdiff_t count = radix ? radix : (ptrdiff_t)pass->radix, step = (ptrdiff_t)pass->span * POSITION;
    for (size_t block = pass->blocks; block > 0; block--, bundle += count * step) {
        const char *own = twiddles;
        for (char *at = bundle; at < bundle + step;
             at += POSITION, own += (count - 1) * twiddle_bytes(kind)) {
            if (radix)
                butterfly(radix, legs_in_bundle(at, step), kind, own, legs_in_bundle(at, step), NULL);
            else
                prime_butterfly(pass, legs_in_bundle(at, step), kind, own, legs_in_bundle(at, step), spare);
        }
    }
}

/* Whether it is done. It is not if it wrote a NaN, which may not be the canonical one. */
LW_INLINE bool close_with(ptrdiff_t radix, packing how, size_t lanes, const lw_bundle_pass *pass,
                          const char *twiddles, char *bundle, lw_complex_view y)
{
    const ptrdiff_t span = (ptrdiff_t)pass->span;
    vmask nans = v_is_nan(v_splat(0));
    for (ptrdiff_t k = 0; radix && k < span; k++, twiddles += (radix - 1) * POSITION)
        butterfly(radix, legs_in_bundle(bundle + k * POSITION, span * POSITION), BY_LANE, twiddles,
                  (legs){how, y.re + k * y.step, y.im + k * y.step, span * y.step, lanes}, &nans);
    return radix && !vm_any(nans);
}

static void open_head(const lw_bundle_plan *plan, packing how, const lw_complex_view *x, char *bundle,
                      char *spare)
{
#define CALL(radix)                                                          \
    if (how == SPLIT || !(radix))                                            \
        open_with(radix, SPLIT, UNTWIDDLED, plan, *x, NULL, bundle, spare);  \
    else if (how == PAIRED)                                                  \
        open_with(radix, PAIRED, UNTWIDDLED, plan, *x, NULL, bundle, spare); \
    else                                                                     \
        open_with(radix, SWAPPED, UNTWIDDLED, plan, *x, NULL, bundle, spare)
    WITH_CONSTANT_RADIX(plan->passes)
#undef CALL
}

static void open_tail(const lw_bundle_plan *plan, char *from, const char *twiddles, char *bundle, char *spare)
{
#define CALL(radix) open_with(radix, SPLIT, BY_LANE, plan, bundle_at(from), twiddles, bundle, spare)
    WITH_CONSTANT_RADIX(plan->passes)
#undef CALL
}

static void join_head(const lw_bundle_pass *pass, char *bundle, char *spare)
{
#define CALL(radix) join_with(radix, BROADCAST, pass, pass->twiddles, bundle, spare)
    WITH_CONSTANT_RADIX(pass)
#undef CALL
}

static void join_tail(const lw_bundle_pass *pass, const char *twiddles, char *bundle, char *spare){
#define CALL(radix) join_with(radix, BY_LANE, pass, twiddles, bundle, spare)
    WITH_CONSTANT_RADIX(pass)
#undef CALL
}

LW_INLINE bool close_packed(ptrdiff_t radix, packing how, size_t lanes, const lw_bundle_pass *pass,
                            const char *twiddles, char *bundle, lw_complex_view y)
{
    return how == SPLIT    ? close_with(radix, SPLIT, lanes, pass, twiddles, bundle, y)
           : how == PAIRED ? close_with(radix, PAIRED, lanes, pass, twiddles, bundle, y)
                           : close_with(radix, SWAPPED, lanes, pass, twiddles, bundle, y);
}

/* Rows of up to 512 that are powers of two start with transforms of 8, which is half of 16 lanes. */
static bool close_tail(const lw_bundle_pass *pass, const char *twiddles, char *bundle, size_t lanes,
                       const lw_complex_view *y)
{
    const packing how = packing_along(y, y->lane);
    if (how != SCATTERED && lanes == V_LANES) {
#define CALL(radix) return close_packed(radix, how, V_LANES, pass, twiddles, bundle, *y)
        WITH_CONSTANT_RADIX(pass)
#undef CALL
    }
    if (how == SCATTERED || V_LANES != 16 || lanes != 8)
        return false;
    return pass->radix == 8 ? close_packed(8, how, 8, pass, twiddles, bundle, *y)
                            : pass->radix == 4 && close_packed(4, how, 8, pass, twiddles, bundle, *y);
}

/* ---- Bundles ---- */

LW_INLINE ptrdiff_t bundle_bytes(const lw_bundle_plan *plan)
{
    return (ptrdiff_t)((plan->length + V_LANES - 1) / V_LANES * V_LANES) * POSITION;
}

/* Leaves the results at the start of the room. */
LW_INLINE void run_head(const lw_bundle_plan *plan, const lw_complex_view *x, size_t lanes, char *room)
{
    char *spare = room + 2 * bundle_bytes(plan);
    const lw_complex_view staged = bundle_at(plan->pass_count ? room + bundle_bytes(plan) : room);
    packing how = packing_of(x, lanes);
    if (how == SCATTERED || plan->pass_count == 0 ||
        (how != SPLIT && plan->passes->radix > LARGEST_BUTTERFLY)) {
        LW_TRANSFORM_LOOP(gather)(plan->length, lanes, x, &staged);
        x = &staged;
        how = SPLIT;
    }
    if (plan->pass_count > 0)
        open_head(plan, how, x, room, spare);
    for (int i = 1; i < plan->pass_count; i++)
        join_head(&plan->passes[i], room, spare);
}

void LW_TRANSFORM_LOOP(across)(const lw_bundle_plan *plan, const lw_complex_view *x, const lw_complex_view *y,
                               size_t lanes, char *room)
{
    const lw_complex_view results = bundle_at(room);
    run_head(plan, x, lanes, room);
    LW_TRANSFORM_LOOP(scatter)(plan->length, lanes, &results, y);
}

/* Of a row that is laid out in lines of `width`, the columns from `first` on. */
LW_INLINE lw_complex_view columns_of(const lw_complex_view *row, size_t width, size_t first)
{
    const ptrdiff_t skipped = (ptrdiff_t)first * row->step;
    return (lw_complex_view){row->re ? row->re + skipped : NULL, row->im ? row->im + skipped : NULL,
                             (ptrdiff_t)width * row->step, row->step};
}

LW_INLINE void transpose_bundle(const char *room, const char *end, char *to, size_t pitch)
{
    for (const char *from = room; from < end; from += (ptrdiff_t)V_LANES * POSITION, to += pitch) {
        vi_transpose_square(from, POSITION, to, POSITION);
        vi_transpose_square(from + VECTOR, POSITION, to + VECTOR, POSITION);
    }
}

/* The head of a short row is often one butterfly, which takes less time than choosing a pass's loop. */
LW_INLINE void head_of_eight(packing how, const lw_row_split *split, lw_complex_view x, char *matrix,
                             size_t first, size_t end, char *room)
{
    const size_t width = split->tail.length, pitch = split->bundle_pitch;
    for (size_t column = first * V_LANES; column < end * V_LANES; column += V_LANES) {
        const ptrdiff_t skipped = (ptrdiff_t)column * x.step;
        butterfly(8, (legs){how, x.re + skipped, x.im + skipped, (ptrdiff_t)width * x.step, V_LANES},
                  UNTWIDDLED, NULL, legs_in_bundle(room, POSITION), NULL);
        transpose_bundle(room, room + 8 * POSITION, matrix + (ptrdiff_t)column * POSITION, pitch);
    }
}

void LW_TRANSFORM_LOOP(head)(const lw_row_split *split, const lw_complex_view *x, char *matrix, size_t first,
                             size_t end, char *room)
{
    const size_t width = split->tail.length, pitch = split->bundle_pitch;
    const char *last = room + bundle_bytes(&split->head);
    for (char *unused = room + (ptrdiff_t)split->head.length * POSITION; unused < last; unused += VECTOR)
        v_store_whole(unused, v_splat(0));
    const packing how =
        split->head.length == 8 && width % V_LANES == 0 ? packing_along(x, x->step) : SCATTERED;
    if (how == SPLIT)
        head_of_eight(SPLIT, split, *x, matrix, first, end, room);
    if (how == PAIRED)
        head_of_eight(PAIRED, split, *x, matrix, first, end, room);
    if (how == SWAPPED)
        head_of_eight(SWAPPED, split, *x, matrix, first, end, room);
    for (size_t bundle = first; how == SCATTERED && bundle < end; bundle++) {
        /* A ragged bundle overlaps the one before, unless another thread may have that. */
        size_t column = bundle > first ? least(bundle * V_LANES, width - V_LANES) : bundle * V_LANES;
        const lw_complex_view columns = columns_of(x, width, column);
        run_head(&split->head, &columns, least(width - column, V_LANES), room);
        transpose_bundle(room, last, matrix + (ptrdiff_t)column * POSITION, pitch);
    }
}

void LW_TRANSFORM_LOOP(tail)(const lw_row_split *split, char *matrix, const lw_complex_view *y, size_t first,
                             size_t end, char *room)
{
    const lw_bundle_plan *plan = &split->tail;
    const lw_bundle_pass *last = &plan->passes[plan->pass_count - 1];
    char *spare = room + 2 * bundle_bytes(plan);
    for (size_t i = first; i < end; i++) {
        const size_t lanes = least(split->head.length - i * V_LANES, V_LANES), own = i * split->twiddle_pitch;
        char *bundle = matrix + i * split->bundle_pitch;
        if (plan->pass_count > 1) {
            open_tail(plan, bundle, plan->passes->twiddles + own, room, spare);
            bundle = room;
        }
        for (const lw_bundle_pass *pass = plan->passes + 1; pass < last; pass++)
            join_tail(pass, pass->twiddles + own, bundle, spare);
        const lw_complex_view columns = columns_of(y, split->head.length, i * V_LANES),
                              results = bundle_at(bundle);
        if (!close_tail(last, last->twiddles + own, bundle, lanes, &columns)) {
            join_tail(last, last->twiddles + own, bundle, spare);
            LW_TRANSFORM_LOOP(scatter)(plan->length, lanes, &results, &columns);
        }
    }
}
