#include "support/evaluate.h"
#include "array/view.h"
#include "cpu/plain.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);
    return text;
}

static lw_status run_last_name(lw_program *program, const lw_binding *inputs, size_t count, lw_array *result)
{
    size_t last = 0;
    while (lw_program_output_at(program, last + 1))
        last++;
    lw_binding output = {.name = lw_program_output_at(program, last)};
    lw_status status = lw_program_result(program, inputs, count, output.name, &output.array);
    if (status != LW_OK)
        return status;
    size_t bytes = (size_t)lw_array_count(&output.array) * lw_type_size(output.array.type);
    output.array.data = malloc(bytes + 1);
    ck_assert_ptr_nonnull(output.array.data);
    memset(output.array.data, 0xa5, bytes);
    status = lw_program_run(program, inputs, count, &output, 1, NULL);
    if (status != LW_OK)
        lw_array_free(&output.array);
    *result = output.array;
    return status;
}

lw_status try_evaluate(lw_device *device, const char *text, const lw_binding *inputs, size_t count,
                       lw_array *result)
{
    *result = (lw_array){0};
    lw_program *program;
    lw_status status = lw_program_compile(device, text, &program);
    if (status == LW_OK)
        status = run_last_name(program, inputs, count, result);
    lw_program_release(program);
    return status;
}

lw_array evaluate(lw_device *device, const char *text, const lw_binding *inputs, size_t count)
{
    lw_array result;
    ck_assert_msg(try_evaluate(device, text, inputs, count, &result) == LW_OK, "%.300s: %s", text,
                  lw_last_error());
    return result;
}

double element_at(const lw_array *array, int64_t index)
{
    double value;
    lw_plain_cast(lw_best_isa(), array->type, LW_F64, 1,
                  (const char *)array->data + index * (int64_t)lw_type_size(array->type), &value);
    return value;
}

void assert_gives(lw_device *device, const char *text, const lw_binding *inputs, size_t count,
                  const char *expected)
{
    lw_array result = evaluate(device, text, inputs, count);
    char kind[256];
    int length = snprintf(kind, sizeof kind, "%s %s", lw_type_name(result.type),
                          lw_shape_text(result.rank, result.shape).text);
    ck_assert_msg(strncmp(expected, kind, (size_t)length) == 0, "%.300s: got %s, expected %s", text, kind,
                  expected);
    char *next = (char *)expected + length;
    for (int64_t i = 0; i < lw_array_count(&result); i++) {
        ck_assert_msg(*next, "%.300s: too few elements in %s", text, expected);
        uint64_t rounded;
        lw_plain_cast(lw_best_isa(), LW_F64, result.type, 1, &(double){strtod(next, &next)}, &rounded);
        lw_array element = lw_scalar(result.type, &rounded);
        double got = element_at(&result, i), wanted = element_at(&element, 0);
        ck_assert_msg((got == wanted && !signbit(got) == !signbit(wanted)) || (isnan(got) && isnan(wanted)),
                      "%.300s: element %d is %.17g, expected %s", text, (int)i, got, expected);
    }
    ck_assert_msg(!*next, "%.300s: too many elements in %s", text, expected);
    lw_array_free(&result);
}
