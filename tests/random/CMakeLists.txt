lanewise_test(random_values SOURCES values.c)
lanewise_test(random_distributions SOURCES distributions.c)
lanewise_test(normal_quantile SOURCES quantile.c)
