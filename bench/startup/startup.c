/* How long a new process waits for its first result. Run it with empty caches, and then again. */
#include "support/timing.h"
#include <lanewise/lanewise.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    enum { COUNT = 4096 };
    static float x[COUNT], y[COUNT];
    lw_array in = lw_array_1d(LW_F32, x, COUNT), out = lw_array_1d(LW_F32, y, COUNT);
    lw_device *device;

    double start = now();
    lw_status status = lw_device_open(argc > 1 ? argv[1] : "opencl", NULL, &device);
    double opened = now();
    if (status == LW_OK)
        status = lw_apply(device, LW_OP_EXP, &in, 1, &out, 1, NULL);
    double done = now();
    lw_device_close(device);

    if (status != LW_OK || y[COUNT - 1] != 1) {
        (void)fprintf(stderr, "%s\n", status == LW_OK ? "exp(0) is not 1" : lw_last_error());
        return EXIT_FAILURE;
    }
    printf("opening the device: %.1f ms; the first exp: %.1f ms more\n", 1e3 * (opened - start),
           1e3 * (done - opened));
    return EXIT_SUCCESS;
}
