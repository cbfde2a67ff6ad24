/* Copies between a strided view of host memory and packed elements. */
#pragma once
#include <lanewise/lanewise.h>

typedef struct lw_host_view {
    char *data;
    size_t element_size;
    int rank;
    int64_t shape[LW_MAX_RANK], strides[LW_MAX_RANK]; /* in elements */
} lw_host_view;

/* Adds an axis inside the others, and merges it with the last where their strides allow. */
void lw_host_view_append(lw_host_view *view, int64_t extent, int64_t stride);

/* The `count` elements from row-major position `first`. No other byte of the view's memory is touched. */
void lw_pack(const lw_host_view *view, int64_t first, int64_t count, void *packed);
void lw_unpack(const lw_host_view *view, int64_t first, int64_t count, const void *packed);
