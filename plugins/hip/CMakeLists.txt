# Only the headers are needed, of any ROCm from 5.2 on: the runtime and hipRTC are opened at run time.
find_path(RUNQ_HIP_INCLUDE_DIR hip/hiprtc.h
  HINTS ENV ROCM_PATH ENV HIP_PATH PATHS /opt/rocm PATH_SUFFIXES include DOC "The folder that holds hip/hiprtc.h")
option(RUNQ_BUILD_HIP "Build the hip plugin if HIP's headers are found" ON)

if(NOT RUNQ_BUILD_HIP)
  message(STATUS "runq: no hip plugin, since RUNQ_BUILD_HIP is off")
elseif(EXISTS "${RUNQ_HIP_INCLUDE_DIR}/hip/hip_runtime_api.h")
  message(STATUS "runq: building the hip plugin against ${RUNQ_HIP_INCLUDE_DIR}")
  runq_gpu_plugin(hip "${RUNQ_HIP_INCLUDE_DIR}")
  target_sources(runq_hip PRIVATE message_pack.c program.c zeros.c)
else()
  message(STATUS "runq: no hip plugin, since HIP's headers are missing. Install libamdhip64-dev, or set ROCM_PATH")
endif()
