file(GLOB sources CONFIGURE_DEPENDS src/*/*.c src/cpu/*/*.c src/adapters/*/*.c)
list(FILTER sources EXCLUDE REGEX "/src/(opencl/[^/]*|runtime/adopt\\.c)$")
add_library(lanewise_host OBJECT ${sources})
lanewise_library_part(lanewise_host)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    # Otherwise gcc clears and copies structs with `rep`, whose start alone is much of a small call.
    target_compile_options(lanewise_host PRIVATE $<$<C_COMPILER_ID:GNU>:-mstringop-strategy=libcall>)
endif()

if(LANEWISE_OPENCL)
    target_compile_definitions(lanewise_host PRIVATE LW_WITH_OPENCL)
    add_subdirectory(src/opencl)
    target_sources(lanewise_opencl PRIVATE src/runtime/adopt.c)
endif()
