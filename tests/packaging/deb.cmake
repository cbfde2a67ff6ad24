# CPack's package declares what it depends on, and its command runs.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)
require_program(shlibdeps dpkg-dev dpkg-shlibdeps)

run(${CMAKE_CPACK_COMMAND} --config ${BUILD}/CPackConfig.cmake -B ${WORK})
file(GLOB package ${WORK}/lanewise_*.deb)
expect_output(libc6 dpkg-deb --field ${package} Depends)
run(dpkg-deb --extract ${package} ${WORK}/root)
expect_output("^3\n$" ${WORK}/root/usr/bin/lanewise eval "1 + 2" --device cpu)
