# NEON, and SVE at three vector lengths, give the committed digests under qemu, and run programs as scalar C does.
include(${CMAKE_CURRENT_LIST_DIR}/compare.cmake)
require_program(compiler gcc-aarch64-linux-gnu aarch64-linux-gnu-gcc)
require_program(qemu qemu-user qemu-aarch64)

unset(ENV{CFLAGS})
unset(ENV{LDFLAGS})
unset(ENV{LANEWISE_CPU})
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/arm -B ${WORK} -G ${GENERATOR} -DCMAKE_BUILD_TYPE=Release
    -DCMAKE_TOOLCHAIN_FILE=${ROOT}/cmake/aarch64-linux-gnu.cmake -DLANEWISE_WERROR=${WERROR})
run(${CMAKE_COMMAND} --build ${WORK} --target digests programs --parallel 2)

run(${qemu} -cpu cortex-a53 ${WORK}/digests neon)
expect_committed(neon "${output}")
run(${qemu} -cpu cortex-a53 ${WORK}/programs cpu:neon)

set(lengths 128 256 512)
if(DEFINED ENV{LANEWISE_TEST_FULL})
    list(APPEND lengths 1024 2048)
    run(${qemu} -cpu cortex-a53 ${WORK}/digests scalar)
    expect_committed("scalar on Arm" "${output}")
endif()
foreach(bits IN LISTS lengths)
    math(EXPR bytes "${bits} / 8")
    set(emulator ${qemu} -cpu max,sve${bits}=on,sve-default-vector-length=${bytes})
    run(${emulator} ${WORK}/digests sve)
    expect_committed("sve at ${bits} bits" "${output}")
    run(${emulator} ${WORK}/programs cpu:sve)
endforeach()
