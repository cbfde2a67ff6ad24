include(../support/script_test.cmake)

add_executable(digests main.c digests.c)
lanewise_target(digests)
target_include_directories(digests PRIVATE ..)
target_link_libraries(digests PRIVATE lanewise_internal lanewise_private_headers)

add_executable(program_digests program_digests.c)
lanewise_target(program_digests)
target_include_directories(program_digests PRIVATE ..)
target_link_libraries(program_digests PRIVATE lanewise_static)

set(program PROGRAM=$<TARGET_FILE:digests>)
set(programs PROGRAMS=$<TARGET_FILE:program_digests>)
lanewise_script_test(native ${program} ${programs})
if(LANEWISE_OPENCL AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    lanewise_script_test(opencl ${programs})
    set_tests_properties(digests_opencl PROPERTIES LABELS "opencl;slow")
endif()
add_custom_target(update_digests
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -D${program} -D${programs}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/update.cmake
    DEPENDS digests program_digests
    VERBATIM)

# A sanitizer's build adds nothing to these, and its objects do not run on a bare machine.
if(NOT TARGET lanewise_avx512_tables OR CMAKE_C_FLAGS MATCHES "-fsanitize|coverage")
    return()
endif()

lanewise_script_test(arm "GENERATOR=${CMAKE_GENERATOR}" WERROR=${LANEWISE_WERROR})
set_tests_properties(digests_arm PROPERTIES LABELS slow RESOURCE_LOCK arm_build)

add_executable(bochs_kernel EXCLUDE_FROM_ALL bochs/kernel.c bochs/boot.S)
lanewise_target(bochs_kernel)
set_source_files_properties(bochs/boot.S PROPERTIES LANGUAGE C COMPILE_OPTIONS "-x;assembler-with-cpp")
target_compile_options(bochs_kernel PRIVATE -ffreestanding -mgeneral-regs-only -fno-stack-protector -fno-pie)
target_link_options(bochs_kernel PRIVATE -static -nostdlib -no-pie
    -T ${CMAKE_CURRENT_SOURCE_DIR}/bochs/image.ld LINKER:--build-id=none)
set_target_properties(bochs_kernel PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/bochs/image.ld)

add_executable(bochs_digests EXCLUDE_FROM_ALL main.c digests.c)
add_executable(bochs_programs EXCLUDE_FROM_ALL programs.c)
add_executable(bochs_program_digests EXCLUDE_FROM_ALL program_digests.c)
foreach(target bochs_digests bochs_programs bochs_program_digests)
    lanewise_target(${target})
    target_include_directories(${target} PRIVATE ..)
    target_link_libraries(${target} PRIVATE lanewise_internal lanewise_private_headers -static)
    add_dependencies(bochs_kernel ${target})
endforeach()
target_compile_definitions(bochs_digests PRIVATE UNDER_BOCHS)
lanewise_script_test(bochs ${program} FOLDER=${CMAKE_CURRENT_BINARY_DIR} BUILD=${PROJECT_BINARY_DIR} OBJCOPY=${CMAKE_OBJCOPY})
set_tests_properties(digests_bochs PROPERTIES LABELS slow)
