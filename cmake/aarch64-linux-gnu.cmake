# Cross-builds for 64-bit Arm Linux with Debian's gcc-aarch64-linux-gnu, and runs the results under qemu-user:
#   cmake -B build-arm -DCMAKE_TOOLCHAIN_FILE=cmake/aarch64-linux-gnu.cmake -DLANEWISE_OPENCL=OFF
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

set(CMAKE_FIND_ROOT_PATH /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

find_program(LANEWISE_QEMU qemu-aarch64)
if(LANEWISE_QEMU)
    set(CMAKE_CROSSCOMPILING_EMULATOR ${LANEWISE_QEMU} -L ${CMAKE_FIND_ROOT_PATH})
endif()
