#include "print.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGE_ARRAY = 1000, EDGE = 3, F64_DIGITS = 17 };

static double narrow_value(lw_type type, const uint16_t *bits)
{
    double value;
    (type == LW_F16 ? lw_cast_f16_f64 : lw_cast_bf16_f64)(1, bits, &value);
    return value;
}

static bool reads_back(const char *text, lw_type type, double value)
{
    double read = strtod(text, NULL);
    uint16_t narrow;
    if (type == LW_F32 || type == LW_F64)
        return (type == LW_F32 ? (float)read : read) == value;
    (type == LW_F16 ? lw_cast_f64_f16 : lw_cast_f64_bf16)(1, &read, &narrow);
    return narrow_value(type, &narrow) == value;
}

static element_text format_float(lw_type type, double value)
{
    element_text result;
    int digits = 0;
    do
        (void)snprintf(result.text, sizeof result.text, "%.*e", digits++, value);
    while (isfinite(value) && digits < F64_DIGITS && !reads_back(result.text, type, value));
    if (!isfinite(value))
        return result;
    /* As in Python: plain notation for moderate sizes, and always a point. */
    int exponent = (int)strtol(strchr(result.text, 'e') + 1, NULL, 10), decimals = digits - 1 - exponent;
    if (exponent >= -4 && exponent < 16)
        (void)snprintf(result.text, sizeof result.text, "%.*f", decimals > 1 ? decimals : 1,
                       decimals > 0 ? strtod(result.text, NULL) : value);
    return result;
}

uint64_t element_bits(size_t size, const void *element)
{
    return size == 1   ? *(const uint8_t *)element
           : size == 2 ? *(const uint16_t *)element
           : size == 4 ? *(const uint32_t *)element
                       : *(const uint64_t *)element;
}

double float_element(lw_type type, const void *element)
{
    return type == LW_F32   ? *(const float *)element
           : type == LW_F64 ? *(const double *)element
                            : narrow_value(type, element);
}

static element_text format_complex(lw_type part, const char *element)
{
    element_text real = format_element(part, element),
                 imaginary = format_element(part, element + lw_type_size(part)), result;
    (void)snprintf(result.text, sizeof result.text, "%.30s%s%.30sj", real.text,
                   imaginary.text[0] == '-' ? "" : "+", imaginary.text);
    return result;
}

element_text format_element(lw_type type, const void *element)
{
    if (part_type(type) != type)
        return format_complex(part_type(type), element);
    if (type >= LW_F16)
        return format_float(type, float_element(type, element));
    size_t size = lw_type_size(type);
    uint64_t bits = element_bits(size, element);
    uint64_t sign = (uint64_t)1 << (8 * size - 1);
    element_text result;
    if (type == LW_BOOL)
        (void)snprintf(result.text, sizeof result.text, "%s", bits ? "true" : "false");
    else if (type <= LW_I64)
        (void)snprintf(result.text, sizeof result.text, "%" PRId64, (int64_t)((bits ^ sign) - sign));
    else
        (void)snprintf(result.text, sizeof result.text, "%" PRIu64, bits);
    return result;
}

static void print_axis(const lw_array *array, int axis, int64_t first, bool edges_only)
{
    if (axis == array->rank) {
        printf("%s", format_element(array->type,
                                    (const char *)array->data + first * (int64_t)lw_type_size(array->type))
                         .text);
        return;
    }
    int64_t size = array->shape[axis];
    putchar('[');
    for (int64_t i = 0; i < size; i++) {
        if (i > 0)
            printf(axis == array->rank - 1 ? ",%*s" : ",\n%*s", axis == array->rank - 1 ? 1 : axis + 1, "");
        if (edges_only && i == EDGE && size > (int64_t)2 * EDGE) {
            printf("...");
            i = size - EDGE - 1;
        } else {
            print_axis(array, axis + 1, first + i * array->strides[axis], edges_only);
        }
    }
    putchar(']');
}

void print_array(const lw_array *array)
{
    if (lw_array_count(array) == 0)
        printf("[]");
    else
        print_axis(array, 0, 0, lw_array_count(array) > LARGE_ARRAY && isatty(STDOUT_FILENO));
    putchar('\n');
}

void print_json_string(const char *text)
{
    putchar('"');
    for (; *text; text++)
        printf((unsigned char)*text < ' ' ? "\\u%04x" : *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    putchar('"');
}

void print_json_types(uint32_t types)
{
    putchar('[');
    for (lw_type type = LW_BOOL; lw_type_name(type); type++)
        if (types >> type & 1)
            printf("\"%s\"%s", lw_type_name(type), types >> type > 1 ? ", " : "");
    putchar(']');
}
