/* The loops of products.h that rearrange a factor: into panels, or for a dot product into a run per lane. */
#include "product_terms.h"

#include "chain.h"
#include "lanes/transpose.h"

#define VECTOR_BYTES (V_LANES * sizeof(lw_word))

/* Lines far apart that a processor prefetches side by side. With 24 or 32, it loses them. */
enum { BEST_LINES = 8, MOST_LINES = 16, PAGE = 4096, LINE_LEAD = 4 * LW_CACHE_LINE };

/* A cache line for each lane. */
typedef struct square {
    _Alignas(LW_CACHE_LINE) char bytes[LW_WIDEST_VECTOR * LINE_WORDS];
} square;

static size_t lanes(void) { return V_LANES; }

LW_INLINE size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* `vectors` is a constant: those that cover the width. */
LW_INLINE void deal_by(size_t vectors, size_t lines, size_t length, const char *from, ptrdiff_t pitch,
                       size_t width, const lw_panels panels)
{
    for (ptrdiff_t line = 0; line < (ptrdiff_t)lines; line++) {
        const lw_word *x = (const lw_word *)(from + line * pitch);
        char *y = (char *)panels.first + line * panels.term_step;
        size_t at = 0;
        for (; vectors > 0 && at + vectors * V_LANES <= length; at += width, y += panels.panel_step) {
            LW_UNROLL
            for (size_t v = 0; v < vectors; v++)
                vi_store(y + v * VECTOR_BYTES, v_bits(get_lanes(x + at + v * V_LANES, V_LANES)), V_LANES);
        }
        for (; at < length; at += width, y += panels.panel_step)
            for (size_t i = 0; i < width && at + i < length; i += V_LANES) {
                size_t left = length - at - i;
                vfloat part = left >= V_LANES ? get_lanes(x + at + i, V_LANES) : get_lanes(x + at + i, left);
                vi_store(y + i * sizeof *x, v_bits(part), V_LANES);
            }
    }
}

static void deal(size_t lines, size_t length, const char *from, ptrdiff_t pitch, size_t width,
                 const lw_panels *to)
{
    switch ((width + V_LANES - 1) / V_LANES) {
    case 1:
        deal_by(1, lines, length, from, pitch, width, *to);
        break;
    case 2:
        deal_by(2, lines, length, from, pitch, width, *to);
        break;
    case 4:
        deal_by(4, lines, length, from, pitch, width, *to);
        break;
    default:
        deal_by(0, lines, length, from, pitch, width, *to);
    }
}

/* The first `bytes` of a cache line, and then zeros. */
LW_INLINE void pad_line(const char *from, size_t bytes, char *to)
{
    if (bytes % sizeof(lw_word) != 0 || VECTOR_BYTES > LW_CACHE_LINE || LW_CACHE_LINE % VECTOR_BYTES != 0) {
        memset(to, 0, LW_CACHE_LINE);
        memcpy(to, from, bytes);
        return;
    }
    for (size_t at = 0; at < LW_CACHE_LINE; at += VECTOR_BYTES) {
        vfloat part = at + VECTOR_BYTES <= bytes ? get_lanes(from + at, V_LANES)
                      : at < bytes               ? get_lanes(from + at, (bytes - at) / sizeof(lw_word))
                                                 : v_splat(0.0f);
        vi_store(to + at, v_bits(part), V_LANES);
    }
}

/* vi_transpose for `lines` rows of `bytes`, of which the last has `last_bytes`. */
LW_COLD void transpose_edge(size_t lines, size_t bytes, size_t last_bytes, const char *from, ptrdiff_t pitch,
                            char *to, ptrdiff_t to_pitch)
{
    square padded;
    for (size_t i = 0; i < V_LANES; i++) {
        size_t taken = i + 1 < lines ? bytes : i + 1 == lines ? last_bytes : 0;
        pad_line(taken > 0 ? from + (ptrdiff_t)i * pitch : from, taken, padded.bytes + i * LW_CACHE_LINE);
    }
    vi_transpose(padded.bytes, LW_CACHE_LINE, to, to_pitch);
}

static void transpose(size_t lines, size_t bytes, const char *from, ptrdiff_t pitch, char *to,
                      ptrdiff_t to_pitch, lw_ahead *ahead)
{
    for (size_t at = 0; at < bytes; at += LW_CACHE_LINE, to += (ptrdiff_t)LINE_WORDS * to_pitch) {
        size_t taken = least(bytes - at, LW_CACHE_LINE);
        fetch_ahead(ahead, ahead->rate);
        if (lines == V_LANES && taken == LW_CACHE_LINE)
            vi_transpose(from + at, pitch, to, to_pitch);
        else
            transpose_edge(lines, taken, taken, from + at, pitch, to, to_pitch);
    }
}

LW_INLINE vfloat chain_line(lw_panel_form form, const square *a, const square *b, vfloat sum)
{
    LW_UNROLL
    for (size_t word = 0; word < LINE_WORDS; word++) {
        LW_UNROLL
        for (int term = 0; term < terms_in_word(form); term++)
            sum = v_fma(get_term(form, a->bytes + word * VECTOR_BYTES, term),
                        get_term(form, b->bytes + word * VECTOR_BYTES, term), sum);
    }
    return sum;
}

/* The results of up to V_LANES runs. Terms of zero pad the last. */
LW_INLINE vfloat chain_runs(lw_panel_form form, size_t bytes, const char *a, const char *b)
{
    const size_t run = LW_CHAIN_RUN * sizeof(lw_word) / (size_t)terms_in_word(form);
    const size_t runs = (bytes + run - 1) / run, last = bytes - (runs - 1) * run;
    vfloat sum = v_splat(0.0f);
    for (size_t at = 0; at < least(bytes, run); at += LW_CACHE_LINE) {
        square x, y;
        if (runs == V_LANES && at + LW_CACHE_LINE <= last) {
            /* The processor's own prefetching does not follow this order. */
            for (size_t line = 0; line < V_LANES; line++) {
                size_t next = V_LANES * (run + at) + line * LW_CACHE_LINE;
                __builtin_prefetch((const char *)((uintptr_t)a + next), 0, 2); // NOLINT(*-int-to-ptr)
                __builtin_prefetch((const char *)((uintptr_t)b + next), 0, 2); // NOLINT(*-int-to-ptr)
            }
            vi_transpose(a + at, (ptrdiff_t)run, x.bytes, (ptrdiff_t)VECTOR_BYTES);
            vi_transpose(b + at, (ptrdiff_t)run, y.bytes, (ptrdiff_t)VECTOR_BYTES);
        } else {
            size_t in_last = at < last ? least(last - at, LW_CACHE_LINE) : 0;
            transpose_edge(runs, LW_CACHE_LINE, in_last, a + at, (ptrdiff_t)run, x.bytes,
                           (ptrdiff_t)VECTOR_BYTES);
            transpose_edge(runs, LW_CACHE_LINE, in_last, b + at, (ptrdiff_t)run, y.bytes,
                           (ptrdiff_t)VECTOR_BYTES);
        }
        sum = chain_line(form, &x, &y, sum);
    }
    return sum;
}

/* One run has no other to share a vector with. */
LW_INLINE lw_real chain_alone(size_t n, const lw_real *a, const lw_real *b)
{
    lw_real sum = 0;
    for (size_t i = 0; i < n; i++)
        sum = LW_BY_SIZE(__builtin_fmaf, __builtin_fma)(a[i], b[i], sum);
    return sum;
}

LW_INLINE void dot(lw_panel_form form, size_t n, const char *a, const char *b, lw_real *sum)
{
    const size_t size = sizeof(lw_word) / (size_t)terms_in_word(form), group = V_LANES * LW_CHAIN_RUN;
    lw_real total = *sum, results[LW_WIDEST_VECTOR / sizeof(lw_real)];
    for (size_t at = 0; at < n; at += group) {
        size_t terms = least(n - at, group);
        if (form == LW_PANEL_LANES && terms <= LW_CHAIN_RUN)
            results[0] = chain_alone(terms, (const lw_real *)a + at, (const lw_real *)b + at);
        else
            vi_store(results, v_bits(chain_runs(form, terms * size, a + at * size, b + at * size)), V_LANES);
        for (size_t run = 0; run * LW_CHAIN_RUN < terms; run++)
            total += results[run];
    }
    *sum = total != total ? LW_CANONICAL_NAN : total;
}

static void dot_lanes(size_t n, const void *a, const void *b, void *sum)
{
    dot(LW_PANEL_LANES, n, a, b, sum);
}

typedef struct fetches {
    uintptr_t first;
    ptrdiff_t step;
} fetches;

/* The `group` cache lines to prefetch while those at `at` are summed. The processor follows a few lines by
 * itself if each has its own pages, and then faster than instructions can: each holds a buffer until memory
 * answers. Otherwise the next group is fetched from end to end, where it lies in one stretch. Short lines are
 * instead each fetched a little ahead where they do not, or where the widest vectors make two groups crowd
 * the first-level cache. */
LW_INLINE fetches fetches_at(const char *lines, size_t group, size_t bytes, ptrdiff_t pitch, size_t at)
{
    const uintptr_t first = (uintptr_t)lines, next = first + group * (uintptr_t)pitch;
    const bool is_one_stretch = pitch == (ptrdiff_t)bytes;
    if (bytes < PAGE && bytes >= LINE_LEAD && (!is_one_stretch || VECTOR_BYTES >= LW_CACHE_LINE))
        return (fetches){at + LINE_LEAD < bytes ? first + at + LINE_LEAD : next + at + LINE_LEAD - bytes,
                         pitch};
    if (is_one_stretch && (bytes < PAGE || group > MOST_LINES))
        return (fetches){next + at * group, LW_CACHE_LINE};
    return (fetches){first + at, 0};
}

/* Continues one or two chains by a cache line of each of their lines. */
LW_INLINE void chain_squares(lw_panel_form form, size_t vectors, const lw_real *x, const square *turned,
                             fetches ahead, vfloat *first, vfloat *second)
{
    const size_t group = vectors * V_LANES;
    LW_UNROLL
    for (size_t word = 0; word < LINE_WORDS; word++) {
        for (size_t i = word * group / LINE_WORDS; i < (word + 1) * group / LINE_WORDS; i++) {
            __builtin_prefetch((const char *)ahead.first); // NOLINT(*-int-to-ptr)
            ahead.first += (uintptr_t)ahead.step;
            __asm__("" : "+r"(ahead.first)); /* one register, and not one for each line */
        }
        LW_UNROLL
        for (int term = 0; term < terms_in_word(form); term++, x++) {
            *first = v_fma(v_splat(*x), get_term(form, turned[0].bytes + word * VECTOR_BYTES, term), *first);
            if (vectors > 1)
                *second =
                    v_fma(v_splat(*x), get_term(form, turned[1].bytes + word * VECTOR_BYTES, term), *second);
        }
    }
}

/* Narrow terms come faster than one chain can take them, and so go in two vectors. */
LW_INLINE void row_by_lines(lw_panel_form form, size_t n, size_t count, const lw_real *row, const char *lines,
                            ptrdiff_t pitch, lw_real *sums)
{
    const size_t size = sizeof(lw_word) / (size_t)terms_in_word(form), bytes = n * size,
                 run = LW_CHAIN_RUN * size;
    const size_t vectors = 1 + (form != LW_PANEL_LANES || V_LANES < BEST_LINES), group = vectors * V_LANES;
    for (size_t done = 0; done < count; done += group) {
        const size_t line = least(done, count - group);
        const char *first = lines + (ptrdiff_t)line * pitch;
        vfloat total0 = v_splat(0.0f), total1 = total0, chain0 = total0, chain1 = total0;
        size_t at = 0;
        while (at + LW_CACHE_LINE <= bytes) {
            square turned[2];
            LW_UNROLL
            for (size_t v = 0; v < vectors; v++)
                vi_transpose(first + (ptrdiff_t)(v * V_LANES) * pitch + at, pitch, turned[v].bytes,
                             (ptrdiff_t)VECTOR_BYTES);
            chain_squares(form, vectors, row + at / size, turned, fetches_at(first, group, bytes, pitch, at),
                          &chain0, &chain1);
            if ((at += LW_CACHE_LINE) % run == 0) {
                total0 = v_add(total0, chain0);
                total1 = v_add(total1, chain1);
                chain0 = chain1 = v_splat(0.0f);
            }
        }
        /* Apart from the loop, whose sums a call would force out of their registers. */
        if (at < bytes) {
            square turned[2];
            for (size_t v = 0; v < vectors; v++)
                transpose_edge(V_LANES, bytes - at, bytes - at, first + (ptrdiff_t)(v * V_LANES) * pitch + at,
                               pitch, turned[v].bytes, (ptrdiff_t)VECTOR_BYTES);
            chain_squares(form, vectors, row + at / size, turned, (fetches){(uintptr_t)first, 0}, &chain0,
                          &chain1);
        }
        vi_store(sums + line, v_bits(v_canonical(v_add(total0, chain0))), V_LANES);
        if (vectors > 1)
            vi_store(sums + line + V_LANES, v_bits(v_canonical(v_add(total1, chain1))), V_LANES);
    }
}

#define DEFINE_BY_LINES(name, form)                                                               \
    static void name(size_t n, size_t count, const void *row, const char *lines, ptrdiff_t pitch, \
                     void *sums)                                                                  \
    {                                                                                             \
        row_by_lines(form, n, count, row, lines, pitch, sums);                                    \
    }
DEFINE_BY_LINES(by_lanes, LW_PANEL_LANES)

#if LW_LANE_BITS == 32
DEFINE_BY_LINES(by_f16, LW_PANEL_F16_WORDS)
DEFINE_BY_LINES(by_bf16, LW_PANEL_BF16_WORDS)
DEFINE_BY_LINES(by_i8, LW_PANEL_I8_WORDS)

static void dot_f16(size_t n, const void *a, const void *b, void *sum)
{
    dot(LW_PANEL_F16_WORDS, n, a, b, sum);
}

static void dot_bf16(size_t n, const void *a, const void *b, void *sum)
{
    dot(LW_PANEL_BF16_WORDS, n, a, b, sum);
}

const lw_product_packing LW_TABLE_NAME(packing, 32) = {
    lanes, deal, transpose, {dot_lanes, dot_f16, dot_bf16}, NULL, {by_lanes, by_f16, by_bf16, by_i8}};
#else
/* Integers may be added in any order. */
static void integer_dot(size_t n, const void *a, const void *b, void *sum)
{
    vint sums = vi_splat(0);
#define ADD_PRODUCTS(at, count, x, y) \
    sums = vi_add(sums, vi_mul(v_bits(get_lanes((x) + (at), count)), v_bits(get_lanes((y) + (at), count))))
    LW_EACH_VECTOR(n, ADD_PRODUCTS, (const lw_word *)a, (const lw_word *)b);
    lw_word each[LW_WIDEST_VECTOR / sizeof(lw_word)];
    vi_store(each, sums, V_LANES);
    for (size_t lane = 0; lane < V_LANES; lane++)
        *(lw_word *)sum += each[lane];
}

const lw_product_packing LW_TABLE_NAME(packing, 64) = {lanes,       deal,        transpose,
                                                       {dot_lanes}, integer_dot, {by_lanes}};
#endif
