cmake_minimum_required(VERSION 3.20)
project(hello C)
if(NOT TARGET runq::runq)
  find_package(runq REQUIRED)
endif()

add_executable(hello main.c)
runq_add_kernels(hello blas.rq.c)
