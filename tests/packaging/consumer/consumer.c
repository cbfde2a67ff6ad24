/* Both C and C++. */
#include <lanewise/lanewise.h>
#include <stdio.h>

int main(void)
{
    float x[3] = {1, 2, 3}, y[3] = {0};
    lw_binding input = {"x", lw_array_1d(LW_F32, x, 3)}, output = {"out", lw_array_1d(LW_F32, y, 3)};
    lw_device *device;
    lw_program *softmax;
    if (lw_device_open("auto", NULL, &device) != LW_OK ||
        lw_program_compile(device, "e = exp(x - max(x)); e / sum(e)", &softmax) != LW_OK ||
        lw_program_run(softmax, &input, 1, &output, 1, NULL) != LW_OK) {
        puts(lw_last_error());
        return 1;
    }
#ifndef __FAST_MATH__
    volatile float tiny = 1e-38f;
    if (tiny / 100 == 0)
        puts("loading the library turned on flush-to-zero");
#endif
    printf("%.8f %.8f %.8f, %g\n", y[0], y[1], y[2], lw_sum_f32(3, x));
    lw_program_release(softmax);
    lw_device_close(device);
    return 0;
}
