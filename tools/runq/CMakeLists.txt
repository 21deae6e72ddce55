# The part that reads untrusted bytes does no I/O, so that tests and the fuzzer can link it.
add_library(runq_scan STATIC scan.c)
target_include_directories(runq_scan PUBLIC .)
target_link_libraries(runq_scan PUBLIC runq_format)
runq_strict(runq_scan)

# Printing any bytes as text or JSON, which runq-bench needs too.
add_library(runq_printing STATIC json.c text.c)
target_include_directories(runq_printing PUBLIC .)
target_link_libraries(runq_printing PRIVATE runq_support)
runq_strict(runq_printing)

add_executable(runq_tool main.c info.c inspect.c extract.c kernel.c resources.c)
set_target_properties(runq_tool PROPERTIES OUTPUT_NAME runq)
target_link_libraries(runq_tool PRIVATE runq_printing runq_scan runq_support runq::runq)
add_dependencies(runq_tool runq_plugins)
runq_strict(runq_tool)
install(TARGETS runq_tool)
