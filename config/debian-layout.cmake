# Run by cpack on the staged files. Debian keeps settings in /etc, where a runq under /usr also looks for them.
if(CPACK_GENERATOR STREQUAL "DEB")
  file(RENAME "${CPACK_TEMPORARY_DIRECTORY}/usr/etc" "${CPACK_TEMPORARY_DIRECTORY}/etc")
endif()
