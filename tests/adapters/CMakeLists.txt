lanewise_test(vdsp SOURCES vdsp.c)

find_path(LANEWISE_DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)
lanewise_test(dlpack SOURCES dlpack.c LABELS opencl)
target_include_directories(test_dlpack SYSTEM PRIVATE ${LANEWISE_DLPACK_INCLUDE_DIR})
