#include "opencl/cache.h"
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define NAME_PREFIX "lanewise-"
#define TEMPORARY_SUFFIX ".XXXXXX"
enum { KEY_DIGITS = 32, NAME_SIZE = sizeof NAME_PREFIX + KEY_DIGITS + sizeof TEMPORARY_SUFFIX };

typedef struct header {
    char format[8];
    lw_cache_key key;
    uint64_t size, checksum; /* of the binary */
} header;

static header header_for(lw_cache_key key, const unsigned char *binary, size_t size)
{
    return (header){.format = "lwclbin1", .key = key, .size = size, .checksum = XXH3_64bits(binary, size)};
}

lw_cache_key lw_cache_key_of(const char *const *texts, size_t count)
{
    XXH128_hash_t hashes[2] = {{0}};
    for (size_t i = 0; i < count; i++) {
        hashes[1] = XXH3_128bits(texts[i], strlen(texts[i]));
        hashes[0] = XXH3_128bits(hashes, sizeof hashes);
    }
    return (lw_cache_key){hashes[0].low64, hashes[0].high64};
}

const unsigned char *lw_cache_parse(const unsigned char *entry, size_t entry_size, lw_cache_key key,
                                    size_t *size)
{
    if (entry_size <= sizeof(header))
        return NULL;
    header expected = header_for(key, entry + sizeof(header), entry_size - sizeof(header));
    if (memcmp(entry, &expected, sizeof expected) != 0)
        return NULL;
    *size = entry_size - sizeof(header);
    return entry + sizeof(header);
}

/* Leaves room in `path` for an entry's name. */
static bool find_directory(char path[PATH_MAX])
{
    const char *chosen = secure_getenv("LANEWISE_CACHE_DIR");
    const char *base = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    int length = 0;
    if (chosen)
        length = strcmp(chosen, "off") == 0 ? 0 : snprintf(path, PATH_MAX, "%s", chosen);
    else if (base && base[0] == '/')
        length = snprintf(path, PATH_MAX, "%s/lanewise", base);
    else if (home && home[0] == '/')
        length = snprintf(path, PATH_MAX, "%s/.cache/lanewise", home);
    return length > 0 && length < PATH_MAX - NAME_SIZE - 1;
}

static bool make_directory(char path[PATH_MAX])
{
    if (!find_directory(path))
        return false;
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
    return access(path, W_OK | X_OK) == 0;
}

bool lw_cache_is_writable(void)
{
    char path[PATH_MAX];
    return make_directory(path);
}

static void append_name(char path[PATH_MAX], lw_cache_key key, const char *suffix)
{
    (void)snprintf(path + strlen(path), NAME_SIZE + 1, "/" NAME_PREFIX "%016" PRIx64 "%016" PRIx64 "%s",
                   key.high, key.low, suffix);
}

static bool is_private_file(const struct stat *facts)
{
    return S_ISREG(facts->st_mode) && facts->st_uid == geteuid() && !(facts->st_mode & (S_IWGRP | S_IWOTH));
}

static unsigned char *read_binary(int file, lw_cache_key key, size_t *size)
{
    struct stat facts;
    if (fstat(file, &facts) != 0 || !is_private_file(&facts) || facts.st_size == 0 ||
        facts.st_size > LW_CACHE_ENTRY_LIMIT)
        return NULL;
    unsigned char *entry = malloc((size_t)facts.st_size);
    const unsigned char *binary = NULL;
    if (entry && read(file, entry, (size_t)facts.st_size) == facts.st_size)
        binary = lw_cache_parse(entry, (size_t)facts.st_size, key, size);
    if (binary)
        return memmove(entry, binary, *size);
    free(entry);
    return NULL;
}

unsigned char *lw_cache_load(lw_cache_key key, size_t *size)
{
    char path[PATH_MAX];
    if (!find_directory(path))
        return NULL;
    append_name(path, key, "");
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK); /* a FIFO would block */
    if (file < 0)
        return NULL;
    unsigned char *binary = read_binary(file, key, size);
    if (binary)
        futimens(file, NULL);
    close(file);
    return binary;
}

/* An entry, or the temporary file of a writer that may have been killed. Nothing else is ever removed. */
static bool is_our_name(const char *name)
{
    size_t prefix = strlen(NAME_PREFIX);
    if (strncmp(name, NAME_PREFIX, prefix) != 0 || strspn(name + prefix, "0123456789abcdef") != KEY_DIGITS)
        return false;
    const char *suffix = name + prefix + KEY_DIGITS;
    return !suffix[0] || (suffix[0] == '.' && strlen(suffix) == strlen(TEMPORARY_SUFFIX));
}

/* The bytes of our files, and the name of the one that was used longest ago. */
static int64_t survey(DIR *directory, char oldest[NAME_SIZE])
{
    int64_t total = 0;
    time_t oldest_time = 0;
    rewinddir(directory);
    for (const struct dirent *file; (file = readdir(directory));) {
        struct stat facts;
        if (!is_our_name(file->d_name) ||
            fstatat(dirfd(directory), file->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0 ||
            !is_private_file(&facts))
            continue;
        if (total == 0 || facts.st_mtime < oldest_time) {
            oldest_time = facts.st_mtime;
            memcpy(oldest, file->d_name, strlen(file->d_name) + 1);
        }
        total += facts.st_size;
    }
    return total;
}

/* Entries are of like size, so a new one displaces only a few. */
static void make_room(const char *path, size_t size)
{
    DIR *directory = opendir(path);
    if (!directory)
        return;
    char oldest[NAME_SIZE];
    while (survey(directory, oldest) > LW_CACHE_LIMIT - (int64_t)size &&
           unlinkat(dirfd(directory), oldest, 0) == 0)
        continue;
    closedir(directory);
}

/* Writing past the limit raises SIGXFSZ. */
static bool within_file_size_limit(size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

void lw_cache_store(lw_cache_key key, const unsigned char *binary, size_t size)
{
    size_t entry_size = sizeof(header) + size;
    char path[PATH_MAX], temporary[PATH_MAX];
    if (entry_size > LW_CACHE_ENTRY_LIMIT || !within_file_size_limit(entry_size) || !make_directory(path))
        return;
    make_room(path, entry_size);
    memcpy(temporary, path, strlen(path) + 1);
    append_name(temporary, key, TEMPORARY_SUFFIX);
    append_name(path, key, "");
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return;
    /* No fsync: what a power cut leaves fails the checksum. */
    header head = header_for(key, binary, size);
    const struct iovec parts[] = {{&head, sizeof head}, {(void *)binary, size}};
    bool written = writev(file, parts, 2) == (ssize_t)entry_size;
    if (close(file) != 0 || !written || rename(temporary, path) != 0)
        unlink(temporary);
}
