/* A kernel cache of the test's own, as a checked fixture. */
#pragma once
#include <limits.h>

/* A new directory. LANEWISE_CACHE_DIR is `cache`, which is inside it and does not exist yet. */
extern char scratch[64], cache[128];

void make_scratch(void);
void remove_scratch(void);

/* The number of files in a directory. `path`, which may be null, receives that of one of them. */
int count_files(const char *directory, char path[PATH_MAX]);
