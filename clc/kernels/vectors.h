/* Vectors of every size, to and from memory and each other. It needs lw_offset, and an lw_cursor whose lanes
 * from `first` to `end` exist, after `skipped` strides. */
#pragma once
#include "kernels/moves.h"

#define LW_ELEMENT uchar
#define LW_ELEMENT_PAIR ushort
#include "kernels/access.h"
#define LW_ELEMENT ushort
#define LW_ELEMENT_PAIR uint
#include "kernels/access.h"
#define LW_ELEMENT uint
#include "kernels/access.h"
#if LW_HAS_I64
#define LW_ELEMENT ulong
#include "kernels/access.h"
#endif
