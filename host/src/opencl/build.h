/* Source text becomes a built program, once: programs are kept in memory, and their binaries on disk. */
#pragma once
#include "opencl/device.h"
#include "opencl/library_source.h"

/* The compiler options for the device's limits and tuning. */
void lw_cl_build_options(const lw_cl_device *device, char options[LW_LIBRARY_OPTIONS_SIZE]);

/* Builds the whole text of a program with those options. The caller releases *program, and gives each thread
 * its own cl_kernel. A failure quotes the build log. */
lw_status lw_cl_build(lw_cl_device *device, const char *source, cl_program *program);

/* The programs that a device keeps. Null if memory ran out. */
struct lw_cl_programs *lw_cl_programs_create(void);

/* This may still have to store their binaries. */
void lw_cl_programs_destroy(lw_cl_device *device);
