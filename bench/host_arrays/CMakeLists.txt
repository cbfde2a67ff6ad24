lanewise_benchmark(host_arrays host_arrays.c)
