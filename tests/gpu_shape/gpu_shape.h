#pragma once
#include "gpu_shape/rules.h"
#include "support/suite.h"

/* Null after a visible skip. A driver that is there must pass the self-test. */
lw_device *open_test_driver_or_skip(void);

/* A line for each, which the caller frees. */
char *broken_rules(lw_device *device, const workload *w, const shape_limits *limits);

void add_planted_faults(TCase *test_case);
