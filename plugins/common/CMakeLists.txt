# Opening a vendor's libraries, which any plugin for a real device needs.
add_library(runq_vendor_library STATIC EXCLUDE_FROM_ALL library.c)
target_include_directories(runq_vendor_library PUBLIC .)
target_link_libraries(runq_vendor_library PUBLIC runq::headers ${CMAKE_DL_LIBS})
runq_strict(runq_vendor_library)
