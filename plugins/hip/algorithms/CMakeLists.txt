set(RUNQ_ROCPRIM_TARGETS "gfx90a;gfx942" CACHE STRING "The GPUs that rocPRIM is built for, unless RUNQ_TARGETS is set")

runq_companion_targets(hip "${RUNQ_ROCPRIM_TARGETS}" wanted)
find_program(RUNQ_ROCPRIM_COMPILER hipcc HINTS "${RUNQ_HIP_INCLUDE_DIR}/../bin" DOC "The hipcc that builds rocPRIM")
file(STRINGS "${RUNQ_HIP_INCLUDE_DIR}/hip/hip_version.h" major REGEX "^#define HIP_VERSION_MAJOR ")
string(REGEX MATCH "[0-9]+" major "${major}")

# A ROCM_PATH that is meant for hipRTC may be of another version than this hipcc, which would then use its libraries.
set(hipcc "${CMAKE_COMMAND}" -E env --unset=ROCM_PATH --unset=HIP_PATH "${RUNQ_ROCPRIM_COMPILER}")

set(targets "")
if(RUNQ_ROCPRIM_COMPILER AND EXISTS "${RUNQ_HIP_INCLUDE_DIR}/rocprim/rocprim.hpp")
  foreach(target IN LISTS wanted)
    if(NOT DEFINED RUNQ_HIPCC_STATUS_${target})
      file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/empty.hip" "")
      execute_process(COMMAND ${hipcc} --offload-arch=${target} -c empty.hip -o empty.o
        WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
      set(RUNQ_HIPCC_STATUS_${target} "${status}" CACHE INTERNAL "0 if hipcc builds for ${target}")
    endif()
    if(RUNQ_HIPCC_STATUS_${target} EQUAL 0)
      list(APPEND targets ${target})
    else()
      message(STATUS "runq: no rocPRIM for ${target}, which ${RUNQ_ROCPRIM_COMPILER} cannot build for")
    endif()
  endforeach()
endif()

list(JOIN targets "," target_text)
target_sources(runq_hip PRIVATE obstacle.c)
target_compile_definitions(runq_hip PRIVATE
  "COMPANION_TARGETS=\"${target_text}\"" "COMPANION_RUNTIME=\"libamdhip64.so.${major}\"")
if(targets)
  list(TRANSFORM targets PREPEND --offload-arch=)
  runq_add_companion(hip companion.hip ${hipcc} ${targets} -fPIC)
endif()
