add_library(edge_cases OBJECT layouts.c programs.c sizes.c suite.c values.c)
lanewise_target(edge_cases)
target_link_libraries(edge_cases PUBLIC cpu_test_support)

lanewise_test(edge_cases_cpu SOURCES on_cpu.c LIBRARIES edge_cases)
if(LANEWISE_OPENCL)
    lanewise_test(edge_cases_opencl SOURCES on_opencl.c LIBRARIES edge_cases LABELS opencl slow)
    # ASan holds on to freed staging buffers, which the test of peak memory would count as ours.
    set_tests_properties(edge_cases_opencl PROPERTIES ENVIRONMENT ASAN_OPTIONS=quarantine_size_mb=4)
endif()
