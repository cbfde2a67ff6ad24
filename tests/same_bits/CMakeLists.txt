if(NOT TARGET lanewise_command_parts)
    return()
endif()

lanewise_test(same_bits_cpu SOURCES same_bits_cpu.c lengths.c LIBRARIES lanewise_command_parts)
lanewise_test(planted_fault SOURCES planted_fault.c LIBRARIES lanewise_command_parts)
if(LANEWISE_OPENCL)
    lanewise_test(same_bits_opencl SOURCES same_bits_opencl.c lengths.c LIBRARIES lanewise_command_parts LABELS opencl)
endif()
