/* The CPU's runner of LW_STAGE_TRANSFORM. */
#pragma once
#include "stage/backend.h"

extern const lw_stage_runner lw_cpu_transforms;
