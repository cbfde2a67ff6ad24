/* The comparison of lanewise check, and also at every short length and start. */
#pragma once
#include "batch.h"

#define EVERY_TYPE ((lw_device_info){.driver = "", .types = UINT32_MAX})

void assert_same_bits(const batch *b, lw_device *reference, lw_device *device);
