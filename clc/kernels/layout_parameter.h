/* How a kernel takes its lw_layout, which is defined before this: as an argument, or in a buffer if it is too
 * large for one. */
#pragma once

#if LW_LAYOUT_IN_BUFFER
typedef const __global lw_layout *lw_layout_ref;
#define LW_LAYOUT_PARAMETER const __global lw_layout *restrict given
#define LW_LAYOUT given
#else
typedef const __private lw_layout *lw_layout_ref;
#define LW_LAYOUT_PARAMETER const lw_layout given
#define LW_LAYOUT (&given)
#endif
