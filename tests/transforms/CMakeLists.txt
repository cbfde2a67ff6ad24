add_library(transform_test_support STATIC cases.c)
lanewise_target(transform_test_support)
target_link_libraries(transform_test_support PUBLIC cpu_test_support)

lanewise_test(transforms_accuracy SOURCES accuracy.c LIBRARIES transform_test_support)
lanewise_test(transforms_cpu SOURCES on_cpu.c LIBRARIES transform_test_support LABELS threads)
if(LANEWISE_OPENCL)
    lanewise_test(transforms_opencl SOURCES on_opencl.c LIBRARIES transform_test_support lanewise_opencl_headers
        LABELS opencl)
endif()
