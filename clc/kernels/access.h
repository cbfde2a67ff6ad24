/* Loads and stores of one vector. This is read once for each LW_ELEMENT, with LW_ELEMENT_PAIR if it is
 * narrow. */
#define lw_elements LW_N(LW_ELEMENT)

#if !LW_GPU_SHAPE
#define lw_unaligned LW_PASTE(lw_unaligned_, LW_ELEMENT)
typedef lw_elements __attribute__((aligned(sizeof(LW_ELEMENT)))) lw_unaligned;

LW_INLINE lw_elements lw_load_whole(const __global LW_ELEMENT *p)
{
    return *(const __global lw_unaligned *)p;
}
LW_INLINE void lw_store_whole(__global LW_ELEMENT *p, lw_elements x) { *(__global lw_unaligned *)p = x; }
#elif LW_WIDTH == 8 && defined(LW_ELEMENT_PAIR)
/* NVIDIA's accesses have at most four lanes, so narrow elements go in pairs. */
#define lw_pairs LW_PASTE(LW_ELEMENT_PAIR, 4)

LW_INLINE lw_elements lw_load_whole(const __global LW_ELEMENT *p)
{
    lw_pairs pairs = *(const __global lw_pairs *)p;
    lw_elements x;
    x.even = LW_PASTE(LW_PASTE(convert_, LW_ELEMENT), 4)(pairs);
    x.odd = LW_PASTE(LW_PASTE(convert_, LW_ELEMENT), 4)(pairs >> (LW_ELEMENT_PAIR)(8 * sizeof *p));
    return x;
}

LW_INLINE void lw_store_whole(__global LW_ELEMENT *p, lw_elements x)
{
    lw_pairs low = LW_PASTE(convert_, lw_pairs)(x.even), high = LW_PASTE(convert_, lw_pairs)(x.odd);
    *(__global lw_pairs *)p = low | high << (LW_ELEMENT_PAIR)(8 * sizeof *p);
}
#else
LW_INLINE lw_elements lw_load_whole(const __global LW_ELEMENT *p) { return *(const __global lw_elements *)p; }
LW_INLINE void lw_store_whole(__global LW_ELEMENT *p, lw_elements x) { *(__global lw_elements *)p = x; }
#endif

/* Only an aligned vector pointer gives a GPU a wide access: for NVIDIA, vload4 is four loads. */
LW_INLINE bool lw_is_one_access(const __global LW_ELEMENT *p, lw_offset stride, const lw_cursor *cursor)
{
    return stride == 1 && cursor->end - cursor->first == LW_WIDTH &&
           (size_t)p % (LW_GPU_SHAPE ? sizeof(lw_elements) : 1) == 0;
}

#define lw_lanes LW_PASTE(lw_lanes_, LW_ELEMENT)
typedef union lw_lanes {
    lw_elements all;
    LW_ELEMENT each[LW_WIDTH];
} lw_lanes;

/* A missing lane repeats the first, where a zero might send an op down its cold path. */
LW_SLOW_PATH lw_elements lw_gather(const __global LW_ELEMENT *p, lw_offset stride, int skipped, int first,
                                   int end)
{
    p += skipped * stride;
#if LW_GPU_SHAPE
    /* Not through lw_lanes: rusticl lets one of bytes overwrite a reduction's total. */
    lw_elements x = *p;
    LW_SHORT_LOOP(lane, first + 1, end, LW_WIDTH)
    {
        p += stride;
        x = LW_LANE_IDS(LW_ELEMENT) == (LW_ELEMENT)lane ? (lw_elements)(*p) : x;
    }
    return x;
#else
    lw_lanes x;
    /* As for one part of complex numbers. The second load ends on the last lane. */
    if (stride == 2 && end - first == LW_WIDTH)
        return (lw_elements)(lw_load_whole(p).even, lw_load_whole(p + LW_WIDTH - 1).odd);
    if (end - first == LW_WIDTH) {
        LW_UNROLL
        for (int lane = 0; lane < LW_WIDTH; lane++)
            x.each[lane] = p[lane * stride];
        return x.all;
    }
    x.all = *p;
    LW_SHORT_LOOP(lane, first + 1, end, LW_WIDTH) { x.each[lane] = *(p += stride); }
    return x.all;
#endif
}

LW_SLOW_PATH void lw_scatter(__global LW_ELEMENT *p, lw_offset stride, int skipped, int first, int end,
                             lw_elements value)
{
    lw_lanes x = {value};
    p += skipped * stride;
    if (!LW_GPU_SHAPE && end - first == LW_WIDTH) {
        LW_UNROLL
        for (int lane = 0; lane < LW_WIDTH; lane++)
            p[lane * stride] = x.each[lane];
        return;
    }
    LW_SHORT_LOOP(lane, first, end, LW_WIDTH)
    {
        *p = x.each[lane];
        p += stride;
    }
}

LW_INLINE lw_elements lw_load_lanes(const __global LW_ELEMENT *p, lw_offset stride, const lw_cursor *cursor)
{
    return stride == 0 ? (lw_elements)(*p)
                       : lw_gather(p, stride, cursor->skipped, cursor->first, cursor->end);
}

LW_INLINE lw_elements lw_load(const __global LW_ELEMENT *p, lw_offset stride, const lw_cursor *cursor)
{
    if (LW_UNLIKELY(!lw_is_one_access(p, stride, cursor)))
        return lw_load_lanes(p, stride, cursor);
    return lw_load_whole(p + cursor->skipped);
}

LW_INLINE void lw_store(__global LW_ELEMENT *p, lw_offset stride, const lw_cursor *cursor, lw_elements x)
{
    if (LW_UNLIKELY(!lw_is_one_access(p, stride, cursor)))
        lw_scatter(p, stride, cursor->skipped, cursor->first, cursor->end, x);
    else
        lw_store_whole(p + cursor->skipped, x);
}

/* For a vector of rows' values. */
LW_SLOW_PATH lw_elements lw_load_seldom(const __global LW_ELEMENT *p, lw_offset stride, int lanes)
{
    const lw_cursor cursor = {0, lanes, 0};
    return lw_load(p, stride, &cursor);
}

LW_SLOW_PATH void lw_store_seldom(__global LW_ELEMENT *p, lw_offset stride, int lanes, lw_elements x)
{
    const lw_cursor cursor = {0, lanes, 0};
    lw_store(p, stride, &cursor, x);
}

#undef LW_ELEMENT
#undef LW_ELEMENT_PAIR
