if(NOT LANEWISE_OPENCL)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
lanewise_test(device_library SOURCES ${sources} LIBRARIES lanewise_opencl_headers LABELS opencl)
target_compile_definitions(test_device_library PRIVATE KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

include(../support/script_test.cmake)
lanewise_script_test(embedder "GENERATOR=${CMAKE_GENERATOR}")
if(TARGET lanewise_device_library)
    lanewise_script_test(lint LIBRARY=$<TARGET_PROPERTY:lanewise_device_library,FILE>)
endif()

# The program in the manual, against the shared library and the loader.
find_library(LANEWISE_OPENCL_LOADER NAMES OpenCL libOpenCL.so.1)
if(LANEWISE_OPENCL_LOADER)
    set(manual ${PROJECT_SOURCE_DIR}/docs/device-library.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
    file(READ ${manual} text)
    string(REGEX MATCH "```c\n([^`]*)" block "${text}")
    file(CONFIGURE OUTPUT manual.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
    add_executable(device_library_manual ${CMAKE_CURRENT_BINARY_DIR}/manual.c)
    lanewise_target(device_library_manual)
    target_link_libraries(device_library_manual PRIVATE lanewise lanewise_opencl_headers ${LANEWISE_OPENCL_LOADER})
    add_test(NAME device_library_manual COMMAND device_library_manual)
    set_tests_properties(device_library_manual PROPERTIES LABELS opencl ENVIRONMENT LANEWISE_CACHE_DIR=off
        SKIP_REGULAR_EXPRESSION "no OpenCL")
endif()
