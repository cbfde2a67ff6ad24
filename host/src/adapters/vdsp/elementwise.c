#include "adapters/vdsp/formula.h"

/* The parameters of a function, by whether each is a vector or a scalar. R is two vectors in reverse. */
#define PARAMETERS_V(T) INPUT(T, a)
#define PARAMETERS_VV(T) INPUT(T, a), INPUT(T, b)
#define PARAMETERS_R(T) INPUT(T, b), INPUT(T, a)
#define PARAMETERS_VS(T) INPUT(T, a), const T *b
#define PARAMETERS_SV(T) const T *a, INPUT(T, b)
#define PARAMETERS_VVV(T) INPUT(T, a), INPUT(T, b), INPUT(T, c)
#define PARAMETERS_VVS(T) INPUT(T, a), INPUT(T, b), const T *c
#define PARAMETERS_VSV(T) INPUT(T, a), const T *b, INPUT(T, c)
#define PARAMETERS_VSS(T) INPUT(T, a), const T *b, const T *c
#define PARAMETERS_VSVS(T) INPUT(T, a), const T *b, INPUT(T, c), const T *d
#define INPUTS_V VIEW(a)
#define INPUTS_VV VIEW(a), VIEW(b)
#define INPUTS_R VIEW(a), VIEW(b)
#define INPUTS_VS VIEW(a), SCALAR(b)
#define INPUTS_SV SCALAR(a), VIEW(b)
#define INPUTS_VVV VIEW(a), VIEW(b), VIEW(c)
#define INPUTS_VVS VIEW(a), VIEW(b), SCALAR(c)
#define INPUTS_VSV VIEW(a), SCALAR(b), VIEW(c)
#define INPUTS_VSS VIEW(a), SCALAR(b), SCALAR(c)
#define INPUTS_VSVS VIEW(a), SCALAR(b), VIEW(c), SCALAR(d)

/* One op on contiguous vectors is its plain-pointer function, which is ready sooner. */
#define IF_PLAIN_V(op, suffix) \
    if (ia == 1 && iy == 1)    \
    lw_##op##_##suffix(n, a, y)
#define IF_PLAIN_VV(op, suffix)        \
    if (ia == 1 && ib == 1 && iy == 1) \
    lw_##op##_##suffix(n, a, b, y)
#define IF_PLAIN_R IF_PLAIN_VV
#define IF_PLAIN_VS(op, suffix)      \
    if (ia == 1 && iy == 1 && n > 0) \
    lw_##op##_scalar_##suffix(n, a, *b, y)

#define MAP(type, shape, ...) \
    lw_map_formula(type, FORMULA(__VA_ARGS__), VECTORS(INPUTS_##shape, [Y] = VIEW(y)), n)
#define DEFINE_OP(T, type, suffix, name, shape, op)       \
    void lw_vDSP_##name(PARAMETERS_##shape(T), OUTPUT(T)) \
    {                                                     \
        IF_PLAIN_##shape(op, suffix);                     \
        else MAP(type, shape, STEP(op, Y, A, B));         \
    }
#define DEFINE_MAP(T, type, suffix, name, shape, ...) \
    void lw_vDSP_##name(PARAMETERS_##shape(T), OUTPUT(T)) { MAP(type, shape, __VA_ARGS__); }

BOTH_TYPES(DEFINE_OP, vadd, VV, add)
BOTH_TYPES(DEFINE_OP, vmul, VV, multiply)
BOTH_TYPES(DEFINE_OP, vsub, R, subtract)
BOTH_TYPES(DEFINE_OP, vdiv, R, divide)
BOTH_TYPES(DEFINE_OP, vdist, VV, hypot)
BOTH_TYPES(DEFINE_OP, vsadd, VS, add)
BOTH_TYPES(DEFINE_OP, vsmul, VS, multiply)
BOTH_TYPES(DEFINE_OP, vsdiv, VS, divide)
BOTH_TYPES(DEFINE_OP, vneg, V, negative)
BOTH_TYPES(DEFINE_OP, vabs, V, abs)
BOTH_TYPES(DEFINE_OP, vsq, V, square)
BOTH_TYPES(DEFINE_MAP, svdiv, SV, STEP(divide, Y, A, B))
BOTH_TYPES(DEFINE_MAP, vma, VVV, STEP(fma, Y, A, B, C))
BOTH_TYPES(DEFINE_MAP, vmsa, VVS, STEP(fma, Y, A, B, C))
BOTH_TYPES(DEFINE_MAP, vsma, VSV, STEP(fma, Y, A, B, C))
BOTH_TYPES(DEFINE_MAP, vsmsa, VSS, STEP(fma, Y, A, B, C))
BOTH_TYPES(DEFINE_MAP, vmsb, VVV, STEP(negative, T0, C), STEP(fma, Y, A, B, T0))
BOTH_TYPES(DEFINE_MAP, vsmsma, VSVS, STEP(multiply, T0, C, D), STEP(fma, Y, A, B, T0))
BOTH_TYPES(DEFINE_MAP, vam, VVV, STEP(add, T0, A, B), STEP(multiply, Y, T0, C))
BOTH_TYPES(DEFINE_MAP, vasm, VVS, STEP(add, T0, A, B), STEP(multiply, Y, T0, C))
BOTH_TYPES(DEFINE_MAP, vintb, VVS, STEP(subtract, T0, B, A), STEP(fma, Y, C, T0, A))

/* Apple defines these by comparisons, which treat NaNs and zeros otherwise than maximum and minimum do. */
BOTH_TYPES(DEFINE_MAP, vmax, VV, STEP(less_equal, T0, B, A), STEP(where, Y, T0, A, B))
BOTH_TYPES(DEFINE_MAP, vmin, VV, STEP(less_equal, T0, A, B), STEP(where, Y, T0, A, B))
BOTH_TYPES(DEFINE_MAP, vthr, VS, STEP(less_equal, T0, B, A), STEP(where, Y, T0, A, B))
BOTH_TYPES(DEFINE_MAP, vclip, VSS, STEP(less, T0, A, B), STEP(where, T1, T0, B, A), STEP(less, T0, C, T1),
           STEP(where, Y, T0, C, T1))

#define DEFINE_THRESHOLD(T, type, suffix, name, ...)                          \
    void lw_vDSP_##name(PARAMETERS_VS(T), OUTPUT(T))                          \
    {                                                                         \
        const T *c = &(T){0};                                                 \
        MAP(type, VSS, STEP(less_equal, T0, B, A), STEP(where, Y, T0, A, C)); \
    }
BOTH_TYPES(DEFINE_THRESHOLD, vthres, )

#define DEFINE_DECIBELS(T, type, suffix, name, ...)                                            \
    void lw_vDSP_##name(PARAMETERS_VS(T), OUTPUT(T), unsigned is_amplitude)                    \
    {                                                                                          \
        const T *c = &(T){is_amplitude ? 20 : 10};                                             \
        MAP(type, VSS, STEP(divide, T0, A, B), STEP(log10, T0, T0), STEP(multiply, Y, C, T0)); \
    }
BOTH_TYPES(DEFINE_DECIBELS, vdbcon, )
