/* Runs a program for a test, and reads its result. */
#pragma once
#include "support/devices.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* A binding to a one-dimensional array of the listed values. */
#define VECTOR(name, type, c_type, ...) \
    ((lw_binding){name, lw_array_1d(type, (c_type[]){__VA_ARGS__}, LENGTH(((c_type[]){__VA_ARGS__})))})
#define F32S(name, ...) VECTOR(name, LW_F32, float, __VA_ARGS__)
#define F64S(name, ...) VECTOR(name, LW_F64, double, __VA_ARGS__)
#define I32S(name, ...) VECTOR(name, LW_I32, int32_t, __VA_ARGS__)

/* Expands to an array of bindings and their number. */
#define INPUTS(...) (const lw_binding[]){__VA_ARGS__}, LENGTH(((const lw_binding[]){__VA_ARGS__}))
#define NO_INPUTS NULL, 0

/* printf to a string that the caller frees. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The program's last name, in a row-major host array that the caller frees with lw_array_free. */
lw_status try_evaluate(lw_device *device, const char *text, const lw_binding *inputs, size_t count,
                       lw_array *result);
lw_array evaluate(lw_device *device, const char *text, const lw_binding *inputs, size_t count);

/* Element `index` of a row-major host array. */
double element_at(const lw_array *array, int64_t index);

/* `expected` is the type, the shape and the elements, as in "f32 (2,) 1.5 -0". Each element is rounded to the
 * type and must then match, as must the sign of a zero. */
void assert_gives(lw_device *device, const char *text, const lw_binding *inputs, size_t count,
                  const char *expected);
