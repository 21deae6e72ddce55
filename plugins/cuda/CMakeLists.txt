# Only the headers are needed: the driver and NVRTC are opened at run time.
find_program(RUNQ_NVCC nvcc)
get_filename_component(nvcc_folder "${RUNQ_NVCC}" DIRECTORY)
find_path(RUNQ_CUDA_INCLUDE_DIR nvrtc.h
  HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH "${nvcc_folder}/.." PATHS /usr/local/cuda /opt/cuda
  PATH_SUFFIXES include DOC "The folder of cuda.h and nvrtc.h")
option(RUNQ_BUILD_CUDA "Build the cuda plugin if the CUDA Toolkit's headers are found" ON)

set(cuda_version 0)
if(EXISTS "${RUNQ_CUDA_INCLUDE_DIR}/cuda.h")
  file(STRINGS "${RUNQ_CUDA_INCLUDE_DIR}/cuda.h" cuda_version REGEX "^#define CUDA_VERSION ")
  string(REGEX MATCH "[0-9]+" cuda_version "${cuda_version}")
endif()
if(NOT RUNQ_BUILD_CUDA)
  message(STATUS "runq: no cuda plugin, since RUNQ_BUILD_CUDA is off")
elseif(cuda_version GREATER_EQUAL 12000)
  message(STATUS "runq: building the cuda plugin against ${RUNQ_CUDA_INCLUDE_DIR}")
  runq_gpu_plugin(cuda "${RUNQ_CUDA_INCLUDE_DIR}")
else()
  message(STATUS "runq: no cuda plugin, since there is no CUDA Toolkit 12 or later. Set CUDA_HOME to one")
endif()
