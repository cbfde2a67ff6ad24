if(NOT TARGET lanewise_opencl)
    return()
endif()
lanewise_test(gpu_compile SOURCES gpu_compile.c offline.c LIBRARIES lanewise_opencl_headers transform_test_support)

# Debian 12's libclc is bitcode that only clang 15 and later can read.
find_program(LANEWISE_GPU_CLANG NAMES clang-15 clang)
find_program(LANEWISE_OCLOC ocloc)
pkg_get_variable(libclc_bitcode libclc libexecdir)
target_compile_definitions(test_gpu_compile PRIVATE CLANG="${LANEWISE_GPU_CLANG}" LIBCLC="${libclc_bitcode}"
    OCLOC="${LANEWISE_OCLOC}" WORK_DIR="${CMAKE_CURRENT_BINARY_DIR}")
