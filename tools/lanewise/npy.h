/* NumPy's .npy files, versions 1 to 3. bf16 is the two-byte void type, V2. */
#pragma once
#include "command.h"
#include <stdio.h>

/* Reads an array into memory from `cpu`, in this machine's byte order; `path` is for messages. */
exit_status npy_read(FILE *file, const char *path, lw_device *cpu, lw_array *array);

/* Writes a row-major host array, with the bytes that numpy.save would. False, with errno set, on failure. */
bool npy_write(FILE *file, const lw_array *array);
