add_library(edge_cases OBJECT layouts.c programs.c sizes.c suite.c values.c)
lanewise_target(edge_cases)
target_link_libraries(edge_cases PUBLIC cpu_test_support)

# ASan holds on to stack frames and freed staging buffers, which the test of peak memory would count as ours.
set(lean_asan ASAN_OPTIONS=max_uar_stack_size_log=16)

lanewise_test(edge_cases_cpu SOURCES on_cpu.c LIBRARIES edge_cases)
set_tests_properties(edge_cases_cpu PROPERTIES ENVIRONMENT ${lean_asan})
if(LANEWISE_OPENCL)
    lanewise_test(edge_cases_opencl SOURCES on_opencl.c LIBRARIES edge_cases LABELS opencl slow)
    set_tests_properties(edge_cases_opencl PROPERTIES ENVIRONMENT ${lean_asan}:quarantine_size_mb=4)
endif()
