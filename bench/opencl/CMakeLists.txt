if(TARGET lanewise_opencl)
    lanewise_benchmark(opencl opencl.c)
    target_link_libraries(bench_opencl PRIVATE lanewise_opencl_headers)
endif()
