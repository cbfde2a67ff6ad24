#include "save.h"
#include "npy.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Static for the signal handler. Both are null for a device or a pipe, which is written directly. */
static struct {
    char *volatile draft;
    char *target;
} files[MAX_WORDS];

static void remove_drafts(void)
{
    for (int i = 0; i < MAX_WORDS; i++)
        if (files[i].draft)
            unlink(files[i].draft);
}

static void on_signal(int number)
{
    remove_drafts();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void clean_up_on_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (signal(endings[i], on_signal) == SIG_IGN)
            (void)signal(endings[i], SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN); /* the write fails instead, with a reason */
}

/* A draft beside the file that `path` leads to, with that file's permissions. */
static FILE *open_output(const char *path, int index)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fopen(path, "wb");
    if (exists && access(path, W_OK) != 0)
        return NULL;
    char *target = files[index].target = exists ? realpath(path, NULL) : strdup(path), *draft;
    const char *slash = target ? strrchr(target, '/') : NULL;
    if (!target ||
        asprintf(&draft, "%.*s.lanewise-XXXXXX", slash ? (int)(slash + 1 - target) : 0, target) < 0)
        return NULL;
    files[index].draft = draft;
    mode_t mask = umask(0);
    umask(mask);
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, exists ? old.st_mode & 0777 : 0666 & ~mask);
    return fdopen(descriptor, "wb");
}

static exit_status write_output(const char *path, const lw_array *array, int index)
{
    FILE *file = open_output(path, index);
    bool written = file && npy_write(file, array) && fflush(file) == 0 &&
                   (!files[index].draft || fsync(fileno(file)) == 0);
    int cause = errno;
    if (file && fclose(file) != 0 && written)
        return fail_with(FAILURE, "cannot write %s: %s", path, strerror(errno));
    return written ? SUCCESS : fail_with(FAILURE, "cannot write %s: %s", path, strerror(cause));
}

static exit_status write_then_rename(const char *const *paths, const lw_array *arrays, int count)
{
    for (int i = 0; i < count; i++)
        if (paths[i])
            TRY(write_output(paths[i], &arrays[i], i));
    for (int i = 0; i < count; i++)
        if (files[i].draft && rename(files[i].draft, files[i].target) != 0)
            return fail_with(FAILURE, "cannot write %s: %s", paths[i], strerror(errno));
    return SUCCESS;
}

exit_status save_arrays(const char *const *paths, const lw_array *arrays, int count)
{
    clean_up_on_signals();
    exit_status status = write_then_rename(paths, arrays, count);
    if (status != SUCCESS)
        remove_drafts();
    for (int i = 0; i < count; i++) {
        char *draft = files[i].draft;
        files[i].draft = NULL;
        free(draft);
        free(files[i].target);
        files[i].target = NULL;
    }
    return status;
}
