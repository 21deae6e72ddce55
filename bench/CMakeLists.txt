set(RUNQ_BENCH_CUDA_ARCHITECTURE 90 CACHE STRING "The compute capability of runq-bench's CUDA baselines; later GPUs run their PTX")
set(module_folder "${CMAKE_INSTALL_LIBDIR}/runq-bench")

add_executable(runq-bench main.c modules.c options.c plan.c report.c threads.c timing.c worker.c
               arrays.c rows.c rows_graphs.c rows_loops.c rows_overheads.c rows_reductions.c)
runq_add_kernels(runq-bench kernels.rq.c graphs.rq.c data.rq.c)
target_include_directories(runq-bench PRIVATE .)
target_compile_definitions(runq-bench PRIVATE BENCH_MODULE_FOLDER="${runq_bin_to_lib}/runq-bench")
target_link_libraries(runq-bench PRIVATE runq_printing ${CMAKE_DL_LIBS} m)
runq_strict(runq-bench)
add_dependencies(runq-bench runq_plugins)
install(TARGETS runq-bench)

if(TARGET runq_cg_solver)
  target_sources(runq-bench PRIVATE rows_cg.c)
  target_link_libraries(runq-bench PRIVATE runq_cg_solver)
  target_compile_definitions(runq-bench PRIVATE BENCH_HAS_CG)
endif()

# A module of baselines, from C. Its name starts with its backend's: see baselines/baseline.h.
function(runq_bench_module name)
  add_library(runq-bench-${name} MODULE ${ARGN})
  set_target_properties(runq-bench-${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${module_folder}")
  target_include_directories(runq-bench-${name} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_compile_options(runq-bench-${name} PRIVATE -O3 -ffp-contract=fast)
  runq_strict(runq-bench-${name})
  add_dependencies(runq-bench runq-bench-${name})
  install(TARGETS runq-bench-${name} LIBRARY DESTINATION "${module_folder}")
endfunction()

# The same from one .cu file and any further flags, with the CUDA runtime inside it. Does nothing without the toolkit.
# nvcc is called directly, since enabling CUDA as a language would slow every configuration by seconds.
function(runq_bench_cuda_module name source)
  if(NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT RUNQ_BENCH_CUDA_ARCHITECTURE)
    return()
  endif()
  set(module "${PROJECT_BINARY_DIR}/${module_folder}/${name}.so")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.d")
  add_custom_command(OUTPUT "${module}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/${module_folder}"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -O3 -std=c++17 -arch=sm_${RUNQ_BENCH_CUDA_ARCHITECTURE} -cudart static
            -shared -Xcompiler -fPIC,-fvisibility=hidden,-Wall,-Wextra "-I${CMAKE_CURRENT_FUNCTION_LIST_DIR}"
            ${ARGN} -MD -MF "${depfile}" -o "${module}" "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
    DEPENDS "${source}" DEPFILE "${depfile}" COMMENT "Building the baselines ${name}.so" VERBATIM)
  add_custom_target(runq-bench-${name} ALL DEPENDS "${module}")
  install(FILES "${module}" DESTINATION "${module_folder}")
endfunction()

# The OpenMP baselines, built with those flags, for processors that have `feature`.
function(add_openmp_baselines name variant feature)
  runq_bench_module(host-${name} baselines/openmp.c baselines/openmp_algorithms.c
                    baselines/openmp_applications.c baselines/openmp_docking.c)
  target_link_libraries(runq-bench-host-${name} PRIVATE OpenMP::OpenMP_C m)
  set_target_properties(runq-bench-host-${name} PROPERTIES BENCH_FEATURE "${feature}")
  # clang vectorises a maximum only if it may ignore NaN and -0.0, and warns when a sanitizer keeps a loop scalar.
  target_compile_options(runq-bench-host-${name} PRIVATE ${ARGN}
    "$<$<C_COMPILER_ID:Clang>:-ffinite-math-only;-fno-signed-zeros;-Wno-pass-failed>")
  target_compile_definitions(runq-bench-host-${name} PRIVATE
    "BENCH_VARIANT=\"${variant}\"" "$<$<BOOL:${feature}>:BENCH_FEATURE=\"${feature}\">")
endfunction()

find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-march=x86-64-v4 RUNQ_HAS_X86_64_LEVELS)
  set_source_files_properties(baselines/openmp_docking.c PROPERTIES COMPILE_OPTIONS -ffast-math)
  # gcc vectorises a branch that divides only if it cannot trap, and gathers only when it tunes for a named processor.
  set(has_avx512 "$<STREQUAL:$<TARGET_PROPERTY:BENCH_FEATURE>,avx512vl>")
  set_source_files_properties(baselines/openmp_applications.c PROPERTIES
    COMPILE_OPTIONS "-fno-trapping-math;$<${has_avx512}:-mtune=icelake-server>")
  add_openmp_baselines(openmp "default target" "")
  if(RUNQ_HAS_X86_64_LEVELS)
    add_openmp_baselines(openmp-v3 "x86-64-v3" avx2 -march=x86-64-v3)
    add_openmp_baselines(openmp-v4 "x86-64-v4, 256 bits" avx512vl -march=x86-64-v4 -mprefer-vector-width=256)
    add_openmp_baselines(openmp-v4-512 "x86-64-v4, 512 bits" avx512vl -march=x86-64-v4 -mprefer-vector-width=512)
  endif()
else()
  message(STATUS "No OpenMP: runq-bench will time the host without baselines")
endif()

find_package(CUDAToolkit 12 QUIET)
runq_bench_cuda_module(cuda-baselines baselines/cuda.cu)
runq_bench_cuda_module(cuda-graphs baselines/cuda_graphs.cu --extended-lambda)
runq_bench_cuda_module(cuda-applications baselines/cuda_applications.cu --extended-lambda --use_fast_math)

add_subdirectory(algorithms)
add_subdirectory(applications)
