#include "opencl/clc_reader.h"
#include <string.h>

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const lw_clc_file *find(const char *name, size_t length)
{
    for (const lw_clc_file *file = lw_clc_files; file->name; file++)
        if (strncmp(file->name, name, length) == 0 && !file->name[length])
            return file;
    return NULL;
}

static void include(lw_clc_reader *reader, const char *name, size_t length, bool is_certain);

/* `is_certain` says that no #if can hide this text from the compiler. */
static void copy_lines(lw_clc_reader *reader, const lw_clc_file *file, bool is_certain)
{
    static const char directive[] = "#include \"";
    int open_ifs = 0, number = 1;
    bool has_included = false, needs_position = true;
    for (const char *line = file->text; *line; number++) {
        size_t length = strcspn(line, "\n");
        if (needs_position)
            (void)fprintf(reader->out, "#line %d \"clc/%s\"\n", number, file->name);
        /* The compiler skips a #line in a branch that it does not take. */
        needs_position = has_included && starts_with(line, "#e");
        open_ifs += starts_with(line, "#if") - starts_with(line, "#endif");
        if (starts_with(line, directive)) {
            const char *name = line + strlen(directive);
            include(reader, name, strcspn(name, "\"\n"), is_certain && open_ifs == 0);
            has_included = needs_position = true;
        } else {
            (void)fwrite(line, 1, starts_with(line, "#pragma once") ? 0 : length, reader->out);
            (void)fputc('\n', reader->out);
        }
        line += length + (line[length] == '\n');
    }
}

static void include(lw_clc_reader *reader, const char *name, size_t length, bool is_certain)
{
    const lw_clc_file *file = find(name, length);
    if (!file) {
        (void)fprintf(reader->out, "#error \"clc/%.*s is not embedded\"\n", (int)length, name);
        return;
    }
    int index = (int)(file - lw_clc_files);
    if (reader->done[index])
        return;
    bool is_once = strstr(file->text, "#pragma once") != NULL;
    if (is_once)
        (void)fprintf(reader->out, "#ifndef LW_READ_%d_%d\n#define LW_READ_%d_%d\n", index, reader->instance,
                      index, reader->instance);
    reader->done[index] = true; /* ends a cycle */
    copy_lines(reader, file, is_certain);
    reader->done[index] = is_once && is_certain;
    if (is_once)
        (void)fputs("#endif\n", reader->out);
}

void lw_clc_read(lw_clc_reader *reader, const char *name) { include(reader, name, strlen(name), true); }
