/* Interleaves the lanes of two vectors. */
#pragma once

#define LW_ZIP(to, a, b, half) ((to).even = (a).half, (to).odd = (b).half)

/* Done once for each bit of a lane's number, that transposes an array of LW_WIDTH vectors. */
#define LW_TRANSPOSE_SQUARE(type, square)                                       \
    LW_UNROLL for (int bit = 0; bit < LW_WIDTH_BITS; bit++)                     \
    {                                                                           \
        type zipped[LW_WIDTH];                                                  \
        LW_UNROLL for (int i = 0; i < LW_WIDTH / 2; i++)                        \
        {                                                                       \
            LW_ZIP(zipped[2 * i], square[i], square[i + LW_WIDTH / 2], lo);     \
            LW_ZIP(zipped[2 * i + 1], square[i], square[i + LW_WIDTH / 2], hi); \
        }                                                                       \
        LW_UNROLL for (int i = 0; i < LW_WIDTH; i++) square[i] = zipped[i];     \
    }
