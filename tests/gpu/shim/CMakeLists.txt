# HIP on CUDA, for tests only: tests/shim/rocm-N is a ROCM_PATH under which the hip plugin runs on an NVIDIA GPU.

# The shim borrows the cuda plugin's way of opening the driver and NVRTC.
set(plugins "${PROJECT_SOURCE_DIR}/plugins")
add_library(shim_cuda OBJECT
  "${plugins}/common/library.c" "${plugins}/cuda/compile.c" "${plugins}/cuda/module.c" "${plugins}/cuda/runtime.c")
target_include_directories(shim_cuda PUBLIC "${plugins}/common" "${plugins}/gpu" "${plugins}/cuda")
target_include_directories(shim_cuda SYSTEM PUBLIC "${RUNQ_CUDA_INCLUDE_DIR}" "${RUNQ_HIP_INCLUDE_DIR}")
target_link_libraries(shim_cuda PUBLIC runq::headers Threads::Threads ${CMAKE_DL_LIBS})

add_library(shim_runtime OBJECT device.c memory.c module.c stream.c)
add_library(shim_hiprtc OBJECT hiprtc.c)
target_link_libraries(shim_runtime PRIVATE shim_cuda)
target_link_libraries(shim_hiprtc PRIVATE shim_cuda)

add_custom_target(runq_hip_shim)
function(add_shim_library major name soversion)
  set(target shim_${major}_${name})
  add_library(${target} SHARED ${ARGN})
  target_link_libraries(${target} PRIVATE shim_cuda)
  target_compile_definitions(${target} PRIVATE ROCM_MAJOR=${major})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${soversion}
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/shim/rocm-${major}/lib")
  add_dependencies(runq_hip_shim ${target})
endfunction()

add_shim_library(5 amdhip64 5 version.c $<TARGET_OBJECTS:shim_runtime> $<TARGET_OBJECTS:shim_hiprtc>)
add_shim_library(5 amd_comgr 2 comgr.c)
foreach(major 6 7)
  math(EXPR comgr_version "${major} - 4")
  add_shim_library(${major} amdhip64 ${major} version.c $<TARGET_OBJECTS:shim_runtime>)
  add_shim_library(${major} hiprtc ${major} $<TARGET_OBJECTS:shim_hiprtc>)
  add_shim_library(${major} amd_comgr ${comgr_version} comgr.c)
endforeach()
