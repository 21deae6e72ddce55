# What turns the parts into an installation. Nothing here holds an absolute path, so an installation can be moved.
include(CMakePackageConfigHelpers)

set(RUNQ_FORTRAN_SOURCE "${PROJECT_SOURCE_DIR}/core/include/runq/runq.f90" CACHE INTERNAL "The module `runq`")

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/runq")
configure_package_config_file(runq-config.cmake.in runq-config.cmake
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(runq-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS runq_headers EXPORT runq-targets)
install(EXPORT runq-targets NAMESPACE runq:: DESTINATION "${package_folder}")
install(FILES runq-functions.cmake "${CMAKE_CURRENT_BINARY_DIR}/runq-config.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/runq-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH pkgconfig_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" pkgconfig_to_prefix "${pkgconfig_to_prefix}")
foreach(folder BINDIR LIBDIR INCLUDEDIR)
  file(RELATIVE_PATH prefix_to_${folder} "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_${folder}}")
endforeach()
configure_file(runq.pc.in runq.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/runq.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Installing again keeps the settings that a site has edited.
configure_file(runq.conf "${PROJECT_BINARY_DIR}/etc/runq.conf" COPYONLY)
install(CODE "set(runq_conf [==[${CMAKE_CURRENT_SOURCE_DIR}/runq.conf]==])")
install(CODE [[
  if(EXISTS "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/etc/runq.conf")
    message(STATUS "Keeping: $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/etc/runq.conf")
  else()
    file(INSTALL "${runq_conf}" DESTINATION "${CMAKE_INSTALL_PREFIX}/etc")
  endif()
]])

if(runq_is_top_level)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION "${CMAKE_INSTALL_DOCDIR}")
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/examples/" DESTINATION "${CMAKE_INSTALL_DATADIR}/runq/examples"
          REGEX "/examples/CMakeLists.txt$|/build$" EXCLUDE)
  include(packages.cmake)
endif()
