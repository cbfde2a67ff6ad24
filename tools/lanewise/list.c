#include "list.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool is_list(const char *text)
{
    return (strchr(text, ',') || text[0] == '[') && !strstr(text, ".npy") && access(text, F_OK) != 0;
}

typedef struct list {
    const char *first, *last; /* within the brackets */
    int64_t count;
    const char *wrong; /* the item that ended the reading, or null */
} list;

static const char blanks[] = " \t\r\n";

static list open_list(const char *text)
{
    size_t length = strlen(text);
    while (length > 1 && strchr(blanks, text[length - 1]))
        length--;
    bool bracketed = text[0] == '[' && text[length - 1] == ']';
    return (list){.first = text + bracketed, .last = text + length - bracketed};
}

static bool is_imaginary_unit(char c) { return c == 'j' || c == 'J'; }

/* One of 1, 2j and 1+2j. */
static const char *read_complex(const char *item, double parts[2])
{
    char *end, *second;
    parts[0] = strtod(item, &end);
    parts[1] = 0;
    if (end != item && is_imaginary_unit(*end)) {
        parts[1] = parts[0];
        parts[0] = 0;
        return end + 1;
    }
    if (end == item || (*end != '+' && *end != '-'))
        return end;
    parts[1] = strtod(end, &second);
    return second != end && is_imaginary_unit(*second) ? second + 1 : item;
}

/* Returns where the item ends, or its start if it is not of that type. */
static const char *read_item(const char *item, lw_type type, void *items, int64_t index)
{
    if (type == LW_C128)
        return read_complex(item, (double *)items + 2 * index);
    if (type == LW_C64) {
        double parts[2];
        item = read_complex(item, parts);
        lw_cast_f64_f32(2, parts, (float *)items + 2 * index);
        return item;
    }
    char *end;
    errno = 0;
    if (type == LW_F32)
        ((float *)items)[index] = (float)strtod(item, &end);
    else if (type == LW_F64)
        ((double *)items)[index] = strtod(item, &end);
    else if (type == LW_I64)
        ((int64_t *)items)[index] = strtoll(item, &end, 10);
    else
        ((uint64_t *)items)[index] = strtoull(item, &end, 10);
    bool is_out_of_range =
        type < LW_F16 && (errno == ERANGE || (type == LW_U64 && item[strspn(item, blanks)] == '-'));
    return is_out_of_range ? item : end;
}

static bool read_items(list *l, lw_type type, void *items)
{
    l->count = 0;
    l->wrong = NULL;
    for (const char *at = l->first, *end; !l->wrong && at + strspn(at, blanks) < l->last;
         at = end + (*end == ',')) {
        end = read_item(at, type, items, l->count++);
        bool is_missing = end == at;
        end += strspn(end, blanks);
        if (is_missing || (end < l->last && *end != ','))
            l->wrong = at;
    }
    return !l->wrong;
}

static bool has_inexact_integer(const uint64_t *items, int64_t count, lw_type type)
{
    bool found = false;
    for (int64_t i = 0; i < count; i++) {
        uint64_t magnitude = type == LW_I64 && items[i] > INT64_MAX ? -items[i] : items[i];
        found |= magnitude != 0 && magnitude >> __builtin_ctzll(magnitude) >> 53 != 0;
    }
    return found;
}

exit_status read_list(lw_device *cpu, const lw_device *device, const char *name, const char *text,
                      lw_array *array)
{
    lw_device_info info = {.size = sizeof info};
    TRY(report(lw_device_describe(device, &info)));
    TRY(report(lw_array_alloc(cpu, LW_I64, 1, &(int64_t){2 * (int64_t)strlen(text)}, array)));
    list l = open_list(text);
    if (!read_items(&l, LW_I64, array->data))
        read_items(&l, array->type = LW_U64, array->data);
    if (l.wrong || !has_inexact_integer(array->data, l.count, array->type)) {
        bool has_f64 = info.types >> LW_F64 & 1;
        array->type = strpbrk(text, "jJ") ? (has_f64 ? LW_C128 : LW_C64) : has_f64 ? LW_F64 : LW_F32;
        array->flags = LW_ARRAY_UNTYPED;
        if (!read_items(&l, array->type, array->data))
            return fail_with(WRONG_USAGE, "%s: item %lld of the list, '%.*s', is not a number", name,
                             (long long)l.count, (int)strcspn(l.wrong, ","), l.wrong);
    }
    array->shape[0] = l.count;
    return SUCCESS;
}
