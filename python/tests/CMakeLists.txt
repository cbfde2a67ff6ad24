set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)

lanewise_add_test(python COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider --ignore clients
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES LABELS opencl ENVIRONMENT "${environment}")
