__kernel void divide_and_root(int unused, __global float *a, __global float *b)
{
    size_t i = get_global_id(0);
#if LW_NATIVE_WIDTH == 1
    for (size_t k = 16 * i; k < 16 * i + 16; k++) {
        b[k] = lw_divide(a[k], b[k]);
        a[k] = lw_sqrt(a[k]);
    }
#else
    float16 x = vload16(i, a);
    vstore16(lw_divide(x, vload16(i, b)), i, b);
    vstore16(lw_sqrt(x), i, a);
#endif
}
