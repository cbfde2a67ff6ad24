# Each example checks its own results, and so is a test too.
function(lanewise_example name)
    add_executable(${name} ${name}.c)
    lanewise_target(${name})
    target_link_libraries(${name} PRIVATE lanewise::lanewise m ${ARGN})
endfunction()

function(lanewise_opencl_example_test name)
    lanewise_add_test(example_${name} COMMAND $<TARGET_FILE:${name}> ${ARGN})
    set_tests_properties(example_${name} PROPERTIES LABELS opencl ENVIRONMENT LANEWISE_CACHE_DIR=off)
endfunction()

lanewise_example(audio)
add_test(NAME example_audio COMMAND audio)

lanewise_example(finance)
lanewise_opencl_example_test(finance)

foreach(name heat nbody attention_block monte_carlo log_mel)
    lanewise_example(${name})
    lanewise_opencl_example_test(${name})
endforeach()

if(LANEWISE_OPENCL)
    find_library(LANEWISE_OPENCL_LOADER NAMES OpenCL libOpenCL.so.1 REQUIRED)
    lanewise_example(transformer lanewise_opencl_headers ${LANEWISE_OPENCL_LOADER})
    lanewise_opencl_example_test(transformer)
endif()

find_package(MPI REQUIRED COMPONENTS C)
lanewise_example(mpi_sum MPI::MPI_C)
foreach(ranks 1 2 3 4)
    add_test(NAME example_mpi_sum_${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:mpi_sum> ${ranks})
    # Open MPI otherwise refuses root, and more ranks than cores. UCX stays in shared memory, and leaves the code
    # of mmap alone: its patch breaks ASan's.
    set_tests_properties(example_mpi_sum_${ranks} PROPERTIES LABELS mpi TIMEOUT 300 ENVIRONMENT
        "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1;UCX_TLS=self,sm;UCX_MEM_EVENTS=no")
endforeach()
