# The peers are built as an engineer would build them for one machine: fused, and with sums in any order.
add_library(bench_compiled STATIC compiled.c)
lanewise_target(bench_compiled)
target_link_libraries(bench_compiled PRIVATE bench_support)
target_compile_options(bench_compiled PRIVATE -O3 -march=native -fno-trapping-math -ffp-contract=fast -fopenmp-simd
                       -Wno-pass-failed) # a sanitizer keeps clang from vectorizing

lanewise_benchmark(executor executor.c)
target_link_libraries(bench_executor PRIVATE bench_compiled)
