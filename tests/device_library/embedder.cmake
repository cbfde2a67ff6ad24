# The embedded table follows the files of clc/, in a small project that is built as a subproject.
include(${ROOT}/tests/support/script.cmake)

set(clc "${WORK}/a project/part/clc")
file(REMOVE_RECURSE ${WORK})
file(WRITE "${WORK}/a project/CMakeLists.txt" "cmake_minimum_required(VERSION 3.18)
project(parent C)
add_subdirectory(part)")
file(WRITE ${clc}/../CMakeLists.txt "project(part C)
include(\"${ROOT}/tools/clc_embed/clc_embed.cmake\")
add_executable(show show.c)
lanewise_embed_clc(show)")
file(WRITE ${clc}/../show.c [[
#include "clc_files.h"
#include <stdio.h>
int main(void)
{
    for (const lw_clc_file *file = lw_clc_files; file->name; file++)
        printf("%s=%s|", file->name, file->text);
}
]])

function(expect_embedded expected)
    run(${CMAKE_COMMAND} --build ${WORK}/build)
    run(${WORK}/build/part/show)
    if(NOT output STREQUAL expected)
        message(FATAL_ERROR "Embedded\n${output}\ninstead of\n${expected}")
    endif()
endfunction()

set(awkward "\"a\\b\"; [\${c} ??/ @d@ %s µ\n")
file(WRITE ${clc}/a.h "${awkward}")
file(WRITE ${WORK}/older.h "old")
run(${CMAKE_COMMAND} -S "${WORK}/a project" -B ${WORK}/build -G ${GENERATOR})
expect_embedded("a.h=${awkward}|")

file(WRITE ${clc}/a.h " vint v_add(uv_x)")
set(changed "a.h= lw_vint lw_v_add(uv_x)|")
expect_embedded("${changed}")

file(MAKE_DIRECTORY ${clc}/kernels)
file(RENAME ${WORK}/older.h ${clc}/kernels/b.h)
expect_embedded("${changed}kernels/b.h=old|")

file(REMOVE ${clc}/kernels/b.h)
expect_embedded("${changed}")
