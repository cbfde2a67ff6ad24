/* Copies between a strided view of host memory and packed elements. */
#pragma once
#include "opencl/staging/host_view.h"

/* The `count` elements from row-major position `first`. No other byte of the view's memory is touched. */
void lw_pack(const lw_host_view *view, int64_t first, int64_t count, void *packed);
void lw_unpack(const lw_host_view *view, int64_t first, int64_t count, const void *packed);
