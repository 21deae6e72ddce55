# Only the headers are needed: the ICD loader and libocloc are opened at run time.
find_path(RUNQ_OPENCL_INCLUDE_DIR CL/cl_ext.h DOC "The folder that holds CL/cl.h")
option(RUNQ_BUILD_OPENCL "Build the opencl plugin if OpenCL's headers are found" ON)

set(has_unified_memory "")
if(EXISTS "${RUNQ_OPENCL_INCLUDE_DIR}/CL/cl_ext.h")
  file(STRINGS "${RUNQ_OPENCL_INCLUDE_DIR}/CL/cl_ext.h" has_unified_memory REGEX "clEnqueueMemcpyINTEL")
endif()
if(NOT RUNQ_BUILD_OPENCL)
  message(STATUS "runq: no opencl plugin, since RUNQ_BUILD_OPENCL is off")
elseif(NOT has_unified_memory)
  message(STATUS "runq: no opencl plugin, since there are no OpenCL headers of 2022 or later (Debian: opencl-c-headers)")
else()
  runq_own_plugin(opencl
    compile.c devices.c driver.c event.c image.c launch.c memory.c module.c offline.c printing.c reduce_memory.c
    runtime.c stops.c stream.c translate.c)
  runq_embed_header(runq_opencl device/device.h compile.c translate.c)
  target_link_libraries(runq_opencl PRIVATE runq_vendor_library)
  target_include_directories(runq_opencl SYSTEM PRIVATE "${RUNQ_OPENCL_INCLUDE_DIR}")
  # Or CMake would pad the run path with colons, and dlopen would take those for the working directory.
  set_target_properties(runq_opencl PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
endif()
