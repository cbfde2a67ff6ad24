file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(bench_support STATIC ${support})
lanewise_target(bench_support)
# The tests' support/random.h serves here too.
target_include_directories(bench_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_support PUBLIC lanewise_static lanewise_private_headers ${CMAKE_DL_LIBS} m)

function(lanewise_benchmark name)
    add_executable(bench_${name} ${ARGN})
    lanewise_target(bench_${name})
    target_link_libraries(bench_${name} PRIVATE bench_support)
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area IN LISTS areas)
    get_filename_component(area ${area} DIRECTORY)
    add_subdirectory(${area})
endforeach()
