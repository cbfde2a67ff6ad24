# libFuzzer targets, which scripts/fuzz runs. They need clang, with -fsanitize=fuzzer-no-link among the flags.
if(NOT CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    return()
endif()

add_custom_target(fuzzers)
foreach(name program npy cache)
    add_executable(fuzz_${name} ${name}.c)
    lanewise_target(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE lanewise_command_parts lanewise_private_headers)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
endforeach()
