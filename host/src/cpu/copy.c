#include "cpu/copy.h"
#include <stdbool.h>
#include <string.h>

/* `size` is a constant wherever these are used. */
#define SIZED static inline __attribute__((always_inline))

/* Narrow elements and thin rectangles are transposed with the 128-bit shuffles that every target has. */
enum { VECTOR_BYTES = 16 };
typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t shorts __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t words __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t longs __attribute__((vector_size(VECTOR_BYTES)));

#define ZIP_1(T, i) ((T)a)[i], ((T)b)[i]
#define ZIP_2(T, i) ZIP_1(T, i), ZIP_1(T, (i) + 1)
#define ZIP_4(T, i) ZIP_2(T, i), ZIP_2(T, (i) + 2)
#define ZIP_8(T, i) ZIP_4(T, i), ZIP_4(T, (i) + 4)

/* Interleaves the elements of the low halves of a and b, or of the high ones. */
SIZED bytes zip(size_t size, int high, bytes a, bytes b)
{
    switch (size) {
    case 1:
        return (bytes){ZIP_8(bytes, 8 * high)};
    case 2:
        return (bytes)(shorts){ZIP_4(shorts, 4 * high)};
    case 4:
        return (bytes)(words){ZIP_2(words, 2 * high)};
    default:
        return (bytes)(longs){ZIP_1(longs, high)};
    }
}

/* Zipping row i with row i + side/2 rotates the bits of an element's index by one, so log2(side) rounds
 * exchange its row and column. */
SIZED void transpose_square(size_t size, const char *from, ptrdiff_t from_pitch, char *to, ptrdiff_t to_pitch)
{
    const int side = VECTOR_BYTES / (int)size;
    bytes rows[VECTOR_BYTES], zipped[VECTOR_BYTES];
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        memcpy(&rows[i], from + i * from_pitch, VECTOR_BYTES);
#pragma GCC unroll 4
    for (int round = 1; round < side; round *= 2) {
#pragma GCC unroll 8
        for (int i = 0; i < side; i += 2) {
            zipped[i] = zip(size, 0, rows[i / 2], rows[(i + side) / 2]);
            zipped[i + 1] = zip(size, 1, rows[i / 2], rows[(i + side) / 2]);
        }
#pragma GCC unroll 16
        for (int i = 0; i < side; i++)
            rows[i] = zipped[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        memcpy(to + i * to_pitch, &rows[i], VECTOR_BYTES);
}

SIZED lw_grid flipped(lw_grid grid) { return (lw_grid){grid.first, grid.column_stride, grid.row_stride}; }

SIZED lw_grid moved(lw_grid grid, ptrdiff_t row, ptrdiff_t column)
{
    grid.first += row * grid.row_stride + column * grid.column_stride;
    return grid;
}

SIZED void copy_rows_by_element(size_t size, ptrdiff_t rows, ptrdiff_t columns, lw_grid from, lw_grid to)
{
    for (ptrdiff_t i = 0; i < rows; i++) {
#pragma GCC unroll 4
        for (ptrdiff_t j = 0; j < columns; j++)
            memcpy(moved(to, i, j).first, moved(from, i, j).first, size);
    }
}

SIZED void copy_by_element(size_t size, ptrdiff_t rows, ptrdiff_t columns, lw_grid from, lw_grid to)
{
    if (columns < rows && columns < 8)
        copy_rows_by_element(size, columns, rows, flipped(from), flipped(to));
    else
        copy_rows_by_element(size, rows, columns, from, to);
}

/* As for one part of complex numbers. Nothing is read past a row's last element. */
SIZED void pack_every_second(const lw_word_loops *loops, size_t size, ptrdiff_t rows, ptrdiff_t columns,
                             lw_grid from, lw_grid to)
{
    for (ptrdiff_t i = 0; i < rows; i++) {
        loops->unzip((size_t)columns - 1, moved(from, i, 0).first, moved(to, i, 0).first, NULL);
        memcpy(moved(to, i, columns - 1).first, moved(from, i, columns - 1).first, size);
    }
}

/* The rows of `from` are contiguous, and the columns of `to`. */
SIZED void transpose(size_t size, ptrdiff_t rows, ptrdiff_t columns, lw_grid from, lw_grid to)
{
    const ptrdiff_t side = VECTOR_BYTES / (ptrdiff_t)size;
    /* The last square of a ragged side overlaps the one before. */
    for (ptrdiff_t row = 0; row < rows; row += side)
        for (ptrdiff_t column = 0; column < columns; column += side) {
            ptrdiff_t i = row + side < rows ? row : rows - side;
            ptrdiff_t j = column + side < columns ? column : columns - side;
            transpose_square(size, moved(from, i, j).first, from.row_stride, moved(to, i, j).first,
                             to.column_stride);
        }
}

/* The same in squares of whole cache lines. Those to come are fetched meanwhile, as memory gives only short
 * runs. */
static void transpose_lines(const lw_word_loops *loops, ptrdiff_t side, ptrdiff_t rows, ptrdiff_t columns,
                            lw_grid from, lw_grid to)
{
    for (ptrdiff_t row = 0; row < rows; row += side)
        for (ptrdiff_t column = 0; column < columns; column += side) {
            ptrdiff_t i = row + side < rows ? row : rows - side;
            ptrdiff_t j = column + side < columns ? column : columns - side;
            for (ptrdiff_t next = i + side; next < i + 2 * side && next < rows; next++)
                __builtin_prefetch(moved(from, next, j).first, 0, 2);
            loops->transpose(moved(from, i, j).first, from.row_stride, moved(to, i, j).first,
                             to.column_stride);
        }
}

SIZED void copy_scattered(const lw_loops *loops, size_t size, ptrdiff_t rows, ptrdiff_t columns, lw_grid from,
                          lw_grid to)
{
    const ptrdiff_t unit = (ptrdiff_t)size, side = VECTOR_BYTES / unit;
    if (from.row_stride == unit && to.column_stride == unit) {
        ptrdiff_t count = rows;
        rows = columns, columns = count;
        from = flipped(from), to = flipped(to);
    }
    bool transposes = from.column_stride == unit && to.row_stride == unit;
    ptrdiff_t shorter = rows < columns ? rows : columns;
    if (transposes && size >= 4 && shorter >= LW_CACHE_LINE / unit)
        transpose_lines(loops->word[lw_size_index(size)], LW_CACHE_LINE / unit, rows, columns, from, to);
    else if (transposes && shorter >= side)
        transpose(size, rows, columns, from, to);
    else if (size >= 4 && from.column_stride == 2 * unit && to.column_stride == unit && columns > 2 * side)
        pack_every_second(loops->word[lw_size_index(size)], size, rows, columns, from, to);
    else
        copy_by_element(size, rows, columns, from, to);
}

void lw_copy_grid(const lw_loops *loops, size_t size, ptrdiff_t rows, ptrdiff_t columns, const lw_grid *from,
                  const lw_grid *to)
{
    const ptrdiff_t unit = (ptrdiff_t)size;
    bool to_rows = to->column_stride == unit,
         to_packed = to_rows && (rows == 1 || to->row_stride == columns * unit);
    if (to_rows && from->column_stride == unit && columns >= 8) {
        for (ptrdiff_t i = 0; i < rows; i++)
            memcpy(moved(*to, i, 0).first, moved(*from, i, 0).first, (size_t)columns * size);
    } else if (to_packed && from->column_stride == 0 && (size >= 4 || columns >= VECTOR_BYTES)) {
        loops->word[lw_size_index(size)]->spread((size_t)rows, (size_t)columns, from->first,
                                                 from->row_stride / unit, to->first);
    } else if (size == 1) {
        copy_scattered(loops, 1, rows, columns, *from, *to);
    } else if (size == 2) {
        copy_scattered(loops, 2, rows, columns, *from, *to);
    } else if (size == 4) {
        copy_scattered(loops, 4, rows, columns, *from, *to);
    } else {
        copy_scattered(loops, 8, rows, columns, *from, *to);
    }
}

/* Each column of `pairs` is contiguous. A square of words has half as many rows of pairs. */
static void transpose_pairs(const lw_word_loops *loops, ptrdiff_t side, ptrdiff_t rows, ptrdiff_t columns,
                            lw_grid pairs, lw_grid parts, ptrdiff_t to_second, bool joins)
{
    _Alignas(LW_CACHE_LINE) char square[LW_CACHE_LINE / 4][LW_CACHE_LINE];
    for (ptrdiff_t column = 0; column < columns; column += side)
        for (ptrdiff_t row = 0; row < rows; row += side / 2) {
            ptrdiff_t i = row + side / 2 < rows ? row : rows - side / 2;
            ptrdiff_t j = column + side < columns ? column : columns - side;
            if (!joins)
                loops->transpose(moved(pairs, i, j).first, pairs.column_stride, square[0], LW_CACHE_LINE);
            for (ptrdiff_t k = 0; k < side; k++) {
                char *part = moved(parts, i + k / 2, j).first + k % 2 * to_second;
                memcpy(joins ? square[k] : part, joins ? part : square[k], LW_CACHE_LINE);
            }
            if (joins)
                loops->transpose(square[0], LW_CACHE_LINE, moved(pairs, i, j).first, pairs.column_stride);
        }
}

void lw_copy_pairs(const lw_loops *loops, size_t size, ptrdiff_t rows, ptrdiff_t columns, lw_grid pairs,
                   lw_grid parts, ptrdiff_t to_second, bool joins)
{
    const lw_word_loops *word = loops->word[lw_size_index(size)];
    const ptrdiff_t unit = (ptrdiff_t)size, side = LW_CACHE_LINE / unit;
    if (pairs.column_stride == 2 * unit && columns >= side) {
        for (ptrdiff_t i = 0; i < rows; i++) {
            char *first = moved(parts, i, 0).first;
            if (joins)
                word->zip((size_t)columns, first, first + to_second, moved(pairs, i, 0).first);
            else
                word->unzip((size_t)columns, moved(pairs, i, 0).first, first, first + to_second);
        }
    } else if (pairs.row_stride == 2 * unit && columns >= side && 2 * rows >= side) {
        transpose_pairs(word, side, rows, columns, pairs, parts, to_second, joins);
    } else {
        for (int part = 0; part < 2; part++) {
            lw_grid apart = {pairs.first + part * unit, pairs.row_stride, pairs.column_stride};
            lw_grid packed = {parts.first + part * to_second, parts.row_stride, unit};
            lw_copy_grid(loops, size, rows, columns, joins ? &packed : &apart, joins ? &apart : &packed);
        }
    }
}
