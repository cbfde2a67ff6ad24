# Whole jobs: each test_NAME.py here runs an example as a user would, and is the test job_NAME.
if(NOT LANEWISE_PYTHON_PACKAGE)
    return()
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)

set(pytest ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider)
set(environment BUILD=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)

function(lanewise_job_test name label)
    lanewise_add_test(${name} COMMAND ${pytest} ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT "${environment}")
endfunction()

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
    string(REGEX REPLACE "^test_(.*)\\.py$" "job_\\1" name ${file})
    lanewise_job_test(${name} opencl ${file} -m "not arm and not nvidia")
endforeach()

if(TARGET lanewise_avx512_tables)
    lanewise_job_test(jobs_arm slow -m arm)
    set_tests_properties(jobs_arm PROPERTIES RESOURCE_LOCK arm_build)
endif()
lanewise_job_test(jobs_nvidia slow -m nvidia)
# NVIDIA's compiler and the published model cannot be fetched everywhere, so these may always show as skipped.
set_property(TEST jobs_nvidia job_llama job_compressor APPEND PROPERTY ENVIRONMENT LANEWISE_TEST_REQUIRE_ALL=)
