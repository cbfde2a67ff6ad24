lanewise_test(indexing_values SOURCES values.c LIBRARIES cpu_test_support)
if(LANEWISE_OPENCL)
    lanewise_test(deferred_checks SOURCES deferred.c LABELS opencl)
endif()
