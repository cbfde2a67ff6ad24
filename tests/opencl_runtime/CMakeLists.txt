if(NOT LANEWISE_OPENCL)
    return()
endif()

# These tests are an OpenCL application, so they link the loader.
find_library(LANEWISE_OPENCL_LOADER NAMES OpenCL libOpenCL.so.1 REQUIRED)
lanewise_test(opencl_runtime
    SOURCES suite.c application.c selectors.c interop.c events.c builds.c self_test.c process.c
    LIBRARIES lanewise_opencl_headers ${LANEWISE_OPENCL_LOADER}
    LABELS opencl)
