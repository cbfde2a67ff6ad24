/* A string that is written as a stream. Unlike glibc's open_memstream, which silently drops what it cannot
 * allocate room for, this gives the whole text or an error. */
#pragma once
#include <lanewise/lanewise.h>
#include <stdio.h>

/* It must not move while it is open. */
typedef struct lw_text {
    FILE *out;
    char *bytes;
    size_t size, capacity;
} lw_text;

lw_status lw_text_open(lw_text *text);

/* On success text->bytes ends in a zero, and the caller frees it. On failure it is null. */
lw_status lw_text_close(lw_text *text);
