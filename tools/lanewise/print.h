/* Values as text. */
#pragma once
#include <lanewise/lanewise.h>

typedef struct element_text {
    char text[64];
} element_text;

/* A real type is its own. */
static inline lw_type part_type(lw_type type)
{
    return type == LW_C64 ? LW_F32 : type == LW_C128 ? LW_F64 : type;
}

uint64_t element_bits(size_t size, const void *element);
double float_element(lw_type type, const void *element);

/* A float has the fewest digits that read back to it. */
element_text format_element(lw_type type, const void *element);

/* A row-major host array, as nested lists. On a terminal, a large one shows only its edges. */
void print_array(const lw_array *array);

void print_json_string(const char *text);

/* The types whose bits are set, as a JSON list. */
void print_json_types(uint32_t types);
