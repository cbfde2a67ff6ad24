lanewise_benchmark(startup startup.c)
