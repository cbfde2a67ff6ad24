/* An integer rounds to itself. */
#pragma once
#include "math/arithmetic_int.h"

#define lw_round_int lw_positive_int
#define lw_round_uint lw_positive_int
#define lw_floor_int lw_positive_int
#define lw_floor_uint lw_positive_int
#define lw_ceil_int lw_positive_int
#define lw_ceil_uint lw_positive_int
#define lw_trunc_int lw_positive_int
#define lw_trunc_uint lw_positive_int
