/* Formulas of a few ops on strided vectors. They go through the plain loops a block at a time. */
#pragma once
#include "base/types.h"
#include "cpu/isa.h"
#include <lanewise/vdsp.h>

/* A stride of 0 repeats one element, which is read before anything is written. */
typedef struct lw_vector {
    const void *data; /* null for an operand that is absent */
    ptrdiff_t stride;
} lw_vector;

/* The inputs, the outputs, and temporaries. */
enum { A, B, C, D, E, F, Y, Z, T0, T1, T2, LW_SLOT_COUNT, LW_VECTOR_COUNT = T0 };

typedef struct lw_formula_step {
    uint8_t op, to, from[3];
} lw_formula_step;

/* An output may be an input, so no step reads an input after another has written an output. */
typedef struct lw_vdsp_formula {
    const lw_formula_step *steps;
    size_t count;
} lw_vdsp_formula;

#define STEP(op, to, ...)               \
    {                                   \
        LW_ID_##op, to, { __VA_ARGS__ } \
    }
#define FORMULA(...)                                           \
    ((lw_vdsp_formula){(const lw_formula_step[]){__VA_ARGS__}, \
                       sizeof((const lw_formula_step[]){__VA_ARGS__}) / sizeof(lw_formula_step)})
#define VECTORS(...) ((const lw_vector[LW_VECTOR_COUNT]){__VA_ARGS__})

typedef union lw_number {
    float f32;
    double f64;
    int64_t index;
} lw_number;

static inline lw_number lw_number_of(lw_type type, double value)
{
    return type == LW_F32 ? (lw_number){.f32 = (float)value} : (lw_number){.f64 = value};
}

static inline lw_vector lw_vector_from(lw_type type, lw_vector x, size_t index)
{
    return (lw_vector){(const char *)x.data + (ptrdiff_t)index * x.stride * (ptrdiff_t)lw_size_of(type),
                       x.stride};
}

void lw_copy_vector(lw_type type, size_t n, lw_vector from, lw_vector to);

void lw_map_formula(lw_type type, lw_vdsp_formula formula, const lw_vector *vectors, size_t n);

/* Of what the formula gives for Y. With argmax, that is a comparison, and the result its first truth. */
lw_number lw_reduce_formula(int op, lw_type type, lw_vdsp_formula formula, const lw_vector *vectors,
                            size_t n);

/* Stamps a function out for float, and with a D after its name for double. */
#define BOTH_TYPES(define, name, ...) \
    define(float, LW_F32, f32, name, __VA_ARGS__) define(double, LW_F64, f64, name##D, __VA_ARGS__)
#define INPUT(T, name) const T *name, vDSP_Stride i##name
#define OUTPUT(T) T *y, vDSP_Stride iy, vDSP_Length n
#define VIEW(name) ((lw_vector){name, i##name})
#define SCALAR(pointer) ((lw_vector){pointer, 0})
#define SPLIT_f32 DSPSplitComplex
#define SPLIT_f64 DSPDoubleSplitComplex
