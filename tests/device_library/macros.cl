/* One function for each macro of vectorize.h. Operands differ in type and weight, so a mix-up shows. */
_CLC_OVERLOAD float unary(int a) { return 2 * a; }
_CLC_UNARY_VECTORIZE(_CLC_OVERLOAD, float, unary, int)

_CLC_OVERLOAD float binary(int a, float b) { return a + 100 * b; }
_CLC_BINARY_VECTORIZE(_CLC_OVERLOAD, float, binary, int, float)

_CLC_OVERLOAD float second_scalar(int a, float b) { return binary(a, b); }
_CLC_BINARY_VECTORIZE_SCALAR_SECOND_ARG(_CLC_OVERLOAD, float, second_scalar, int, float)

_CLC_OVERLOAD float first_scalar(int a, float b) { return binary(a, b); }
_CLC_V_S_V_VECTORIZE(_CLC_OVERLOAD, float, first_scalar, int, float)

_CLC_OVERLOAD float ternary(int a, float b, uint c) { return binary(a, b) + 10000 * c; }
_CLC_TERNARY_VECTORIZE(_CLC_OVERLOAD, float, ternary, int, float, uint)

_CLC_OVERLOAD float two_scalars(int a, float b, uint c) { return ternary(a, b, c); }
_CLC_V_S_S_V_VECTORIZE(_CLC_OVERLOAD, float, two_scalars, int, float, uint)

/* Static, because rusticl's compiler aborts on exporting some of these. */
#define DEFINE_POINTER_FORM(NAME, SPACE)                   \
    static _CLC_OVERLOAD float NAME(int a, SPACE short *b) \
    {                                                      \
        *b = (short)(3 * a);                               \
        return a;                                          \
    }                                                      \
    _CLC_V_V_VP_VECTORIZE(static _CLC_OVERLOAD, float, NAME, int, SPACE, short)
DEFINE_POINTER_FORM(to_private, __private)
DEFINE_POINTER_FORM(to_local, __local)
DEFINE_POINTER_FORM(to_global, __global)

_CLC_OVERLOAD int is_odd(int a) { return a & 1; }
_CLC_UNARY_RELATIONAL_VECTORIZE(_CLC_OVERLOAD, short, is_odd, int)

_CLC_OVERLOAD int exceeds(int a, float b) { return 4 * a > b; }
_CLC_BINARY_RELATIONAL_VECTORIZE(_CLC_OVERLOAD, short, exceeds, int, float)

_CLC_DEFINE_UNARY_BUILTIN(float, magnitude, fabs, float)
_CLC_DEFINE_BINARY_BUILTIN(float, excess, fdim, float, float)
_CLC_DEFINE_BINARY_BUILTIN_WITH_SCALAR_SECOND_ARG(float, scaled, ldexp, float, int)
_CLC_DEFINE_UNARY_BUILTIN_FP16(magnitude)
_CLC_DEFINE_BINARY_BUILTIN_FP16(excess)

/* The two bodies differ, to show which one a width reaches. */
_CLC_OVERLOAD float native(int a) { return a; }
_CLC_OVERLOAD float4 native(int4 a) { return -convert_float4(a); }
#undef _CLC_NATIVE_WIDTH
#define _CLC_NATIVE_WIDTH 4
_CLC_UNARY_VECTORIZE(_CLC_OVERLOAD, float, native, int)

#define vload(offset, p) (p)[offset]
#define vstore(x, offset, p) ((p)[offset] = (x))

/* Each result fills the start of a row of 16 floats. */
#define PUT(N, x) vstore##N(convert_float##N(x), 0, out), out += 16

#define CALL_EACH(N)                                                 \
    {                                                                \
        int##N a = convert_int##N(vload##N(0, in));                  \
        float##N b = vload##N(0, in + 16);                           \
        uint##N c = convert_uint##N(vload##N(0, in + 32));           \
        short##N in_private;                                         \
        __local short##N *in_local = (__local short##N *)&shared;    \
        __global short##N *in_global = (__global short##N *)scratch; \
        PUT(N, unary(a));                                            \
        PUT(N, binary(a, b));                                        \
        PUT(N, second_scalar(a, 7.0f));                              \
        PUT(N, first_scalar(7, b));                                  \
        PUT(N, ternary(a, b, c));                                    \
        PUT(N, two_scalars(7, 8.0f, c));                             \
        PUT(N, to_private(a, &in_private));                          \
        PUT(N, in_private);                                          \
        PUT(N, to_local(a + N##0, in_local));                        \
        PUT(N, *in_local);                                           \
        PUT(N, to_global(a + N##0, in_global));                      \
        PUT(N, *in_global);                                          \
        PUT(N, is_odd(a));                                           \
        PUT(N, exceeds(a, b));                                       \
        PUT(N, magnitude(-b));                                       \
        PUT(N, excess(b, convert_float##N(a)));                      \
        PUT(N, scaled(b, a));                                        \
        PUT(N, scaled(b, 3));                                        \
        PUT(N, native(a));                                           \
    }

__kernel void float_forms(int unused, __global const float *in, __global float *out,
                          __global short16 *scratch)
{
    __local short16 shared;
    CALL_EACH() CALL_EACH(2) CALL_EACH(3) CALL_EACH(4) CALL_EACH(8) CALL_EACH(16)
}

#if LW_HAS_F16
#define CALL_EACH_HALF(N)                                                                        \
    {                                                                                            \
        half##N a = convert_half##N(vload##N(0, in)), b = convert_half##N(vload##N(0, in + 16)); \
        PUT(N, as_half##N(magnitude(-b)));                                                       \
        PUT(N, as_half##N(excess(b, a)));                                                        \
    }

__kernel void half_forms(int unused, __global const float *in, __global float *out, __global short16 *scratch)
{
    CALL_EACH_HALF()
    CALL_EACH_HALF(2) CALL_EACH_HALF(3) CALL_EACH_HALF(4) CALL_EACH_HALF(8) CALL_EACH_HALF(16)
}
#endif
