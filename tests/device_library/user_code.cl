/* Names that the library's own sources use are still free. */
typedef struct vfloat {
    float x;
} vfloat;
static float v_add(vfloat a, float b) { return a.x + b; }
static int vi_not(int x) { return !x; }

/* Every width of a user's function is split, whatever the library's native width. */
_CLC_OVERLOAD float twice_relu(float x) { return v_add((vfloat){lw_relu(x)}, lw_relu(x)); }
_CLC_UNARY_VECTORIZE(_CLC_OVERLOAD, float, twice_relu, float)

__kernel void use(int zero, __global float *x)
{
    vstore16(twice_relu(vload16(0, x)), 0, x);
    x[16] = x[16] * x[17] + x[18];
    x[17] = (float)lw_logical_xor((uint)vi_not(zero), (uint)zero);
}
