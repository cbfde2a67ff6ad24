/* The files of clc/, as embedded by clc_embed.cmake. */
#pragma once

enum { LW_CLC_FILE_LIMIT = 512 };

typedef struct lw_clc_file {
    const char *name; /* within clc/; null after the last file */
    const char *text;
} lw_clc_file;

extern const lw_clc_file lw_clc_files[];
