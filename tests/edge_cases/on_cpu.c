#include "edge_cases/edge_cases.h"

int backend_count(void)
{
    int count = 0;
    while (cpu_selector_at((size_t)count))
        count++;
    return count;
}

lw_device *open_backend(int index) { return open_test_cpu(cpu_selector_at((size_t)index), 2); }
