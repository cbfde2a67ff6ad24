if(NOT TARGET lanewise_opencl)
    return()
endif()
lanewise_test(footprints SOURCES footprints.c)

if(TARGET test_gpu_shape)
    lanewise_test(host_arrays_on_gpu SOURCES on_gpu.c LIBRARIES gpu_measure lanewise_opencl_headers)
    # NVIDIA's compiler cannot be fetched everywhere, so this test may always show as skipped.
    set_tests_properties(host_arrays_on_gpu PROPERTIES ENVIRONMENT LANEWISE_TEST_REQUIRE_ALL=)
endif()
