add_executable(program_server server.c)
lanewise_target(program_server)
target_link_libraries(program_server PRIVATE lanewise_internal)

find_program(LANEWISE_PYTHON python3 HINTS /usr/bin REQUIRED)
function(lanewise_numpy_test name labels)
    lanewise_add_test(${name} COMMAND ${LANEWISE_PYTHON} -B -m unittest ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS "${labels}" ENVIRONMENT LANEWISE_SERVER=$<TARGET_FILE:program_server>)
endfunction()

lanewise_numpy_test(numpy_programs_cpu "" test_programs.OnCpu test_gradients test_statistics)
if(LANEWISE_OPENCL)
    lanewise_numpy_test(numpy_programs_opencl opencl test_programs.OnOpenCL)
endif()
