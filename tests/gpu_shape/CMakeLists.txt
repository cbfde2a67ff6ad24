if(NOT TARGET lanewise_opencl)
    return()
endif()
add_library(gpu_measure STATIC measure.c rules.c ../nvidia_driver/figures.c)
lanewise_target(gpu_measure)
target_include_directories(gpu_measure PUBLIC ..)
target_link_libraries(gpu_measure PUBLIC lanewise_internal ${CMAKE_DL_LIBS})
target_compile_definitions(gpu_measure PRIVATE TEST_DRIVER="$<TARGET_FILE:nvidia_driver>"
    TEST_DRIVER_VENDORS="$<TARGET_FILE_DIR:nvidia_driver>/vendors")
add_dependencies(gpu_measure nvidia_driver)

add_executable(gpu_figures figures_main.c)
lanewise_target(gpu_figures)
target_link_libraries(gpu_figures PRIVATE gpu_measure)

if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    lanewise_test(gpu_shape SOURCES gpu_shape.c planted.c LIBRARIES gpu_measure)
    # NVIDIA's compiler cannot be fetched everywhere, so this test may always show as skipped.
    set_tests_properties(gpu_shape PROPERTIES ENVIRONMENT LANEWISE_TEST_REQUIRE_ALL=)
endif()

