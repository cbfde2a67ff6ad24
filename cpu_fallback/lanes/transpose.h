/* vi_transpose(from, pitch, to, to_pitch) reads one cache line from each of V_LANES rows, `pitch` bytes
 * apart, and writes LINE_WORDS vectors, `to_pitch` bytes apart: lane i of vector j is word j of row i.
 *
 * It takes whole lines because rows are often a power of two apart, and then evict each other from the cache.
 * It writes to memory because SVE has no arrays of vectors. Where `to` is a local array, the compiler keeps
 * that in registers. */
#pragma once
#include "loops.h"

#include "lanes.h"

#define LINE_WORDS (LW_CACHE_LINE / sizeof(lw_word))

#if LW_ISA_IS(avx2) || LW_ISA_IS(avx512)
/* The words in 128 bits. */
#define SQUARE (16 / sizeof(lw_word))

/* Transposes each 128-bit part of SQUARE vectors. */
LW_INLINE void transpose_parts(vint *x)
{
#if LW_ISA_IS(avx512)
#define UNPACK(half, bits) _mm512_unpack##half##_epi##bits
#else
#define UNPACK(half, bits) _mm256_unpack##half##_epi##bits
#endif
#if LW_LANE_BITS == 32
    vint low01 = UNPACK(lo, 32)(x[0], x[1]), high01 = UNPACK(hi, 32)(x[0], x[1]);
    vint low23 = UNPACK(lo, 32)(x[2], x[3]), high23 = UNPACK(hi, 32)(x[2], x[3]);
    x[0] = UNPACK(lo, 64)(low01, low23);
    x[1] = UNPACK(hi, 64)(low01, low23);
    x[2] = UNPACK(lo, 64)(high01, high23);
    x[3] = UNPACK(hi, 64)(high01, high23);
#else
    vint low = UNPACK(lo, 64)(x[0], x[1]);
    x[1] = UNPACK(hi, 64)(x[0], x[1]);
    x[0] = low;
#endif
}

/* Part p of vector q is the q-th 16 bytes of the line at `row` + p * `pitch`. */
LW_INLINE void load_parts(const char *row, ptrdiff_t pitch, vint quarters[4])
{
#if LW_ISA_IS(avx512)
    LW_UNROLL
    for (size_t half = 0; half < 2; half++) {
#define HALF(p) _mm256_loadu_si256((const void *)(row + (p)*pitch + 32 * half))
        vint first = _mm512_inserti64x4(_mm512_castsi256_si512(HALF(0)), HALF(1), 1);
        vint second = _mm512_inserti64x4(_mm512_castsi256_si512(HALF(2)), HALF(3), 1);
        quarters[2 * half] = _mm512_shuffle_i64x2(first, second, 0x88);
        quarters[2 * half + 1] = _mm512_shuffle_i64x2(first, second, 0xdd);
    }
#else
    LW_UNROLL
    for (size_t q = 0; q < 4; q++)
        quarters[q] = _mm256_loadu2_m128i((const void *)(row + pitch + 16 * q), (const void *)(row + 16 * q));
#endif
}

LW_INLINE void vi_transpose(const char *from, ptrdiff_t pitch, char *to, ptrdiff_t to_pitch)
{
    vint rows[SQUARE][4];
    LW_UNROLL
    for (ptrdiff_t i = 0; i < (ptrdiff_t)SQUARE; i++) {
        /* Else the compiler keeps a pointer for every row, on the stack. */
        __asm__("" : "+r"(from));
        load_parts(from, (ptrdiff_t)SQUARE * pitch, rows[i]);
        from += pitch;
    }
    LW_UNROLL
    for (size_t q = 0; q < 4; q++) {
        vint x[SQUARE];
        LW_UNROLL
        for (size_t i = 0; i < SQUARE; i++)
            x[i] = rows[i][q];
        transpose_parts(x);
        LW_UNROLL
        for (size_t i = 0; i < SQUARE; i++)
            vi_store(to + (ptrdiff_t)(q * SQUARE + i) * to_pitch, x[i], V_LANES);
    }
}
#elif LW_ISA_IS(neon) || LW_ISA_IS(sve)
/* SVE uses NEON here: its own permutes depend on the vector's length, and its gathers are slower. */
#include <arm_neon.h>

LW_INLINE void transpose_square(const char *from, ptrdiff_t pitch, char *to, ptrdiff_t to_pitch)
{
#define ROW(i) vld1q_u8((const uint8_t *)from + (i)*pitch)
#define PUT_PAIR(j, a, b)                                                                             \
    vst1q_u8((uint8_t *)to + (j)*to_pitch, (uint8x16_t)vzip1q_u64((uint64x2_t)(a), (uint64x2_t)(b))); \
    vst1q_u8((uint8_t *)to + ((j) + 1) * to_pitch, (uint8x16_t)vzip2q_u64((uint64x2_t)(a), (uint64x2_t)(b)))
    uint32x4_t row0 = (uint32x4_t)ROW(0), row1 = (uint32x4_t)ROW(1);
#if LW_LANE_BITS == 32
    uint32x4_t row2 = (uint32x4_t)ROW(2), row3 = (uint32x4_t)ROW(3);
    PUT_PAIR(0, vzip1q_u32(row0, row1), vzip1q_u32(row2, row3));
    PUT_PAIR(2, vzip2q_u32(row0, row1), vzip2q_u32(row2, row3));
#else
    PUT_PAIR(0, row0, row1);
#endif
}

LW_INLINE void transpose_by_squares(size_t rows, const char *from, ptrdiff_t pitch, char *to,
                                    ptrdiff_t to_pitch)
{
    const ptrdiff_t square = 16 / sizeof(lw_word);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)rows; i += square) {
        LW_UNROLL
        for (ptrdiff_t q = 0; q < 4; q++)
            transpose_square(from + i * pitch + 16 * q, pitch,
                             to + q * square * to_pitch + i * (ptrdiff_t)sizeof(lw_word), to_pitch);
    }
}

LW_INLINE void vi_transpose(const char *from, ptrdiff_t pitch, char *to, ptrdiff_t to_pitch)
{
    transpose_by_squares(V_LANES, from, pitch, to, to_pitch);
}
#else
LW_INLINE void vi_transpose(const char *from, ptrdiff_t pitch, char *to, ptrdiff_t to_pitch)
{
    for (size_t j = 0; j < LINE_WORDS; j++)
        for (size_t i = 0; i < V_LANES; i++)
            memcpy(to + (ptrdiff_t)j * to_pitch + i * sizeof(lw_word),
                   from + (ptrdiff_t)i * pitch + j * sizeof(lw_word), sizeof(lw_word));
}
#endif

/* The same for V_LANES words of each row. */
LW_INLINE void vi_transpose_square(const char *from, ptrdiff_t pitch, char *to, ptrdiff_t to_pitch)
{
#if LW_ISA_IS(avx2)
    const ptrdiff_t square = SQUARE;
    LW_UNROLL
    for (ptrdiff_t half = 0; half < 2; half++) {
        vint x[SQUARE];
        LW_UNROLL
        for (ptrdiff_t i = 0; i < square; i++)
            x[i] = _mm256_loadu2_m128i((const void *)(from + (square + i) * pitch + 16 * half),
                                       (const void *)(from + i * pitch + 16 * half));
        transpose_parts(x);
        LW_UNROLL
        for (ptrdiff_t i = 0; i < square; i++)
            vi_store(to + (half * square + i) * to_pitch, x[i], V_LANES);
    }
#elif LW_ISA_IS(avx512)
    vi_transpose(from, pitch, to, to_pitch);
#elif LW_ISA_IS(neon) || LW_ISA_IS(sve)
    const ptrdiff_t word = sizeof(lw_word);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)V_LANES; i += 16 / word)
        for (ptrdiff_t j = 0; j < (ptrdiff_t)V_LANES; j += 16 / word)
            transpose_square(from + i * pitch + j * word, pitch, to + j * to_pitch + i * word, to_pitch);
#else
    (void)pitch, (void)to_pitch;
    memcpy(to, from, sizeof(lw_word));
#endif
}
