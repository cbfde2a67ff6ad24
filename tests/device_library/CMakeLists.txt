if(NOT LANEWISE_OPENCL)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
lanewise_test(device_library SOURCES ${sources} LIBRARIES lanewise_opencl_headers LABELS opencl slow)
target_compile_definitions(test_device_library PRIVATE KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

include(../support/script_test.cmake)
lanewise_script_test(embedder "GENERATOR=${CMAKE_GENERATOR}")
if(TARGET lanewise_device_library)
    lanewise_script_test(lint LIBRARY=$<TARGET_PROPERTY:lanewise_device_library,FILE>)
endif()
