/* The lane vocabulary of the instruction set being compiled, and the one way to walk an array with it. */
#pragma once
#include LW_LANES_HEADER

/* Runs STEP(position, count, ...) over n elements. Only the last step has fewer than V_LANES, and the
 * compiler sees that, so the others lose their masks. */
#define LW_EACH_VECTOR(n, STEP, ...)                \
    do {                                            \
        size_t at = 0, whole = (n) - (n) % V_LANES; \
        for (; at < whole; at += V_LANES)           \
            STEP(at, V_LANES, __VA_ARGS__);         \
        if (at < (n))                               \
            STEP(at, (n) % V_LANES, __VA_ARGS__);   \
    } while (0)

/* The same, four vectors at a turn, for a step so short that counting would be much of its cost. */
#define LW_EACH_VECTOR_UNROLLED(n, STEP, ...)                  \
    do {                                                       \
        size_t at = 0, whole = (n) - (n) % V_LANES;            \
        for (; at + 4 * V_LANES <= whole; at += 4 * V_LANES) { \
            STEP(at, V_LANES, __VA_ARGS__);                    \
            STEP(at + V_LANES, V_LANES, __VA_ARGS__);          \
            STEP(at + 2 * V_LANES, V_LANES, __VA_ARGS__);      \
            STEP(at + 3 * V_LANES, V_LANES, __VA_ARGS__);      \
        }                                                      \
        for (; at < whole; at += V_LANES)                      \
            STEP(at, V_LANES, __VA_ARGS__);                    \
        if (at < (n))                                          \
            STEP(at, (n) % V_LANES, __VA_ARGS__);              \
    } while (0)
