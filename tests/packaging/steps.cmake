# Shared by the scripts here.
include(${ROOT}/tests/support/script.cmake)
set(consumer ${CMAKE_CURRENT_LIST_DIR}/consumer)
file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})

function(expect_output pattern)
    run(${ARGN})
    if(NOT output MATCHES "${pattern}")
        message(FATAL_ERROR "${ARGN}\nshould have printed ${pattern}, not:\n${output}")
    endif()
endfunction()

function(run_consumer program)
    expect_output("^0.09003057 0.24472846 0.66524088, 6\n$" ${program})
endfunction()

function(build_and_run_consumers)
    run(${CMAKE_COMMAND} -S ${consumer} -B ${WORK}/build -G ${GENERATOR} ${ARGN})
    run(${CMAKE_COMMAND} --build ${WORK}/build --parallel 2)
    foreach(program c_shared c_static cxx_shared)
        run_consumer(${WORK}/build/${program})
    endforeach()
endfunction()
