lanewise_benchmark(arrays arrays.c streaming.c)
