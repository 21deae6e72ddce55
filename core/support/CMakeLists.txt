target_sources(runq PRIVATE
  errors.c files.c installation.c lock.c log.c text.c version.c)
