/* The tree's lanes are four quarters, with one accumulator each. A quarter is taken SPAN lanes at a time. */
#pragma once
#include "lanes.h"
#include "tree.h"

#define QUARTER ((size_t)LW_TREE_LANES / 4)
#define SPAN (V_LANES < QUARTER ? V_LANES : QUARTER)
