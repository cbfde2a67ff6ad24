/* Expands a row of ops.def into its plain-pointer functions, for their definitions and for their header. */
#pragma once

/* X(name of the type, its lw_type, its C type, the C type of its sum, of its mean, ...) */
#define LW_EACH_BOOLS(X, ...) X(bool, LW_BOOL, bool, int64_t, float, __VA_ARGS__)
#define LW_EACH_INTEGERS(X, ...)                           \
    X(i8, LW_I8, int8_t, int64_t, float, __VA_ARGS__)      \
    X(i16, LW_I16, int16_t, int64_t, float, __VA_ARGS__)   \
    X(i32, LW_I32, int32_t, int64_t, float, __VA_ARGS__)   \
    X(i64, LW_I64, int64_t, int64_t, float, __VA_ARGS__)   \
    X(u8, LW_U8, uint8_t, uint64_t, float, __VA_ARGS__)    \
    X(u16, LW_U16, uint16_t, uint64_t, float, __VA_ARGS__) \
    X(u32, LW_U32, uint32_t, uint64_t, float, __VA_ARGS__) \
    X(u64, LW_U64, uint64_t, uint64_t, float, __VA_ARGS__)
#define LW_EACH_FLOATS(X, ...)                                  \
    X(f16, LW_F16, uint16_t, uint16_t, uint16_t, __VA_ARGS__)   \
    X(bf16, LW_BF16, uint16_t, uint16_t, uint16_t, __VA_ARGS__) \
    X(f32, LW_F32, float, float, float, __VA_ARGS__)            \
    X(f64, LW_F64, double, double, double, __VA_ARGS__)
#define LW_EACH_NUMBERS(X, ...) LW_EACH_INTEGERS(X, __VA_ARGS__) LW_EACH_FLOATS(X, __VA_ARGS__)
#define LW_EACH_BITS(X, ...) LW_EACH_BOOLS(X, __VA_ARGS__) LW_EACH_INTEGERS(X, __VA_ARGS__)
#define LW_EACH_ALL(X, ...) LW_EACH_BOOLS(X, __VA_ARGS__) LW_EACH_NUMBERS(X, __VA_ARGS__)

#define LW_PARAMETERS_UNARY(T) size_t n, const T *x, T *y
#define LW_PARAMETERS_BINARY(T) size_t n, const T *a, const T *b, T *y
#define LW_PARAMETERS_TERNARY(T) size_t n, const T *a, const T *b, const T *c, T *y
#define LW_PARAMETERS_TEST(T) size_t n, const T *x, bool *y
#define LW_PARAMETERS_COMPARE(T) size_t n, const T *a, const T *b, bool *y
#define LW_PARAMETERS_SELECT(T) size_t n, const bool *condition, const T *a, const T *b, T *y
#define LW_PARAMETERS_SCALE(T) size_t n, const T *x, const int32_t *exponent, T *y
#define LW_PARAMETERS_PAIR(T) size_t n, const T *x, T *first, T *second
#define LW_PARAMETERS_SPLIT(T) size_t n, const T *x, T *fraction, int32_t *exponent

#define LW_RESULT_SAME(T, SUM, MEAN) T
#define LW_RESULT_WIDE(T, SUM, MEAN) SUM
#define LW_RESULT_FLOAT(T, SUM, MEAN) MEAN
#define LW_RESULT_INDEX(T, SUM, MEAN) int64_t
#define LW_RESULT_BOOL(T, SUM, MEAN) bool

/* The ops that also take their second operand by value: X(name, types). */
#define LW_EACH_SCALAR_FORM(X) X(add, NUMBERS) X(subtract, NUMBERS) X(multiply, NUMBERS) X(divide, FLOATS)
