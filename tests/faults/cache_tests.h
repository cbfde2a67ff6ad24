#pragma once
#include "scratch.h"
#include "support/devices.h"

/* What happens halfway through writing an entry. */
typedef enum mishap { NO_MISHAP, DISK_FILLS, PROCESS_IS_KILLED } mishap;
extern mishap while_writing;

void add_tests_with_a_driver(TCase *tests);
