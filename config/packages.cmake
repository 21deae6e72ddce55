# What `cpack` makes in the build folder: a .tar.gz that works wherever it is unpacked, and a .deb.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The runq maintainers" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_FILE_NAME "runq-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION
  "A C library and compiler driver with which one binary runs its kernels on\nNVIDIA GPUs, AMD GPUs or CPUs, chosen at run time.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)

# Plugins open their vendors' libraries at run time, and only single programs need cmocka or MPI.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc_version ERROR_QUIET)
string(REGEX REPLACE "^glibc ([0-9]+\\.[0-9]+).*" " (>= \\1)" libc_bound "${libc_version}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6${libc_bound}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev, libstdc++6, libgomp1, libcmocka0")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, pkg-config, openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/debian-layout.cmake")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/conffiles" "/etc/runq.conf\n")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/triggers" "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_BINARY_DIR}/conffiles" "${CMAKE_CURRENT_BINARY_DIR}/triggers")

include(CPack)
