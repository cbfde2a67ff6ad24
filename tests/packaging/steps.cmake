# Shared by the scripts here.
set(consumer ${CMAKE_CURRENT_LIST_DIR}/consumer)
file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})

# Runs a command in the work folder, which must succeed, and sets `output`.
function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} RESULT_VARIABLE status OUTPUT_VARIABLE output
        ERROR_VARIABLE errors OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${ARGN}\nfailed with ${status}:\n${output}\n${errors}")
    endif()
    set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect text pattern)
    if(NOT text MATCHES "${pattern}")
        message(FATAL_ERROR "Expected ${pattern} in:\n${text}")
    endif()
endfunction()

function(run_consumer)
    run(${ARGN})
    expect("${output}" "^0.09003057 0.24472846 0.66524088, 6$")
endfunction()

function(build_and_run_consumers)
    run(${CMAKE_COMMAND} -S ${consumer} -B build -G ${GENERATOR} ${ARGN})
    run(${CMAKE_COMMAND} --build build --parallel 2)
    foreach(program c_shared c_static cxx_shared)
        run_consumer(build/${program})
    endforeach()
endfunction()
