/* The yardstick for large arrays: plain loops that only move memory, each thread taking an equal part. */
#pragma once
#include "cpu/threads.h"
#include <stdint.h>

/* Reads n words of a, and of b unless it is null, and writes as many to y unless that is null. */
typedef struct streaming {
    lw_threads *pool;
    size_t threads, n;
    const uint32_t *a, *b;
    uint32_t *y;
} streaming;

void run_streaming(void *context);

/* The same, with stores that bypass the cache on x86-64. It needs y, and arrays in whole 16 bytes. */
void run_past_cache(void *context);
