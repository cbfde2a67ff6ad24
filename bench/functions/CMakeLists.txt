lanewise_benchmark(functions functions.c peers.c)
