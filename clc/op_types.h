/* Expands the `types` column of a row into the lane types that have a body:
 * LW_EACH_BODY_<types>_<bits>(X, ...) is X(kind, ...) for each kind among float, int and uint. */
#pragma once

#define LW_FLOAT_BODY(X, ...) X(float, __VA_ARGS__)
#define LW_INT_BODIES(X, ...) X(int, __VA_ARGS__) X(uint, __VA_ARGS__)
#define LW_ALL_BODIES(X, ...) LW_FLOAT_BODY(X, __VA_ARGS__) LW_INT_BODIES(X, __VA_ARGS__)
#define LW_NO_BODY(X, ...)

#define LW_EACH_BODY_FLOATS_32 LW_FLOAT_BODY
#define LW_EACH_BODY_FLOATS_64 LW_FLOAT_BODY
#define LW_EACH_BODY_INTEGERS_32 LW_INT_BODIES
#define LW_EACH_BODY_INTEGERS_64 LW_INT_BODIES
#define LW_EACH_BODY_BITS_32 LW_INT_BODIES
#define LW_EACH_BODY_BITS_64 LW_INT_BODIES
#define LW_EACH_BODY_NUMBERS_32 LW_ALL_BODIES
#define LW_EACH_BODY_NUMBERS_64 LW_ALL_BODIES
#define LW_EACH_BODY_ALL_32 LW_ALL_BODIES
#define LW_EACH_BODY_ALL_64 LW_ALL_BODIES
#define LW_EACH_BODY_BOOLS_32(X, ...) X(uint, __VA_ARGS__)
#define LW_EACH_BODY_BOOLS_64 LW_NO_BODY
#define LW_EACH_BODY_F32_32 LW_FLOAT_BODY
#define LW_EACH_BODY_F32_64 LW_NO_BODY
#define LW_EACH_BODY_F64_32 LW_NO_BODY
#define LW_EACH_BODY_F64_64 LW_FLOAT_BODY
#define LW_EACH_BODY_INT32_32 LW_INT_BODIES
#define LW_EACH_BODY_INT32_64 LW_NO_BODY
#define LW_EACH_BODY_INT64_32 LW_NO_BODY
#define LW_EACH_BODY_INT64_64 LW_INT_BODIES
#define LW_EACH_BODY_U32_32(X, ...) X(uint, __VA_ARGS__)
#define LW_EACH_BODY_U32_64 LW_NO_BODY
#define LW_EACH_BODY_U64_32 LW_NO_BODY
#define LW_EACH_BODY_U64_64(X, ...) X(uint, __VA_ARGS__)
