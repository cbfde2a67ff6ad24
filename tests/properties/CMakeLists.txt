add_library(properties STATIC draw.c generator.c naive.c programs.c single_ops.c trial.c)
lanewise_target(properties)
target_link_libraries(properties PUBLIC cpu_test_support)

lanewise_test(properties_cpu SOURCES on_cpu.c LIBRARIES properties)
if(LANEWISE_OPENCL)
    lanewise_test(properties_opencl SOURCES on_opencl.c LIBRARIES properties lanewise_opencl_headers LABELS opencl slow)
endif()
