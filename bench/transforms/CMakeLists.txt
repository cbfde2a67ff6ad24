lanewise_benchmark(transforms transforms.c fftw.c)
