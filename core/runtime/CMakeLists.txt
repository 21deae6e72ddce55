target_sources(runq PRIVATE
  capture.c command.c event.c footprint.c graph.c graph_memory.c joined_command.c joining.c launch.c load_ahead.c
  memory.c pool.c pool_idle.c profile.c queue.c recording.c region.c runner.c span.c strand.c stream.c timer.c totals.c
  trace.c transfer.c)
