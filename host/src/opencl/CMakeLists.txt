# Only headers are needed: the loader is opened at run time, and xxHash is inlined.
find_path(LANEWISE_OPENCL_INCLUDE_DIR CL/cl.h)
find_path(LANEWISE_XXHASH_INCLUDE_DIR xxhash.h)
if(NOT LANEWISE_OPENCL_INCLUDE_DIR OR NOT LANEWISE_XXHASH_INCLUDE_DIR)
    message(FATAL_ERROR "The OpenCL backend needs CL/cl.h and xxhash.h. Install them (on Debian: "
        "opencl-c-headers and libxxhash-dev), or build for the CPU only with -DLANEWISE_OPENCL=OFF.")
endif()
add_library(lanewise_opencl_headers INTERFACE)
target_include_directories(lanewise_opencl_headers SYSTEM INTERFACE ${LANEWISE_OPENCL_INCLUDE_DIR}
    ${LANEWISE_XXHASH_INCLUDE_DIR})

file(GLOB sources CONFIGURE_DEPENDS *.c rows/*.c staging/*.c)
add_library(lanewise_opencl OBJECT ${sources})
lanewise_library_part(lanewise_opencl)
target_link_libraries(lanewise_opencl PRIVATE lanewise_opencl_headers)

include(${PROJECT_SOURCE_DIR}/tools/clc_embed/clc_embed.cmake)
lanewise_embed_clc(lanewise_opencl)
lanewise_device_library_file()
