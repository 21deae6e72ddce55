# Each example is also a project of its own, which finds an installed runq. The plugin example is only that.
set(RUNQ_FORTRAN_SOURCE "${PROJECT_SOURCE_DIR}/core/include/runq/runq.f90")
file(GLOB examples CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM examples "${CMAKE_CURRENT_SOURCE_DIR}/plugin/CMakeLists.txt")
foreach(example IN LISTS examples)
  get_filename_component(folder "${example}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
