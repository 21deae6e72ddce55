target_sources(runq PRIVATE
  command.c event.c graph.c launch.c memory.c pool.c profile.c queue.c recording.c region.c runner.c span.c strand.c
  stream.c timer.c trace.c transfer.c)
