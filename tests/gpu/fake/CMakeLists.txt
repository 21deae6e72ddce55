set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/fake")

add_library(fake_cuda SHARED device.c graph.c memory.c objects.c stream.c)
target_include_directories(fake_cuda SYSTEM PRIVATE "${RUNQ_CUDA_INCLUDE_DIR}")
target_link_libraries(fake_cuda PRIVATE runq::headers Threads::Threads)
set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)

add_library(fake_profiler SHARED profiler.c)
target_include_directories(fake_profiler SYSTEM PRIVATE "${RUNQ_CUDA_INCLUDE_DIR}")
set_target_properties(fake_profiler PROPERTIES OUTPUT_NAME roctx64 SUFFIX .so.4)
