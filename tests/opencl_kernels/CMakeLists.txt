if(NOT TARGET lanewise_opencl)
    return()
endif()
lanewise_test(opencl_kernels SOURCES suite.c trial.c spy.c limits.c maps.c reductions.c staging.c threads.c
    LIBRARIES lanewise_opencl_headers LABELS opencl slow)
