/* The kernel cache gives back exactly what was stored, and refuses any entry that was changed. */
#include "opencl/cache.h"
#include "fuzz.h"
#include <glob.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST = 1 << 16 };
static const lw_cache_key key = {1, 2};
static const unsigned char binary[] = "the bytes of a compiled kernel";

/* Stores one entry in LANEWISE_CACHE_DIR, and reads its file. */
static size_t read_sound_entry(unsigned char *entry)
{
    char *pattern;
    glob_t found;
    lw_cache_store(key, binary, sizeof binary);
    require(asprintf(&pattern, "%s/*", getenv("LANEWISE_CACHE_DIR")) > 0 &&
            glob(pattern, 0, NULL, &found) == 0);
    FILE *file = fopen(found.gl_pathv[0], "rb");
    require(file);
    size_t size = fread(entry, 1, LARGEST, file);
    require(fclose(file) == 0);
    globfree(&found);
    free(pattern);
    return size;
}

/* The input is laid over a sound entry with exclusive or, since no fuzzer guesses a checksum. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static unsigned char sound[LARGEST];
    static size_t sound_size;
    sound_size = sound_size ? sound_size : read_sound_entry(sound);
    if (size == 0 || size > LARGEST)
        return 0;
    unsigned char *entry = malloc(size);
    for (size_t i = 0; i < size; i++)
        entry[i] = sound[i] ^ data[i];
    size_t found_size = 0;
    const unsigned char *found = lw_cache_parse(entry, size, key, &found_size);
    bool is_sound = size == sound_size && memcmp(entry, sound, size) == 0;
    require(is_sound ? found && found_size == sizeof binary && memcmp(found, binary, sizeof binary) == 0
                     : !found);
    free(entry);
    return 0;
}
