#include <lanewise/vdsp.h>

static size_t length_of(const int *n) { return *n > 0 ? (size_t)*n : 0; }

#define VFORCE(op)                                                                                   \
    void lw_vv##op##f(float *y, const float *x, const int *n) { lw_##op##_f32(length_of(n), x, y); } \
    void lw_vv##op(double *y, const double *x, const int *n) { lw_##op##_f64(length_of(n), x, y); }
VFORCE(exp)
VFORCE(log)
VFORCE(log2)
VFORCE(log10)
VFORCE(sin)
VFORCE(cos)
VFORCE(tanh)
VFORCE(sqrt)
VFORCE(rsqrt)
