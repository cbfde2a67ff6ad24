/* The comparison of lanewise check, and also at every short length and start. */
#pragma once
#include "batch.h"

void assert_same_bits(const batch *b, lw_device *reference, lw_device *device);
