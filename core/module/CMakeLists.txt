target_sources(runq PRIVATE
  cache.c cache_entry.c cache_for_tools.c image.c joins.c linked.c module.c variants.c)

# The module format, which runq-cc and `runq inspect` share with the core.
add_library(runq_format STATIC
  format/module_features.c format/module_read.c format/module_read_attributes.c format/module_read_details.c
  format/module_write.c format/sha256.c)
target_include_directories(runq_format PUBLIC format)
target_link_libraries(runq_format PUBLIC runq::headers)
runq_strict(runq_format)
