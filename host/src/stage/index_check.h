/* The outcome of a stage that checks indices against an axis.
 *
 * It finds their largest as unsigned numbers of their size. Signed ones first have the extent added, so those
 * that are too far below zero wrap, and become large too. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* No i32 is further below zero. */
#define LW_LARGEST_I32_SHIFT ((int64_t)1 << 31)

typedef struct lw_index_check {
    uint64_t worst;
    int64_t extent;
    bool is_signed, is_narrow;
    /* For the message. */
    int line, column;
    const char *subject; /* which is static */
} lw_index_check;

static inline uint64_t lw_index_shift(const lw_index_check *check)
{
    bool is_capped = check->is_narrow && check->extent > LW_LARGEST_I32_SHIFT;
    return check->is_signed ? (uint64_t)(is_capped ? LW_LARGEST_I32_SHIFT : check->extent) : 0;
}

static inline bool lw_indices_fit(const lw_index_check *check)
{
    return check->worst < lw_index_shift(check) + (uint64_t)check->extent;
}
