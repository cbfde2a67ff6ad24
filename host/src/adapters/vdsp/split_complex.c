#include "adapters/vdsp/split_complex.h"

#define PARTS(name) \
    {(name)->realp, i##name}, { (name)->imagp, i##name }
#define SPLIT_OUTPUT(suffix) INPUT(SPLIT_##suffix, y), vDSP_Length n
#define MAP(type, formula, ...) lw_map_formula(type, formula, VECTORS(__VA_ARGS__), n)

#define DEFINE_TO_REAL(T, type, suffix, name, ...)                \
    void lw_vDSP_##name(INPUT(SPLIT_##suffix, a), OUTPUT(T))      \
    {                                                             \
        MAP(type, FORMULA(__VA_ARGS__), PARTS(a), [Y] = VIEW(y)); \
    }
BOTH_TYPES(DEFINE_TO_REAL, zvmags, STEP(square, T0, B), STEP(fma, Y, A, A, T0))
BOTH_TYPES(DEFINE_TO_REAL, zvabs, STEP(hypot, Y, A, B))
BOTH_TYPES(DEFINE_TO_REAL, zvphas, STEP(atan2, Y, B, A))

#define DEFINE_ARITHMETIC(type, suffix, wide)                                                                \
    void lw_vDSP_zvadd##wide(INPUT(SPLIT_##suffix, a), INPUT(SPLIT_##suffix, b), SPLIT_OUTPUT(suffix))       \
    {                                                                                                        \
        MAP(type, FORMULA(STEP(add, T0, A, C), STEP(add, Z, B, D), STEP(positive, Y, T0)), PARTS(a),         \
            PARTS(b), [Y] = PARTS(y));                                                                       \
    }                                                                                                        \
    void lw_vDSP_zvmul##wide(INPUT(SPLIT_##suffix, a), INPUT(SPLIT_##suffix, b), SPLIT_OUTPUT(suffix),       \
                             int sign)                                                                       \
    {                                                                                                        \
        MAP(type,                                                                                            \
            sign < 0 ? FORMULA(CONJUGATED_PRODUCT_STEPS, STORE_STEPS) : FORMULA(PRODUCT_STEPS, STORE_STEPS), \
            PARTS(a), PARTS(b), [Y] = PARTS(y));                                                             \
    }                                                                                                        \
    void lw_vDSP_zvma##wide(INPUT(SPLIT_##suffix, a), INPUT(SPLIT_##suffix, b), INPUT(SPLIT_##suffix, c),    \
                            SPLIT_OUTPUT(suffix))                                                            \
    {                                                                                                        \
        MAP(type, FORMULA(PRODUCT_STEPS, STEP(add, T0, T0, E), STEP(add, Z, T1, F), STEP(positive, Y, T0)),  \
            PARTS(a), PARTS(b), PARTS(c), PARTS(y));                                                         \
    }
DEFINE_ARITHMETIC(LW_F32, f32, )
DEFINE_ARITHMETIC(LW_F64, f64, D)
