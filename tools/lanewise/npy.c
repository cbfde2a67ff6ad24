#include "npy.h"
#include "print.h"
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAGIC_SIZE = 6, MAX_HEADER = 65535, HEADER_ALIGNMENT = 64, GROWTH_DIGITS = 21 };
static const char magic[] = "\x93NUMPY";
static const char native_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

static const char *const type_codes[] = {
    [LW_BOOL] = "b1", [LW_I8] = "i1",  [LW_I16] = "i2", [LW_I32] = "i4", [LW_I64] = "i8",
    [LW_U8] = "u1",   [LW_U16] = "u2", [LW_U32] = "u4", [LW_U64] = "u8", [LW_F16] = "f2",
    [LW_BF16] = "V2", [LW_F32] = "f4", [LW_F64] = "f8", [LW_C64] = "c8", [LW_C128] = "c16"};

typedef struct header {
    lw_type type;
    bool swapped, fortran_order;
    int rank;
    int64_t shape[LW_MAX_RANK];
} header;

static exit_status read_exactly(FILE *file, const char *path, const char *part, void *bytes, size_t size)
{
    size_t got = fread(bytes, 1, size, file);
    if (ferror(file))
        return fail_with(FAILURE, "%s: cannot read it: %s", path, strerror(errno));
    return got == size
               ? SUCCESS
               : fail_with(FAILURE, "%s is cut off: its %s has %zu of %zu bytes", path, part, got, size);
}

static exit_status read_header_text(FILE *file, const char *path, char *text)
{
    unsigned char start[MAGIC_SIZE + 2] = {0}, length[4] = {0};
    size_t got = fread(start, 1, MAGIC_SIZE, file);
    if (got == 0 && !ferror(file))
        return fail_with(FAILURE, "%s is empty, and so not a .npy file", path);
    if (memcmp(start, magic, got) != 0)
        return fail_with(FAILURE, "%s is not a .npy file%s; save the array with numpy.save", path,
                         memcmp(start, "PK", 2) == 0 ? " but a zip archive, such as .npz" : "");
    TRY(read_exactly(file, path, "header", start + got, sizeof start - got));
    int version = start[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return fail_with(FAILURE, "%s has .npy version %d.%d, and only 1 to 3 are known", path, version,
                         start[MAGIC_SIZE + 1]);
    TRY(read_exactly(file, path, "header", length, version == 1 ? 2 : 4));
    size_t size = length[0] | (size_t)length[1] << 8 | (size_t)length[2] << 16 | (size_t)length[3] << 24;
    if (size > MAX_HEADER)
        return fail_with(FAILURE, "%s has a header of %zu bytes, above the limit of %d", path, size,
                         MAX_HEADER);
    text[size] = '\0';
    return read_exactly(file, path, "header", text, size);
}

static const char *skip_space(const char *text) { return text + strspn(text, " \t\r\n"); }

/* The header is a Python dict with three keys. This is the text of one's value, or "". */
static const char *value_of(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    if (!found || !found[strlen(key)])
        return "";
    const char *colon = skip_space(found + strlen(key) + 1);
    return *colon == ':' ? skip_space(colon + 1) : "";
}

static exit_status refuse_type(const char *path, const char *code)
{
    long bits = 8 * (strtol(code + 1, NULL, 10) % 1024);
    if (code[0] == 'c' || code[0] == 'f')
        return fail_with(FAILURE, "%s has type %s%ld (%s), which lanewise does not support", path,
                         code[0] == 'c' ? "complex" : "float", bits, code);
    static const char *const names[128] = {['O'] = "object",     ['U'] = "str",         ['S'] = "bytes",
                                           ['M'] = "datetime64", ['m'] = "timedelta64", ['V'] = "void"};
    const char *name = code[0] > 0 ? names[(int)code[0]] : NULL;
    return fail_with(FAILURE, "%s has type %s (%s), which lanewise does not support", path,
                     name ? name : "unknown", code);
}

static exit_status parse_type(const char *text, const char *path, header *parsed)
{
    if (*text == '[')
        return fail_with(FAILURE, "%s has a structured type, which lanewise does not support; save one field",
                         path);
    char descr[16];
    if (sscanf(text, "%*1['\"]%15[!#-&(-~]", descr) != 1)
        return fail_with(FAILURE, "%s has a damaged header: no valid 'descr'", path);
    const char *code = descr + (strchr("<>|=", descr[0]) && descr[1]);
    parsed->swapped = descr[0] == (native_order == '<' ? '>' : '<');
    for (parsed->type = LW_BOOL; parsed->type <= LW_C128; parsed->type++)
        if (strcmp(code, type_codes[parsed->type]) == 0)
            return SUCCESS;
    return refuse_type(path, code);
}

static exit_status parse_shape(const char *text, const char *path, header *parsed)
{
    bool opened = *text == '(';
    for (text = skip_space(text + opened); opened && *text >= '0' && *text <= '9';) {
        if (parsed->rank == LW_MAX_RANK)
            return fail_with(FAILURE, "%s has more axes than the limit of %d", path, LW_MAX_RANK);
        char *end;
        errno = 0;
        parsed->shape[parsed->rank++] = strtoll(text, &end, 10);
        if (errno == ERANGE)
            return fail_with(FAILURE, "%s has a shape that overflows 64 bits", path);
        text = skip_space(end + (*end == 'L')); /* Python 2 wrote 3L */
        if (*text != ',')
            break;
        text = skip_space(text + 1);
    }
    return opened && *text == ')' ? SUCCESS
                                  : fail_with(FAILURE, "%s has a damaged header: no valid 'shape'", path);
}

static exit_status read_header(FILE *file, const char *path, header *parsed)
{
    char text[MAX_HEADER + 1];
    TRY(read_header_text(file, path, text));
    TRY(parse_type(value_of(text, "descr"), path, parsed));
    const char *order = value_of(text, "fortran_order");
    parsed->fortran_order = strncmp(order, "True", strlen("True")) == 0;
    if (!parsed->fortran_order && strncmp(order, "False", strlen("False")) != 0)
        return fail_with(FAILURE, "%s has a damaged header: no valid 'fortran_order'", path);
    return parse_shape(value_of(text, "shape"), path, parsed);
}

/* Before any memory is set aside for what the header claims. */
static exit_status measure_data(FILE *file, const char *path, const header *parsed, size_t *size)
{
    lw_array described = lw_array_nd(parsed->type, NULL, parsed->rank, parsed->shape);
    if (lw_array_count(&described) < 0 ||
        __builtin_mul_overflow(lw_array_count(&described), lw_type_size(parsed->type), size))
        return fail_with(FAILURE, "%s has a shape that overflows 64 bits", path);
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) &&
        (size_t)(status.st_size - ftello(file)) < *size)
        return fail_with(FAILURE, "%s is cut off: its data has %zu of %zu bytes", path,
                         (size_t)(status.st_size - ftello(file)), *size);
    return SUCCESS;
}

static void swap_bytes(unsigned char *bytes, size_t size, size_t element_size)
{
    for (unsigned char *element = bytes; element < bytes + size; element += element_size) {
        for (unsigned char *low = element, *high = element + element_size - 1; low < high; low++, high--) {
            unsigned char byte = *low;
            *low = *high;
            *high = byte;
        }
    }
}

exit_status npy_read(FILE *file, const char *path, lw_device *cpu, lw_array *array)
{
    header parsed = {0};
    size_t size;
    TRY(read_header(file, path, &parsed));
    TRY(measure_data(file, path, &parsed, &size));
    int64_t stored_shape[LW_MAX_RANK] = {0};
    for (int axis = 0; axis < parsed.rank; axis++)
        stored_shape[axis] = parsed.shape[parsed.fortran_order ? parsed.rank - 1 - axis : axis];
    if (lw_array_alloc(cpu, parsed.type, parsed.rank, stored_shape, array) != LW_OK)
        return fail_with(FAILURE, "%s: %s", path, lw_last_error());
    if (read_exactly(file, path, "data", array->data, size) != SUCCESS) {
        lw_array_free(array);
        return FAILURE;
    }
    if (parsed.swapped)
        swap_bytes(array->data, size, lw_type_size(part_type(parsed.type)));
    return parsed.fortran_order ? report(lw_array_permute(array, NULL, array)) : SUCCESS;
}

bool npy_write(FILE *file, const lw_array *array)
{
    size_t element_size = lw_type_size(array->type), count = (size_t)lw_array_count(array);
    char text[8 * HEADER_ALIGNMENT];
    int length =
        sprintf(text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                element_size == 1 || array->type == LW_BF16 ? '|' : native_order, type_codes[array->type]);
    for (int axis = 0; axis < array->rank; axis++)
        length += sprintf(text + length, "%s%" PRId64, axis ? ", " : "", array->shape[axis]);
    length += sprintf(text + length, "%s), }", array->rank == 1 ? "," : "");
    /* NumPy leaves room for the first axis to grow. */
    length += array->rank ? GROWTH_DIGITS - snprintf(NULL, 0, "%" PRId64, array->shape[0]) : 0;
    length += HEADER_ALIGNMENT - (MAGIC_SIZE + 4 + length + 1) % HEADER_ALIGNMENT + 1;
    return fprintf(file, "%s%c%c%c%c%-*s\n", magic, 1, 0, length & 0xff, length >> 8, length - 1, text) > 0 &&
           fwrite(array->data, element_size, count, file) == count;
}
