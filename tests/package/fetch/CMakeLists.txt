# A user's project that builds runq as a part of itself, from the git URL in RUNQ_URL.
cmake_minimum_required(VERSION 3.20)
project(fetch C)

include(FetchContent)
FetchContent_Declare(runq GIT_REPOSITORY "${RUNQ_URL}" GIT_TAG main)
FetchContent_MakeAvailable(runq)

add_executable(hello "${runq_SOURCE_DIR}/examples/hello/main.c")
runq_add_kernels(hello "${runq_SOURCE_DIR}/examples/hello/blas.rq.c")
