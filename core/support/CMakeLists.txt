target_sources(runq PRIVATE
  errors.c installation.c lock.c log.c signals.c text.c version.c)

# What the tools share with the core. They include it as "support/NAME.h".
add_library(runq_support STATIC files.c json_quote.c utf8.c)
target_include_directories(runq_support PUBLIC ..)
target_link_libraries(runq_support PRIVATE Threads::Threads)
runq_strict(runq_support)
