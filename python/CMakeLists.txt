# The package's extension. A wheel takes the Python files from lanewise/, and a plain build links to them, so that
# PYTHONPATH=BUILD/python imports the package.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_library(lanewise_python MODULE ${sources})
lanewise_target(lanewise_python)
target_compile_definitions(lanewise_python PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
target_link_libraries(lanewise_python PRIVATE lanewise_static Python::Module)
# The library's names stay inside, so that another copy of it in the process cannot stand in for this one.
target_link_options(lanewise_python PRIVATE LINKER:--exclude-libs,ALL -fno-fast-math -fno-unsafe-math-optimizations -O2)
set(package ${CMAKE_CURRENT_BINARY_DIR}/lanewise)
set_target_properties(lanewise_python PROPERTIES OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
    install(TARGETS lanewise_python LIBRARY DESTINATION lanewise)
    return()
endif()

file(GLOB links ${package}/*.py)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lanewise lanewise/*.py)
file(REMOVE ${package}/__init__.py ${links})
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/lanewise/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(LANEWISE_TESTS)
    add_subdirectory(tests)
endif()
