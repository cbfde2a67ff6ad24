/* What each fuzz target defines, and how it reports a finding. */
#pragma once
#include <lanewise/lanewise.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition)
{
    if (!condition)
        abort();
}

/* A one-thread CPU device that lasts as long as the process. */
static inline lw_device *fuzzing_device(void)
{
    static lw_device *device;
    require(device ||
            lw_device_open("cpu", &(lw_device_options){.size = sizeof(lw_device_options), .threads = 1},
                           &device) == LW_OK);
    return device;
}
