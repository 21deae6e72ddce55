target_sources(runq PRIVATE
  backend.c choice.c default_event.c default_reduce_memory.c default_stream.c device.c loader.c plugin.c
  plugin_tables.c ranks.c settings.c settings_file.c settings_value.c)
