# The digests program and the library alone, so that a cross build needs nothing else for its target.
cmake_minimum_required(VERSION 3.18)
project(lanewise_digests C)

option(LANEWISE_OPENCL "" OFF)
add_subdirectory(../../.. lanewise EXCLUDE_FROM_ALL)

add_executable(digests ../main.c ../digests.c)
lanewise_target(digests)
target_include_directories(digests PRIVATE ../..)
target_link_libraries(digests PRIVATE lanewise_static lanewise_private_headers -static)
