add_executable(program_server server.c)
lanewise_target(program_server)
target_link_libraries(program_server PRIVATE lanewise_internal)

find_program(LANEWISE_PYTHON python3 HINTS /usr/bin REQUIRED)
function(lanewise_numpy_test name labels)
    lanewise_add_test(${name} COMMAND ${LANEWISE_PYTHON} -B -m unittest ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS "${labels}" ENVIRONMENT
        "LANEWISE_SERVER=$<TARGET_FILE:program_server>;LANEWISE_TEST_VENDORS=${PROJECT_BINARY_DIR}/tests/nvidia_driver/vendors")
endfunction()

lanewise_numpy_test(numpy_programs_cpu "" test_programs.OnCpu test_gradients test_statistics)
lanewise_numpy_test(indexing_cpu "" test_indexing.OnCpu)
if(LANEWISE_OPENCL)
    lanewise_numpy_test(indexing_opencl opencl test_indexing.OnOpenCL)
    lanewise_numpy_test(indexing_gpu_shape opencl test_indexing.OnTheTestDriver)
    lanewise_numpy_test(numpy_programs_opencl opencl test_programs.OnOpenCL)
endif()
