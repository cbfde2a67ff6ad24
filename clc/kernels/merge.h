/* The arithmetic of reductions. This is read once for each size, with LW_WORD and its kin defined.
 *
 * All but sums and products work on keys, of which the largest wins: a key orders as the reduction prefers,
 * and NaNs have the largest. Being integers, keys also keep subnormals on a device that flushes them. */
#define lw_words LW_N(LW_WORD)
#define LW_TOP_BIT (~(~(LW_WORD)0 >> 1))
/* Of one sign. Subtracting this from the keys of floats moves the lowest, which are NaNs, to the top. */
#define LW_NAN_COUNT (~LW_TOP_BIT - LW_WORD_INFINITY)

#undef LW_REALS
#undef LW_WORDS
#define LW_REALS(x) LW_N(LW_PASTE(as_, LW_REAL))(x)
#define LW_WORDS(x) LW_N(LW_PASTE(as_, LW_WORD))(x)

/* What a reduction holds for one element. */
LW_INLINE lw_words lw_encode(int kind, lw_words x)
{
    if (kind & (LW_SUM | LW_PROD))
        return x;
    if (kind & LW_ANY)
        return LW_BOOL_OF((kind & LW_FLOAT ? x & ~LW_TOP_BIT : x) != (LW_WORD)0);
    lw_words key = kind & (LW_FLOAT | LW_INT) ? x ^ LW_TOP_BIT : x;
    if (kind & LW_FLOAT)
        key = x ^ ((0 - (x >> (LW_WORD)(8 * sizeof(LW_WORD) - 1))) | LW_TOP_BIT);
    key = (kind & LW_MIN ? ~key : key) - (kind & LW_FLOAT ? LW_NAN_COUNT : 0);
    const lw_words least_nan = 0 - 2 * LW_NAN_COUNT; /* the first wins, so all must be equal */
    return kind & LW_FLOAT && kind & LW_ARG ? (key < least_nan ? key : least_nan) : key;
}

LW_INLINE lw_words lw_decode(int kind, lw_words x)
{
    if (kind & (LW_MIN | LW_MAX)) {
        lw_words key = x + (kind & LW_FLOAT ? LW_NAN_COUNT : 0);
        key = kind & LW_MIN ? ~key : key;
        x = kind & (LW_FLOAT | LW_INT) ? key ^ LW_TOP_BIT : key;
        if (kind & LW_FLOAT)
            x = key < LW_TOP_BIT ? ~key : x;
    }
    const lw_words canonical_nan = LW_WORD_INFINITY >> 1 | LW_WORD_INFINITY;
    return kind & LW_FLOAT ? ((x & ~LW_TOP_BIT) > LW_WORD_INFINITY ? canonical_nan : x) : x;
}

LW_INLINE lw_words lw_merge(int kind, lw_words a, lw_words b)
{
#ifdef LW_REAL
    if (kind & LW_FLOAT && kind & (LW_SUM | LW_PROD))
        return LW_WORDS(kind & LW_SUM ? LW_REALS(a) + LW_REALS(b) : LW_REALS(a) * LW_REALS(b));
#endif
    if (kind & (LW_SUM | LW_PROD))
        return kind & LW_SUM ? a + b : a * b;
    return a > b ? a : b;
}

#undef LW_WORD
#undef LW_REAL
#undef LW_WORD_INFINITY
