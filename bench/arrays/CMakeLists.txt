lanewise_benchmark(arrays arrays.c streaming.c)
target_link_libraries(bench_arrays PRIVATE bench_compiled)
