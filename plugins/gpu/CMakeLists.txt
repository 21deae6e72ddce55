# What the GPU plugins share. It is compiled once, and each of them links it with its own side of vendor.h.
add_library(runq_gpu OBJECT EXCLUDE_FROM_ALL
  capture.c compile.c copy.c device.c elf_file.c error.c event.c memory.c module.c reduce_memory.c runtime.c stack.c
  stop.c stream.c subtraction.c algorithms/table.c)
target_include_directories(runq_gpu PUBLIC . algorithms "${PROJECT_SOURCE_DIR}/algorithms/include")
target_link_libraries(runq_gpu PUBLIC runq_vendor_library)
runq_strict(runq_gpu)
include(algorithms/companion.cmake)

# The plugin of the vendor whose folder calls this, compiled against the headers in `vendor_include_dir`.
function(runq_gpu_plugin name vendor_include_dir)
  set(include_dir "${PROJECT_SOURCE_DIR}/core/include")
  set(device_header "${CMAKE_CURRENT_SOURCE_DIR}/device.h")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake")
  file(GLOB headers CONFIGURE_DEPENDS "${include_dir}/runq/kernel/*.h" "${include_dir}/runq/gpu/*.h")
  list(REMOVE_ITEM headers "${include_dir}/runq/gpu/plan.h") # For the host alone.
  list(APPEND headers "${include_dir}/runq/types.h" "${include_dir}/runq/exact.h")
  add_custom_command(OUTPUT headers.c
    COMMAND "${CMAKE_COMMAND}" -DOUTPUT=headers.c "-DDEVICE_HEADER=${device_header}" "-DINCLUDE_DIR=${include_dir}"
            "-DHEADERS=${headers}" -P "${script}"
    DEPENDS "${script}" "${device_header}" ${headers}
    COMMENT "Embedding the device headers of ${name}" VERBATIM)

  runq_own_plugin(${name} compile.c event.c memory.c module.c range.c resources.c runtime.c stream.c
                  "${CMAKE_CURRENT_BINARY_DIR}/headers.c")
  target_link_libraries(runq_${name} PRIVATE runq_gpu)
  target_include_directories(runq_${name} SYSTEM PRIVATE "${vendor_include_dir}")
  # Or CMake would pad the run path with colons, and dlopen would take those for the working directory.
  set_target_properties(runq_${name} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  add_subdirectory(algorithms)
endfunction()
