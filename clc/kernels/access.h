/* Loads and stores of one vector. This is read once for each LW_ELEMENT. */
#define lw_elements LW_N(LW_ELEMENT)

#undef LW_IS_WIDE_ACCESS
#undef LW_ALIGNMENT
#if LW_GPU_SHAPE
/* Only an aligned vector pointer gives a 128-bit access: for NVIDIA, vload4 is four loads. */
#define LW_IS_WIDE_ACCESS(p) ((size_t)(p) % sizeof(lw_elements) == 0)
#define LW_ALIGNMENT
#else
#define LW_IS_WIDE_ACCESS(p) true
#define LW_ALIGNMENT __attribute__((aligned(sizeof(LW_ELEMENT))))
#endif

#define lw_stored LW_PASTE(lw_stored_, LW_ELEMENT)
typedef lw_elements LW_ALIGNMENT lw_stored;

#define lw_lanes LW_PASTE(lw_lanes_, LW_ELEMENT)
typedef union lw_lanes {
    lw_elements all;
    LW_ELEMENT each[LW_WIDTH];
} lw_lanes;

/* A missing lane repeats its neighbour, where a zero might send an op down its cold path. */
LW_SLOW_PATH lw_elements lw_gather(const __global LW_ELEMENT *p, lw_offset stride, int first, int end)
{
    lw_lanes x;
    LW_UNROLL
    for (int lane = 0; lane < LW_WIDTH; lane++) {
        x.each[lane] = *p;
        p += lane >= first && lane + 1 < end ? stride : 0;
    }
    return x.all;
}

LW_SLOW_PATH void lw_scatter(__global LW_ELEMENT *p, lw_offset stride, int first, int end, lw_elements value)
{
    lw_lanes x = {value};
    LW_AXIS_LOOP
    for (int lane = LW_GPU_SHAPE ? 0 : first; lane < (LW_GPU_SHAPE ? LW_WIDTH : end); lane++)
        if (lane >= first && lane < end)
            p[(lane - first) * stride] = x.each[lane];
}

LW_INLINE lw_elements lw_load(const __global LW_ELEMENT *p, lw_offset stride, const lw_cursor *cursor)
{
    if (stride == 0)
        return (lw_elements)(*p);
    if (LW_UNLIKELY(stride != 1 || !lw_is_whole(cursor) || !LW_IS_WIDE_ACCESS(p)))
        return lw_gather(p, stride, cursor->first, cursor->end);
    return *(const __global lw_stored *)p;
}

LW_INLINE void lw_store(__global LW_ELEMENT *p, lw_offset stride, const lw_cursor *cursor, lw_elements x)
{
    if (LW_UNLIKELY(stride != 1 || !lw_is_whole(cursor) || !LW_IS_WIDE_ACCESS(p)))
        lw_scatter(p, stride, cursor->first, cursor->end, x);
    else
        *(__global lw_stored *)p = x;
}

#undef LW_ELEMENT
