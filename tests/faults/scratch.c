#include "scratch.h"
#include "support/suite.h"
#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

char scratch[64], cache[128];

void make_scratch(void)
{
    (void)snprintf(scratch, sizeof scratch, P_tmpdir "/lanewise-test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(scratch));
    (void)snprintf(cache, sizeof cache, "%s/new/cache", scratch);
    setenv("LANEWISE_CACHE_DIR", cache, 1);
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

void remove_scratch(void) { ck_assert_int_eq(nftw(scratch, remove_one, 8, FTW_DEPTH | FTW_PHYS), 0); }

int count_files(const char *directory, char path[PATH_MAX])
{
    DIR *listing = opendir(directory);
    if (!listing)
        return 0;
    int count = 0;
    for (const struct dirent *file; (file = readdir(listing));) {
        if (file->d_name[0] == '.')
            continue;
        count++;
        if (path)
            (void)snprintf(path, PATH_MAX, "%s/%s", directory, file->d_name);
    }
    closedir(listing);
    return count;
}
