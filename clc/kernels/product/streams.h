/* On a CPU, continues the chains of a few rows by a factor of columns whose lines are plain. This is read
 * once for each LW_WHICH. `rows` has a run of each row, and `terms` is a multiple of lw_stream_step. */
#define lw_element LW_PASTE(LW_ELEMENT_, LW_WHICH)
#define lw_stored LW_PASTE(lw_stored_, LW_WHICH)

/* Narrow terms are turned as whole words, and only then widened. */
LW_INLINE void LW_PASTE(lw_stream_turned_, LW_WHICH)(const lw_factor *b, lw_offset first, int terms,
                                                     const LW_SUM *rows, int row_count, lw_sums *chains)
{
    enum { IN_WORD = (sizeof(LW_SUM) + sizeof(lw_element) - 1) / sizeof(lw_element) };
    const lw_offset pitch = b->side_stride;
    LW_NO_UNROLL
    for (int k = 0; k < terms; k += IN_WORD * LW_WIDTH) {
        const lw_offset at = (first + k) * (lw_offset)sizeof(lw_element);
        lw_sums words[LW_WIDTH];
        LW_UNROLL
        for (int i = 0; i < LW_WIDTH; i++) {
            words[i] = LW_AS_SUMS(lw_load_whole((const __global LW_SUM_BITS *)(b->first + i * pitch + at)));
            /* The next columns, from end to end: the processor loses track of lines that share a page. */
            LW_PREFETCH_AT(b->first + (pitch + at) * LW_WIDTH + i * sizeof(lw_sums));
        }
        lw_transpose(words);
        LW_NO_UNROLL
        for (int r = 0; r < row_count; r++) {
            lw_sums chain = chains[r];
            LW_UNROLL
            for (int t = 0; t < IN_WORD * LW_WIDTH; t++) {
                const lw_stored term = {LW_PASTE(convert_, LW_N(lw_element))(
                    LW_AS_SUM_BITS(words[t / IN_WORD]) >>
                    (LW_SUM_BITS)(t % IN_WORD * 8 * sizeof(lw_element)))};
                chain = lw_add_product((lw_sums)rows[r * LW_CHAIN_RUN + k + t], LW_AS_SUMS(lw_widen(term)),
                                       chain);
            }
            chains[r] = chain;
        }
    }
}

LW_COLD void LW_PASTE(lw_stream_, LW_WHICH)(const lw_factor *b, lw_offset first, int terms,
                                            const LW_SUM *rows, int row_count, lw_sums *chains)
{
    if (b->lies_along_terms) {
        LW_PASTE(lw_stream_turned_, LW_WHICH)(b, first, terms, rows, row_count, chains);
        return;
    }
    lw_sums own[LW_THIN_ROWS];
    LW_UNROLL
    for (int r = 0; r < LW_THIN_ROWS; r++)
        own[r] = chains[r];
    LW_NO_UNROLL
    for (int t = 0; t < terms; t++) {
        lw_stored line;
        lw_fetch_whole_line(b->first + (first + t) * b->term_stride, &line);
        LW_UNROLL
        for (int r = 0; r < LW_THIN_ROWS; r++) /* a missing row repeats the last, and is never delivered */
            own[r] = lw_add_product((lw_sums)rows[min(r, row_count - 1) * LW_CHAIN_RUN + t],
                                    LW_AS_SUMS(lw_widen(line)), own[r]);
    }
    LW_UNROLL
    for (int r = 0; r < LW_THIN_ROWS; r++)
        chains[r] = own[r];
}

#undef LW_WHICH
