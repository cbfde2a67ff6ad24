lanewise_benchmark(functions functions.c peers.c)
# MKL must find mkl_serv_intel_cpu_true in the program.
set_target_properties(bench_functions PROPERTIES ENABLE_EXPORTS ON)
