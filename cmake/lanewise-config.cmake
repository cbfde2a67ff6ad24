# Defines lanewise::lanewise (shared) and lanewise::lanewise_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/lanewise-targets.cmake)
