file(GLOB sources CONFIGURE_DEPENDS src/*.c src/adapters/*.c src/array/*.c src/base/*.c src/cpu/*.c src/program/*.c)
add_library(lanewise_host OBJECT ${sources})
lanewise_library_part(lanewise_host)

if(LANEWISE_OPENCL)
    target_compile_definitions(lanewise_host PRIVATE LW_WITH_OPENCL)
    add_subdirectory(src/opencl)
endif()
