/* Products of (A, B) and (C, D), as complex numbers. */
#pragma once
#include "adapters/vdsp/formula.h"

/* With the roundings of a product in a program. The real part is left in T0, and the imaginary part in T1. */
#define STEPS_WITH(real_join, imaginary_join)                                        \
    STEP(multiply, T0, A, C), STEP(multiply, T1, B, D), STEP(real_join, T0, T0, T1), \
        STEP(multiply, T1, A, D), STEP(multiply, T2, B, C), STEP(imaginary_join, T1, T1, T2)
#define PRODUCT_STEPS STEPS_WITH(subtract, add)
#define CONJUGATED_PRODUCT_STEPS STEPS_WITH(add, subtract)
#define STORE_STEPS STEP(positive, Y, T0), STEP(positive, Z, T1)
