/* Copies embedded files of clc/ to a stream, resolving their includes. #line keeps their names and line
 * numbers in build logs. */
#pragma once
#include "clc_files.h"
#include <stdbool.h>
#include <stdio.h>

/* One instance. `#pragma once` means once in it. */
typedef struct lw_clc_reader {
    FILE *out;
    int instance;
    bool done[LW_CLC_FILE_LIMIT];
} lw_clc_reader;

/* An unknown name becomes an #error. */
void lw_clc_read(lw_clc_reader *reader, const char *name);
