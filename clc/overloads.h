/* Stamps out the overloads of one op for one type: LW_OVERLOAD_<signature>(T, I, KIND, FN, BODY).
 *
 * T is the type, I the signed integer of its size, and KIND says how it is held in lanes. In each instance
 * this wraps BODY at the instance's width. The scalar instance comes last, and vectorize.h fills in the other
 * widths. */
#pragma once

#define LW_HOLD_FLOAT(x) (x)
#define LW_GIVE_FLOAT(T, x) (x)
#define LW_HOLD_INTEGER(x) LW_CONVERT(lw_word, x)
#define LW_GIVE_INTEGER(T, x) LW_CONVERT(T, x)
/* Integer code converts halves as it does for f16 arrays; a driver's conversions differ in their NaNs. */
#define LW_HOLD_HALF(x) lw_from_f16_bits(LW_CONVERT(uint, LW_AS(ushort, x)))
#define LW_GIVE_HALF(T, x) LW_AS(half, LW_CONVERT(ushort, lw_to_f16_bits(x)))

/* clang-format off */
#define LW_MAP(R, R_KIND, T, KIND, FN, BODY)                                                          \
    LW_INLINE LW_VECTOR(R) FN(LW_VECTOR(T) a) { return LW_GIVE_##R_KIND(R, BODY(LW_HOLD_##KIND(a))); } \
    LW_IF_SCALAR(_CLC_UNARY_VECTORIZE(LW_INLINE, R, FN, T))

#define LW_OVERLOAD_UNARY(T, I, KIND, FN, BODY)    LW_MAP(T, KIND, T, KIND, FN, BODY)
#define LW_OVERLOAD_TO_INT(T, I, KIND, FN, BODY)   LW_MAP(I, INTEGER, T, KIND, FN, BODY)
#define LW_OVERLOAD_TO_FLOAT(T, I, KIND, FN, BODY) LW_MAP(lw_real, FLOAT, T, KIND, FN, BODY)

#define LW_OVERLOAD_BINARY(T, I, KIND, FN, BODY)                              \
    LW_INLINE LW_VECTOR(T) FN(LW_VECTOR(T) a, LW_VECTOR(T) b)                 \
    {                                                                         \
        return LW_GIVE_##KIND(T, BODY(LW_HOLD_##KIND(a), LW_HOLD_##KIND(b))); \
    }                                                                         \
    LW_IF_SCALAR(_CLC_BINARY_VECTORIZE(LW_INLINE, T, FN, T, T))

#define LW_OVERLOAD_TWO_TO_FLOAT(T, I, KIND, FN, BODY)                                     \
    LW_INLINE vfloat FN(LW_VECTOR(T) a, LW_VECTOR(T) b) { return BODY(a, b); }             \
    LW_IF_SCALAR(_CLC_BINARY_VECTORIZE(LW_INLINE, lw_real, FN, T, T))

/* In an instance of 32-bit lanes. */
#define LW_OVERLOAD_HALVES(T, I, KIND, FN, BODY)                               \
    LW_INLINE LW_VECTOR(ulong) FN(LW_VECTOR(ulong) a, LW_VECTOR(ulong) b)      \
    {                                                                          \
        vint high = LW_CONVERT(uint, b >> 32), low = LW_CONVERT(uint, b);      \
        BODY(LW_CONVERT(uint, a >> 32), LW_CONVERT(uint, a), &high, &low);     \
        return LW_CONVERT(ulong, high) << 32 | LW_CONVERT(ulong, low);         \
    }                                                                          \
    LW_IF_SCALAR(_CLC_BINARY_VECTORIZE(LW_INLINE, ulong, FN, ulong, ulong))

#define LW_MAP_3(A, A_KIND, T, KIND, FN, BODY)                                                     \
    LW_INLINE LW_VECTOR(T) FN(LW_VECTOR(A) a, LW_VECTOR(T) b, LW_VECTOR(T) c)                      \
    {                                                                                              \
        return LW_GIVE_##KIND(T, BODY(LW_HOLD_##A_KIND(a), LW_HOLD_##KIND(b), LW_HOLD_##KIND(c))); \
    }                                                                                              \
    LW_IF_SCALAR(_CLC_TERNARY_VECTORIZE(LW_INLINE, T, FN, A, T, T))

#define LW_OVERLOAD_TERNARY(T, I, KIND, FN, BODY) LW_MAP_3(T, KIND, T, KIND, FN, BODY)
#define LW_OVERLOAD_SELECT(T, I, KIND, FN, BODY)  LW_MAP_3(I, INTEGER, T, KIND, FN, BODY)

/* OpenCL's truth: an int 1 from scalars, and lanes of -1 from vectors. */
#define LW_TRUTH(I) LW_IF_SCALAR(int) LW_IF_VECTOR(I)

#define LW_OVERLOAD_TEST(T, I, KIND, FN, BODY)                   \
    LW_INLINE LW_VECTOR(LW_TRUTH(I)) FN(LW_VECTOR(T) a)          \
    {                                                            \
        return LW_CONVERT(LW_TRUTH(I), BODY(LW_HOLD_##KIND(a))); \
    }                                                            \
    LW_IF_SCALAR(_CLC_UNARY_RELATIONAL_VECTORIZE(LW_INLINE, I, FN, T))

#define LW_OVERLOAD_COMPARE(T, I, KIND, FN, BODY)                                   \
    LW_INLINE LW_VECTOR(LW_TRUTH(I)) FN(LW_VECTOR(T) a, LW_VECTOR(T) b)             \
    {                                                                               \
        return LW_CONVERT(LW_TRUTH(I), BODY(LW_HOLD_##KIND(a), LW_HOLD_##KIND(b))); \
    }                                                                               \
    LW_IF_SCALAR(_CLC_BINARY_RELATIONAL_VECTORIZE(LW_INLINE, I, FN, T, T))

/* An exponent is an int, as in OpenCL. With doubles it may also be a long, as in a stage's lanes. */
#define LW_SCALE_BY(E, T, KIND, FN, BODY)                                                               \
    LW_INLINE LW_VECTOR(T) FN(LW_VECTOR(T) a, LW_VECTOR(E) b)                                           \
    {                                                                                                   \
        return LW_GIVE_##KIND(T, BODY(LW_HOLD_##KIND(a), LW_HOLD_INTEGER(b)));                          \
    }                                                                                                   \
    LW_IF_VECTOR(LW_INLINE LW_VECTOR(T) FN(LW_VECTOR(T) a, E b) { return FN(a, (LW_VECTOR(E))b); })     \
    LW_IF_SCALAR(_CLC_BINARY_VECTORIZE(LW_INLINE, T, FN, T, E)                                          \
                 _CLC_BINARY_VECTORIZE_SCALAR_SECOND_ARG(LW_INLINE, T, FN, T, E))

#define LW_OVERLOAD_SCALE(T, I, KIND, FN, BODY) \
    LW_SCALE_BY(int, T, KIND, FN, BODY) LW_BY_SIZE(, LW_SCALE_BY(long, T, KIND, FN, BODY))

/* The second result is an S, which the body gives as a HELD. */
#define LW_SECOND_IN(SPACE, S, S_KIND, HELD, T, KIND, FN, BODY)              \
    LW_INLINE LW_VECTOR(T) FN(LW_VECTOR(T) a, SPACE LW_VECTOR(S) *second)    \
    {                                                                        \
        HELD held;                                                           \
        vfloat first = BODY(LW_HOLD_##KIND(a), &held);                       \
        *second = LW_GIVE_##S_KIND(S, held);                                 \
        return LW_GIVE_##KIND(T, first);                                     \
    }                                                                        \
    LW_IF_SCALAR(_CLC_V_V_VP_VECTORIZE(LW_INLINE, T, FN, T, SPACE, S))

#define LW_SECOND(S, S_KIND, HELD, T, KIND, FN, BODY)           \
    LW_SECOND_IN(__private, S, S_KIND, HELD, T, KIND, FN, BODY) \
    LW_SECOND_IN(__local, S, S_KIND, HELD, T, KIND, FN, BODY)   \
    LW_SECOND_IN(__global, S, S_KIND, HELD, T, KIND, FN, BODY)

#define LW_OVERLOAD_PAIR(T, I, KIND, FN, BODY) LW_SECOND(T, KIND, vfloat, T, KIND, FN, BODY)
#define LW_OVERLOAD_SPLIT(T, I, KIND, FN, BODY)      \
    LW_SECOND(int, INTEGER, vint, T, KIND, FN, BODY) \
    LW_BY_SIZE(, LW_SECOND(long, INTEGER, vint, T, KIND, FN, BODY))

/* As in OpenCL, the edges of step and smoothstep may stay scalar. */
#define LW_OVERLOAD_STEP(T, I, KIND, FN, BODY)                                                            \
    LW_OVERLOAD_BINARY(T, I, KIND, FN, BODY)                                                              \
    LW_IF_VECTOR(LW_INLINE LW_VECTOR(T) FN(T edge, LW_VECTOR(T) x) { return FN((LW_VECTOR(T))edge, x); }) \
    LW_IF_SCALAR(_CLC_V_S_V_VECTORIZE(LW_INLINE, T, FN, T, T))

#define LW_OVERLOAD_SMOOTHSTEP(T, I, KIND, FN, BODY)                      \
    LW_OVERLOAD_TERNARY(T, I, KIND, FN, BODY)                             \
    LW_IF_VECTOR(LW_INLINE LW_VECTOR(T) FN(T low, T high, LW_VECTOR(T) x) \
    {                                                                     \
        return FN((LW_VECTOR(T))low, (LW_VECTOR(T))high, x);              \
    })                                                                    \
    LW_IF_SCALAR(_CLC_V_S_S_V_VECTORIZE(LW_INLINE, T, FN, T, T, T))
/* clang-format on */
