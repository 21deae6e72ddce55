if(TARGET runq_cuda AND TARGET runq_hip)
  add_subdirectory(shim)
endif()
