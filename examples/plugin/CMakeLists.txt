cmake_minimum_required(VERSION 3.20)
project(example_plugin C)

if(NOT TARGET runq::runq)
  find_package(runq REQUIRED)
endif()

runq_add_plugin(example plugin.c)
