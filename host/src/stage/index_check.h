/* The outcome of a stage that checks indices against an axis. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct lw_index_check {
    uint64_t worst; /* the largest index; if they are signed, numbered as 0, -1, 1, -2 ... */
    int64_t extent;
    bool is_signed;
    /* For the message. */
    int line, column;
    const char *subject; /* which is static */
} lw_index_check;

static inline bool lw_indices_fit(const lw_index_check *check)
{
    return check->worst >> check->is_signed < (uint64_t)check->extent;
}
