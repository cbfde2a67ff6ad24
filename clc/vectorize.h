/* Turns a scalar OpenCL C function into overloads for widths 2, 3, 4, 8 and 16:
 *
 *     _CLC_OVERLOAD float cube(float x) { return x * x * x; }
 *     _CLC_UNARY_VECTORIZE(_CLC_OVERLOAD, float, cube, float)
 *
 * Each overload splits its operands in two and calls the next narrower one, down to the scalar form. That is
 * free on a GPU and slow on a CPU, so a function may have a vector body at one native width: define that
 * overload first, and set _CLC_NATIVE_WIDTH while the macro expands. Wider overloads then split down to it.
 *
 * This file stands alone. OpenCL C 1.2 has no variadic macros, so a shape leaves unused parameters empty. */
#ifndef _CLC_VECTORIZE_H
#define _CLC_VECTORIZE_H

/* The libclc headers define these too. */
#ifndef _CLC_OVERLOAD
#define _CLC_OVERLOAD __attribute__((overloadable))
#endif
#ifndef _CLC_DEF
#define _CLC_DEF __attribute__((always_inline))
#endif

#ifndef _CLC_NATIVE_WIDTH
#define _CLC_NATIVE_WIDTH 1
#endif

/* RET FN(A) */
#define _CLC_UNARY_VECTORIZE(DECLSPEC, RET, FN, A) _CLC_VECTORIZE(_CLC_V, DECLSPEC, RET, FN, FN, A, , )

/* RET FN(A, B) */
#define _CLC_BINARY_VECTORIZE(DECLSPEC, RET, FN, A, B) _CLC_VECTORIZE(_CLC_VV, DECLSPEC, RET, FN, FN, A, B, )

/* RET FN(A, B), where B stays scalar */
#define _CLC_BINARY_VECTORIZE_SCALAR_SECOND_ARG(DECLSPEC, RET, FN, A, B) \
    _CLC_VECTORIZE(_CLC_VS, DECLSPEC, RET, FN, FN, A, B, )

/* RET FN(A, B), where A stays scalar */
#define _CLC_V_S_V_VECTORIZE(DECLSPEC, RET, FN, A, B) _CLC_VECTORIZE(_CLC_SV, DECLSPEC, RET, FN, FN, A, B, )

/* RET FN(A, B, C) */
#define _CLC_TERNARY_VECTORIZE(DECLSPEC, RET, FN, A, B, C) \
    _CLC_VECTORIZE(_CLC_VVV, DECLSPEC, RET, FN, FN, A, B, C)

/* RET FN(A, B, C), where A and B stay scalar */
#define _CLC_V_S_S_V_VECTORIZE(DECLSPEC, RET, FN, A, B, C) \
    _CLC_VECTORIZE(_CLC_SSV, DECLSPEC, RET, FN, FN, A, B, C)

/* RET FN(A, ADDRESS_SPACE B *) */
#define _CLC_V_V_VP_VECTORIZE(DECLSPEC, RET, FN, A, ADDRESS_SPACE, B) \
    _CLC_VECTORIZE(_CLC_VP, DECLSPEC, RET, FN, FN, A, B, ADDRESS_SPACE)

/* int FN(A) and int FN(A, B), which give 1 for true. As in OpenCL, vectors of RET then hold -1. */
#define _CLC_UNARY_RELATIONAL_VECTORIZE(DECLSPEC, RET, FN, A) \
    _CLC_VECTORIZE(_CLC_V, DECLSPEC, RET, FN, (RET)-FN, A, , )
#define _CLC_BINARY_RELATIONAL_VECTORIZE(DECLSPEC, RET, FN, A, B) \
    _CLC_VECTORIZE(_CLC_VV, DECLSPEC, RET, FN, (RET)-FN, A, B, )

/* The scalar form from BUILTIN, and then every width. */
#define _CLC_DEFINE_UNARY_BUILTIN(RET, FN, BUILTIN, A)               \
    _CLC_DEF _CLC_OVERLOAD RET FN(A _a) { return (RET)BUILTIN(_a); } \
    _CLC_UNARY_VECTORIZE(_CLC_DEF _CLC_OVERLOAD, RET, FN, A)

#define _CLC_DEFINE_BINARY_BUILTIN(RET, FN, BUILTIN, A, B)                     \
    _CLC_DEF _CLC_OVERLOAD RET FN(A _a, B _b) { return (RET)BUILTIN(_a, _b); } \
    _CLC_BINARY_VECTORIZE(_CLC_DEF _CLC_OVERLOAD, RET, FN, A, B)

#define _CLC_DEFINE_BINARY_BUILTIN_WITH_SCALAR_SECOND_ARG(RET, FN, BUILTIN, A, B) \
    _CLC_DEFINE_BINARY_BUILTIN(RET, FN, BUILTIN, A, B)                            \
    _CLC_BINARY_VECTORIZE_SCALAR_SECOND_ARG(_CLC_DEF _CLC_OVERLOAD, RET, FN, A, B)

/* The half forms of FN, through its float form. These enable cl_khr_fp16, and are empty without it.
 * Oclgrind defines the macro but lacks the extension, so the host's word comes first. */
#if defined(LW_HAS_F16) && LW_HAS_F16 || !defined(LW_HAS_F16) && defined(cl_khr_fp16)
#define _CLC_ENABLE_FP16 _Pragma("OPENCL EXTENSION cl_khr_fp16 : enable")
#define _CLC_DEFINE_UNARY_BUILTIN_FP16(FN)                                                   \
    _CLC_ENABLE_FP16 _CLC_DEF _CLC_OVERLOAD half FN(half _a) { return (half)FN((float)_a); } \
    _CLC_UNARY_VECTORIZE(_CLC_DEF _CLC_OVERLOAD, half, FN, half)
#define _CLC_DEFINE_BINARY_BUILTIN_FP16(FN)                           \
    _CLC_ENABLE_FP16 _CLC_DEF _CLC_OVERLOAD half FN(half _a, half _b) \
    {                                                                 \
        return (half)FN((float)_a, (float)_b);                        \
    }                                                                 \
    _CLC_BINARY_VECTORIZE(_CLC_DEF _CLC_OVERLOAD, half, FN, half, half)
#else
#define _CLC_DEFINE_UNARY_BUILTIN_FP16(FN)
#define _CLC_DEFINE_BINARY_BUILTIN_FP16(FN)
#endif

/* The mechanism. A shape has its parameters at width N, and its arguments for one PART of the vectors, which
 * is the INDEX-th and has width M. V is a vector, S a scalar, and P a pointer into address space C. */
/* clang-format off */
#define _CLC_V_PARAMETERS(N, A, B, C)   A##N _a
#define _CLC_VV_PARAMETERS(N, A, B, C)  A##N _a, B##N _b
#define _CLC_VS_PARAMETERS(N, A, B, C)  A##N _a, B _b
#define _CLC_SV_PARAMETERS(N, A, B, C)  A _a, B##N _b
#define _CLC_VVV_PARAMETERS(N, A, B, C) A##N _a, B##N _b, C##N _c
#define _CLC_SSV_PARAMETERS(N, A, B, C) A _a, B _b, C##N _c
#define _CLC_VP_PARAMETERS(N, A, B, C)  A##N _a, C B##N *_b

#define _CLC_V_PART(PART, INDEX, M, B, C)   (_a.PART)
#define _CLC_VV_PART(PART, INDEX, M, B, C)  (_a.PART, _b.PART)
#define _CLC_VS_PART(PART, INDEX, M, B, C)  (_a.PART, _b)
#define _CLC_SV_PART(PART, INDEX, M, B, C)  (_a, _b.PART)
#define _CLC_VVV_PART(PART, INDEX, M, B, C) (_a.PART, _b.PART, _c.PART)
#define _CLC_SSV_PART(PART, INDEX, M, B, C) (_a, _b, _c.PART)
#define _CLC_VP_PART(PART, INDEX, M, B, C)  (_a.PART, (C B##M *)_b + INDEX)

/* LANE is how a vector gets one lane from the scalar form. */
#define _CLC_PARTS_2(OF, FN, LANE, B, C)  LANE OF(s0, 0, , B, C), LANE OF(s1, 1, , B, C)
#define _CLC_PARTS_3(OF, FN, LANE, B, C)  _CLC_PARTS_2(OF, FN, LANE, B, C), LANE OF(s2, 2, , B, C)
#define _CLC_PARTS_4(OF, FN, LANE, B, C)  FN OF(lo, 0, 2, B, C), FN OF(hi, 1, 2, B, C)
#define _CLC_PARTS_8(OF, FN, LANE, B, C)  FN OF(lo, 0, 4, B, C), FN OF(hi, 1, 4, B, C)
#define _CLC_PARTS_16(OF, FN, LANE, B, C) FN OF(lo, 0, 8, B, C), FN OF(hi, 1, 8, B, C)

/* How widths 2, 4, 8 and 16 are made, for each native width. */
#define _CLC_FORMS_1  _CLC_SPLIT,  _CLC_SPLIT,  _CLC_SPLIT,  _CLC_SPLIT
#define _CLC_FORMS_2  _CLC_NATIVE, _CLC_SPLIT,  _CLC_SPLIT,  _CLC_SPLIT
#define _CLC_FORMS_4  _CLC_SPLIT,  _CLC_NATIVE, _CLC_SPLIT,  _CLC_SPLIT
#define _CLC_FORMS_8  _CLC_SPLIT,  _CLC_SPLIT,  _CLC_NATIVE, _CLC_SPLIT
#define _CLC_FORMS_16 _CLC_SPLIT,  _CLC_SPLIT,  _CLC_SPLIT,  _CLC_NATIVE

#define _CLC_SPLIT(N, SHAPE, DECLSPEC, RET, FN, LANE, A, B, C)         \
    DECLSPEC RET##N FN(SHAPE##_PARAMETERS(N, A, B, C))                 \
    {                                                                  \
        return (RET##N)(_CLC_PARTS_##N(SHAPE##_PART, FN, LANE, B, C)); \
    }

/* Declaring it again checks that the caller's overload has the right type. */
#define _CLC_NATIVE(N, SHAPE, DECLSPEC, RET, FN, LANE, A, B, C) \
    DECLSPEC RET##N FN(SHAPE##_PARAMETERS(N, A, B, C));

#define _CLC_EACH_WIDTH(FORM_2, FORM_4, FORM_8, FORM_16, SHAPE, DECLSPEC, RET, FN, LANE, A, B, C) \
    FORM_2(2, SHAPE, DECLSPEC, RET, FN, LANE, A, B, C)                                            \
    _CLC_SPLIT(3, SHAPE, DECLSPEC, RET, FN, LANE, A, B, C)                                        \
    FORM_4(4, SHAPE, DECLSPEC, RET, FN, LANE, A, B, C)                                            \
    FORM_8(8, SHAPE, DECLSPEC, RET, FN, LANE, A, B, C)                                            \
    FORM_16(16, SHAPE, DECLSPEC, RET, FN, LANE, A, B, C)
/* clang-format on */

#define _CLC_FORMS_OF(N) _CLC_FORMS_##N
#define _CLC_FORMS(N) _CLC_FORMS_OF(N)
#define _CLC_APPLY(MACRO, ARGUMENTS) MACRO ARGUMENTS
#define _CLC_VECTORIZE(SHAPE, DECLSPEC, RET, FN, LANE, A, B, C) \
    _CLC_APPLY(_CLC_EACH_WIDTH, (_CLC_FORMS(_CLC_NATIVE_WIDTH), SHAPE, DECLSPEC, RET, FN, LANE, A, B, C))

#endif
