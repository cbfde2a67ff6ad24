/* The comparison of lanewise check, and also at every short length and start. */
#pragma once
#include "batch.h"

#define EVERY_TYPE ((lw_device_info){.driver = "", .types = (2U << LW_F64) - (1U << LW_BOOL)})

void assert_same_bits(const batch *b, lw_device *reference, lw_device *device);
