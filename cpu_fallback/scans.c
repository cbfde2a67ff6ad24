/* Running sums and products of many rows side by side. row_loops.h says what the loop does. */
#include "row_loops.h"

#include "lanes.h"

/* A lane's terms are one chain. So few of them overlap with the next vector's, and are few streams to memory.
 */
enum { TERMS_AT_ONCE = 8 };

typedef struct scan {
    bool multiplies, has_floats;
    int levels;
    size_t terms;
    const char *x;
    char *y, *state;
    ptrdiff_t x_pitch, y_pitch;
} scan;

LW_INLINE vint get(const char *line, size_t at, size_t count)
{
    return vi_load((const lw_word *)line + at, count, vi_splat(0));
}

LW_INLINE vint fold(const scan *s, vint a, vint b)
{
    if (!s->has_floats)
        return s->multiplies ? vi_mul(a, b) : vi_add(a, b);
    return v_bits(s->multiplies ? v_mul(v_from_bits(a), v_from_bits(b))
                                : v_add(v_from_bits(a), v_from_bits(b)));
}

LW_INLINE void scan_vector(size_t at, size_t count, const scan *s)
{
    vint running = get(s->state, at, count);
    const vint near = s->levels > 0 ? get(s->state + LW_SCAN_PITCH, at, count) : running;
    const vint far = s->levels > 1 ? get(s->state + (ptrdiff_t)2 * LW_SCAN_PITCH, at, count) : running;
    for (ptrdiff_t term = 0; term < (ptrdiff_t)s->terms; term++) {
        vint y = running = fold(s, running, get(s->x + term * s->x_pitch, at, count));
        if (s->levels > 0)
            y = fold(s, near, y);
        if (s->levels > 1)
            y = fold(s, far, y);
        for (ptrdiff_t level = 3; level <= s->levels; level++)
            y = fold(s, get(s->state + level * LW_SCAN_PITCH, at, count), y);
        vi_store((lw_word *)(s->y + term * s->y_pitch) + at,
                 s->has_floats ? v_bits(v_canonical(v_from_bits(y))) : y, count);
    }
    vi_store((lw_word *)s->state + at, running, count);
}

LW_INLINE void scan_lines(scan s, int levels, size_t width)
{
    const char *x = s.x;
    char *y = s.y;
    s.levels = levels;
    for (size_t done = 0, terms = s.terms; done < terms; done += s.terms) {
        s.terms = terms - done < TERMS_AT_ONCE ? terms - done : TERMS_AT_ONCE;
        s.x = x + (ptrdiff_t)done * s.x_pitch;
        s.y = y + (ptrdiff_t)done * s.y_pitch;
        LW_EACH_VECTOR(width, scan_vector, &s);
    }
}

#define DEFINE_SCAN(name, multiplies, has_floats)                                              \
    static void name(size_t terms, size_t width, const char *x, ptrdiff_t x_pitch, char *y,    \
                     ptrdiff_t y_pitch, char *state, int levels)                               \
    {                                                                                          \
        const scan s = {multiplies, has_floats, levels, terms, x, y, state, x_pitch, y_pitch}; \
        if (levels == 0)                                                                       \
            scan_lines(s, 0, width);                                                           \
        else if (levels == 1)                                                                  \
            scan_lines(s, 1, width);                                                           \
        else if (levels == 2)                                                                  \
            scan_lines(s, 2, width);                                                           \
        else                                                                                   \
            scan_lines(s, levels, width);                                                      \
    }

DEFINE_SCAN(sum_floats, false, true)
DEFINE_SCAN(multiply_floats, true, true)
#if LW_LANE_BITS == 64
DEFINE_SCAN(sum_integers, false, false)
DEFINE_SCAN(multiply_integers, true, false)
#endif

const lw_row_loops LW_TABLE_NAME(row_loops, LW_LANE_BITS) = {
    .scan = {[LW_FOLD_SUM] = {LW_BY_SIZE(NULL, sum_integers), sum_floats},
             [LW_FOLD_PROD] = {LW_BY_SIZE(NULL, multiply_integers), multiply_floats}},
    .lane_bits = LW_TABLE_NAME(sort_lane_bits, LW_LANE_BITS),
    .sort = LW_TABLE_NAME(sort, LW_LANE_BITS)};
