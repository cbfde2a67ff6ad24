# Rewrites digests.txt. New lines are welcome, but a result may change only with lw_numerics_version().
include(${CMAKE_CURRENT_LIST_DIR}/compare.cmake)

run(${PROGRAM} scalar)
compare("${output}")
string(REGEX MATCH "[0-9]+" version "${output}")
string(REGEX MATCH "[0-9]+" committed_version "${committed}")
if(missing AND NOT version GREATER committed_version AND NOT DEFINED ENV{LANEWISE_DIGESTS_UNRELEASED})
    message(FATAL_ERROR "These digests changed:\n  ${missing}\nRaise lw_numerics_version(). Only if version "
        "${version} was never released, set LANEWISE_DIGESTS_UNRELEASED=1 instead.")
endif()
file(WRITE ${committed_file} "${output}")
