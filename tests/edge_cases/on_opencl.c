#include "edge_cases/edge_cases.h"

int backend_count(void) { return 1; }

lw_device *open_backend(int index)
{
    (void)index;
    return open_test_opencl();
}
